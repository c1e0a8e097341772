#!/usr/bin/env bash
# oclgrind.sh RENDER: runs the building blocks and tiny renders in Oclgrind, which must find no race, no access
# out of bounds and no misuse of the API.
set -euo pipefail
render=$1
scenes=$(dirname "$(readlink -f "${BASH_SOURCE[0]}")")/../../scenes
command -v oclgrind >/dev/null || {
    echo "nothing to check: Oclgrind is not installed"
    exit 0
}
folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT
cd "$folder"

# Oclgrind exits with the program's status whatever it finds, and cannot load the optimised kernels.
grind() {
    XDG_CACHE_HOME=$folder oclgrind --data-races --check-api --log findings \
        --build-options "-cl-opt-disable -DRS_NO_INLINING" "$render" "$@" --device opencl
    [[ ! -s findings ]] || {
        head -n 60 findings
        exit 1
    }
}

[[ $(oclgrind "$render" devices) == *"opencl:0  Oclgrind"* ]]
grind conformance --in-process --only blocks.short
grind "$scenes/box.ini" --size 8x8 --samples 1 --set device.sort=true --set device.pool=1024 \
    --set device.x_atomics=32 --set render.max_bounces=2 -o box.png -o box.exr
grind "$scenes/../tests/version_1/files/scene.ini" --size 8x4 --samples 1 --set render.max_bounces=1 -o voxels.exr
