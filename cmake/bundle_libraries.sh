#!/usr/bin/env bash
# bundle_libraries.sh PREFIX: copies the libraries that an installed tree needs into it, with their licences, so that it
# runs on any Linux whose C and C++ libraries are as new as this one's. Those two stay the system's own, since GPU
# drivers need the newest.
set -euo pipefail
cd "$1"
runtime=lib/raysplit/runtime licences=share/doc/raysplit/licences
mkdir -p "$runtime" "$licences"

# Those that render loads by name, when a file needs them.
loaded_by_name() {
    local soname
    grep -aoE 'lib(OpenEXR-|webp|meshoptimizer)[0-9_]*\.so\.[0-9a-z]+' bin/render | while read -r soname; do
        PATH=$PATH:/sbin ldconfig -p | awk -v name="$soname" '$1 == name && !found++ { print $NF }'
    done | sort -u
}

mapfile -t named < <(loaded_by_name)
mapfile -t linked < <(find bin/render lib/raysplit -type f ! -name "*.py" ! -name add -exec ldd "${named[@]}" {} + |
    awk '$2 == "=>" && $1 !~ /^lib(c|m|dl|rt|pthread|stdc\+\+|gcc_s|OpenImageDenoise.*|laszip)\.so/ { print $3 }' | sort -u)
for library in "${named[@]}" "${linked[@]}"; do
    cp -L "$library" "$runtime/"
    patchelf --set-rpath "\$ORIGIN" "$runtime/$(basename "$library")"
    owner=$(dpkg-query -S "*/$(basename "$(readlink -f "$library")")" | cut -d : -f 1 | head -n 1)
    cp -L "/usr/share/doc/$owner/copyright" "$licences/$owner" ||
        echo "The licence of $library is not installed; add it before you pass the archive on" >&2
done

# What a library loads does not inherit its search path, and Python's own does not lead here.
for plugin in lib/raysplit/*.so; do
    patchelf --set-rpath "\$ORIGIN/runtime" "$plugin"
done
