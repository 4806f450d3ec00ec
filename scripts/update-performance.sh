#!/usr/bin/env bash
# scripts/update-performance.sh [BENCHDNN_LITE_OPTION]...
# Times the table's problems beside oneDNN on one thread and on two, then rewrites the table in
# docs/performance.md and the chart docs/performance.svg. Run it on an idle machine.
set -euo pipefail
cd "$(dirname "$0")/.."
source scripts/setup.sh

build_benchmark
onednn=$(choose_onednn)
for threads in 1 2; do
  "$build_dir/bin/benchdnn-lite" --mode=P --vs="$onednn" --threads=$threads \
    --csv="$build_dir/table-$threads.csv" --batch=table "$@" | tee "$build_dir/table-$threads.txt"
done
version=$(sed -n 's/^vs: .*(\(.*\) interface)$/\1/p' "$build_dir/table-1.txt")
python3 scripts/performance_report.py docs/performance.md "$version" "$build_dir"/table-{1,2}.csv
