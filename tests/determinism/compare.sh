#!/bin/sh
# Renders scenes in every configuration, with all layers, as floats and as 8 bits, and requires the same files
# as from one thread on the baseline instruction set. `make check-determinism` makes the builds and runs this.
#
# usage: compare.sh TESSERA VARIANTS SCENE...    (pictures are left in VARIANTS/images)
set -eu

tessera=$1
variants=$2
shift 2
images=$variants/images

# Renders $scene into the folder named $1, with instruction set $2 and $3 threads, by the command that follows.
render() {
    folder=$images/$name/$1 isa=$2 threads=$3
    shift 3
    for format in exr png; do
        TESSERA_ISA=$isa "$@" render "$scene" --threads "$threads" --aov ao,depth,normal,albedo,id --quiet \
            -o "$folder/color.$format" 2>"$folder.log" || {
            echo "$scene: failed in configuration ${folder##*/}:"
            head -n 40 "$folder.log"
            return 1
        }
    done
}

# Takes the arguments of render.
compare() {
    render "$@" || {
        status=1
        return
    }
    for expected in "$images/$name/reference"/*; do
        file=${expected##*/}
        if ! cmp -s "$expected" "$folder/$file"; then
            layer=${file%.*}
            echo "$scene: layer ${layer#color.} (.${file##*.}) differs in configuration $1: $folder/$file"
            status=1
        fi
    done
}

check_scene() {
    name=$(basename "$scene" .scene.yaml)
    mkdir -p "$images/$name"
    render reference baseline 1 "$tessera" || return 1
    status=0
    compare 2-threads baseline 2 "$tessera"
    for set in $sets; do
        compare "7-threads-$set" "$set" 7 "$tessera"
        compare "other-compiler-$set" "$set" 2 "$variants/other-compiler/tessera"
    done
    compare "unoptimized-$set" "$set" 2 "$variants/unoptimized/tessera"
    compare "thread-sanitizer-$set" "$set" 7 "$variants/thread-sanitizer/tessera"
    compare arm64 baseline 2 \
        qemu-aarch64 -L /usr/aarch64-linux-gnu -E LD_LIBRARY_PATH="$ARM64_LIBRARIES" "$variants/arm64/tessera"
    [ $status != 0 ] || echo "$scene: the same everywhere"
    return $status
}

sets=baseline
if grep -qw avx2 /proc/cpuinfo; then sets="$sets avx2"; fi
if grep -qw avx512vl /proc/cpuinfo; then sets="$sets avx512"; fi

if [ "${1-}" = --one ]; then
    scene=$2
    report=$(check_scene) && status=0 || status=1
    echo "$report"
    exit $status
fi
if [ $# = 0 ]; then
    echo "no scenes to compare" >&2
    exit 1
fi
rm -rf "$images"
echo "Comparing $# scenes; instruction sets: $sets, and NEON under emulation"
printf '%s\0' "$@" | xargs -0 -n 1 -P "$(nproc)" "$0" "$tessera" "$variants" --one
