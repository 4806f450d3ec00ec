add_library(pool_native_api OBJECT arrays.cpp call.cpp callers_pool.cpp conventions.cpp exports.cpp structs.cpp
            translate.cpp ../armnn/pooling.cpp ../armnn/stringify.cpp)
target_link_libraries(pool_native_api PRIVATE pool_common)
target_include_directories(pool_native_api PUBLIC ${PROJECT_SOURCE_DIR}/include)
target_compile_definitions(pool_native_api PRIVATE POOL_RELEASE="${PROJECT_VERSION}")

foreach(library pool pool3 pool_native)
  target_sources(${library} PRIVATE $<TARGET_OBJECTS:pool_native_api>)
endforeach()

if(SKBUILD)
  install(TARGETS pool_native DESTINATION libpool COMPONENT python)
endif()
