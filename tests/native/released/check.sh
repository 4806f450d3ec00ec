#!/usr/bin/env bash
# check.sh LIBRARY_DIRECTORY
# Builds programs with the first release's pool.h and armnn.h, and runs them on the libraries there.
# The headers in include/ beside this script are frozen: never edit them.
set -euo pipefail
libraries=$(realpath "$1")
cd "$(dirname "$0")/../../.."
source .ci/common.sh
new_scratch
headers=tests/native/released/include

# check LIBRARY SOURCE
check() {
  cc -I"$headers" "$2" -o "$scratch/program" -MD -MF "$scratch/used" -L"$libraries" -l"$1"
  grep -qF "$headers/pool/" "$scratch/used" || fail "$2 did not take the frozen headers"
  LD_LIBRARY_PATH=$libraries quietly "$scratch/program"
  echo "lib$1.so runs $2"
}

for library in pool_native pool pool3; do
  check $library tests/native/released/structs.c
  check $library examples/armnn.c
done
