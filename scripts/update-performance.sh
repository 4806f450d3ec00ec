#!/usr/bin/env bash
# scripts/update-performance.sh [BENCHDNN_LITE_OPTION]...
# Times the table's problems beside oneDNN on one thread and on two, and once more with both held to
# AVX2 where the CPU has more. Then rewrites the table in docs/performance.md and the chart
# docs/performance.svg. Run it on an idle machine.
set -euo pipefail
cd "$(dirname "$0")/.."
source scripts/setup.sh

build_benchmark
onednn=$(choose_onednn)
runs=(ALL-1 ALL-2) results=()
if grep -qw avx512bw /proc/cpuinfo; then runs+=(AVX2-1); fi
for run in "${runs[@]}"; do
  results+=("$build_dir/table-$run.csv")
  ONEDNN_MAX_CPU_ISA=${run%-*} "$build_dir/bin/benchdnn-lite" --mode=P --vs="$onednn" \
    --threads="${run#*-}" --csv="${results[-1]}" "$@" --batch=table | tee "$build_dir/table.txt"
done
version=$(sed -n 's/^vs: .*(\(.*\) interface)$/\1/p' "$build_dir/table.txt")
python3 scripts/performance_report.py docs/performance.md "$version" "${results[@]}"
