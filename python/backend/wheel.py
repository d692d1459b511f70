"""Writes the wheel: the Python files, with the library and the programs in tessera/_native."""

from __future__ import annotations

import base64
import hashlib
import re
import shutil
import sys
import sysconfig
import tempfile
import zipfile
from pathlib import Path

from . import bundle, metadata

_MODULES = ["tessera/*.py", "pytest_tessera/*.py", "*/py.typed", "_tessera_command.py"]
_INFO = f"{metadata.STEM}.dist-info"


def _record(files: dict[str, bytes]) -> bytes:
    def digest(content: bytes) -> str:
        return base64.urlsafe_b64encode(hashlib.sha256(content).digest()).rstrip(b"=").decode()

    lines = [f"{name},sha256={digest(content)},{len(content)}\n" for name, content in files.items()]
    return "".join([*lines, f"{_INFO}/RECORD,,\n"]).encode()


def _zip(path: Path, files: dict[str, bytes]) -> None:
    """With no dates, so that the same files give the same wheel."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with zipfile.ZipFile(path, "w") as archive:
        for name, content in {**files, f"{_INFO}/RECORD": _record(files)}.items():
            member = zipfile.ZipInfo(name)
            member.external_attr = (0o100755 if "/_native/" in name else 0o100644) << 16
            archive.writestr(member, content, zipfile.ZIP_DEFLATED)


def write(folder: Path, library: Path, programs: list[Path], *, bundles: bool) -> Path:
    sources = metadata.ROOT / "python"
    files = {
        path.relative_to(sources).as_posix(): path.read_bytes()
        for pattern in _MODULES
        for path in sorted(sources.glob(pattern))
    }
    info = {"METADATA": metadata.core(), "entry_points.txt": metadata.ENTRY_POINTS}
    with tempfile.TemporaryDirectory() as scratch:
        native = Path(scratch)
        shutil.copy(library, native / ("libtessera.dylib" if sys.platform == "darwin" else "libtessera.so"))
        for program in programs:
            shutil.copy(program, native)
        if bundles:
            info["THIRD-PARTY-NOTICES.txt"] = bundle.add_libraries(native)
        platform = bundle.platform_tag(native) if bundles else re.sub(r"[-.]", "_", sysconfig.get_platform())
        files.update({f"tessera/_native/{path.name}": path.read_bytes() for path in sorted(native.iterdir())})
    tag = f"py3-none-{platform}"
    info["WHEEL"] = f"Wheel-Version: 1.0\nGenerator: tessera\nRoot-Is-Purelib: false\nTag: {tag}\n"
    files.update({f"{_INFO}/{name}": text.encode() for name, text in info.items()})
    path = folder / f"{metadata.STEM}-{tag}.whl"
    _zip(path, files)
    return path
