#!/usr/bin/env bash
# scripts/update-performance.sh [--seed=N]
# Measures every table of speeds in the manual, and rewrites those, the chart and the README's
# headline. The full tables go to performance/ in the build folder. The layers' seed is a fresh one
# unless it is given. Run it on an idle machine.
set -euo pipefail
[[ $* =~ ^(--seed=([0-9]+))?$ ]] || { echo "Usage: $0 [--seed=N]" >&2; exit 2; }
seed=${BASH_REMATCH[2]:-$((RANDOM + 1000))}

cd "$(dirname "$0")/.."
source scripts/setup.sh
install_packages scripts/{debian,release}-packages.txt
configure -DPOOL_BUILD_TOOLS=ON -DPOOL_ISAS=all >/dev/null # the runs held to AVX2 need its kernels
build benchdnn-lite pool_native pool_torch
onednn=$(choose_onednn)
python=$build_dir/benchmark-python/bin/python
[[ -x $python ]] || python3 -m venv "$build_dir/benchmark-python"
"$python" -m pip install --quiet -r scripts/benchmark_requirements.txt

results=$build_dir/performance
rm -rf "$results"
mkdir "$results"
layers=("--seed=$seed" --count=100 --batch=table_random)

echo "Modelling Arm, and many cores"
scripts/model-arm.sh >"$results/arm.txt"
"$build_dir/bin/benchdnn-lite" --mode=S --max-ms-per-prb=2 --batch=table "${layers[@]}" >"$results/cores.txt"

runs=(ALL-1 ALL-2)
if grep -qw avx512bw /proc/cpuinfo; then runs+=(AVX2-1 AVX2-2); fi
for run in "${runs[@]}"; do
  echo "Timing $run beside oneDNN"
  ONEDNN_MAX_CPU_ISA=${run%-*} "$build_dir/bin/benchdnn-lite" --mode=P --quick --max-ms-per-prb=5 \
    --vs="$onednn" --threads="${run#*-}" --csv="$results/onednn-$run.csv" "${layers[@]}" \
    >"$results/onednn-$run.txt"
done

echo "Timing arrays, PyTorch, and calls that could be slow"
cp -r python/libpool "$results"
cp --remove-destination "$build_dir"/lib/libpool_{native,torch}.so "$results/libpool"
PYTHONPATH=$results "$python" scripts/benchmark_native.py --match=^Arrays/ --verbose >"$results/arrays.md"
PYTHONPATH=$results "$python" scripts/benchmark_pytorch.py --threads 1 >"$results/pytorch.md"
PYTHONPATH=$results "$python" scripts/benchmark_cliffs.py --verbose >"$results/cliffs.md"

set -x # so that the pages can be written again without timing again
python3 scripts/performance_report.py --seed="$seed" "$results" .
