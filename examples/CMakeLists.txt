# Each example checks its own result, so it is a test too.
foreach(source max_pool.c plan.cpp armnn.c)
  cmake_path(GET source STEM name)
  add_executable(example_${name} ${source})
  target_link_libraries(example_${name} PRIVATE pool::native)
  add_test(NAME example_${name} COMMAND example_${name})
endforeach()
