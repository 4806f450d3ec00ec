target_sources(pool_cpu PRIVATE divisors.cpp finish.cpp indices.cpp join.cpp large_scratch.cpp lines.cpp move.cpp context.cpp
               recording.cpp scatter.cpp scatter_rows.cpp shared_window.cpp spread.cpp tiles.cpp windows.cpp)
