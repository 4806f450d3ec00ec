find_package(Threads REQUIRED)

add_library(pool_preload SHARED execute.cpp real_library.cpp request.cpp threading.cpp)
set_target_properties(pool_preload PROPERTIES VERSION ${PROJECT_VERSION}
                      SOVERSION ${PROJECT_VERSION_MAJOR})
target_include_directories(pool_preload PRIVATE ${PROJECT_SOURCE_DIR}/src)

# Whatever a preloaded library needs is loaded first, into every process, and takes the place of
# the program's own copy. So it needs neither the C++ runtime nor OpenMP's: the first is linked in
# and hidden, and threading.cpp here replaces the core's.
target_sources(pool_preload PRIVATE $<TARGET_OBJECTS:pool_onednn_translation>
               "$<FILTER:$<TARGET_PROPERTY:pool_core,INTERFACE_SOURCES>,EXCLUDE,/threading[.]cpp[.]o$>")
target_link_libraries(pool_preload PRIVATE ${CMAKE_DL_LIBS} Threads::Threads)
target_link_options(pool_preload PRIVATE -static-libstdc++ -static-libgcc LINKER:--gc-sections
                    LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
