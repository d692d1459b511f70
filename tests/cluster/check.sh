#!/bin/sh
# Runs the recipes of docs/many-machines.md as they are written, and holds what they make against a single run.
# Usage: check.sh TESSERA WORK_FOLDER
set -eu
tessera=$(realpath "$1")
scripts=$(realpath "$(dirname "$0")")
rm -rf "$2"
mkdir -p "$2/bin" "$2/project/scenes"
work=$(realpath "$2")
export PATH="$work/bin:$PATH" PARALLEL_HOME="$work/bin" SLURM_CONF="$work/slurm/slurm.conf"

fail() {
    echo "$PWD: $*" >&2
    exit 1
}

# Usage: write_scene NAME SHAPE
write_scene() {
    cat >"$1.scene.yaml" <<SCENE
image: {width: 64, height: 48}
camera: {turntable: 10}
objects:
  - {shape: plane, size: [2, 2]}
  - {shape: $2, translate: [0.2, 0.5, 0]}
SCENE
}

# The second of the six scenes fails, so that there are pictures to merge.
write_project() {
    cd "$work/project"
    write_scene walk box
    write_scene room sphere
    for shape in box cone cylinder plane sphere torus; do
        write_scene "scenes/$shape" "$shape"
    done
    "$tessera" test scenes --update --quiet >/dev/null
    write_scene scenes/cone sphere

    # The `tessera` of the recipes notes the process id of each command's second shard.
    cat >"$work/bin/tessera" <<WRAPPER
#!/bin/sh
case " \$* " in *" --shard 2/4 "*) echo \$\$ >"\$1.pid" ;; esac
exec "$tessera" "\$@"
WRAPPER
    chmod +x "$work/bin/tessera"
}

enter_copy() {
    cp -R "$work/project" "$work/$1"
    cd "$work/$1"
}

run_single() {
    enter_copy single
    tessera render walk.scene.yaml --frames 0-239 -o 'frames/####.png'
    tessera sweep room.scene.yaml --out sweep >log
    tessera test scenes --out report --junit report/junit.xml >>log || [ $? -eq 1 ]
}

# Runs the shell block under this heading. Its last command is the merge of tests, one of which fails.
run_recipe() {
    sed -n "/^## $1\$/,/^\`\`\`\$/p" "$scripts/../../docs/many-machines.md" | sed '1,/^```sh$/d; $d' >recipe.sh
    status=0
    timeout 600 sh recipe.sh >log 2>&1 || status=$?
    [ "$status" -eq "$2" ] || fail "the recipe ended with status $status, not $2: $(cat log)"
}

# Prints the JUnit report and the sweep's settings, errors and memory.
untimed() {
    sed 's/ time="[0-9.]*"//' "$1/report/junit.xml"
    cut -d, -f1-5,8 "$1/sweep/sweep.csv"
}

compare() {
    diff -r --exclude '.tessera-*' ../single/frames frames || fail "the frames differ"
    diff -r --exclude junit.xml ../single/report report || fail "the test reports differ"
    [ "$(untimed ../single)" = "$(untimed .)" ] || fail "the figures differ"
    [ "$(grep base64 ../single/sweep/index.html)" = "$(grep base64 sweep/index.html)" ] ||
        fail "the sweeps' pictures differ"
    echo "$1: 240 frames, the sweep and the test report equal a single run's"
}

# A pipe in the place of a file holds the worker there, so that it is certain to die halfway.
# Usage: kill_between COMMAND WRITTEN_FILE NEXT_FILE
kill_between() {
    mkdir -p "$(dirname "$3")"
    mkfifo "$3"
    (
        until [ -e "$2" ]; do sleep 0.1; done
        kill -KILL "$(cat "$1.pid")"
        rm "$3"
    ) &
}

# Usage: check_engine HEADING NAME
check_engine() {
    enter_copy "$2"
    run_recipe "$1" 1
    compare "$1"

    enter_copy "$2-killed"
    kill_between render frames/0117.png frames/0121.png
    kill_between sweep room-sweep/2/sweep.json room-sweep/2/sweep.csv
    kill_between test shards/2/scenes/cone.expected.png shards/2/scenes/cone.actual.png
    run_recipe "$1" 2
    [ "$(grep -c '1 of the 4 shards is missing: 2' log)" -eq 2 ] || fail "a merge missed the loss: $(cat log)"
    [ ! -e frames/0121.png ] || fail "the killed worker went on"
    finished=$(ls -i frames/0117.png room-sweep/1/sweep.json)
    run_recipe "$1" 1
    [ "$finished" = "$(ls -i frames/0117.png room-sweep/1/sweep.json)" ] || fail "finished work was done again"
    compare "$1, after workers were killed"
}

write_project
run_single
check_engine "GNU parallel" parallel
"$scripts/start-slurm.sh" "$work/slurm"
check_engine Slurm array
