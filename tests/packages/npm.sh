#!/bin/sh
# Follows docs/npm.md outside the checkout, which installs the package, and then tests it there.
#
# usage: npm.sh TARBALL    (from the top of the sources)
set -eu

sources=$PWD
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
project="$scratch/a pröject"
mkdir "$project"
cp -R "$1" scenes tests/load/samples/draco.glb tests/packages/test_npm.js "$project"
cd "$project"

export npm_config_offline=true npm_config_audit=false npm_config_fund=false npm_config_update_notifier=false
echo '{"private": true}' >package.json
"$sources/tests/install/examples.sh" "$sources/docs/npm.md"
npx tessera test scenes --quiet
node test_npm.js
echo "The npm package works"
