if(CMAKE_CROSSCOMPILING)
  set(INSTALL_GTEST OFF)
  add_subdirectory(/usr/src/googletest googletest EXCLUDE_FROM_ALL)
else()
  find_package(GTest REQUIRED)
endif()

set(POOL_ONEDNN3_PREFIX "" CACHE PATH "A conda prefix that holds oneDNN 3.13, to compare with")
set(POOL_MKLDNN1_LIBRARY "" CACHE FILEPATH "libmkldnn.so.1 of MKL-DNN 1.0, to compare with")
option(POOL_REQUIRE_ORACLES "Fail where a library to compare with is missing" OFF)

# Call this where tests are left out for want of a library to compare with.
function(pool_missing_oracle what)
  if(POOL_REQUIRE_ORACLES)
    message(FATAL_ERROR "POOL_REQUIRE_ORACLES is on, but this is missing: ${what}")
  endif()
  message(STATUS "Not compared: ${what}")
endfunction()

# One CTest entry for each binary: an emulator pays its start-up once.
function(pool_add_test name)
  add_executable(${name} ${ARGN})
  target_include_directories(${name} PRIVATE ${PROJECT_SOURCE_DIR}/tests)
  target_link_libraries(${name} PRIVATE GTest::gtest_main)
  target_compile_options(${name} PRIVATE -O1)
  add_test(NAME ${name} COMMAND ${name})
endfunction()

add_subdirectory(core)
add_subdirectory(onednn)
add_subdirectory(abi)
add_subdirectory(native)
add_subdirectory(preload)
add_subdirectory(benchdnn)
