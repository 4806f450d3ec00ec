add_library(core_test_support STATIC bounds.cpp describe.cpp random_layout.cpp random_problem.cpp
            rounds.cpp taps.cpp tensor_data.cpp trial.cpp)
target_include_directories(core_test_support PUBLIC ${PROJECT_SOURCE_DIR}/tests)
target_link_libraries(core_test_support PUBLIC pool_cpu)
target_compile_options(core_test_support PRIVATE -O1)

pool_add_test(core_tests element_test.cpp geometry_test.cpp kernels_test.cpp plan_test.cpp
              process_test.cpp reorder_test.cpp)
target_link_libraries(core_tests PRIVATE core_test_support pool_core)
