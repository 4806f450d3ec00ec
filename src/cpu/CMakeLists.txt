add_library(pool_cpu OBJECT isa.cpp norm_gradient.cpp open_mp.cpp own_executor.cpp plan.cpp
            reference.cpp threading.cpp unpool.cpp unpool_reference.cpp unpool_strided.cpp verbose.cpp)
# -O3 would only unroll these, and a library must stay under 12 MB.
set_source_files_properties(norm_gradient.cpp reference.cpp unpool_reference.cpp unpool_strided.cpp
                            verbose.cpp PROPERTIES COMPILE_OPTIONS $<$<CONFIG:Release>:-O2>)
# GCC would clear and copy large structs with string instructions, which take 10 ns to start.
if(CMAKE_CXX_COMPILER_ID STREQUAL GNU AND pool_architecture STREQUAL "x86_64")
  target_compile_options(pool_cpu PUBLIC -mstringop-strategy=libcall)
endif()
find_package(Threads REQUIRED)
target_link_libraries(pool_cpu PUBLIC pool_common Threads::Threads)

# Link this to get every object of the core.
add_library(pool_core INTERFACE)
target_link_libraries(pool_core INTERFACE pool_cpu)
target_sources(pool_core INTERFACE $<TARGET_OBJECTS:pool_common> $<TARGET_OBJECTS:pool_cpu>)

# And this for the threads of the oneDNN interfaces.
add_library(pool_linked_open_mp OBJECT linked_open_mp.cpp)
target_link_libraries(pool_linked_open_mp PUBLIC pool_common)
if(POOL_OPENMP)
  find_package(OpenMP REQUIRED COMPONENTS CXX)
  target_link_libraries(pool_linked_open_mp PUBLIC OpenMP::OpenMP_CXX)
endif()

add_subdirectory(kernels)
add_subdirectory(plan)
add_subdirectory(reorder)
add_subdirectory(run)
