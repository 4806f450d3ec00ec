#!/usr/bin/env bash
# scripts/run.sh [BENCHDNN_LITE_OPTION]...
# Installs what is missing, builds, then checks and times the benchmark layers beside oneDNN.
set -euo pipefail
cd "$(dirname "$0")/.."
source scripts/setup.sh

build_benchmark
onednn=$(choose_onednn)
exec "$build_dir/bin/benchdnn-lite" --mode=CP --vs="$onednn" --threads=1 --max-ms-per-prb=50 \
  --mb=1,8 --tag=nhwc,nChw8c,nchw "$@" \
  --dir=FWD_I,BWD_D --batch=layers --dir=FWD_D --batch=layers_max
