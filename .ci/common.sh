# shellcheck shell=bash
# Shared by the steps, which .ci/run starts from the repository's root.

fail() {
  echo "${0##*/}: $*" >&2
  exit 1
}

# quietly COMMAND...: shows its output only if it fails.
quietly() {
  local output
  output=$("$@" 2>&1) || { echo "$output" >&2; fail "failed: $*"; }
}

# new_scratch: sets $scratch to a directory outside the checkout that goes when the step ends.
new_scratch() {
  scratch=$(mktemp -d)
  trap 'rm -rf "$scratch"' EXIT
}

# unpack_release PREFIX: makes the tarball of the main build and unpacks it there.
unpack_release() {
  mkdir -p "$1"
  quietly cpack --config "$POOL_BUILD_DIR/CPackConfig.cmake" -G TGZ -B "$1.package"
  tar -xf "$1.package"/libpool-*.tar.gz -C "$1" --strip-components=1
}

# use_prefix PREFIX: lets the shell, the loader, CMake and pkg-config find an installation.
use_prefix() {
  export PATH=$1/bin:$PATH LD_LIBRARY_PATH=$1/lib CMAKE_PREFIX_PATH=$1
  export PKG_CONFIG_PATH=$1/lib/pkgconfig
}

# build_wheel: sets $wheel to the manylinux wheel of the checkout. Its objects are in the compiler
# cache from the main build.
build_wheel() {
  local output
  rm -rf "$POOL_WORK_DIR/wheel"
  output=$(scripts/build-wheel.sh "$POOL_WORK_DIR/wheel" 2>&1) || fail "no wheel: $output"
  if grep -i deprecat <<<"$output"; then fail "the wheel's build warns"; fi
  wheel=$(echo "$POOL_WORK_DIR"/wheel/libpool-*manylinux*.whl)
  [[ -f $wheel ]] || fail "the wheel is not manylinux"
}

# install_clang_tidy: sets $clang_tools to its directory. Debian's takes three times as long, since
# it also examines the system's headers.
install_clang_tidy() {
  local prefix=$POOL_WORK_DIR/clang-tidy
  clang_tools=$prefix/bin
  [[ -x $clang_tools/clang-tidy ]] ||
    quietly micromamba create --yes --prefix "$prefix" --channel conda-forge {clang-tools,clang-22}=22.1.0
}

# use_rust: puts a cargo on the path, if that is needed. Debian 12's is too old for the crate.
use_rust() {
  local prefix=$POOL_WORK_DIR/rust
  if { cargo clippy --version && cargo fmt --version && (($(cargo --version | cut -d. -f2) >= 77)); } &>/dev/null; then
    return
  fi
  [[ -x $prefix/bin/cargo ]] ||
    quietly micromamba create --yes --no-deps --prefix "$prefix" --channel conda-forge \
      rust=1.96.0 "rust-std-$(uname -m)-unknown-linux-gnu=1.96.0"
  # Cargo would prefer the subcommands in the user's own CARGO_HOME.
  export PATH=$prefix/bin:$PATH CARGO_HOME=$prefix/home
}
