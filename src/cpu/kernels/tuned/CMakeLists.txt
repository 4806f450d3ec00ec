pool_vector_sources(direct.cpp direct_backward.cpp global.cpp global_backward.cpp gradients.cpp halving.cpp images.cpp
                    row_runs.cpp scatter_backward.cpp separable.cpp separable_tiles.cpp staged_backward.cpp)
