#!/usr/bin/env bash
# Checks a device's conformance, and then times it against the CPU on the bundled scenes. It needs nothing but
# the installed tree, in which it is bin/raysplit-check-gpu.
#   raysplit-check-gpu [DEVICE [FOLDER [SECONDS]]]
# The defaults are cuda, gpu-check for the report, images and statistics, and 5 seconds for each render.
set -euo pipefail
export LC_ALL=C
device=${1:-cuda} folder=${2:-gpu-check} seconds=${3:-5}
prefix=$(dirname "$(readlink -f "${BASH_SOURCE[0]}")")/..
render=$prefix/bin/render

# rate SCENE NAME [OPTION]...: millions of paths a second, without the time to load the scene and the kernels.
rate() {
    local scene=$1 stem=$folder/$1.$2
    shift 2
    local command=("$render" "$prefix/share/raysplit/scenes/$scene.ini" --quiet --size 1920x1080 -o "$stem.png" "$@")
    "${command[@]}" --samples 1 &&
        "${command[@]}" --samples 1000000 --time-limit "$seconds" --stats "$stem.json" &&
        awk -F '[:,]' '$1 ~ /"samples"/ && !samples { samples = $2 } $1 ~ /"trace"/ { trace = $2 }
            $1 ~ /"load_seconds"/ { loading = $2 }
            END { printf "%.2f", 1920 * 1080 * samples / (trace - loading) / 1e6 }' "$stem.json"
}

check() {
    "$render" --version
    "$render" devices | grep -v '^     \|^    features'
    local status=0 scene cpu plain sorted unsorted
    "$render" conformance --device "$device" --quiet -o "$folder" || status=$?
    ((status <= 1)) || return "$status"
    printf '\nMillions of paths a second at 1920x1080; the CPU has %s threads\n' "$(nproc)"
    printf '%-12s %8s %8s %8s %8s %8s\n' scene cpu "$device" ratio sorted unsorted
    for scene in box still_life colonnade; do
        cpu=$(rate "$scene" cpu)
        plain=$(rate "$scene" plain --device "$device")
        sorted=$(rate "$scene" sorted --device "$device" --set device.sort=true)
        unsorted=$(rate "$scene" unsorted --device "$device" --set device.sort=false)
        printf '%-12s %8s %8s %8.1f %8s %8s\n' "$scene" "$cpu" "$plain" "$(awk "BEGIN { print $plain / $cpu }")" \
            "$sorted" "$unsorted"
    done
    return "$status"
}

mkdir -p "$folder"
check 2>&1 | tee "$folder/report.txt"
