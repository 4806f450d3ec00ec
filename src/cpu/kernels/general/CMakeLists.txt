pool_vector_sources(addressing.cpp convert.cpp math.cpp operations.cpp post_ops.cpp)
