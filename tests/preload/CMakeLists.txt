if(CMAKE_CROSSCOMPILING OR NOT BUILD_SHARED_LIBS)
  return()
endif()

set(preload $<TARGET_FILE:pool_preload>)

# A sanitizer's runtime must be the first library of a process, so it excludes a preload.
function(pool_add_preload_test name)
  cmake_parse_arguments(PARSE_ARGV 1 test "" "" "COMMAND;ENVIRONMENT")
  add_test(NAME ${name} COMMAND ${test_COMMAND})
  set_tests_properties(${name} PROPERTIES LABELS no_sanitizers
                       ENVIRONMENT "OMP_WAIT_POLICY=passive;${test_ENVIRONMENT}")
endfunction()

pool_add_preload_test(preload_is_harmless COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/harmless.sh ${preload})

if(TARGET real_onednn3)
  add_executable(preload_convolution_client convolution_client.cpp)
  target_link_libraries(preload_convolution_client PRIVATE real_onednn3)
  target_compile_options(preload_convolution_client PRIVATE -O0)
  pool_add_preload_test(preload_around_convolution COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/same_output.sh
                        ${preload} $<TARGET_FILE:preload_convolution_client> 2)
endif()

if(TARGET client_real_thread_pool)
  pool_add_preload_test(preload_thread_pool COMMAND client_real_thread_pool preload
                        ENVIRONMENT LD_PRELOAD=${preload} OMP_NUM_THREADS=3)
  set_tests_properties(preload_thread_pool PROPERTIES TIMEOUT 300)
endif()

# Modules that import oneDNN's calls, as a Python extension does.
add_library(preload_callers INTERFACE)
foreach(generation 2 3)
  set(path "")
  if(TARGET real_onednn${generation})
    add_library(preload_caller${generation} MODULE caller.c)
    target_link_libraries(preload_caller${generation} PRIVATE real_onednn${generation})
    target_compile_options(preload_caller${generation} PRIVATE -O2)  # for its tail call
    add_dependencies(preload_callers preload_caller${generation})
    set(path $<TARGET_FILE:preload_caller${generation}>)
  endif()
  target_compile_definitions(preload_callers INTERFACE POOL_CALLER${generation}="${path}")
endforeach()
add_dependencies(preload_callers pool_preload)
target_link_libraries(preload_callers INTERFACE onednn_driver onednn_oracles)

add_executable(preload_overhead overhead.cpp)
target_link_libraries(preload_overhead PRIVATE preload_callers)

if(NOT TARGET real_onednn2 AND NOT TARGET real_onednn3)
  return()
endif()
add_executable(preload_tests preload_test.cpp)
target_link_libraries(preload_tests PRIVATE preload_callers onednn_fixtures GTest::gtest_main)
target_compile_options(preload_tests PRIVATE -O0)
if(TARGET real_onednn2)
  add_library(preload_disguise MODULE disguise.c)
  target_link_libraries(preload_disguise PRIVATE real_onednn2)
  target_link_options(preload_disguise PRIVATE LINKER:--no-as-needed)
  target_sources(preload_tests PRIVATE disguise_test.cpp)
  target_compile_definitions(preload_tests PRIVATE POOL_DISGUISE="$<TARGET_FILE:preload_disguise>")
  target_include_directories(preload_tests PRIVATE ${PROJECT_SOURCE_DIR}/include/pool/dnnl3)
  add_dependencies(preload_tests preload_disguise)
  pool_add_preload_test(preload_header COMMAND preload_tests --gtest_filter=Builds.ForAThreadPool*
                        ENVIRONMENT LD_PRELOAD=${preload} ONEDNN_VERBOSE=1)
  set_tests_properties(preload_header PROPERTIES PASS_REGULAR_EXPRESSION
                       "oneDNN v2.9.1 .commit libpool.\n[^\n]*runtime:threadpool,nthr:3\n")
endif()

pool_add_preload_test(preload_quiet COMMAND preload_tests --gtest_filter=-Verbose*:SwitchedOff*
                      ENVIRONMENT LD_PRELOAD=${preload} OMP_NUM_THREADS=3)
pool_add_preload_test(preload_verbose COMMAND preload_tests --gtest_filter=Verbose*
                      ENVIRONMENT LD_PRELOAD=${preload} ONEDNN_VERBOSE=1)
pool_add_preload_test(preload_switched_off COMMAND preload_tests --gtest_filter=SwitchedOff*
                      ENVIRONMENT LD_PRELOAD=${preload} POOL_PRELOAD=0)
