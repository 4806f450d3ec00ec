add_library(core_test_support STATIC bounds.cpp comparison.cpp describe.cpp edge_shape.cpp
            random_layout.cpp random_problem.cpp rounds.cpp taps.cpp tensor_data.cpp trial.cpp)
target_include_directories(core_test_support PUBLIC ${PROJECT_SOURCE_DIR}/tests)
target_link_libraries(core_test_support PUBLIC pool_cpu)
target_compile_options(core_test_support PRIVATE -O1)

pool_add_test(core_tests element_test.cpp engine_test.cpp gaps_test.cpp geometry_test.cpp kernels_test.cpp plan_test.cpp
              process_test.cpp reorder_test.cpp transfer_test.cpp unpool_test.cpp)
target_sources(core_tests PRIVATE cpu_quota_test.cpp executor_test.cpp)
target_link_libraries(core_tests PRIVATE core_test_support pool_core pool_linked_open_mp)

pool_add_test(every_kernel_tests every_kernel/aimed_problem.cpp every_kernel/cells.cpp
              every_kernel/every_kernel_test.cpp every_kernel/variants.cpp)
target_link_libraries(every_kernel_tests PRIVATE core_test_support pool_core)

pool_add_test(dispatch_tests dispatch_test.cpp)
target_link_libraries(dispatch_tests PRIVATE core_test_support pool_core)
target_compile_definitions(dispatch_tests PRIVATE POOL_SNAPSHOTS="${CMAKE_CURRENT_SOURCE_DIR}/snapshots")

pool_add_test(verbose_tests verbose_test.cpp)
target_link_libraries(verbose_tests PRIVATE core_test_support pool_core)

pool_add_test(stack_tests stack_test.cpp ../native/array_case.cpp)
target_link_libraries(stack_tests PRIVATE core_test_support pool_native_api pool_core)
set_tests_properties(stack_tests PROPERTIES LABELS no_sanitizers) # which swell the frames

# `ctest -C slow -L slow` runs the tests that take more than a few seconds.
function(pool_add_slow_test name)
  add_test(NAME ${name} COMMAND ${ARGN} CONFIGURATIONS slow)
  set_tests_properties(${name} PROPERTIES LABELS "slow;no_sanitizers")
endfunction()

add_executable(huge_tests slow/huge_test.cpp)
target_link_libraries(huge_tests PRIVATE core_test_support pool_core GTest::gtest_main)
target_compile_options(huge_tests PRIVATE -O1)
pool_add_slow_test(huge_tests huge_tests)

# The same tests on each public interface.
add_library(resource_tests OBJECT resources/resources_test.cpp)
target_include_directories(resource_tests PUBLIC ${PROJECT_SOURCE_DIR}/tests)
target_link_libraries(resource_tests PUBLIC GTest::gtest_main)
target_compile_options(resource_tests PUBLIC -O1)

function(pool_add_resource_tests interface cycles)
  set(name ${interface}_resource_tests)
  add_executable(${name} resources/${cycles})
  target_link_libraries(${name} PRIVATE resource_tests pool::${interface})
  target_compile_definitions(${name} PRIVATE ${ARGN})
  add_test(NAME ${name} COMMAND ${name} --gtest_filter=-Growth.*)
  pool_add_slow_test(${interface}_growth_tests ${name} --gtest_filter=Growth.*)
endfunction()

pool_add_resource_tests(native native_cycles.cpp)
pool_add_resource_tests(mkldnn1 onednn_cycles.cpp GENERATION=1)
pool_add_resource_tests(dnnl2 onednn_cycles.cpp GENERATION=2)
pool_add_resource_tests(dnnl3 onednn_cycles.cpp GENERATION=3)
