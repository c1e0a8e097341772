#!/usr/bin/env bash
# make_archive.sh BUILD: packs the installed tree with the libraries that it needs, and their licences, so that it
# runs on any Linux whose C and C++ libraries are as new as this one's. Those two stay the system's own, since GPU
# drivers need the newest.
set -euo pipefail
cd "$1"
name=raysplit-$(sed -n 's/^CMAKE_PROJECT_VERSION:STATIC=//p' CMakeCache.txt)-linux-$(uname -m)
rm -rf "$name"
cmake --install . --prefix "$name" --strip >/dev/null
runtime=$name/lib/raysplit/runtime licences=$name/share/doc/raysplit/licences
mkdir -p "$runtime" "$licences"

# Those that render loads by name, when a file needs them.
loaded_by_name() {
    local soname
    grep -aoE 'lib(OpenEXR-|webp|meshoptimizer)[0-9_]*\.so\.[0-9a-z]+' "$name/bin/render" | while read -r soname; do
        PATH=$PATH:/sbin ldconfig -p | awk -v name="$soname" '$1 == name && !found++ { print $NF }'
    done | sort -u
}

mapfile -t named < <(loaded_by_name)
mapfile -t linked < <(ldd "$name/bin/render" "$name"/lib/raysplit/*.so "${named[@]}" |
    awk '$2 == "=>" && $1 !~ /^lib(c|m|dl|rt|pthread|stdc\+\+|gcc_s)\.so/ { print $3 }' | sort -u)
for library in "${named[@]}" "${linked[@]}"; do
    cp -L "$library" "$runtime/"
    owner=$(dpkg-query -S "*/$(basename "$(readlink -f "$library")")" | cut -d : -f 1 | head -n 1)
    cp -L "/usr/share/doc/$owner/copyright" "$licences/$owner" ||
        echo "The licence of $library is not installed; add it before you pass the archive on" >&2
done

tar --owner=0 --group=0 -czf "$name.tar.gz" "$name"
rm -rf "$name"
echo "Wrote $1/$name.tar.gz"
