#!/usr/bin/env bash
# scripts/tune.sh prices [--write] | switches | cliffs [--seed=N] [--count=N]
# On random problems: fits the cost model's prices, times each kernel and variant off, or finds the
# kinds that are slowest.
set -euo pipefail
cd "$(dirname "$0")/.."
source scripts/setup.sh

install_packages scripts/debian-packages.txt
configure_for_this_cpu -DBUILD_TESTING=ON -DPOOL_BUILD_TOOLS=ON
build tune
exec "$build_dir/bin/tune" "$@"
