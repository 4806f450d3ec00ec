include(${CMAKE_CURRENT_LIST_DIR}/poolTargets.cmake)
