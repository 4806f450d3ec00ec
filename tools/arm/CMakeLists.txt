# scripts/model-arm.sh runs this under qemu, in the root that holds XNNPACK.
add_executable(trace-layers EXCLUDE_FROM_ALL trace_layers.cpp xnnpack.cpp)
target_compile_options(trace-layers PRIVATE -O1 -idirafter ${POOL_ARM_ROOT}/usr/include)
target_compile_definitions(trace-layers PRIVATE LIBRARY="$<TARGET_FILE:pool3>"
                           INPUTS_DIRECTORY="${PROJECT_SOURCE_DIR}/benchdnn-lite/inputs")
file(GLOB xnnpack ${POOL_ARM_ROOT}/usr/lib/*/libXNNPACK.so)
target_link_libraries(trace-layers PRIVATE benchdnn_engine ${xnnpack})
target_link_options(trace-layers PRIVATE LINKER:--allow-shlib-undefined)
add_dependencies(trace-layers pool3)
set_target_properties(trace-layers PROPERTIES SKIP_BUILD_RPATH ON)
