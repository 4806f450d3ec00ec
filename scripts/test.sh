#!/usr/bin/env bash
# scripts/test.sh [CMAKE_OPTION]...
# Installs what is missing, builds everything and runs the tests.
set -euo pipefail
cd "$(dirname "$0")/.."
source scripts/setup.sh

install_packages scripts/debian-packages.txt
configure -DBUILD_TESTING=ON -DPOOL_BUILD_TOOLS=ON -DPOOL_ISAS=all "$@"
build
(cd "$build_dir" && ctest --output-on-failure --no-tests=error --parallel "$(nproc)")
sed -n 's/^-- \(Not compared: \)/\1/p' "$build_dir/configure.log"
