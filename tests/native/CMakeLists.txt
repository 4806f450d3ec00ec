# Linked to the objects, not to a library, so that the tests can choose the instruction set.
pool_add_test(native_tests abi_lock.c accuracy_test.cpp allocation_test.cpp arguments_test.cpp armnn_test.cpp
              cases_test.cpp layouts_test.cpp support.cpp)
target_link_libraries(native_tests PRIVATE pool_native_api pool_core)
set(operator_new _Znw$<IF:$<PLATFORM_ID:Windows>,y,m>) # size_t is mangled as long long or as long
target_link_options(native_tests PRIVATE LINKER:--wrap=${operator_new})
set_source_files_properties(allocation_test.cpp PROPERTIES COMPILE_DEFINITIONS OPERATOR_NEW="${operator_new}")

find_library(POOL_ARMNN_LIBRARY armnn)
if(POOL_ARMNN_LIBRARY AND NOT CMAKE_CROSSCOMPILING)
  pool_add_test(armnn_oracle_tests armnn_oracle_test.cpp support.cpp)
  target_link_libraries(armnn_oracle_tests PRIVATE pool_native_api pool_core ${POOL_ARMNN_LIBRARY})
elseif(NOT CMAKE_CROSSCOMPILING)
  pool_missing_oracle("Arm NN (libarmnn-dev and libarmnn-cpuref-backend22)")
endif()
