#!/bin/sh
# Makes a bare repository of the current folder as it is, with the changes that are not yet committed.
#
# usage: snapshot.sh REPOSITORY
set -eu

git init -q --bare "$1"
git --git-dir="$1" --work-tree=. add --all
git --git-dir="$1" --work-tree=. -c user.name=test -c user.email=test@localhost \
    commit -q --no-verify --no-gpg-sign -m sources
