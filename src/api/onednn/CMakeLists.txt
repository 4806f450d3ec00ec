# From oneDNN's terms to ours, its streams and verbose lines. Exports nothing, so the preload uses it too.
add_library(pool_onednn_translation OBJECT
            attributes.cpp memory_desc.cpp pattern.cpp pooling.cpp stream.cpp team.cpp verbose.cpp
            verbose_format.cpp verbose_setting.cpp
            ../dnnl2/generation.cpp ../dnnl3/generation.cpp ../mkldnn1/generation.cpp)
target_include_directories(pool_onednn_translation PUBLIC ${PROJECT_SOURCE_DIR}/include)
target_link_libraries(pool_onednn_translation PUBLIC pool_cpu)
# Here and in the exports, size matters more than speed.
target_compile_options(pool_onednn_translation PRIVATE $<$<CONFIG:Release>:-Os>)

# The objects behind the handles, which the generations share.
add_library(pool_onednn_objects OBJECT memory.cpp primitive.cpp query.cpp reorder.cpp views.cpp)
target_link_libraries(pool_onednn_objects PUBLIC pool_onednn_translation)
set_source_files_properties(query.cpp views.cpp PROPERTIES COMPILE_OPTIONS $<$<CONFIG:Release>:-Os>)

# Adds a generation's exports to a library: those that all have, then the listed files.
function(pool_add_generation generation library)
  set(folder ${PROJECT_SOURCE_DIR}/src/api/${generation})
  add_library(pool_${generation}_exports OBJECT
              exports/attributes.cpp exports/memory.cpp exports/primitive.cpp exports/runtime.cpp
              ${folder}/names.cpp ${folder}/unsupported.cpp ${ARGN})
  target_include_directories(pool_${generation}_exports PRIVATE ${folder})
  target_link_libraries(pool_${generation}_exports PRIVATE pool_onednn_objects)
  target_compile_options(pool_${generation}_exports PRIVATE $<$<CONFIG:Release>:-Os>)
  target_sources(${library} PRIVATE $<TARGET_OBJECTS:pool_${generation}_exports>)
endfunction()

pool_add_generation(mkldnn1 pool exports/before3.cpp ../mkldnn1/exports.cpp)
pool_add_generation(dnnl2 pool exports/before3.cpp exports/since2.cpp ../dnnl2/exports.cpp)
pool_add_generation(dnnl3 pool3 exports/since2.cpp
                    ../dnnl3/attributes.cpp ../dnnl3/blob.cpp ../dnnl3/memory.cpp ../dnnl3/pooling.cpp
                    ../dnnl3/thread_pool.cpp ../dnnl3/verbose.cpp)
foreach(library pool pool3)
  target_sources(${library} PRIVATE $<TARGET_OBJECTS:pool_onednn_translation>
                                    $<TARGET_OBJECTS:pool_onednn_objects>)
  target_link_libraries(${library} PRIVATE pool_linked_open_mp)
endforeach()
