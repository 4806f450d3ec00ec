target_sources(pool_cpu PRIVATE choose.cpp cost.cpp geometry.cpp loops.cpp recipe.cpp route.cpp
               runs.cpp scratch.cpp task.cpp tiling.cpp view.cpp)
