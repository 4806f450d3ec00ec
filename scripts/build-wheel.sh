#!/usr/bin/env bash
# scripts/build-wheel.sh [DIRECTORY]
# Builds a manylinux wheel in that directory or in dist. It asks for the glibc of the machine that
# builds it, so build on the oldest that you serve.
set -euo pipefail
checkout=$(dirname "$(readlink -f "$0")")/..
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

python3 -m venv "$work/tools"
PATH=$work/tools/bin:$PATH
# These tools run here, even where the wheel is for another CPU.
env -u _PYTHON_HOST_PLATFORM pip install --quiet --disable-pip-version-check auditwheel patchelf
pip wheel --verbose --disable-pip-version-check --no-deps --wheel-dir "$work" "$checkout"
auditwheel repair --wheel-dir "${1:-$checkout/dist}" "$work"/libpool-*.whl
