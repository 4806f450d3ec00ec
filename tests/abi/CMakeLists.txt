# The same tests for each generation, through our own header.
function(pool_add_abi_test generation major)
  pool_add_test(abi_${generation}_tests bad_arguments_test.cpp behaviour_test.cpp ${ARGN})
  target_link_libraries(abi_${generation}_tests PRIVATE pool::${generation})
  target_compile_options(abi_${generation}_tests PRIVATE -O0)
  target_compile_definitions(abi_${generation}_tests PRIVATE GENERATION=${major}
                             SOURCE_FOLDER="${CMAKE_CURRENT_SOURCE_DIR}")
endfunction()

pool_add_abi_test(mkldnn1 1)
pool_add_abi_test(dnnl2 2)
pool_add_abi_test(dnnl3 3 dnnl3_test.cpp old_thread_pool_test.cpp thread_pool_test.cpp)

pool_add_test(abi_allocation_tests allocation_test.cpp)
target_link_libraries(abi_allocation_tests PRIVATE pool::dnnl3)
target_compile_options(abi_allocation_tests PRIVATE -O0)
target_compile_definitions(abi_allocation_tests PRIVATE GENERATION=3)

add_executable(abi_two_generations two_generations.c)
target_link_libraries(abi_two_generations PRIVATE pool::dnnl2 pool::mkldnn1)
set_target_properties(abi_two_generations PROPERTIES C_STANDARD 99 C_EXTENSIONS OFF LINKER_LANGUAGE CXX)
target_compile_options(abi_two_generations PRIVATE -pedantic-errors)
add_test(NAME abi_two_generations COMMAND abi_two_generations)

if(CMAKE_CROSSCOMPILING)
  return() # the checks below compile and run programs of their own
endif()
find_package(Python3 REQUIRED COMPONENTS Interpreter)

function(pool_add_abi_script name script)
  add_test(NAME abi_${name} COMMAND Python3::Interpreter ${script} ${ARGN}
           WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
  set_tests_properties(abi_${name} PROPERTIES LABELS no_sanitizers)
endfunction()

function(pool_check_exports library)
  list(TRANSFORM ARGN REPLACE "(.+)" "exports/\\1.txt")
  pool_add_abi_script(exports_${library} check_exports.py ${CMAKE_NM} $<TARGET_FILE:${library}> ${ARGN})
endfunction()

if(BUILD_SHARED_LIBS)
  pool_check_exports(pool dnnl2 mkldnn1 native)
  pool_check_exports(pool3 dnnl3 native)
  pool_check_exports(pool_native native)
  pool_check_exports(pool_preload preload)
endif()

function(pool_check_header name header)
  pool_add_abi_script(${name} check_header.py ${PROJECT_SOURCE_DIR}/include/pool/${header}
                      --cc ${CMAKE_C_COMPILER} ${ARGN})
endfunction()

pool_check_header(lock_mkldnn1 mkldnn1/mkldnn_debug.h --lock locks/mkldnn1.txt)
pool_check_header(lock_dnnl2 dnnl2/dnnl_debug.h --lock locks/dnnl2.txt)
pool_check_header(lock_dnnl3 dnnl3/dnnl_debug.h --lock locks/dnnl3.txt --also dnnl_threadpool.h)

function(pool_check_calls generation original)
  pool_add_abi_script(calls_${generation} check_calls.py exports/${generation}.txt ${original}
                      ${PROJECT_SOURCE_DIR}/docs/compatibility.md --nm ${CMAKE_NM})
endfunction()

# No headers come with this one. tests/onednn reports it if it is missing.
if(EXISTS "${POOL_MKLDNN1_LIBRARY}")
  pool_check_calls(mkldnn1 ${POOL_MKLDNN1_LIBRARY})
endif()

# An older release lacks some of our names, so only the one that a header follows is compared.
function(pool_compare_header generation folder major minor)
  set(version "")
  if(EXISTS ${folder}/oneapi/dnnl/dnnl_version.h)
    file(READ ${folder}/oneapi/dnnl/dnnl_version.h version)
  endif()
  if(version MATCHES "VERSION_MAJOR ${major}\n.*VERSION_MINOR ${minor}\n")
    pool_check_header(original_${generation} ${generation}/dnnl_debug.h --original ${folder} ${ARGN})
    pool_check_calls(${generation} ${folder})
  else()
    pool_missing_oracle("our header with that of oneDNN ${major}.${minor}")
  endif()
endfunction()

find_path(POOL_SYSTEM_ONEDNN_HEADERS oneapi/dnnl/dnnl_version.h)
pool_compare_header(dnnl2 "${POOL_SYSTEM_ONEDNN_HEADERS}" 2 6
                    --newer dnnl_f64 dnnl_eltwise_soft_relu_v2 dnnl_eltwise_hardsigmoid
                    dnnl_fpmath_mode_tf32 dnnl_cpu_isa_avx512_core_fp16)
pool_compare_header(dnnl3 "${POOL_ONEDNN3_PREFIX}/include" 3 13 --also dnnl_threadpool.h)
