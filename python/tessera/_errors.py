"""The library's errors and warnings as Python's."""

from __future__ import annotations

import errno
import os
import re
import sys
import warnings
from typing import Any, Callable

from . import _abi
from ._abi import lib


def _warning_code(message: object) -> str:
    found = re.search(r"\[([a-z-]+)\]$", str(message))
    return found[1] if found else ""


class Error(Exception):
    """The base of Tessera's errors. The message names the file, the place and the cause."""


class InvalidInputError(Error, ValueError):
    """A scene, a model, an array or a value is wrong."""


class LimitError(InvalidInputError):
    """The input is past a stated limit."""


class ReadError(Error, OSError):
    """A file cannot be read."""


class MissingFileError(ReadError, FileNotFoundError):
    """A file is not there."""


class WriteError(Error, OSError):
    """A file cannot be written."""


class OutOfMemoryError(Error, MemoryError):
    """The library's memory ran out."""


class StrictError(Error):
    """A warning, from a renderer that is strict."""

    @property
    def code(self) -> str:
        """The warning's, such as "missing-texture"."""
        return _warning_code(self)


class TesseraWarning(UserWarning):
    """A picture was drawn, but perhaps not as it was meant."""

    @property
    def code(self) -> str:
        """Its kind, such as "missing-texture"."""
        return _warning_code(self)


_KINDS: dict[int, type[Error]] = {
    _abi.TSR_ERROR_READ: ReadError,
    _abi.TSR_ERROR_WRITE: WriteError,
    _abi.TSR_ERROR_LIMIT: LimitError,
    _abi.TSR_ERROR_MEMORY: OutOfMemoryError,
    _abi.TSR_ERROR_WARNING: StrictError,
}


def decode(text: bytes) -> str:
    return text.decode(errors="backslashreplace")


def call(function: Callable[..., Any], *arguments: object) -> Any:
    """Calls a function of the library that takes an error last, and raises that if it fails."""
    error = _abi.tsr_error()
    result = function(*arguments, error)
    if not result:
        message = decode(error.message)
        kind = _KINDS.get(lib.tsr_error_code_of(error), InvalidInputError)
        is_missing = kind is ReadError and os.strerror(errno.ENOENT) in message
        raise MissingFileError(message) if is_missing else kind(message)
    return result


def warn(message: str) -> None:
    """Lays the warning at the nearest line outside Tessera's packages."""
    frame, level = sys._getframe(), 1
    while frame.f_back and frame.f_globals.get("__package__") in ("tessera", "pytest_tessera"):
        frame, level = frame.f_back, level + 1
    warnings.warn(TesseraWarning(message), stacklevel=level)
