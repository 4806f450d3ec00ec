add_library(pool_preload SHARED execute.cpp real_library.cpp request.cpp
            ${PROJECT_SOURCE_DIR}/src/cpu/base/linked_open_mp.cpp)
set_target_properties(pool_preload PROPERTIES VERSION ${PROJECT_VERSION}
                      SOVERSION ${PROJECT_VERSION_MAJOR})
target_include_directories(pool_preload PRIVATE ${PROJECT_SOURCE_DIR}/src)

# Whatever a preloaded library needs is loaded first, into every process, and takes the place of
# the program's own copy. So it needs neither the C++ runtime nor OpenMP's: the first is linked in
# and hidden, and the second is found when it is needed.
target_sources(pool_preload PRIVATE $<TARGET_OBJECTS:pool_onednn_translation>)
target_link_libraries(pool_preload PRIVATE pool_core ${CMAKE_DL_LIBS})
target_link_options(pool_preload PRIVATE -static-libstdc++ -static-libgcc LINKER:--gc-sections
                    LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
