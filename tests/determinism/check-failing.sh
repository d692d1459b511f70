#!/bin/sh
# Shows that the checks can fail: on a change too small for any 8-bit image to show, and on a call to libm.
#
# usage: check-failing.sh BUILD FOLDER
set -eu

build=$1
folder=$2
here=$(dirname "$0")

rm -rf "$folder"
mkdir -p "$folder"
for intensity in 1 1.0000002; do
    cat >"$folder/box.scene.yaml" <<END
image: {width: 16, height: 16}
lights: [{type: directional, intensity: $intensity}]
objects: [{shape: box}]
END
    "$build/render-scenes" "$folder/$intensity" baseline 1 "$folder/box.scene.yaml"
done
if "$here/compare.sh" "$build/tessera" "$folder/1" "$folder/1.0000002" >/dev/null; then
    echo "compare.sh passed a light that was changed in its last bits" >&2
    exit 1
fi

echo 'float sinf(float); float wave(float x) { return sinf(x); }' | cc -x c -c - -o "$folder/wave.o"
if "$here/check-imports.sh" "$folder/wave.o" >/dev/null 2>&1; then
    echo "check-imports.sh passed a call to sinf" >&2
    exit 1
fi
echo "The checks notice a changed bit and a call to libm"
