# pool_add_fuzzer(NAME SOURCE LIBRARY...) makes bin/fuzz_NAME; run.sh runs them all.
add_custom_target(fuzzers)

function(pool_add_fuzzer name source)
  add_executable(fuzz_${name} EXCLUDE_FROM_ALL ${source})
  target_include_directories(fuzz_${name} PRIVATE ${PROJECT_SOURCE_DIR}/tests)
  target_link_libraries(fuzz_${name} PRIVATE ${ARGN} -fsanitize=fuzzer)
  # The libraries that a target loads find the sanitizers' runtime in it.
  set_target_properties(fuzz_${name} PROPERTIES ENABLE_EXPORTS ON)
  add_dependencies(fuzzers fuzz_${name})
endfunction()

pool_add_fuzzer(descriptor descriptor_fuzzer.cpp onednn_driver)
pool_add_fuzzer(onednn onednn_fuzzer.cpp onednn_driver)
pool_add_fuzzer(native native_fuzzer.cpp pool_native_api pool_core)
pool_add_fuzzer(array array_fuzzer.cpp pool_native_api pool_core)
target_sources(fuzz_array PRIVATE ../native/array_case.cpp)
if(TARGET benchdnn_parser)
  pool_add_fuzzer(parser ../benchdnn/parser_fuzzer.cpp benchdnn_parser)
endif()
