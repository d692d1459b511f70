"""Makes a folder of Linux binaries need nothing from the system but glibc."""

from __future__ import annotations

import platform
import re
import shutil
import subprocess
from pathlib import Path

from .metadata import ROOT

_GLIBC = re.compile(r"(ld-linux.*|lib(c|m|dl|pthread|rt|mvec))\.so")
_COMPILED_IN = ["libstb-dev", "libimath-dev"]  # from their headers


class CannotBundle(Exception):
    pass


def _run(*words: str | Path) -> str:
    return subprocess.run(
        words, check=True, stdout=subprocess.PIPE, encoding="utf-8", errors="replace"
    ).stdout


def _libraries_of(binary: Path) -> dict[str, Path]:
    """By soname, with those that they need in turn."""
    found = re.findall(r"^\s*(\S+) => (.+) \(0x", _run("ldd", binary), re.MULTILINE)
    return {soname: Path(path) for soname, path in found if not _GLIBC.match(Path(soname).name)}


def _debian_package_of(library: Path) -> str:
    """The package may list it under /lib or under /usr/lib, which are one folder."""
    found = subprocess.run(["dpkg-query", "--search", f"*/{library.name}"], capture_output=True, text=True)
    for package, _, path in (line.partition(": ") for line in found.stdout.splitlines()):
        if Path(path).resolve() == library.resolve():
            return package
    raise CannotBundle(f"{library} is of no Debian package, so its notice is unknown")


def _private_name(soname: str) -> str:
    """The loader takes any library of the same name that the process already has."""
    return soname.replace(".so", "-tessera.so", 1)


def add_libraries(folder: Path) -> str:
    """Copies in what the binaries link, and links them to the copies. Returns the libraries' notices."""
    for tool in ("dpkg-query", "patchelf"):
        if not shutil.which(tool):
            raise CannotBundle(f"{tool} is not installed")
    own = sorted(folder.iterdir())
    libraries = {soname: path for binary in own for soname, path in _libraries_of(binary).items()}
    notices = _run(ROOT / "scripts/notices.sh", *_COMPILED_IN, *map(_debian_package_of, libraries.values()))
    _run("strip", "--strip-debug", *own)
    for soname, path in libraries.items():
        copy = shutil.copyfile(path, folder / _private_name(soname))
        _run("patchelf", "--set-soname", copy.name, copy)
    for binary in folder.iterdir():
        needed = [
            soname for soname in _run("patchelf", "--print-needed", binary).split() if soname in libraries
        ]
        if needed:
            _run(
                "patchelf",
                *(word for soname in needed for word in ("--replace-needed", soname, _private_name(soname))),
                binary,
            )
            _run("patchelf", "--set-rpath", "$ORIGIN", binary)
    return notices


def platform_tag(folder: Path) -> str:
    """Names the oldest glibc that has every symbol that they use (PEP 600)."""
    headers = _run("objdump", "--private-headers", *folder.iterdir())
    minor = max(map(int, re.findall(r"\bGLIBC_2\.(\d+)", headers)))
    has_packed_relocations = "GLIBC_ABI_DT_RELR" in headers
    return f"manylinux_2_{max(minor, 36 if has_packed_relocations else 17)}_{platform.machine()}"
