# The kernels of libpool.torch, which only the Python package ships. They use the public API alone.
add_library(pool_torch MODULE compute.cpp exports.cpp operators.cpp plans.cpp runtime.cpp speed.cpp
            tensor.cpp translate.cpp)
target_include_directories(pool_torch PRIVATE ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(pool_torch PRIVATE pool_native ${CMAKE_DL_LIBS})
target_link_options(pool_torch PRIVATE LINKER:--version-script=${PROJECT_SOURCE_DIR}/src/api/exports.map)
set_target_properties(pool_torch PROPERTIES INSTALL_RPATH $ORIGIN)

if(SKBUILD)
  install(TARGETS pool_torch DESTINATION libpool COMPONENT python)
endif()
