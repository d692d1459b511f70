"""Packs a wheel that carries its libraries, for `make wheel`.

usage: python -m backend FOLDER LIBRARY PROGRAM...
"""

import sys
from pathlib import Path

from . import bundle, wheel

folder, library, *programs = map(Path, sys.argv[1:])
try:
    print(wheel.write(folder, library, programs, bundles=True))
except bundle.CannotBundle as cause:
    sys.exit(f"The wheel cannot carry its libraries: {cause}")
