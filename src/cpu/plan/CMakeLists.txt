set(sources choose.cpp cost.cpp geometry.cpp loops.cpp recipe.cpp route.cpp runs.cpp scratch.cpp
            task.cpp tiling.cpp view.cpp)
target_sources(pool_cpu PRIVATE ${sources})
set_source_files_properties(${sources} TARGET_DIRECTORY pool_cpu
                            PROPERTIES COMPILE_OPTIONS $<$<CONFIG:Release>:-O2>)
