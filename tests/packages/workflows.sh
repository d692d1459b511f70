#!/bin/sh
# Passes the docs' GitHub workflows through actionlint, in a project that has the action as `tessera`.
#
# usage: workflows.sh    (from the top of the sources)
set -eu

sources=$PWD
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"
git init -q
mkdir -p .github/workflows tessera
cp "$sources/action.yml" tessera

awk '/^```/ { file = "" } /^# \.github\/workflows\// { file = $2 } file { print > file }' "$sources"/docs/*.md
[ -s .github/workflows/golden.yml ]

# It checks only the steps of a workflow, so the action's are put into one.
{
    printf '%s\n' 'on:' '  workflow_call:' '    inputs:'
    sed -n '/^inputs:/,/^runs:/s/^  \([a-z]*\):$/      \1: {type: string}/p' tessera/action.yml
    printf '%s\n' 'jobs:' '  action:' '    runs-on: ubuntu-latest' '    steps:'
    sed '1,/^  steps:/d' tessera/action.yml
} >.github/workflows/action.yml

actionlint
if grep 'run:.*[$]{{' tessera/action.yml >&2; then
    echo "action.yml pastes a value into a command" >&2
    exit 1
fi
echo "actionlint passes" .github/workflows/*
