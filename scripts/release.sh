#!/usr/bin/env bash
# scripts/release.sh [DIRECTORY]
# Builds a release's files in that directory or in dist: the source archive, the wheel, the .deb, the
# tarball and the Rust crate. It needs cargo, and a checkout whose changes are committed.
set -euo pipefail
[[ $# -le 1 && ${1:-} != -* ]] || { echo "Usage: $0 [DIRECTORY]" >&2; exit 2; }
output=$(realpath -m -- "${1:-$(dirname "$0")/../dist}")
cd "$(dirname "$0")/.."
source scripts/setup.sh
command -v cargo >/dev/null || { echo "The Rust crate needs cargo." >&2; exit 2; }
[[ -z $(git status --porcelain) ]] || { echo "Commit your changes first: the source archive would lack them." >&2; exit 2; }
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
files=$work/files # so that a failure leaves no partial set
mkdir -p "$output" "$files"

build_dir=${POOL_BUILD_DIR:-$PWD/build-release}
install_packages scripts/{debian,release}-packages.txt
options=(-DCMAKE_BUILD_TYPE=Release -DPOOL_ISAS=all -DPOOL_BUILD_TOOLS=ON)
[[ -e $build_dir/CMakeCache.txt ]] || options+=(-DBUILD_TESTING=OFF)
configure "${options[@]}" >/dev/null
build
cpack --config "$build_dir/CPackConfig.cmake" -B "$work"
cp "$work"/libpool*.{deb,tar.gz} "$files"

name=libpool-$(sed -n 's/^CMAKE_PROJECT_VERSION:STATIC=//p' "$build_dir/CMakeCache.txt")
git archive --prefix="$name/" --output="$files/$name.tar.gz" HEAD
scripts/build-wheel.sh "$files"
POOL_LIB_DIR=$build_dir/lib cargo package --quiet --offline --manifest-path rust/Cargo.toml --target-dir "$work"
cp "$work/package/$name.crate" "$files"/* "$output"
ls -l "$output"
