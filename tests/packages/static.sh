#!/bin/sh
# Uses the static binary outside the checkout: alone in an empty root, in the docs' CI recipes, and in the action.
#
# usage: static.sh BINARY    (from the top of the sources)
set -eu

sources=$PWD
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
install -D "$1" "$scratch/tools/tessera"
cd "$scratch"

fail() {
    echo "$*" >&2
    exit 1
}

# Takes the status, a pattern of the output, and a command.
expect() {
    expected=$1 pattern=$2 status=0
    shift 2
    "$@" >"$scratch/log" 2>&1 || status=$?
    [ "$status" = "$expected" ] && grep -q -- "$pattern" "$scratch/log" && return
    fail "$*: expected status $expected and '$pattern', and got $status: $(tail "$scratch/log")"
}

alone() {
    if [ "$(id -u)" = 0 ]; then
        env -i "$(command -v chroot)" . /tools/tessera "$@"
    else
        env -i "$(command -v unshare)" --map-root-user --root=. /tools/tessera "$@"
    fi
}

check_alone() {
    cp -R "$sources/scenes" examples
    cp "$sources/tests/load/samples/draco.glb" .
    mkdir dev && : >dev/null # for the messages of the Draco decoder
    : >model.fbx
    expect 0 passed alone test examples
    expect 0 hash alone render draco.glb --strict --size 64x64 -o draco.png --stats -
    expect 2 'the static binary and the npm package leave it out' alone render model.fbx
    for library in draco glibc libzip openexr zlib; do
        expect 0 "^$library, from Debian" alone --notices
    done
}

# Takes a page and the number of shards, and runs the commands of its jobs.
run_recipe() {
    rm -rf shards report
    # shellcheck disable=SC2016 # for the shell that runs the line
    sed -nE 's/\$\{\{ matrix.shard \}\}/$CI_NODE_INDEX/; s/^ *- (run: )?((tools\/)?tessera .*)/\2/p' "$1" >commands
    for index in $(seq "$2"); do
        CI_NODE_INDEX=$index CI_NODE_TOTAL=$2 PATH=$scratch/tools:$PATH sh -c "$(grep -- --shard commands)" || true
    done
    PATH=$scratch/tools:$PATH sh -c "$(grep merge commands)"
}

# Takes `scenes` and `options`.
run_action() (
    export RUNNER_TEMP="$scratch/runner" GITHUB_PATH=path GITHUB_STEP_SUMMARY=summary
    BINARY=tools/tessera sh "$sources/scripts/action.sh" install
    SCENES=$1 OPTIONS=$2 sh "$sources/scripts/action.sh" test
)

# Takes the status that the scenes should give, and a word of the verdict.
check_ci() {
    expect "$1" "$2" run_recipe "$sources/docs/golden-tests.md" 2
    [ -s report/junit.xml ] || fail "the GitLab recipe left no report"
    expect "$1" "$2" run_recipe "$sources/docs/many-machines.md" 4
    [ -s report/junit.xml ] || fail "the matrix left no report"
    expect "$1" "$2" run_action "$awkward
scenes/box.scene.yaml" ''
}

write_scene() {
    echo "{image: {width: 48, height: 32}, objects: [{shape: $2}]}" >"./$1.scene.yaml"
}

check_alone

# shellcheck disable=SC2016 # it must stay text
awkward='--a b*; $(touch ran) "'
mkdir -- scenes "$awkward"
write_scene "$awkward/cone" cone
for shape in box sphere torus; do
    write_scene "scenes/$shape" $shape
done
tools/tessera test --update --quiet -- scenes "$awkward" >/dev/null
check_ci 0 passed

write_scene scenes/box cylinder
check_ci 1 '1 failed'
grep -q box.scene.yaml summary || fail "the action's summary does not name the failure"
[ -s runner/tessera-report/index.html ] || fail "the action left no report"
[ -x "$(head -n 1 path)/tessera" ] || fail "the action did not put the command on the PATH"
[ ! -e ran ] || fail "the action ran one of its inputs"
expect 0 passed run_action scenes '--max-delta=255
--threads=1'
echo "The static binary works"
