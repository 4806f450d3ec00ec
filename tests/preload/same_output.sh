#!/usr/bin/env bash
# same_output.sh PRELOAD PROGRAM POOLINGS
# The program prints the same with and without the preload, and libpool runs its poolings only.
set -euo pipefail
preload=$1 program=$2 poolings=$3

expected=$("$program")
actual=$(LD_PRELOAD=$preload "$program")
[[ -n $expected && $actual == "$expected" ]] || { echo "The outputs differ" >&2; exit 1; }

log=$(LD_PRELOAD=$preload ONEDNN_VERBOSE=1 "$program" | grep ',exec,')
echo "$log"
for pattern in ',pooling,' ',pooling,libpool:' 'libpool:'; do
  [[ $(grep -c "$pattern" <<<"$log") == "$poolings" ]]
done
grep -q ',convolution,' <<<"$log"
