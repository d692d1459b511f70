#!/bin/sh
# Checks that each public function which takes an error allows it to be NULL.
#
# usage: check-entry-points.sh FILE...
set -eu

awk '
    FNR == 1 { inside = 0 }
    /^[a-z].*[ *]tsr_[a-z_]+\(/ && !/^static/ { inside = 1; head = ""; line = FNR }
    inside == 2 {
        if (head ~ /tsr_error \*error\)/ && head !~ /const tsr_error/ && !/ERROR_MAY_BE_NULL/) {
            print FILENAME ":" line ": must open with ERROR_MAY_BE_NULL(error)"
            failed = 1
        }
        inside = 0
    }
    inside == 1 { head = head $0; inside = /\{$/ ? 2 : /;$/ ? 0 : 1 }
    END { exit failed }' "$@" >&2
