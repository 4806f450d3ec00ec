# shellcheck shell=bash
# Set-up shared by run.sh, test.sh and CI. Source it from the repository's root.

build_dir=${POOL_BUILD_DIR:-$PWD/build}

# install_packages LIST...: installs the Debian packages in these files that are missing.
install_packages() {
  if ! command -v apt-get >/dev/null; then
    echo "No apt-get here: assuming that the equivalents of $* are installed." >&2
    return
  fi
  local package missing=() as_root=()
  while read -r package; do
    [[ $(dpkg-query -W -f='${db:Status-Status}' "$package" 2>/dev/null) == installed* ]] ||
      missing+=("$package")
  done < <(awk '{sub(/#.*/, ""); for (i = 1; i <= NF; i++) print $i}' "$@" | sort -u)
  ((${#missing[@]})) || return 0
  ((EUID == 0)) || as_root=(sudo)
  echo "Installing ${missing[*]}"
  "${as_root[@]}" apt-get -qq update
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
    apt-get -qq install --no-install-recommends "${missing[@]}" >/dev/null
}

# install_onednn3 PREFIX [BUILD]: brings oneDNN 3.13 from conda-forge, built for omp or threadpool.
install_onednn3() {
  [[ -e $1/lib/libdnnl.so.3 ]] ||
    micromamba create --quiet --yes --prefix "$1" --channel conda-forge "onednn=3.13.4=${2:-omp}*"
}

# configure [CMAKE_OPTION]...: keeps CMake's report in configure.log.
configure() {
  mkdir -p "$build_dir"
  cmake -S . -B "$build_dir" "$@" | tee "$build_dir/configure.log"
}

# configure_for_this_cpu [CMAKE_OPTION]...: a new build gets only the kernels that would run here.
configure_for_this_cpu() {
  [[ -e $build_dir/CMakeCache.txt ]] || set -- -DPOOL_ISAS=native "$@"
  echo "Configuring $build_dir"
  configure "$@" >/dev/null
}

# build [TARGET]...: everything by default.
build() {
  cmake --build "$build_dir" --parallel "$(nproc)" ${1:+--target "$@"}
}

# build_benchmark: installs what is missing and builds benchdnn-lite, with the library it loads.
build_benchmark() {
  install_packages scripts/debian-packages.txt
  configure_for_this_cpu -DPOOL_BUILD_TOOLS=ON
  build benchdnn-lite
}

# choose_onednn: prints the oneDNN to compare with: 3.13 if it can be had, else the system's.
choose_onednn() {
  local prefix=${POOL_ONEDNN3_PREFIX:-$build_dir/onednn3}
  if command -v micromamba >/dev/null; then install_onednn3 "$prefix" >&2 || true; fi
  if [[ -e $prefix/lib/libdnnl.so.3 ]]; then
    echo "$prefix/lib/libdnnl.so.3"
  else
    echo "Comparing with the system's oneDNN: 3.13 needs a working micromamba." >&2
    echo libdnnl.so
  fi
}
