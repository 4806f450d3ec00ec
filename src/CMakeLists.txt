# A library must stay under 12 MB. So outside the kernels only loops are aligned, and -O3 is kept for
# what it makes faster.
if(CMAKE_CXX_COMPILER_ID STREQUAL GNU)
  set(unpadded $<$<CONFIG:Release>:-falign-functions=1> $<$<CONFIG:Release>:-falign-jumps=1>)
endif()
add_subdirectory(cpu)
target_compile_options(pool_cpu PRIVATE ${unpadded})
add_compile_options($<$<CONFIG:Release>:-O2> ${unpadded})
add_subdirectory(common)
add_subdirectory(api)
