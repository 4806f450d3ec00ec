# Linked to the objects, not to a library, so that the tests can choose the instruction set.
pool_add_test(native_tests abi_lock.c accuracy_test.cpp allocation_test.cpp arguments_test.cpp armnn_test.cpp
              cases_test.cpp defaults_test.cpp layouts_test.cpp support.cpp)
target_sources(native_tests PRIVATE callers_pool_test.cpp execution_arguments_test.cpp norm_gradient_test.cpp
               norms_test.cpp parts_test.cpp skipped_nan_test.cpp tensorflow_test.cpp types_test.cpp
               workloads.cpp)
target_link_libraries(native_tests PRIVATE pool_native_api pool_core)
set(operator_new _Znw$<IF:$<PLATFORM_ID:Windows>,y,m>) # size_t is mangled as long long or as long
target_link_options(native_tests PRIVATE LINKER:--wrap=${operator_new})
set_source_files_properties(allocation_test.cpp PROPERTIES COMPILE_DEFINITIONS OPERATOR_NEW="${operator_new}")

pool_add_test(array_tests array_case.cpp arrays_test.cpp)
target_link_libraries(array_tests PRIVATE pool_native_api pool_core)

pool_add_test(cpp_header_tests cpp_header_test.cpp)
target_link_libraries(cpp_header_tests PRIVATE pool::native)

find_library(POOL_ARMNN_LIBRARY armnn)
if(POOL_ARMNN_LIBRARY AND NOT CMAKE_CROSSCOMPILING)
  pool_add_test(armnn_oracle_tests armnn_oracle_test.cpp support.cpp)
  target_link_libraries(armnn_oracle_tests PRIVATE pool_native_api pool_core ${POOL_ARMNN_LIBRARY})
elseif(NOT CMAKE_CROSSCOMPILING)
  pool_missing_oracle("Arm NN (libarmnn-dev and libarmnn-cpuref-backend22)")
endif()

if(CMAKE_SYSTEM_NAME STREQUAL "Linux" AND NOT CMAKE_CROSSCOMPILING)
  find_package(TBB CONFIG QUIET)
  find_package(Eigen3 CONFIG QUIET)
  if(TBB_FOUND AND Eigen3_FOUND)
    pool_add_test(real_pool_tests real_pools_test.cpp support.cpp workloads.cpp)
    target_link_libraries(real_pool_tests PRIVATE pool_native_api pool_core pool_linked_open_mp TBB::tbb Eigen3::Eigen)
  else()
    pool_missing_oracle("the thread pools of oneTBB and Eigen (libtbb-dev and libeigen3-dev)")
  endif()
endif()
