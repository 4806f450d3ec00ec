include(CMakePackageConfigHelpers)

set(libraries pool pool3 pool_native)
set(package_directory ${CMAKE_INSTALL_LIBDIR}/cmake/pool)

# An archive holds all our objects, so it needs only the run times. They are named outright so
# that a project in plain C can link it.
if(NOT BUILD_SHARED_LIBS)
  set(run_times ${CMAKE_CXX_IMPLICIT_LINK_LIBRARIES})
  list(REMOVE_ITEM run_times ${CMAKE_C_IMPLICIT_LINK_LIBRARIES})
  list(TRANSFORM run_times PREPEND -l REGEX "^[^/-]")
  set(open_mp "")
  if(POOL_OPENMP)
    find_package(OpenMP REQUIRED COMPONENTS CXX)
    set(open_mp ${OpenMP_CXX_LIBRARIES})
  endif()
  list(TRANSFORM CMAKE_DL_LIBS PREPEND -l OUTPUT_VARIABLE loader)
  set(run_times_of_pool_native ${run_times} -pthread ${loader} ${pool_stay_loaded_flag})
  set(run_times_of_pool ${open_mp} ${run_times_of_pool_native})
  set(run_times_of_pool3 ${run_times_of_pool})
  foreach(library IN LISTS libraries)
    get_target_property(internal ${library} INTERFACE_LINK_LIBRARIES)
    set_target_properties(${library} PROPERTIES INTERFACE_LINK_LIBRARIES
                          "$<BUILD_INTERFACE:${internal}>;${run_times_of_${library}}")
  endforeach()
endif()

install(TARGETS ${libraries} pool_drop_in_dnnl2 pool_drop_in_dnnl3 pool_drop_in_mkldnn1 EXPORT pool)
if(TARGET pool_preload)
  install(TARGETS pool_preload LIBRARY DESTINATION ${CMAKE_INSTALL_LIBDIR})
endif()
install(DIRECTORY ${PROJECT_SOURCE_DIR}/include/pool TYPE INCLUDE)

install(EXPORT pool NAMESPACE pool:: FILE poolTargets.cmake DESTINATION ${package_directory})
write_basic_package_version_file(poolConfigVersion.cmake COMPATIBILITY SameMajorVersion)
install(FILES ${CMAKE_CURRENT_LIST_DIR}/poolConfig.cmake
              ${PROJECT_BINARY_DIR}/poolConfigVersion.cmake DESTINATION ${package_directory})

# A further argument names the folder of include/pool to put on the include path.
function(pool_install_pkg_config name library description)
  set(here ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig)
  file(RELATIVE_PATH to_headers ${here} ${CMAKE_INSTALL_FULL_INCLUDEDIR})
  list(JOIN run_times_of_${library} " " run_time_flags)
  set(drop_in_flag ${ARGN})
  list(TRANSFORM drop_in_flag PREPEND "-I\${includedir}/pool/")
  configure_file(${CMAKE_CURRENT_FUNCTION_LIST_DIR}/pool.pc.in pkgconfig/${name}.pc @ONLY)
  install(FILES ${PROJECT_BINARY_DIR}/pkgconfig/${name}.pc
          DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
endfunction()

pool_install_pkg_config(pool pool "the ABIs of oneDNN 2 and MKL-DNN 1.0, and the native API")
pool_install_pkg_config(pool3 pool3 "the ABI of oneDNN 3, and the native API")
pool_install_pkg_config(pool-native pool_native "the native API")
pool_install_pkg_config(pool-dnnl2 pool "the ABI of oneDNN 2, with its own dnnl.h" dnnl2)
pool_install_pkg_config(pool-dnnl3 pool3 "the ABI of oneDNN 3, with its own dnnl.h" dnnl3)
pool_install_pkg_config(pool-mkldnn1 pool "the ABI of MKL-DNN 1.0, with its own mkldnn.h" mkldnn1)
