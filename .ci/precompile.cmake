# As CMAKE_PROJECT_INCLUDE, this saves a third of an unoptimised build. It hides missing includes,
# so another build must use the same standard library without it.
add_library(standard_headers INTERFACE)
foreach(header algorithm array atomic chrono cmath functional memory optional span string vector)
  target_precompile_headers(standard_headers INTERFACE <${header}>)
endforeach()
link_libraries($<BUILD_INTERFACE:standard_headers>)
