#!/bin/sh
# Installs the wheel, and then the sources from a git URL, each into a new environment outside the checkout, and
# uses them. NumPy and pytest are Debian's, so nothing is downloaded.
#
# usage: check.sh WHEEL    (from the top of the sources)
set -eu

sources=$PWD
wheel=$(realpath "$1")
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
export PYTHONDONTWRITEBYTECODE=1

# Takes a name and what pip is to install, and leaves the shell in an empty folder, with that environment active.
install_into() {
    /usr/bin/python3 -m venv --system-site-packages --without-pip "$scratch/$1"
    PATH=$scratch/$1/bin:$PATH
    cd "$(mktemp -d -p "$scratch")"
    python -m pip install --quiet --no-index --no-cache-dir "$2"
    printf '#!/bin/sh\nexec python -m pytest -q "$@"\n' >"$scratch/$1/bin/pytest"
    chmod +x "$scratch/$1/bin/pytest"
}

# The blocks that name no file are one program.
run_examples() {
    awk '/^```python/ { getline; runs = !/^# [a-z_]+\.py$/ } /^```$/ { runs = 0 } runs' "$1" >examples.py
    python -W error examples.py
    "$sources/tests/install/examples.sh" "$1"
}

from_wheel() (
    install_into wheel "$wheel"
    pytest -p no:cacheprovider --basetemp="$scratch/tests" "$sources/tests/python"
    run_examples "$sources/docs/python.md"
    echo "The wheel works"
)

from_git() (
    tests/install/snapshot.sh "$scratch/origin"
    export BASELINE_ONLY=1 CFLAGS='-O0 -Werror' ASSIMP=no DRACO=no
    install_into git "git+file://$scratch/origin"
    script='import sys, tessera; tessera.render([{"shape": "torus"}], size=(64, 48)).save(sys.argv[1])'
    python -c "$script" git.png
    "$scratch/wheel/bin/python" -c "$script" wheel.png
    cmp git.png wheel.png
    echo "A git URL installs"
)

from_wheel
from_git
