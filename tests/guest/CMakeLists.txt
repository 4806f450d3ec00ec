# The libraries as guests in a Linux process.
if(CMAKE_CROSSCOMPILING)
  return()
endif()

# Sanitizers have their own ideas of stacks, threads and unloading.
function(pool_add_guest_test name)
  pool_add_test(${name} ${ARGN})
  target_compile_options(${name} PRIVATE -O0)
  set_tests_properties(${name} PROPERTIES LABELS no_sanitizers)
endfunction()

pool_add_guest_test(guest_small_stack_tests small_stack_test.cpp)
target_link_libraries(guest_small_stack_tests PRIVATE pool::native)

pool_add_guest_test(guest_threads_tests threads_test.cpp more_cpus.cpp)
target_link_libraries(guest_threads_tests PRIVATE pool::native)
set_target_properties(guest_threads_tests PROPERTIES ENABLE_EXPORTS ON)

pool_add_guest_test(guest_no_threads_tests no_threads_test.cpp more_cpus.cpp)
target_link_libraries(guest_no_threads_tests PRIVATE pool::native ${CMAKE_DL_LIBS})
set_target_properties(guest_no_threads_tests PROPERTIES ENABLE_EXPORTS ON)

# These load the library by path.
if(BUILD_SHARED_LIBS)
  foreach(subject data_limit unload)
    set(name guest_${subject}_tests)
    pool_add_guest_test(${name} ${subject}_test.cpp)
    target_include_directories(${name} PRIVATE ${PROJECT_SOURCE_DIR}/include)
    target_link_libraries(${name} PRIVATE ${CMAKE_DL_LIBS})
    target_compile_definitions(${name} PRIVATE POOL_LIBRARY="$<TARGET_FILE:pool_native>")
    add_dependencies(${name} pool_native)
  endforeach()
endif()

if(NOT avx2 IN_LIST POOL_COMPILED_ISAS)
  return()
endif()
find_program(POOL_QEMU qemu-x86_64)
if(NOT POOL_QEMU)
  pool_missing_oracle("the choice of kernels on a CPU without F16C (qemu-user)")
  return()
endif()
add_executable(guest_print_kernel print_kernel.cpp)
target_include_directories(guest_print_kernel PRIVATE ${PROJECT_SOURCE_DIR}/tests)
target_link_libraries(guest_print_kernel PRIVATE pool::native)

function(pool_expect_kernels name cpu instruction_sets)
  add_test(NAME ${name} COMMAND ${POOL_QEMU} -cpu ${cpu} $<TARGET_FILE:guest_print_kernel>)
  set_tests_properties(${name} PROPERTIES LABELS no_sanitizers
                       PASS_REGULAR_EXPRESSION "libpool:(${instruction_sets}):")
endfunction()

pool_expect_kernels(guest_with_f16c Haswell avx2)
pool_expect_kernels(guest_without_f16c Haswell,-f16c "sse42|scalar")
