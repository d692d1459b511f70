"""File names for tests: safe in any shell and on any file system, and different for different tests.

A name is CLASS.FUNCTION-PARAMETERS+PART+PART. No piece can hold the mark that ends it, and one that had to be
changed, or that a file system might confuse with another by case, ends in ~ and a hash of what it was.
"""

import hashlib
import re
from pathlib import Path

import pytest

_LONGEST = 64  # of a piece: with a few of them, a name is within every file system's 255 bytes


def _piece(text: str, allowed: str, *, may_have_capitals: bool = False) -> str:
    safe = re.sub(f"[^A-Za-z0-9_{allowed}]+", "_", text)[:_LONGEST]
    if safe == text and (may_have_capitals or text == text.lower()):
        return safe
    return f"{safe}~{hashlib.sha256(text.encode(errors='surrogatepass')).hexdigest()[:8]}"


def _classes(test: pytest.Item) -> list[pytest.Class]:
    return [node for node in test.listchain() if isinstance(node, pytest.Class)]


def _class_piece(node: pytest.Class) -> str:
    """Nearly every class has capitals, so they count only beside a name that differs in nothing else."""
    siblings = dir(getattr(node.parent, "obj", None))
    return _piece(
        node.name, "", may_have_capitals=sum(name.lower() == node.name.lower() for name in siblings) < 2
    )


def selector(test: pytest.Item) -> str:
    """What follows the file's path on pytest's command line."""
    return "".join(f"::{node.name}" for node in [*_classes(test), test])


def file_stem(test: pytest.Item, parts: list[str]) -> str:
    function, bracket, parameters = test.name.partition("[")
    stem = ".".join([*map(_class_piece, _classes(test)), _piece(function, "")])
    stem += "-" + _piece(parameters.removesuffix("]"), ".-") if bracket else ""
    stem += "".join("+" + _piece(part, ".-") for part in parts)
    return stem if len(stem) <= 3 * _LONGEST else _piece(stem, ".+-")


def module_folder(test: pytest.Item, root: Path) -> Path:
    """The test file's path without its extension, from the root of the tests if it is under that."""
    return test.path.relative_to(root if test.path.is_relative_to(root) else test.path.anchor).with_suffix("")
