add_subdirectory(cpu)
# -O3 would only make these larger, and a library must stay under 8 MB.
add_compile_options($<$<CONFIG:Release>:-O2>)
add_subdirectory(common)
add_subdirectory(api)
