find_package(CLI11 REQUIRED)
find_package(fmt REQUIRED)

# Prices are variables in this tool, so it has its own objects of the code that reads them.
get_target_property(sources pool_cpu SOURCES)
set(priced ${sources})
list(FILTER priced INCLUDE REGEX "/cpu/(stages|plan)/[^/]*$")
add_executable(tune EXCLUDE_FROM_ALL cliffs.cpp layers.cpp main.cpp prices.cpp switches.cpp ${priced})
target_compile_definitions(tune PRIVATE POOL_FITS_PRICES)
target_link_libraries(tune PRIVATE core_test_support pool_common CLI11::CLI11 fmt::fmt-header-only)
target_sources(tune PRIVATE $<TARGET_OBJECTS:pool_common>
               $<FILTER:$<TARGET_OBJECTS:pool_cpu>,EXCLUDE,/\(stages|plan\)/[^/]*$>)
set_source_files_properties(main.cpp PROPERTIES COMPILE_OPTIONS -O0)
foreach(isa IN LISTS POOL_COMPILED_ISAS)
  target_sources(tune PRIVATE $<TARGET_OBJECTS:pool_kernels_${isa}>)
endforeach()
