"""Checks on callers' values. ctypes would wrap a number round, or cut a text short, without a word."""

from __future__ import annotations

import ctypes
import operator
import os
from collections.abc import Iterable, Sequence
from typing import Any, Union

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._abi import TSR_MAX_IMAGE_SIDE
from ._errors import InvalidInputError

Array = NDArray[Any]
FilePath = Union[str, "os.PathLike[str]"]
Size = Sequence[int]

_C_TYPES: dict[str, Any] = {"f": ctypes.c_float, "d": ctypes.c_double, "I": ctypes.c_uint32}


def numbers(given: ArrayLike, name: str) -> Array:
    """An array of real numbers, which shares the caller's memory where it can."""
    if isinstance(given, np.ma.MaskedArray) and np.any(given.mask):
        raise InvalidInputError(f"{name}: some entries are masked; give them a value, as with filled()")
    try:
        array = np.asarray(given)
    except ValueError as cause:
        raise InvalidInputError(f"{name}: expected an array of numbers: {cause}") from None
    if array.dtype.kind not in "biuf":
        found = f"an array of {array.dtype}" if array.ndim else type(given).__name__
        raise InvalidInputError(f"{name}: expected an array of real numbers, but found {found}")
    return array


def doubles(given: ArrayLike, name: str, shape: tuple[int, ...]) -> NDArray[np.float64]:
    """A finite copy of exactly this shape."""
    array = numbers(given, name)
    if array.shape != shape:
        raise InvalidInputError(f"{name}: expected the shape {shape}, but found {array.shape}")
    if not np.isfinite(array).all():
        raise InvalidInputError(f"{name}: has a number that is not finite")
    return packed(array, np.float64)


def packed(array: Array, dtype: type[np.generic]) -> Array:
    """A copy as C wants it. What is too large for a float becomes infinite."""
    with np.errstate(over="ignore"):
        return np.array(array, dtype=dtype, order="C")


def pointer_to(array: Array | None) -> Any:
    """It keeps the array alive."""
    if array is None:
        return None
    return array.ctypes.data_as(ctypes.POINTER(_C_TYPES[array.dtype.char]))


def whole(given: int, name: str, least: int, most: int) -> int:
    try:
        number = operator.index(given)
    except TypeError:
        raise TypeError(f"{name}: expected a whole number, but found {given!r}") from None
    if not least <= number <= most:
        raise InvalidInputError(f"{name}: expected {least} to {most}, but found {number}")
    return number


def width_and_height(size: Size) -> tuple[int, int]:
    try:
        width, height = size
    except (TypeError, ValueError):
        raise TypeError(f"size: expected (width, height), but found {size!r}") from None
    return whole(width, "width", 1, TSR_MAX_IMAGE_SIDE), whole(height, "height", 1, TSR_MAX_IMAGE_SIDE)


def names(given: str | Iterable[str]) -> list[str]:
    """Of a list, or of one text with commas, as the command takes them."""
    return [name.strip() for name in given.split(",")] if isinstance(given, str) else list(given)


def c_text(text: FilePath) -> bytes:
    encoded = os.fsencode(text)
    if b"\0" in encoded:
        raise InvalidInputError(f"{text!r}: has a NUL character")
    return encoded


def c_texts(texts: Sequence[str]) -> ctypes.Array[ctypes.c_char_p]:
    """With a NULL after the last."""
    return (ctypes.c_char_p * (len(texts) + 1))(*map(c_text, texts))
