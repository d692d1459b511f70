#!/bin/sh
# Fails if an object file calls a function of libm whose result is not fixed to the last bit by IEEE 754.
#
# usage: check-imports.sh OBJECT_OR_ARCHIVE...
set -eu

exact='sqrt|fabs|floor|ceil|trunc|l*round|l*rint|nearbyint|copysign|frexp|ldexp|scalbn|ilogb|modf|fmod|nextafter'
exact="$exact|fesetenv"
inexact=$(nm -D --defined-only "$(cc -print-file-name=libm.so.6)" | sed 's/.* //; s/@.*//' | grep -vxE "($exact)f?")
imports=$(nm -A -u "$@")

echo "$imports" | INEXACT=$inexact awk '
    BEGIN { split(ENVIRON["INEXACT"], names, "\n"); for (i in names) inexact[names[i]] = 1 }
    $NF in inexact { print $1 " calls " $NF ", which differs between systems; see base/elementary.h"; found = 1 }
    END { exit found }' >&2
echo "The library imports no inexact function of libm"
