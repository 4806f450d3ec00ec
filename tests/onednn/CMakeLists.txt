# The real libraries are those of the building machine, so a cross build has the tests that need none.
if(CMAKE_CROSSCOMPILING)
  pool_add_test(onednn_case_tests cases_test.cpp known_bugs_test.cpp libraries.cpp driver/library.cpp
                driver/primitive.cpp driver/problems.cpp driver/tensor.cpp)
  target_link_libraries(onednn_case_tests PRIVATE pool_common ${CMAKE_DL_LIBS})
  target_compile_options(onednn_case_tests PRIVATE -O0)
  target_compile_definitions(onednn_case_tests PRIVATE POOL_LIBRARY="$<TARGET_FILE:pool>"
      POOL_LIBRARY3="$<TARGET_FILE:pool3>" POOL_REAL_MKLDNN1="" POOL_REAL_ONEDNN2="" POOL_REAL_ONEDNN3="")
  add_dependencies(onednn_case_tests pool pool3)
  return()
endif()

include(oracles.cmake)
add_subdirectory(clients)

pool_add_test(onednn_pattern_tests pattern_test.cpp)
target_link_libraries(onednn_pattern_tests PRIVATE pool_onednn_translation pool_core pool_linked_open_mp)
target_compile_options(onednn_pattern_tests PRIVATE -O0)

# The driver loads libraries by path.
if(NOT BUILD_SHARED_LIBS)
  return()
endif()

add_library(onednn_driver STATIC driver/library.cpp driver/primitive.cpp driver/problems.cpp
            driver/tensor.cpp $<TARGET_OBJECTS:pool_common>)
target_include_directories(onednn_driver PUBLIC ${PROJECT_SOURCE_DIR}/tests
                           PRIVATE ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(onednn_driver PUBLIC ${CMAKE_DL_LIBS})
target_compile_options(onednn_driver PRIVATE -O1)
# It calls through untyped handles, which Clang's UBSan would take for the wrong function type.
target_compile_options(onednn_driver PUBLIC $<$<CXX_COMPILER_ID:Clang>:-fno-sanitize=function>)
target_compile_definitions(onednn_driver INTERFACE POOL_LIBRARY="$<TARGET_FILE:pool>"
                           POOL_LIBRARY3="$<TARGET_FILE:pool3>")
add_dependencies(onednn_driver pool pool3)

add_library(onednn_fixtures STATIC libraries.cpp)
target_link_libraries(onednn_fixtures PUBLIC onednn_driver onednn_oracles GTest::gtest)
target_compile_options(onednn_fixtures PRIVATE -O0)

pool_add_test(onednn_tests answers.cpp cases_test.cpp descriptors_test.cpp known_bugs_test.cpp
              pooling_test.cpp quantization_test.cpp reorder_test.cpp small_floats_test.cpp)
target_link_libraries(onednn_tests PRIVATE onednn_fixtures)
target_compile_options(onednn_tests PRIVATE -O0)  # it compiles for longer than it runs
# On a CPU with AVX-512, this covers what both sides do on one without.
add_test(NAME onednn_tests_avx2 COMMAND onednn_tests --gtest_filter=*Values*:*PostOps*-*/1)
set_property(TEST onednn_tests_avx2 PROPERTY ENVIRONMENT ONEDNN_MAX_CPU_ISA=AVX2)
# LeakSanitizer can crash when it tracks the thread-local storage of libraries loaded by path.
set_property(TEST onednn_tests onednn_tests_avx2 APPEND PROPERTY ENVIRONMENT OMP_WAIT_POLICY=passive
             ASAN_OPTIONS=intercept_tls_get_addr=0)
