# shellcheck shell=bash
# The cross build for AArch64, shared by model-arm.sh and CI. Source it after setup.sh.

arm_build_dir=${POOL_ARM_BUILD_DIR:-$PWD/build-arm}
arm_root=$arm_build_dir/root

# install_arm_root: unpacks Debian 13's XNNPACK for arm64, with the libraries that it needs.
install_arm_root() (
  [[ ! -e $arm_root/lib ]] || return 0
  mkdir -p "$arm_root"/apt/{lists/partial,cache,packages}
  cd "$arm_root/apt/packages" || return
  # shellcheck disable=SC2016 # apt fills this in
  mirror=$(apt-get indextargets --format '$(REPO_URI)' 'Label: Debian' | head -n 1)
  echo "deb [signed-by=/usr/share/keyrings/debian-archive-keyring.gpg] $mirror trixie main" >../sources.list
  options=(-qq -o APT::Architecture=arm64 -o APT::Architectures=arm64 -o APT::Sandbox::User="$(id -un)"
    -o Dir::Etc::SourceList="$arm_root/apt/sources.list" -o Dir::Etc::SourceParts=/dev/null
    -o Dir::State::Lists="$arm_root/apt/lists" -o Dir::State::Status=/dev/null
    -o Dir::Cache="$arm_root/apt/cache")
  apt-get "${options[@]}" update
  apt-get "${options[@]}" download libxnnpack0.20241108 libxnnpack-dev libcpuinfo0 libpthreadpool0 \
    libpthreadpool-dev libc6 libstdc++6 libgcc-s1 libgomp1
  for package in *.deb; do dpkg -x "$package" "$arm_root"; done
  ln -s usr/lib "$arm_root/lib"
)

# build_for_arm TARGET...
build_for_arm() {
  install_packages scripts/debian-packages.txt scripts/arm-packages.txt
  install_arm_root
  # Only the headers of fmt are used, so the host's will do.
  cmake -S . -B "$arm_build_dir" --log-level=WARNING -DCMAKE_SYSTEM_NAME=Linux \
    -DCMAKE_SYSTEM_PROCESSOR=aarch64 -DCMAKE_C_COMPILER=aarch64-linux-gnu-gcc \
    -DCMAKE_CXX_COMPILER=aarch64-linux-gnu-g++ -DPOOL_ARM_ROOT="$arm_root" \
    -Dfmt_DIR="$(dpkg -L libfmt-dev | grep '/cmake/fmt$')" >/dev/null
  cmake --build "$arm_build_dir" --parallel "$(nproc)" --target "$@"
}
