if(NOT POOL_BUILD_TOOLS)
  return()
endif()

pool_add_test(benchdnn_tests benchdnn_syntax_test.cpp engine_test.cpp parser_test.cpp
              random_layers_test.cpp verbose_log_test.cpp windows_test.cpp)
target_link_libraries(benchdnn_tests PRIVATE benchdnn_engine)

# Kept compiling here; CI links it with libFuzzer.
add_library(benchdnn_parser_fuzzer OBJECT parser_fuzzer.cpp)
target_link_libraries(benchdnn_parser_fuzzer PRIVATE benchdnn_parser)

if(NOT BUILD_SHARED_LIBS)
  return() # the program has no libpool to load
endif()

add_library(benchdnn_faulty MODULE faulty_library.c)
target_link_libraries(benchdnn_faulty PRIVATE -Wl,--no-as-needed pool3)

# Which of these are missing is reported by the comparisons in tests/onednn.
find_library(POOL_SYSTEM_ONEDNN dnnl)
set(oracles "")
foreach(oracle ${POOL_SYSTEM_ONEDNN} ${POOL_ONEDNN3_PREFIX}/lib/libdnnl.so.3 ${POOL_MKLDNN1_LIBRARY})
  if(EXISTS ${oracle})
    list(APPEND oracles ${oracle})
  endif()
endforeach()
if(NOT oracles)
  pool_missing_oracle("benchdnn-lite's definition with any oneDNN")
endif()

find_package(Python3 REQUIRED COMPONENTS Interpreter)
add_test(NAME benchdnn_program
         COMMAND Python3::Interpreter ${CMAKE_CURRENT_SOURCE_DIR}/program_test.py
                 $<TARGET_FILE:benchdnn-lite> $<TARGET_FILE:pool> $<TARGET_FILE:benchdnn_faulty>
                 ${oracles})
# A sanitizer's run time loads libstdc++ before the program can choose oneDNN's own.
if(POOL_ONEDNN3_PREFIX AND CMAKE_CXX_FLAGS MATCHES "-fsanitize")
  set_tests_properties(benchdnn_program PROPERTIES
                       ENVIRONMENT LD_LIBRARY_PATH=${POOL_ONEDNN3_PREFIX}/lib)
endif()
