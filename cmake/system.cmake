# All that differs between Linux, macOS and Windows in the build. It adds compile options for every
# target, and sets:
#   pool_has_openmp       whether the system's usual compiler brings OpenMP
#   pool_has_plug_ins     whether to build the preload and libpool_torch
#   pool_link_options     how the three linkable libraries are linked
#   pool_stay_loaded_flag what keeps dlclose from unloading the code that idle threads wait in. Windows
#                         pins it at run time, and macOS unloads nothing that has thread-local storage
#   pool_arm_crypto_flag  what turns Arm's cryptographic extension on
#   pool_architecture     x86_64, aarch64 or other: what the compiler makes code for
if(MSVC)
  message(FATAL_ERROR "Microsoft's compiler and clang-cl cannot build libpool. Build it with MinGW-w64, "
                      "as docs/building.md shows, and link your program to the DLL.")
endif()

# CMAKE_SYSTEM_PROCESSOR has many spellings, and ignores CMAKE_OSX_ARCHITECTURES.
include(CheckCXXSymbolExists)
set(pool_architecture other)
foreach(architecture x86_64 aarch64)
  unset(POOL_IS_${architecture} CACHE)
  check_cxx_symbol_exists(__${architecture}__ "" POOL_IS_${architecture})
  if(POOL_IS_${architecture})
    set(pool_architecture ${architecture})
    break()
  endif()
endforeach()

set(pool_has_openmp ON)
set(pool_has_plug_ins OFF)
set(pool_stay_loaded_flag "")
set(pool_arm_crypto_flag -march=armv8-a+crypto)
set(pool_exports_option LINKER:--version-script=${PROJECT_SOURCE_DIR}/src/api/exports.map)

if(APPLE)
  set(pool_has_openmp OFF)
  set(pool_arm_crypto_flag "") # every Arm Mac has it
  set(pool_link_options "")    # hidden visibility alone limits the exports
elseif(WIN32)
  # A DLL holds the compiler's run times, OpenMP's among them: Windows has none of them.
  set(pool_link_options -static ${pool_exports_option})
  set(CMAKE_FIND_LIBRARY_SUFFIXES .a)
  # GCC spills vectors with aligned moves to a stack that it aligns to only 16 bytes.
  add_compile_options($<$<CXX_COMPILER_ID:GNU>:-Wa,-muse-unaligned-vector-move>)
  # It checks formats against Microsoft's old printf, but calls MinGW's own, which knows C99.
  add_compile_options(-Wno-format)
else()
  set(pool_has_plug_ins ON)
  # -Bsymbolic keeps a real oneDNN in the same process from capturing our own calls.
  set(pool_link_options LINKER:-Bsymbolic ${pool_exports_option})
  set(pool_stay_loaded_flag -Wl,-z,nodelete)
  # A large frame touches each page in turn, so that it cannot jump a stack's guard page.
  # Windows always does so, and MinGW's GCC crashes on this flag.
  add_compile_options(-fstack-clash-protection)
endif()

# A parent's fast math would break the rules for NaN. On the linker's command line it adds start-up
# code that makes the whole process flush subnormals; there, only a later -O cancels -Ofast.
add_compile_options(-fno-fast-math)
if(NOT APPLE)
  add_link_options(-fno-fast-math -fno-unsafe-math-optimizations -O3)
endif()
