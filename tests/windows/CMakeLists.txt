# The tests that run on Windows. The target windows_tests builds them, and their label is `windows`.
add_custom_target(windows_tests)

add_library(windows_posix STATIC posix.cpp)
target_include_directories(windows_posix SYSTEM PUBLIC posix)

# Takes a test program of this folder or of another, and its arguments.
function(pool_run_on_windows program)
  target_link_libraries(${program} PRIVATE windows_posix)
  target_compile_options(${program} PRIVATE -O0) # they compile for longer than they run
  target_link_options(${program} PRIVATE -static) # so that no run time is there for the DLLs to use
  add_dependencies(windows_tests ${program})
  add_test(NAME windows_${program} COMMAND ${program} ${ARGN})
  set_tests_properties(windows_${program} PROPERTIES LABELS windows)
endfunction()

function(pool_add_windows_test program)
  add_executable(${program} ${ARGN})
  target_include_directories(${program} PRIVATE ${PROJECT_SOURCE_DIR}/tests ${PROJECT_SOURCE_DIR}/include)
  target_link_libraries(${program} PRIVATE GTest::gtest_main)
  pool_run_on_windows(${program})
endfunction()

pool_run_on_windows(native_tests)
pool_run_on_windows(array_tests)
foreach(generation mkldnn1 dnnl2 dnnl3)
  # GoogleTest cannot read that test's regular expressions on Windows; a client stands in, below.
  pool_run_on_windows(abi_${generation}_tests --gtest_filter=-VerboseVariable.*)
endforeach()

# Every loop, since any of them may spill a vector.
pool_add_windows_test(kernel_tests ../core/kernels_test.cpp ../core/transfer_test.cpp)
target_link_libraries(kernel_tests PRIVATE core_test_support pool_core)
target_link_libraries(core_test_support PRIVATE windows_posix)
target_compile_options(core_test_support PRIVATE -O0)

pool_run_on_windows(onednn_case_tests)

pool_add_windows_test(unload_tests unload_test.cpp)
add_dependencies(unload_tests pool pool3 pool_native)

# Programs in C, linked by the import libraries.
foreach(interface mkldnn1 dnnl2 dnnl3)
  add_executable(client_${interface} ../onednn/clients/client.c)
  target_link_libraries(client_${interface} PRIVATE pool::${interface})
  pool_run_on_windows(client_${interface})
endforeach()
target_compile_definitions(client_mkldnn1 PRIVATE CLIENT_MKLDNN)
add_test(NAME windows_verbose_variable COMMAND client_dnnl3)
set_tests_properties(windows_verbose_variable PROPERTIES LABELS windows ENVIRONMENT ONEDNN_VERBOSE=1
                     PASS_REGULAR_EXPRESSION "commit libpool.*,exec,cpu,pooling,libpool:")
add_executable(client_native ${PROJECT_SOURCE_DIR}/examples/max_pool.c)
target_link_libraries(client_native PRIVATE pool::native)
pool_run_on_windows(client_native)
