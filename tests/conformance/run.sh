#!/usr/bin/env bash
# Usage: run.sh TESSERA ASSETS OUT
# Renders every model under ASSETS with no flag but the size, lays the pictures out on OUT/sheet-N.png, and lists
# warnings and failures, also in OUT/report.txt. A picture of one colour counts as a failure.
set -euo pipefail
tessera=$1 assets=$2 out=$3
formats='obj|ply|stl|gltf|glb|3ds|fbx|dae|blend|x3d|3mf|lwo|ase|md2|md3|off|dxf'

[ -d "$assets" ] || {
    echo "make conformance: set ASSETS to a folder of models" >&2
    exit 2
}
rm -rf "$out/pictures" "$out"/sheet*.png
mkdir -p "$out/pictures"
: >"$out/report.txt"

models=0 warned=0 failed=0 tiles=()
while IFS= read -r -d '' model; do
    models=$((models + 1))
    # ImageMagick gives meaning to most punctuation in names and labels.
    name=$(printf '%s' "${model#"${assets%/}"/}" | LC_ALL=C tr -c 'A-Za-z0-9./-' _)
    picture=$out/pictures/$models-${name##*/}.png
    status=0
    messages=$(timeout 300 "$tessera" render "$model" --size 480x360 -o "$picture" 2>&1 >/dev/null </dev/null) ||
        status=$?
    verdict=
    if [ $status -ne 0 ]; then
        verdict="FAILED with status $status" failed=$((failed + 1)) picture=xc:darkred
    elif [ "$(identify -format %k "$picture")" -eq 1 ]; then
        verdict="FAILED with a blank picture" failed=$((failed + 1))
    elif grep -q 'warning: ' <<<"$messages"; then
        verdict=warned warned=$((warned + 1))
    fi
    if [ -n "$verdict" ]; then
        printf '%s: %s\n    %s\n' "$model" "$verdict" "${messages//$'\n'/$'\n'    }" | tee -a "$out/report.txt"
    fi
    tiles+=(-label "${name:$((${#name} > 48 ? ${#name} - 48 : 0))} ${verdict%% *}" "$picture")
done < <(find "$assets" -type f -regextype posix-extended -iregex ".*\.($formats)" -print0 | LC_ALL=C sort -z)

[ $models -gt 0 ] || {
    echo "make conformance: there is no model under $assets" >&2
    exit 2
}
per_sheet=$((20 * 3)) # three words a tile
for ((first = 0; first < ${#tiles[@]}; first += per_sheet)); do
    montage -font DejaVu-Sans -pointsize 12 -size 400x300 "${tiles[@]:first:per_sheet}" -tile 5x -geometry 400x300+2+2 \
        -depth 8 "$out/sheet-$((first / per_sheet + 1)).png"
done
echo "$models models: $failed failed, $warned warned; see $out/sheet-*.png" | tee -a "$out/report.txt"
[ $failed -eq 0 ]
