pool_vector_sources(
  addressing.cpp arithmetic.cpp backward.cpp box.cpp common.cpp convert.cpp forward.cpp math.cpp
  operations.cpp post_ops.cpp reduce.cpp tile.cpp walk.cpp)
