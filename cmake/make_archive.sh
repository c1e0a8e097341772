#!/usr/bin/env bash
# make_archive.sh BUILD: packs the installed tree with the libraries that it needs.
set -euo pipefail
cd "$1"
name=raysplit-$(sed -n 's/^CMAKE_PROJECT_VERSION:STATIC=//p' CMakeCache.txt)-linux-$(uname -m)
rm -rf "$name"
cmake --install . --prefix "$name" --strip >/dev/null
cmake --install . --prefix "$name" --component libraries >/dev/null
tar --owner=0 --group=0 -czf "$name.tar.gz" "$name"
rm -rf "$name"
echo "Wrote $1/$name.tar.gz"
