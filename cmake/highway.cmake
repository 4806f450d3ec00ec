# Sets POOL_HIGHWAY_INCLUDE_DIR. Only the headers are used, and they serve a cross build too,
# which Highway's own CMake package does not.
find_path(POOL_HIGHWAY_INCLUDE_DIR hwy/highway.h)
if(NOT POOL_HIGHWAY_INCLUDE_DIR)
  include(FetchContent)
  if(POLICY CMP0135)
    cmake_policy(SET CMP0135 NEW)
  endif()
  message(STATUS "Highway is not installed: fetching it")
  FetchContent_Declare(pool_highway
    URL https://github.com/google/highway/archive/refs/tags/1.0.3.tar.gz
    URL_HASH SHA256=566fc77315878473d9a6bd815f7de78c73734acdcb745c3dde8579560ac5440e
    SOURCE_SUBDIR hwy) # has no CMakeLists.txt, so nothing is built
  FetchContent_MakeAvailable(pool_highway)
  set(POOL_HIGHWAY_INCLUDE_DIR ${pool_highway_SOURCE_DIR})
endif()
if(CMAKE_CROSSCOMPILING)
  # Beside hwy/ may lie the C library of the building system, which would hide the target's.
  set(folder ${PROJECT_BINARY_DIR}/highway)
  file(MAKE_DIRECTORY ${folder})
  file(CREATE_LINK ${POOL_HIGHWAY_INCLUDE_DIR}/hwy ${folder}/hwy SYMBOLIC)
  set(POOL_HIGHWAY_INCLUDE_DIR ${folder})
endif()
