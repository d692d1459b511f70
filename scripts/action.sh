#!/bin/sh
# The steps of the GitHub Action, which action.yml gives its inputs as variables.
#
# usage: action.sh key|build|install|test
set -eu

sources=$(cd "$(dirname "$0")/.." && pwd)
folder=$RUNNER_TEMP/tessera-bin
report=$RUNNER_TEMP/tessera-report
mkdir -p "$folder"

case $1 in
key)
    cd "$sources"
    hash=$(find Makefile mk scripts src -type f -exec sha256sum {} + | LC_ALL=C sort | sha256sum)
    echo "key=tessera-$(uname -m)-${hash%% *}" >>"$GITHUB_OUTPUT"
    ;;
build)
    docker run --rm --volume "$sources:/sources:ro" --volume "$folder:/out" --workdir /sources debian:12 sh -ec '
        scripts/install-packages.sh make
        make setup static BUILD=/build
        cp /build/dist/tessera-linux-* /out/tessera'
    ;;
install)
    [ -z "$BINARY" ] || install -- "$BINARY" "$folder/tessera"
    "$folder/tessera" --version
    echo "$folder" >>"$GITHUB_PATH"
    ;;
test)
    set -f
    IFS='
'
    rm -rf "$report"
    status=0
    # shellcheck disable=SC2086 # a word for each line
    "$folder/tessera" test --out "$report" --junit "$report/junit.xml" --markdown "$report/summary.md" $OPTIONS \
        -- $SCENES || status=$?
    # GitHub shows no picture from an artifact.
    [ ! -f "$report/summary.md" ] || sed '/^ *!\[/d' "$report/summary.md" >>"$GITHUB_STEP_SUMMARY"
    exit $status
    ;;
*)
    echo "usage: action.sh key|build|install|test" >&2
    exit 2
    ;;
esac
