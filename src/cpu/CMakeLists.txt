add_library(pool_cpu OBJECT isa.cpp norm_gradient.cpp open_mp.cpp plan.cpp reference.cpp
            threading.cpp unpool.cpp unpool_reference.cpp unpool_strided.cpp verbose.cpp)
# -O3 would only unroll these, and a library must stay under 8 MB.
set_source_files_properties(norm_gradient.cpp reference.cpp unpool_reference.cpp unpool_strided.cpp
                            verbose.cpp PROPERTIES COMPILE_OPTIONS $<$<CONFIG:Release>:-O2>)
# GCC would clear and copy large structs with string instructions, which take 10 ns to start.
if(CMAKE_CXX_COMPILER_ID STREQUAL GNU AND CMAKE_SYSTEM_PROCESSOR MATCHES "^(x86_64|AMD64)$")
  target_compile_options(pool_cpu PUBLIC -mstringop-strategy=libcall)
endif()
find_package(Threads REQUIRED)
target_link_libraries(pool_cpu PUBLIC pool_common Threads::Threads)

# Link this to get every object of the core, but for threads of its own.
add_library(pool_engine INTERFACE)
target_link_libraries(pool_engine INTERFACE pool_cpu)
target_sources(pool_engine INTERFACE $<TARGET_OBJECTS:pool_common> $<TARGET_OBJECTS:pool_cpu>)

add_library(pool_own_executor OBJECT own_executor.cpp)
target_link_libraries(pool_own_executor PUBLIC pool_common)
if(POOL_OPENMP)
  find_package(OpenMP REQUIRED COMPONENTS CXX)
  target_link_libraries(pool_own_executor PUBLIC OpenMP::OpenMP_CXX)
endif()

# And this to get those too.
add_library(pool_core INTERFACE)
target_link_libraries(pool_core INTERFACE pool_engine pool_own_executor)
target_sources(pool_core INTERFACE $<TARGET_OBJECTS:pool_own_executor>)

add_subdirectory(kernels)
add_subdirectory(plan)
add_subdirectory(reorder)
add_subdirectory(run)
