file(GLOB_RECURSE planning CONFIGURE_DEPENDS base/*.cpp kernels/interface/*.cpp lower/*.cpp plan/*.cpp ops/*.cpp)
file(GLOB running CONFIGURE_DEPENDS stages/*.cpp exec/*.cpp)
list(FILTER planning EXCLUDE REGEX linked_open_mp)
add_library(pool_cpu OBJECT ${planning} ${running})
# -O3 would only make these larger.
set_source_files_properties(${planning} stages/scatter_regions.cpp
                            PROPERTIES COMPILE_OPTIONS $<$<CONFIG:Release>:-O2>)
# On Arm, GCC would fuse products and sums, and round otherwise than the kernels do.
target_compile_options(pool_cpu PRIVATE -ffp-contract=off)
# GCC would clear and copy large structs with string instructions, which take 10 ns to start.
if(CMAKE_CXX_COMPILER_ID STREQUAL GNU AND pool_architecture STREQUAL "x86_64")
  target_compile_options(pool_cpu PUBLIC -mstringop-strategy=libcall)
endif()
find_package(Threads REQUIRED)
target_link_libraries(pool_cpu PUBLIC pool_common Threads::Threads ${CMAKE_DL_LIBS})

# Link this to get every object of the core.
add_library(pool_core INTERFACE)
target_link_libraries(pool_core INTERFACE pool_cpu)
target_sources(pool_core INTERFACE $<TARGET_OBJECTS:pool_common> $<TARGET_OBJECTS:pool_cpu>)

# And this for the threads of the oneDNN interfaces.
add_library(pool_linked_open_mp OBJECT base/linked_open_mp.cpp)
target_link_libraries(pool_linked_open_mp PUBLIC pool_common)
if(POOL_OPENMP)
  find_package(OpenMP REQUIRED COMPONENTS CXX)
  target_link_libraries(pool_linked_open_mp PUBLIC OpenMP::OpenMP_CXX)
endif()

add_subdirectory(kernels)

