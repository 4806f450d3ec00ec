# The real libraries. Each one found gets a target real_onednn<generation> with its headers, and
# onednn_oracles serves programs that load them by path.
add_library(onednn_oracles INTERFACE)

function(pool_add_oracle generation library include_directory what)
  if(NOT EXISTS "${library}" OR NOT EXISTS "${include_directory}/dnnl.hpp")
    pool_missing_oracle("${what}")
    target_compile_definitions(onednn_oracles INTERFACE POOL_REAL_ONEDNN${generation}="")
    return()
  endif()
  target_compile_definitions(onednn_oracles INTERFACE POOL_REAL_ONEDNN${generation}="${library}")
  add_library(real_headers${generation} INTERFACE)
  target_include_directories(real_headers${generation} SYSTEM INTERFACE ${include_directory})
  add_library(real_onednn${generation} INTERFACE)
  target_link_libraries(real_onednn${generation} INTERFACE real_headers${generation} ${library})
endfunction()

find_library(POOL_ONEDNN2_LIBRARY libdnnl.so.2)
find_path(POOL_ONEDNN2_INCLUDE_DIR dnnl.hpp)
pool_add_oracle(2 "${POOL_ONEDNN2_LIBRARY}" "${POOL_ONEDNN2_INCLUDE_DIR}" "oneDNN 2.x (libdnnl-dev)")
pool_add_oracle(3 "${POOL_ONEDNN3_PREFIX}/lib/libdnnl.so.3" "${POOL_ONEDNN3_PREFIX}/include"
                "oneDNN 3.13 (POOL_ONEDNN3_PREFIX)")
if(TARGET real_onednn3)
  # It needs the newer C++ runtime of its own prefix to be the one that the process loads.
  set(runtime ${POOL_ONEDNN3_PREFIX}/lib/libstdc++.so.6)
  target_link_libraries(onednn_oracles INTERFACE ${runtime})
  target_link_libraries(real_onednn3 INTERFACE ${runtime})
endif()

set(prefix "${POOL_ONEDNN3_THREADPOOL_PREFIX}")
pool_add_oracle(3_threadpool "${prefix}/lib/libdnnl.so.3" "${prefix}/include"
                "a threadpool build of oneDNN 3.13 (POOL_ONEDNN3_THREADPOOL_PREFIX)")
if(TARGET real_onednn3_threadpool)
  target_link_libraries(real_onednn3_threadpool INTERFACE ${prefix}/lib/libstdc++.so.6)
endif()

if(EXISTS "${POOL_MKLDNN1_LIBRARY}")
  target_compile_definitions(onednn_oracles INTERFACE POOL_REAL_MKLDNN1="${POOL_MKLDNN1_LIBRARY}")
else()
  pool_missing_oracle("MKL-DNN 1.0 (POOL_MKLDNN1_LIBRARY)")
  target_compile_definitions(onednn_oracles INTERFACE POOL_REAL_MKLDNN1="")
endif()
