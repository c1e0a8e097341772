#!/usr/bin/env bash
# remake.sh RENDER: makes this folder's headers, plugins and files from today's product.
# They stand for what users of version 1 have. Once that is released, a test that fails on them has found a
# broken promise, and running this again would only hide it.
set -euo pipefail
render=$(readlink -f "$1")
cd "$(dirname "${BASH_SOURCE[0]}")"
root=../..

rm -rf include plugins files/knot.svo files/*.part files/*.checkpoint files/*.exr
mkdir -p include/raysplit plugins/example plugins/opencl
cp "$root"/plugins/{,sdk/}include/raysplit/*.h include/raysplit/
cp "$root"/plugins/example/*.[ch] plugins/example/
cp "$root"/plugins/opencl/{compat.h,entry.cl} plugins/opencl/

"$render" voxelize "$root/scenes/meshes/knot.ply" --resolution 48 -o files/knot.svo
cd files
"$render" info knot.svo --json >knot.json
"$render" scene.ini --checkpoint scene.checkpoint -o scene.exr
for shard in 1 2; do
    "$render" scene.ini --shard "$shard/2" -o "scene.$shard.part"
done

cd models
rm -f ./*.checkpoint ./*.part
for input in wall.gltf roof.obj both.ini; do
    "$render" "$input" --size 34x20 --samples 4 --shard 1/2 -o "$input.part"
    "$render" "$input" --size 8x6 --samples 4 --checkpoint "$input.checkpoint" -o unwanted.exr
done
rm unwanted.exr
