"""The build backend that pip calls (PEP 517). It runs in the top folder of the sources."""

from __future__ import annotations

import io
import os
import shutil
import subprocess
import sys
import tarfile
from pathlib import Path

from . import bundle, metadata, wheel

_SOURCES = [".gitignore", "Makefile", "README.md", "pyproject.toml"]
_SOURCES += ["bench", "docs", "mk", "python", "scenes", "scripts", "src", "tests"]


def _make(goal: str) -> str:
    """Returns the last line that it prints."""
    if not shutil.which("make"):
        sys.exit("Building Tessera needs GNU make, a C compiler and some libraries. Install make first.")
    outside = {name: value for name, value in os.environ.items() if name not in ("MAKEFLAGS", "MAKELEVEL")}
    done = subprocess.run(
        ["make", "--silent", "BUILD=build", goal], env=outside, stdout=subprocess.PIPE, text=True
    )
    if done.returncode != 0:
        sys.exit(done.returncode)
    return done.stdout.rstrip().rpartition("\n")[2]


def build_wheel(
    wheel_directory: str, config_settings: object = None, metadata_directory: object = None
) -> str:
    _make("wheel-needs")
    library, *programs = map(Path, _make("wheel-files").split())
    try:
        return wheel.write(Path(wheel_directory), library, programs, bundles=True).name
    except bundle.CannotBundle as cause:
        print(
            f"This wheel uses the system's libraries, so it is for this machine alone: {cause}",
            file=sys.stderr,
        )
        return wheel.write(Path(wheel_directory), library, programs, bundles=False).name


def build_sdist(sdist_directory: str, config_settings: object = None) -> str:
    def without_leavings(member: tarfile.TarInfo) -> tarfile.TarInfo | None:
        member.uid = member.gid = 0
        member.uname = member.gname = ""
        return None if Path(member.name).name in ("__pycache__", "node_modules", "_native") else member

    name = f"{metadata.STEM}.tar.gz"
    with tarfile.open(Path(sdist_directory, name), "w:gz") as archive:
        for source in _SOURCES:
            archive.add(source, f"{metadata.STEM}/{source}", filter=without_leavings)
        text = metadata.core().encode()
        member = tarfile.TarInfo(f"{metadata.STEM}/PKG-INFO")
        member.size = len(text)
        archive.addfile(member, io.BytesIO(text))
    return name
