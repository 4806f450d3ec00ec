target_sources(pool_cpu PRIVATE divisors.cpp finish.cpp grouped_pixels.cpp indices.cpp join.cpp large_scratch.cpp lines.cpp move.cpp overflow.cpp context.cpp
               recording.cpp scatter.cpp scatter_rows.cpp shared_window.cpp spread.cpp tiles.cpp windows.cpp)
set_source_files_properties(scatter.cpp TARGET_DIRECTORY pool_cpu
                            PROPERTIES COMPILE_OPTIONS $<$<CONFIG:Release>:-O2>)
