#!/bin/sh
# Runs one fuzz target for FUZZ_SECONDS of CPU time. Its corpus and findings stay in FOLDER between runs.
# Usage: run.sh TESSERA FOLDER TARGET [LIBFUZZER_OPTION | FINDING]...
set -eu
tessera=$(realpath "$1")
folder=$(realpath "$2")
target=$3
shift 3
seeds=$(realpath "$(dirname "$0")/seeds")
corpus=$folder/corpus/$target
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
mkdir -p "$corpus" "$folder/findings"
cp "$seeds"/* "$scratch"
cd "$scratch"

pair() {
    { cat "$1"; printf '\f'; cat "$2"; } >"$corpus/$1"
}

# Keys and keywords are the quoted words of the parser's own source.
words_of() {
    (cd "$seeds/../../../src" && find "$@" -name '*.c' -exec grep -ohE '"[-A-Za-z_0-9]{2,40}"' {} +) | sort -u >words
}

printf '%s\n' '"\x00"' >words
case $target in
scene)
    cp ./*.yaml ./*.json "$corpus"
    pair room.yaml room.set
    sed -n 's/^| .\([a-z_]*\). |.*/"\1: "/p' "$seeds/../../../docs/scene-reference.md" >keys
    words_of load/scene
    sort -u keys >>words
    ;;
obj) pair house.obj house.mtl && words_of load/formats -regex '.*/\(obj\|mtl\).*' ;;
off | ply | stl) cp ./*."$target" "$corpus" && words_of load/formats -path "*/$target*" ;;
3mf) cp ./*.parts "$seeds"/../../determinism/scenes/files/*.3mf "$corpus" && words_of load/formats/threemf ;;
gltf)
    cp ./*.gltf ./*.glb "$seeds"/../../load/samples/*.glb "$seeds"/../../determinism/scenes/files/pointers.gltf "$corpus"
    words_of load -path '*gltf*'
    ;;
ktx2) cp "$seeds"/../../image/samples/*.ktx2 "$corpus" && words_of image/formats/ktx2 ;;
image)
    cp ./*.png ./*.tga ./*.bmp ./*.exr "$seeds"/../../image/samples/*.webp "$corpus"
    for format in png jpg hdr pfm exr; do
        "$tessera" render cached.yaml --quiet --size 9x5 -o "$corpus/rendered.$format"
    done
    ;;
cache) "$tessera" render cached.yaml --quiet --cache cache && cp cache/*.ao "$corpus" ;;
esac

# Large allocations fail, as on a small machine, which keeps inputs that are merely big from taking the time.
export ASAN_OPTIONS=allocator_may_return_null=1:max_allocation_size_mb=48 UBSAN_OPTIONS=print_stacktrace=1
[ -f "${1-}" ] || set -- "$@" "$corpus"
"$folder/fuzz_$target" -dict=words -max_len=12000 -malloc_limit_mb=1000000 -report_slow_units=1000 \
    -print_final_stats=1 -artifact_prefix="$folder/findings/$target-" "$@"
