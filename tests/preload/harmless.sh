#!/usr/bin/env bash
# harmless.sh PRELOAD
# In a process without oneDNN, the preload prints nothing, starts no thread, brings no runtime that
# could displace the program's own, and captures one name only.
set -euo pipefail
preload=$1

expect() {
  [[ $2 == "$3" ]] || { echo "$1: got '$2', expected '$3'" >&2; exit 1; }
}

expect output "$(LD_PRELOAD=$preload ONEDNN_VERBOSE=1 sh -c 'echo hello | cat' 2>&1)" hello
expect threads "$(LD_PRELOAD=$preload awk '/^Threads:/ { print $2 }' /proc/self/status)" 1
expect exports "$(nm -D --defined-only "$preload" | awk '{ print $3 }')" dnnl_primitive_execute
expect "libraries beyond libc" "$(readelf -d "$preload" |
  awk '/\(NEEDED\)/ && !/\[(lib(c|m|dl|pthread)\.so|ld-linux)/ { print $5 }')" ""
