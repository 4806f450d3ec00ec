add_library(pool_cpu OBJECT isa.cpp plan.cpp reference.cpp threading.cpp unpool.cpp
            unpool_reference.cpp unpool_strided.cpp verbose.cpp)
target_link_libraries(pool_cpu PUBLIC pool_common)

# Link this to get every object of the core.
add_library(pool_core INTERFACE)
target_link_libraries(pool_core INTERFACE pool_cpu)
target_sources(pool_core INTERFACE $<TARGET_OBJECTS:pool_common> $<TARGET_OBJECTS:pool_cpu>)

find_package(Threads REQUIRED)
target_link_libraries(pool_cpu PUBLIC Threads::Threads)
if(POOL_OPENMP)
  find_package(OpenMP REQUIRED COMPONENTS CXX)
  target_link_libraries(pool_cpu PUBLIC OpenMP::OpenMP_CXX)
endif()

add_subdirectory(kernels)
add_subdirectory(plan)
add_subdirectory(reorder)
add_subdirectory(run)
