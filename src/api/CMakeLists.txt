# Each library is self-contained: the core, plus the front ends that the folders below add to it.
function(pool_add_library name)
  add_library(${name})
  target_link_libraries(${name} PRIVATE pool_core)
  target_include_directories(${name} PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>
                             $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
  if(NOT SKBUILD) # wheels hold no symbolic links
    set_target_properties(${name} PROPERTIES VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR})
  endif()
  target_link_options(${name} PRIVATE ${pool_link_options})
  target_link_libraries(${name} PRIVATE ${pool_stay_loaded_flag}) # an archive passes it on
endfunction()

pool_add_library(pool)
pool_add_library(pool3)
pool_add_library(pool_native)
add_library(pool::pool ALIAS pool)
add_library(pool::pool3 ALIAS pool3)
add_library(pool::native ALIAS pool_native)
set_target_properties(pool_native PROPERTIES EXPORT_NAME native)

# For users without oneDNN: the library, with <dnnl.h> or <mkldnn.h> resolving to our own header.
function(pool_add_drop_in name library)
  add_library(pool_drop_in_${name} INTERFACE)
  add_library(pool::${name} ALIAS pool_drop_in_${name})
  set_target_properties(pool_drop_in_${name} PROPERTIES EXPORT_NAME ${name})
  target_link_libraries(pool_drop_in_${name} INTERFACE ${library})
  target_include_directories(pool_drop_in_${name} INTERFACE
                             $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include/pool/${name}>
                             $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}/pool/${name}>)
endfunction()

pool_add_drop_in(dnnl2 pool)
pool_add_drop_in(dnnl3 pool3)
pool_add_drop_in(mkldnn1 pool)

# Front ends only translate, and -O3 would only make them larger.
add_compile_options($<$<CONFIG:Release>:-O2>)

add_subdirectory(native)
add_subdirectory(onednn)
if(pool_has_plug_ins)
  add_subdirectory(preload)
  add_subdirectory(torch)
endif()
