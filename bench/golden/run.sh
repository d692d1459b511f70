#!/bin/sh
# Usage: run.sh TESSERA WORK_FOLDER
set -eu
tessera=$1
work=$2
odiff_version=4.5.0

now_ms() {
    echo $(($(date +%s%N) / 1000000))
}

# Prints the milliseconds that a command takes, which must exit with the status given first.
time_ms() {
    expected=$1
    shift
    start=$(now_ms)
    status=0
    "$@" >"$work/log" 2>&1 || status=$?
    if [ "$status" -ne "$expected" ]; then
        echo "$1 exited with $status, not $expected:" | cat - "$work/log" >&2
        exit 1
    fi
    echo $(($(now_ms) - start))
}

verdict() {
    if [ "$1" -le "$2" ]; then echo met; else echo MISSED; fi
}

# Every number gives other geometry, so that no scene reuses another's AO.
write_scene() {
    cat <<SCENE
image: {width: 256, height: 256}
objects:
  - {shape: plane, size: [5, 5]}
  - {shape: box, translate: [-0.9, 0.5, 0], rotate: [0, $1, 0], material: {color: "#c0573e"}}
  - {shape: sphere, translate: [0.6, 0.5, 0.$1], material: {color: "#4878b8", roughness: 0.3}}
  - {shape: torus, translate: [0, 0.5, -1.2], rotate: [$1, 0, 30], material: {metallic: 1, roughness: 0.4}}
  - {name: bead, shape: sphere, scale: 0.2, translate: [0, 0.1, 1.5]}
SCENE
}

bench_scenes() {
    rm -rf "$work/scenes"
    mkdir -p "$work/scenes"
    for number in $(seq 200); do
        write_scene "$number" >"$work/scenes/$number.scene.yaml"
    done
    "$tessera" test "$work/scenes" --update --quiet >/dev/null
    ms=$(time_ms 0 "$tessera" test "$work/scenes" --threads 2 --out "$work/report")
    echo "test, 200 scenes of 256x256 on 2 threads: $ms ms; target at most 20000: $(verdict "$ms" 20000)"
}

render_4k() {
    name=$1
    shift
    "$tessera" render "$work/scenes/1.scene.yaml" --size 3840x2160 --quiet -o "$work/$name.png" \
        --set 'camera={position: [2.5, 2, 4], target: [0, 0.4, 0]}' "$@"
}

# The best of seven runs each, taken in turns.
race() {
    ours=999999
    theirs=999999
    for _ in $(seq 7); do
        ms=$(time_ms "$3" "$tessera" diff "$work/reference.png" "$work/$2.png" --threads 2)
        ours=$((ms < ours ? ms : ours))
        ms=$(time_ms "$4" "$odiff" "$work/reference.png" "$work/$2.png" --threshold 0)
        theirs=$((ms < theirs ? ms : theirs))
    done
    echo "diff, 4K, $1: $ours ms against odiff's $theirs, $((100 * ours / theirs))% of its time;" \
        "target at most 100%: $(verdict "$ours" "$theirs")"
}

bench_diff() {
    if ! command -v npm >/dev/null; then
        echo "diff against odiff: skipped, since npm is not installed"
        return
    fi
    [ -d "$work/odiff/node_modules/@odiff" ] ||
        npm install --silent --ignore-scripts --prefix "$work/odiff" "odiff-bin@$odiff_version"
    # The program itself, without the cost of starting Node.js.
    odiff=$(find "$work/odiff/node_modules/@odiff" -type f -name odiff | head -n 1)
    render_4k reference
    render_4k same
    render_4k moved --set 'objects.bead.translate=[0.01, 0.1, 1.5]'
    render_4k darker --set image.exposure=-0.12
    race "identical" same 0 0
    race "one small object moved" moved 1 22
    race "8% darker" darker 1 22
    ms=$(time_ms 1 "$tessera" diff "$work/reference.png" "$work/darker.png" --threads 2 --all-metrics)
    echo "diff, 4K, 8% darker, with SSIM and FLIP, which odiff does not have: $ms ms"
}

bench_scenes
bench_diff
