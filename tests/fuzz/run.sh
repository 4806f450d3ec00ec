#!/usr/bin/env bash
# tests/fuzz/run.sh SECONDS [BUILD_DIR [CMAKE_OPTION]...]
# Builds every fuzz target with Clang and runs each for that long. What they learn, and any input
# that fails, is kept in BUILD_DIR (build-fuzz). POOL_FUZZ_SEED fixes the seed.
set -euo pipefail
[[ ${1:-} =~ ^[1-9][0-9]*$ ]] || { echo "usage: $0 SECONDS [BUILD_DIR [CMAKE_OPTION]...]" >&2; exit 2; }
root=$(cd "$(dirname "$0")/../.." && pwd)
seconds=$1 build=${2:-$root/build-fuzz}

cmake -S "$root" -B "$build" --log-level=WARNING -DPOOL_FUZZ=ON -DPOOL_OPENMP=OFF \
  -DCMAKE_C_COMPILER=clang -DCMAKE_CXX_COMPILER=clang++ "${@:3}"
cmake --build "$build" --target fuzzers

status=0
for fuzzer in "$build"/bin/fuzz_*; do
  name=${fuzzer##*/}
  mkdir -p "$build/corpus/$name"
  if "$fuzzer" -seed="${POOL_FUZZ_SEED:-0}" -max_total_time="$seconds" -timeout=20 -max_len=512 \
    -len_control=0 -print_funcs=0 -artifact_prefix="$build/$name-" \
    "$build/corpus/$name" &>"$build/$name.log"; then
    echo "$name: $(tail -n 1 "$build/$name.log")"
  else
    grep -v '^#[0-9]' "$build/$name.log" >&2
    status=1
  fi
done
exit $status
