set(pool_flags_sse42 -msse4.2 -falign-functions=1 -falign-loops=1) # for the size
set(pool_flags_avx2 -mavx2 -mfma -mf16c -mbmi -mbmi2)
set(pool_flags_avx512 ${pool_flags_avx2} -mavx512f -mavx512bw -mavx512dq -mavx512vl)
# Highway marks its functions +crypto, and GCC inlines them only into code that has it too. No such
# instruction is used.
set(pool_flags_neon ${pool_arm_crypto_flag})

if(CMAKE_CXX_COMPILER_ID STREQUAL GNU)
  # Otherwise a value and its index are copied through the stack, and training takes twice as long.
  list(APPEND pool_flags_neon --param=sra-max-scalarization-size-Ospeed=256)
endif()

set(available "")
if(pool_architecture STREQUAL "x86_64")
  set(available avx2 avx512 sse42)
elseif(pool_architecture STREQUAL "aarch64")
  set(available neon)
endif()
string(REPLACE "," ";" isas "${POOL_ISAS}")
if(isas STREQUAL "all")
  set(isas ${available})
endif()
if(isas STREQUAL "native")
  set(isas ${available})
  if(pool_architecture STREQUAL "x86_64")
    include(CheckCXXSymbolExists)
    set(CMAKE_REQUIRED_FLAGS -march=native)
    check_cxx_symbol_exists(__AVX512BW__ "" POOL_CPU_HAS_AVX512)
    check_cxx_symbol_exists(__AVX2__ "" POOL_CPU_HAS_AVX2)
    if(POOL_CPU_HAS_AVX512)
      set(isas avx512)
    elseif(POOL_CPU_HAS_AVX2)
      set(isas avx2)
    else()
      set(isas sse42)
    endif()
  endif()
endif()
list(REMOVE_ITEM isas none)
if(NOT available AND POOL_ISAS STREQUAL "all")
  message(WARNING "libpool has no vector kernels for this target, and will be slow. They need x86-64 or "
                  "AArch64, one at a time: for a universal binary, build each and join them with lipo.")
elseif(NOT isas)
  message(STATUS "libpool has no vector kernels, as POOL_ISAS asks, and will be slow")
endif()
# Optimised in every build type: otherwise shared inline functions are emitted with a set's flags,
# and the linker may keep that copy for CPUs that cannot run it.
set(optimisation -O2)
if(CMAKE_CXX_COMPILER_ID STREQUAL GNU)
  list(APPEND optimisation -falign-jumps=1) # 2% of the size; loops are still aligned
else()
  # Clang 22 turns a recursive maximum of integer vectors into a loop whose start is malformed.
  list(APPEND optimisation -fno-optimize-sibling-calls)
endif()
if(POOL_INSTRUMENTED STREQUAL "SAMPLE")
  list(APPEND optimisation -DPOOL_SAMPLES_REDUCERS -fno-profile-arcs -fno-test-coverage)
elseif(POOL_INSTRUMENTED AND isas)
  # Instrumenting a fully inlined kernel takes minutes. This build runs only on CPUs with its one set.
  set(optimisation -O0 -DPOOL_INSTRUMENTED)
  list(GET isas 0 isas)
endif()
if(POOL_INSTRUMENTED AND CMAKE_CXX_COMPILER_ID STREQUAL GNU)
  # This check keeps every temporary in memory, and so takes ten times as long to compile.
  list(APPEND optimisation -fno-sanitize-address-use-after-scope)
endif()
if(NOT CMAKE_CXX_COMPILER_ID STREQUAL GNU)
  list(APPEND optimisation -fbracket-depth=1024) # a kernel's table is one fold over all its cells
endif()
set(POOL_COMPILED_ISAS "${isas}" CACHE INTERNAL "")
if(isas)
  include(${PROJECT_SOURCE_DIR}/cmake/highway.cmake)
endif()

# The compiler makes the vectors of these. Their copy for no instruction set serves SSE4.2 and NEON.
set(array_options -fno-trapping-math -fno-math-errno -ffp-contract=off)
if(NOT POOL_INSTRUMENTED OR POOL_INSTRUMENTED STREQUAL "SAMPLE")
  list(APPEND array_options -O3)
endif()
set_source_files_properties(arrays/passes.cpp PROPERTIES COMPILE_OPTIONS "${array_options}")
target_sources(pool_cpu PRIVATE arrays/passes.cpp)
set_source_files_properties(arrays/passes.cpp TARGET_DIRECTORY pool_cpu PROPERTIES
                            COMPILE_OPTIONS "${array_options}" COMPILE_DEFINITIONS POOL_ISA=scalar)

file(GLOB sources CONFIGURE_DEPENDS forward/*.cpp backward/*.cpp copy/*.cpp epilogue/*.cpp reducer/*.cpp simd/*.cpp)
foreach(isa IN LISTS isas)
  if(NOT isa IN_LIST available)
    message(FATAL_ERROR "POOL_ISAS names ${isa}; this target (${pool_architecture}) has: ${available}")
  endif()
  string(TOUPPER ${isa} upper)
  add_library(pool_kernels_${isa} OBJECT ${sources})
  target_link_libraries(pool_kernels_${isa} PRIVATE pool_common)
  target_include_directories(pool_kernels_${isa} SYSTEM PRIVATE ${POOL_HIGHWAY_INCLUDE_DIR})
  target_compile_options(pool_kernels_${isa} PRIVATE ${pool_flags_${isa}} ${optimisation}
                         -fno-exceptions -fno-asynchronous-unwind-tables -fno-math-errno -ffp-contract=off)
  target_compile_definitions(pool_kernels_${isa} PRIVATE POOL_ISA=${isa} POOL_ISA_${upper}
                             HWY_COMPILE_ONLY_STATIC HWY_DISABLE_PCLMUL_AES HWY_IS_DEBUG_BUILD=0)
  if(isa MATCHES avx)
    target_sources(pool_kernels_${isa} PRIVATE arrays/passes.cpp)
  endif()
  if(isa STREQUAL avx512 AND avx2 IN_LIST isas)
    target_compile_definitions(pool_kernels_${isa} PRIVATE POOL_LEAVES_RARE_TO_AVX2)
  endif()
  target_compile_definitions(pool_cpu PUBLIC POOL_HAS_${upper})
  target_sources(pool_core INTERFACE $<TARGET_OBJECTS:pool_kernels_${isa}>)
endforeach()

