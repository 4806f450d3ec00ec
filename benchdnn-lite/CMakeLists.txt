find_package(CLI11 REQUIRED)
find_package(fmt REQUIRED)

add_library(benchdnn_parser STATIC parser/expansion.cpp parser/operations.cpp parser/parser.cpp
            parser/pattern.cpp parser/post_ops.cpp parser/problem.cpp parser/random_layers.cpp
            parser/settings.cpp parser/shape.cpp parser/tag.cpp parser/text.cpp
            parser/verbose_log.cpp parser/words.cpp)
target_include_directories(benchdnn_parser PUBLIC .)

# All but the command line and the report, for the tests too.
add_library(benchdnn_engine STATIC definition.cpp element.cpp layout.cpp library.cpp obstacle.cpp
            primitive.cpp run.cpp streaming.cpp tensor.cpp timing.cpp)
target_link_libraries(benchdnn_engine PUBLIC benchdnn_parser ${CMAKE_DL_LIBS})
if(POOL_OPENMP)
  find_package(OpenMP REQUIRED COMPONENTS CXX)
  target_link_libraries(benchdnn_engine PUBLIC OpenMP::OpenMP_CXX)
endif()

# The limit is the machine's, whatever POOL_ISAS and the build type are.
function(add_stream_loop bits)
  add_library(benchdnn_stream_${bits} OBJECT stream_loop.cpp)
  target_compile_definitions(benchdnn_stream_${bits} PRIVATE VECTOR_BITS=${bits}
                             STREAM_LOOP=stream_loop_${bits} COPY_LOOP=copy_loop_${bits})
  target_compile_options(benchdnn_stream_${bits} PRIVATE -O2 ${ARGN})
  target_sources(benchdnn_engine PRIVATE $<TARGET_OBJECTS:benchdnn_stream_${bits}>)
endfunction()
add_stream_loop(128)
if(pool_architecture STREQUAL "x86_64")
  add_stream_loop(256 -mavx2)
  add_stream_loop(512 -mavx512f)
endif()

add_executable(benchdnn-lite command_line.cpp main.cpp report.cpp scaling.cpp summary.cpp)
target_include_directories(benchdnn-lite PRIVATE ${PROJECT_SOURCE_DIR}/include)
target_link_libraries(benchdnn-lite PRIVATE benchdnn_engine CLI11::CLI11 fmt::fmt-header-only)
# Leaves the choice of libstdc++ to the libraries under test: conda-forge's oneDNN needs its own.
target_link_options(benchdnn-lite PRIVATE -static-libstdc++ LINKER:--exclude-libs,ALL)

# Nothing here is hot, and optimising it would double the time to compile.
target_compile_options(benchdnn_parser PRIVATE -O1)
target_compile_options(benchdnn-lite PRIVATE -O0)
set_source_files_properties(scaling.cpp PROPERTIES COMPILE_OPTIONS -O1) # it times its own loop

# The program finds libpool and its problem lists by their paths from itself.
set(inputs ${CMAKE_INSTALL_DATADIR}/benchdnn-lite)
file(RELATIVE_PATH to_libraries ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR})
file(RELATIVE_PATH to_inputs ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_DATADIR}/benchdnn-lite)
set_source_files_properties(command_line.cpp PROPERTIES COMPILE_DEFINITIONS
                            POOL_VERSION="${PROJECT_VERSION}")
set_source_files_properties(main.cpp PROPERTIES COMPILE_DEFINITIONS
  "DEFAULT_LIBRARY=\"libpool3.so.${PROJECT_VERSION_MAJOR}\";INPUTS_DIRECTORY=\"${to_inputs}\"")
set_target_properties(benchdnn-lite PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin
                      BUILD_RPATH $<TARGET_FILE_DIR:pool3> INSTALL_RPATH $ORIGIN/${to_libraries})
# Unlike RUNPATH, RPATH also holds where a sanitizer stands between the program and dlopen.
target_link_options(benchdnn-lite PRIVATE LINKER:--disable-new-dtags)
add_dependencies(benchdnn-lite pool3)
cmake_path(SET inputs_link NORMALIZE ${PROJECT_BINARY_DIR}/bin/${to_inputs})
cmake_path(GET inputs_link PARENT_PATH inputs_parent)
file(MAKE_DIRECTORY ${inputs_parent})
file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/inputs ${inputs_link} SYMBOLIC)

if(POOL_INSTALL)
  install(TARGETS benchdnn-lite COMPONENT tools)
  install(DIRECTORY inputs/ DESTINATION ${inputs} COMPONENT tools)
endif()
