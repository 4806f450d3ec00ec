#!/usr/bin/env bash
# scripts/model-arm.sh [PROBLEM]...
# scripts/model-arm.sh prices [--write] [--seed=N] [--count=N]
# Models NEON's speed without an Arm machine. It cross-builds, traces libpool and XNNPACK under qemu,
# checks their results, and prints the cycles that llvm-mca gives on Neoverse N1 and V2. Problems are
# written as for benchdnn-lite; the default is --batch=table_arm. `prices` fits Arm's to that model.
set -euo pipefail
caller=$PWD
cd "$(dirname "$0")/.."
source scripts/setup.sh
source scripts/arm-setup.sh

program="trace-layers"
[[ ${1:-} != prices ]] || program=tune
build_for_arm $program >&2
work=$arm_build_dir/model
mkdir -p "$work"
c++ -std=c++20 -O2 -shared -fPIC tools/arm/tracer.cpp -o "$work/tracer.so"
emulate=(env OMP_NUM_THREADS=1 qemu-aarch64 -L "$arm_root" -cpu neoverse-n1)
trace=("${emulate[@]}" -plugin "$work/tracer.so,out=$work/traces")

if [[ $program == tune ]]; then
  [[ $* == *--count* ]] || set -- "$@" --count=450
  "${trace[@]}" "$arm_build_dir/bin/tune" "$@" --trace
  python3 scripts/model_arm.py "$work/traces" >"$work/cycles"
  "${emulate[@]}" "$arm_build_dir/bin/tune" "$@" --cycles="$work/cycles"
else
  (cd "$caller" && "${trace[@]}" "$arm_build_dir/bin/trace-layers" "${@:---batch=table_arm}") >"$work/calls"
  python3 scripts/model_arm.py "$work/traces" --calls="$work/calls"
fi
