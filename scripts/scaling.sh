#!/usr/bin/env bash
# scripts/scaling.sh [BENCHDNN_LITE_OPTION]...
# Times networks' layers beside oneDNN's JIT on 1, 2, 4 and so on up to all the CPUs, or to
# OMP_NUM_THREADS. Prints a table, and draws it as scaling.svg in the build folder. Run it on an
# idle machine.
set -euo pipefail
cd "$(dirname "$0")/.."
source scripts/setup.sh

build_benchmark
onednn=$(choose_onednn)
most=$(nproc) results=()
for ((threads = 1; ; threads = 2 * threads < most ? 2 * threads : most)); do
  echo "Timing $threads of $most threads"
  results+=("$build_dir/scaling-$threads.csv")
  "$build_dir/bin/benchdnn-lite" --mode=P --quick --max-ms-per-prb=30 --vs="$onednn" \
    --threads=$threads --csv="${results[-1]}" --mb=1,8 --tag=nhwc,nChw8c "$@" \
    --dir=FWD_I,BWD_D --batch=layers --dir=FWD_D --batch=layers_max >"$build_dir/scaling-$threads.txt"
  ((threads < most)) || break
done
python3 scripts/scaling_report.py "$build_dir/scaling.svg" "${results[@]}"
