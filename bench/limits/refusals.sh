#!/bin/bash
# Writes an input just past each limit in docs/limits.md, in the form that is slowest to refuse, and times the
# refusal under a cap of 1 GB. Fails if one is accepted, or refused for another reason.
# Usage: refusals.sh TESSERA [PATTERN]
# shellcheck disable=SC2317 # `refuse` calls the writers by name
set -eu
tessera=$(realpath "$1")
pattern=${2-}
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"
failed=0

# refuse NAME MESSAGE FILE COMMAND...: COMMAND prints the file.
refuse() {
    local name=$1 message=$2 file=$3 status=0 verdict
    shift 3
    [[ $name == *$pattern* ]] || return 0
    "$@" >"$file"
    (ulimit -v 976562 -t 30 && /usr/bin/time -q -f '%U %S %M' -o usage "$tessera" render "$file" --strict \
        --threads 1) 2>errors || status=$?
    verdict=$(awk '{ printf "%5.2f s %5d MiB  %s", $1 + $2, $3 / 1024, $1 + $2 <= 1 ? "met" : "MISSED" }' usage)
    if [ "$status" != 2 ] || ! grep -qF "$message" errors; then
        verdict="FAILED with status $status: $(cat errors)"
        failed=1
    fi
    printf '%-34s %s\n' "$name" "$verdict"
}

# lines HEAD COUNT LINE [TAIL]: a %d in LINE is its index.
lines() {
    awk -v head="$1" -v count="$2" -v line="$3" -v tail="${4-}" \
        'BEGIN { print head; for (i = 0; i < count; i++) printf line "\n", i; print tail }'
}

# Each level names the one below it COPIES times.
includes() {
    local levels=$1 copies=$2 form=$3 level
    echo 'objects: [{shape: box}]' >0.yaml
    for ((level = 1; level <= levels; level++)); do
        if [ "$form" = group ]; then
            lines objects: "$copies" "- include: $((level - 1)).yaml"
        else
            lines include: "$copies" "- $((level - 1)).yaml"
        fi >"$level.yaml"
    done
    cat "$levels.yaml"
}

many_files() {
    for i in {0..1024}; do echo 'objects: []' >"part$i.yaml"; done
    lines include: 1025 '- part%d.yaml'
}

aliases() {
    echo 'a0: &a0 [x, x]'
    for i in {1..40}; do echo "a$i: &a$i [*a$((i - 1)), *a$((i - 1))]"; done
}

many_materials() {
    lines '' 100001 'newmtl m%d' >many.mtl
    printf 'mtllib many.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\n'
    lines '' 100001 'usemtl m%d\nf 1 2 3'
}

sparse() {
    truncate -s "$1" "$2"
}

one() {
    echo "objects: [{$1}]"
}

many_parts() {
    sparse 12000012 zeros.bin
    echo '{"asset": {"version": "2.0"}, "scenes": [{"nodes": [0]}],
        "nodes": [{"mesh": 0, "extensions": {"EXT_mesh_gpu_instancing": {"attributes": {"TRANSLATION": 1}}}}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0}, "mode": 0}]}],
        "accessors": [{"componentType": 5126, "type": "VEC3", "bufferView": 0, "count": 1},
                      {"componentType": 5126, "type": "VEC3", "bufferView": 0, "count": 1000001}],
        "bufferViews": [{"buffer": 0, "byteLength": 12000012}],
        "buffers": [{"uri": "zeros.bin", "byteLength": 12000012}]}'
}

moving_groups() {
    local object='shape: box, repeat: {count: 1000000, turn: 1}'
    for _ in {1..12}; do object="translate: {keys: [[0, [0, 0, 0]], [1, [1, 0, 0]]]}, children: [{$object}]"; done
    one "$object"
}

printf 'PF\n16385 16385\n-1\n' >wide.pfm
printf 'PF\n16384 16384\n-1\n' >hollow.pfm
printf '#?RADIANCE\n\n-Y 16384 +X 16384\n' >hollow.hdr

echo "CPU time and peak memory to refuse; the target is 1 s and 1 GB"
refuse 'scene file size' 'limit of 32 MiB' big.yaml sparse 33M big.yaml
refuse 'any file size' 'limit of 16 GiB' big.obj sparse 17G big.obj
refuse 'values' 'limit of 2000000 values' a.yaml lines objects: 340000 '- {translate: [%d.123456, 0.123456, 0.123456]}'
refuse 'values, by aliases' 'aliases expand' a.yaml aliases
refuse 'values, by includes' 'includes expand' a.yaml includes 40 2 file
refuse 'values, by included groups' 'the limit of' a.yaml includes 40 2 group
refuse 'nesting of lists' 'limit of 64 levels' a.yaml lines '' 1000000 '['
refuse 'nesting of includes' 'limit of 64 levels' a.yaml includes 65 1 file
refuse 'scene files' 'limit of 1024 files' a.yaml many_files
refuse 'objects' 'limit of 250000 objects' a.yaml lines objects: 250001 '- {shape: box, size: 1%d}'
refuse 'instances' 'limit of 4000000' a.yaml one 'shape: box, repeat: {count: [999, 999, 999], turn: 1}'
refuse 'instances, little by little' 'limit of 4000000' a.yaml lines objects: 41 '- {shape: box, repeat: {count: 100000, turn: 1}}'
refuse 'lights' 'limit of 65536 lights' a.yaml lines lights: 65537 '- {type: point}' 'objects: []'
refuse 'triangles' 'limit of 4000000000' a.yaml one 'shape: sphere, repeat: {count: 2000000, turn: 1}'
refuse 'triangles of one shape' 'limit of 16000000' a.yaml one 'shape: sphere, segments: 4100'
refuse 'triangles of many shapes' 'limit of 16000000' a.yaml lines objects: 17 '- {shape: torus, segments: 1000, radius: 1%d}'
refuse 'triangles of displacement' 'limit of 32000000' a.yaml one 'shape: plane, material: {pattern: cobbles, uv_scale: 5000, relief: displace}'
refuse 'the same, only just' 'limit of 32000000' a.yaml one 'shape: plane, material: {pattern: cobbles, uv_scale: 60, relief: displace}'
refuse 'particles' 'limit of 4000000' a.yaml one 'particles: {rate: 10000000}'
refuse 'particles of a liquid' 'limit of 1000000' a.yaml one 'liquid: {spacing: 0.001}'
refuse 'moving things' '2000000 moving' a.yaml moving_groups
refuse 'simulations' 'limit of 1024' a.yaml one 'particles: {}, repeat: {count: 1025, turn: 1}'
refuse 'colliders' 'limit of 256' a.yaml one 'particles: {}}, {shape: box, collider: box, repeat: {count: 257, turn: 1}'
refuse 'picture size' 'from 1 to 16384' a.yaml echo '{image: {width: 16385}, objects: []}'
refuse 'texture size' 'limit of 1 to 16384' a.yaml one 'shape: box, material: {color_map: wide.pfm}'
refuse 'PFM header without its pixels' 'truncated' a.yaml one 'shape: box, material: {color_map: hollow.pfm}'
refuse 'HDR header without its pixels' 'truncated' a.yaml one 'shape: box, material: {color_map: hollow.hdr}'
refuse 'numbers' 'limit of 1e+15' a.yaml one 'shape: box, scale: 1e16'
refuse "a model's vertices" 'cannot fit' a.ply printf '%s\n' ply 'format ascii 1.0' 'element vertex 200000001' 'property float '{x,y,z} end_header
refuse "a model's materials" 'limit of 100000' a.obj many_materials
refuse "a glTF model's parts" 'limit of 1000000' a.gltf many_parts
exit "$failed"
