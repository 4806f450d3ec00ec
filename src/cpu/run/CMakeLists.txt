target_sources(pool_cpu PRIVATE divisors.cpp finish.cpp indices.cpp large_scratch.cpp lines.cpp move.cpp context.cpp
               recording.cpp scatter.cpp scatter_rows.cpp spread.cpp tiles.cpp windows.cpp)
