# Linked to the objects, not to a library, so that the tests can choose the instruction set.
pool_add_test(native_tests abi_lock.c accuracy_test.cpp allocation_test.cpp arguments_test.cpp armnn_test.cpp
              cases_test.cpp layouts_test.cpp support.cpp)
target_link_libraries(native_tests PRIVATE pool_native_api pool_core)
target_link_options(native_tests PRIVATE LINKER:--wrap=_Znwm)

find_library(POOL_ARMNN_LIBRARY armnn)
if(POOL_ARMNN_LIBRARY AND NOT CMAKE_CROSSCOMPILING)
  pool_add_test(armnn_oracle_tests armnn_oracle_test.cpp support.cpp)
  target_link_libraries(armnn_oracle_tests PRIVATE pool_native_api pool_core ${POOL_ARMNN_LIBRARY})
elseif(NOT CMAKE_CROSSCOMPILING)
  pool_missing_oracle("Arm NN (libarmnn-dev and libarmnn-cpuref-backend22)")
endif()
