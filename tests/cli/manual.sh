#!/bin/bash
# Holds the bash completion, the man page and docs/commands.md against what `tessera --help` says.
# Usage: manual.sh BUILD_FOLDER
set -eu
build=$1
# shellcheck source=/dev/null
. "$build/tessera.bash"

fail() {
    echo "$*" >&2
    exit 1
}

# Prints what Tab offers for the last of the words.
offers() {
    COMP_WORDS=(tessera "$@")
    COMP_CWORD=$#
    _tessera tessera "${COMP_WORDS[$#]}" "${COMP_WORDS[$# - 1]}"
    echo "${COMPREPLY[*]}"
}

expect_offers() {
    [ "$(offers "${@:2}")" = "$1" ] || fail "'tessera ${*:2}' completes to '$(offers "${@:2}")', not '$1'"
}

expect_offers render ren
expect_offers sweep help sw
expect_offers docs/commands.md render docs/comm
expect_offers docs/commands.md render a.obj -o docs/comm
expect_offers "" test a --out docs/comm
expect_offers docs test a --out = doc
expect_offers "" render a.obj --size ""
expect_offers depth render a.obj --aov d

for command in $("$build/tessera" --help | sed -n '/^Commands:/,/^$/s/^  \([a-z]*\) .*/\1/p'); do
    flags=$("$build/tessera" "$command" --help | sed -n 's/^  \(-., \)\{0,1\}\(--[a-z-]*\).*/\2/p' | xargs)
    expect_offers "$flags" "$command" --
    page=$(sed -n "/^.SS tessera $command/,/^.EE/p" "$build/tessera.1")
    section=$(sed -n "/^## Common flags/,/^## /p; /^## $command/,/^## /p" docs/commands.md)
    for flag in $flags; do
        [[ ${page//\\/} == *"fB${flag}fR"* ]] || fail "the man page lacks 'tessera $command $flag'"
        [[ $section =~ [\`\ ]${flag}[\`\ ] ]] || fail "docs/commands.md lacks 'tessera $command $flag'"
    done
done
