add_subdirectory(common)
add_subdirectory(cpu)
add_subdirectory(api)
