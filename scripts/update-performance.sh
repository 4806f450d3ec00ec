#!/usr/bin/env bash
# scripts/update-performance.sh [--seed=N,...] [--earlier=LIBPOOL3 [--earlier-name=TEXT]] [OPTION]...
# Times the held-out layers and a hundred random ones beside oneDNN's JIT, and beside an earlier
# build of libpool3 if one is given: on one thread and on two, and again with all held to AVX2 where
# the CPU has more. Then rewrites the tables in docs/performance.md, the chart docs/performance.svg
# and the headline in README.md. Give seeds that nobody has tuned on; the default is today's date.
# Other options go to benchdnn-lite. Run it on an idle machine.
set -euo pipefail

seeds=$(date +%Y%m%d) earlier=() earlier_name="an earlier libpool" options=()
for argument; do
  case $argument in
    --seed=*) seeds=${argument#*=} ;;
    --earlier=*) earlier=("--vs=$(realpath -e -- "${argument#*=}")") ;;
    --earlier-name=*) earlier_name=${argument#*=} ;;
    *) options+=("$argument") ;;
  esac
done
commas=${seeds//[^,]/}
layers_per_seed=$(((100 + ${#commas}) / (${#commas} + 1)))

cd "$(dirname "$0")/.."
source scripts/setup.sh
install_packages scripts/debian-packages.txt
configure -DPOOL_BUILD_TOOLS=ON -DPOOL_ISAS=all >/dev/null # the runs held to AVX2 need its kernels
build benchdnn-lite
onednn=$(choose_onednn)
runs=(ALL-1 ALL-2) results=()
if grep -qw avx512bw /proc/cpuinfo; then runs+=(AVX2-1 AVX2-2); fi
for run in "${runs[@]}"; do
  results+=("$build_dir/table-$run.csv")
  echo "Timing $run into $build_dir/table-$run.txt"
  ONEDNN_MAX_CPU_ISA=${run%-*} "$build_dir/bin/benchdnn-lite" --mode=P --quick --max-ms-per-prb=5 \
    --vs="$onednn" "${earlier[@]}" --threads="${run#*-}" --csv="${results[-1]}" \
    --seed="$seeds" --count="$layers_per_seed" "${options[@]}" \
    --batch=table_held_out --batch=table_random >"$build_dir/table-$run.txt"
  grep '^overall' "$build_dir/table-$run.txt"
done
version=$(sed -n 's/^vs: .*(\(.*\) interface)$/\1/p' "$build_dir/table-ALL-1.txt")
set -x # so that the report can be written again without timing again
python3 scripts/performance_report.py --readme=README.md --seeds="$seeds" \
  --earlier-name="$earlier_name" docs/performance.md "$version" "${results[@]}"
