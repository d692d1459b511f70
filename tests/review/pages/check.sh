#!/bin/sh
# Makes a test report and a sweep page, and runs a script in each in Chromium.
# Usage: check.sh TESSERA WORK_FOLDER; $CHROMIUM names the browser.
set -eu
tessera=$(realpath "$1")
scripts=$(realpath "$(dirname "$0")")
rm -rf "$2"
mkdir -p "$2/scenes"
cd "$2"

# Usage: write_scene NAME BACKGROUND
write_scene() {
    cat >"scenes/$1.scene.yaml" <<SCENE
image: {width: 96, height: 64, background: "$2"}
camera: {position: [0, 2, 4], target: [0, 0.7, 0]}
ao: {quality: draft}
objects:
  - {shape: plane, size: [2, 2]}
  - {shape: sphere, translate: [0, 0.5, 0]}
SCENE
}

# Usage: drive PAGE SCRIPT. The script leaves its verdict in the page's title.
drive() {
    { cat "$1" && echo '<script>' && cat "$scripts/driver.js" "$scripts/$2" && echo '</script>'; } >driven.html
    sandbox=
    [ "$(id -u)" -ne 0 ] || sandbox=--no-sandbox # Chromium does not start as root without it
    verdict=$("${CHROMIUM:-chromium}" --headless --disable-gpu --disable-quic --no-first-run --disable-sync \
        --disable-background-networking --disable-component-update --user-data-dir=profile ${sandbox:+"$sandbox"} \
        --window-size=1200,900 --virtual-time-budget=10000 --dump-dom driven.html 2>chromium.log |
        sed -n '1,/<title>/s/.*<title>\(.*\)<\/title>.*/\1/p')
    echo "$1: ${verdict:-no page came back; see $PWD/chromium.log}"
    [ "${verdict%% *}" = passed ]
}

hostile="z<img src=x onerror=alert(1)>&amp;\"'"
write_scene a-passing '#102030'
write_scene "$hostile" '#102030'
"$tessera" test scenes --update --quiet >/dev/null
write_scene "$hostile" '#902030'
"$tessera" test scenes --out report --quiet >/dev/null 2>&1 || [ $? -eq 1 ]
drive report/index.html report.js

"$tessera" sweep "scenes/$hostile.scene.yaml" --vary ao.method=none,disc --vary 'objects.0.name=<b>&lt' \
    --target-error 0.06 --out sweep --quiet >/dev/null
drive sweep/index.html sweep.js
