#!/usr/bin/env bash
# steps.sh STEP BUILD SCRATCH: `tree` installs the build and moves it; the other steps then use nothing else.
set -euxo pipefail
step=$1 build=$2 scratch=$3
prefix=$scratch/moved
PATH=$prefix/bin:$PATH

# refused WORDS COMMAND...
refused() {
    local said status=0
    said=$("${@:2}" 2>&1) || status=$?
    [[ $status == 2 && $said == *"$1"* ]]
}

step_tree() {
    rm -rf "$prefix"
    cmake --install "$build" --prefix "$PWD/first" >/dev/null
    mv first "$prefix"
    local source plugin
    source=$(sed -n 's/^CMAKE_HOME_DIRECTORY:INTERNAL=//p' "$build/CMakeCache.txt")
    if grep -rIlF -e "$source/" -e "$build/" "$prefix"; then
        echo "These files name the checkout"
        return 1
    fi
    for plugin in "$prefix"/lib/raysplit/*.so; do
        [[ $(nm -D --defined-only "$plugin" | cut -d ' ' -f 3) == rs_plugin_entry ]]
    done
    [[ $(render devices) == *"$prefix/bin/../lib/raysplit/raysplit_cpu.so"* ]]
    render "$prefix"/share/raysplit/{scenes/still_life.ini,configs/preview.ini} --size 32x32 --samples 1 -o a.png
    grep -q conformance "$prefix/share/man/man1/render.1"

    local flags
    read -ra flags < <(PKG_CONFIG_PATH=$prefix/lib/pkgconfig pkg-config --cflags --libs raysplit)
    cc -shared -fPIC -o raysplit_tiny.so "$prefix/share/raysplit/example/tiny.c" "${flags[@]}"
    local tiny=(--device tiny --plugin-path . --set film.precision=float -o tiny.exr)
    printf '[world]\ncolor = 0.25 0.5 2\n[render]\nwidth = 40\nheight = 40\nsamples = 3\n' >sky.ini
    render sky.ini "${tiny[@]}"
    render sky.ini --set film.precision=float -o cpu.exr
    render diff tiny.exr cpu.exr --tolerance 0
    refused "'material.pbr'" render "$prefix/share/raysplit/scenes/box.ini" "${tiny[@]}"
}

# Joins the OpenCL plugin's kernels from two roots, and a file that includes its neighbour on its first line.
check_flatten() {
    local flatten=(-P "$prefix/lib/cmake/raysplit/Flatten.cmake")
    cmake -DROOT="$prefix/share/raysplit;$prefix/include/raysplit/sdk" -DINPUT=plugins/opencl/entry.cl \
        -DOUTPUT=kernels.cl "${flatten[@]}"
    grep -q 'void shade(' kernels.cl
    mkdir own
    printf '#include "beside.h"\n#include "own/beside.h"\n_Static_assert(__LINE__ == BESIDE + 2, "");' >own/entry.c
    printf 'enum { BESIDE = __LINE__ };' >own/beside.h
    cmake -DROOT=. -DINPUT=own/entry.c -DOUTPUT=joined.c "${flatten[@]}"
    rm -r own
    cc -fsyntax-only joined.c
}

# Each file that the manual's table of further reading names is installed where it says.
check_further_reading() {
    local path
    sed -n '/^## From there/,/^## Conf/p' "$prefix/share/doc/raysplit/docs/plugins.md" |
        grep -oE '\b(share|include|lib)/[A-Za-z_./]+' >paths
    [[ -s paths ]]
    while read -r path; do
        [[ -e $prefix/$path ]]
    done <paths
}

step_example() {
    check_flatten
    check_further_reading
    cmake -S "$prefix/share/raysplit/example" -B build -DCMAKE_C_FLAGS="-Wall -Wextra -Werror" \
        -DCMAKE_C_FLAGS_RELEASE=-O1
    cmake --build build
    # The tutorial's plugin takes the same kernels through the scenes of every feature.
    render conformance --device example --plugin-path build --quiet --only backend --only intersector \
        --only table --only blocks.short --only film --only feature.plain --only feature.material.alpha \
        --only streaming.smallest_cache --only bits.full
}

step_embed() {
    cmake -S "$prefix/share/raysplit/examples/embed" -B build -DCMAKE_C_FLAGS="-Wall -Wextra -Werror"
    cmake --build build
    # The camera is 5.19 from the middle of the pyramid, and the face in between is less than 1 nearer.
    [[ $(build/embed pyramid.exr) == *"depth at the centre: 4."* ]]
    [[ $(render info pyramid.exr) == *"240 160"* ]]
    [[ -z $(nm -D --defined-only "$prefix/lib/libraysplit.so" | awk '$3 !~ /^rs_/') ]]
}

# Writes each file that the tutorial says to save, and runs its commands.
step_tutorial() {
    awk '/^## / { inside = $2 == "Tutorial" }
        !inside { next }
        /^Save as `/ { split($0, parts, "`"); name = parts[2] }
        /^```sh/ { name = "commands.sh" }
        /^```/ { copying = !copying; next }
        copying { print > name }' "$prefix/share/doc/raysplit/docs/plugins.md"
    grep -q 'render conformance' commands.sh
    bash -e commands.sh
    [[ -s box.png ]]
}

rm -rf "${scratch:?}/$step"
mkdir -p "$scratch/$step"
cd "$scratch/$step"
"step_$step"
