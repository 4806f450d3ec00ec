target_sources(pool_cpu PRIVATE dense.cpp reference.cpp reorder.cpp)
pool_vector_sources(../kernels/transfer.cpp)
