"""Arrays as the library's images, and as image files."""

from __future__ import annotations

import tempfile
from pathlib import Path
from types import SimpleNamespace
from typing import Any, Callable

import numpy as np
from numpy.typing import ArrayLike

from ._abi import TSR_MAX_IMAGE_SIDE, lib, tsr_image
from ._errors import InvalidInputError, call
from ._values import Array, FilePath, c_text, numbers, packed

_CHANNEL_TYPES: list[type[np.generic]] = [np.uint8, np.uint16, np.float32]  # by tsr_channel_type


def pixels_of(given: Any, name: str) -> Array:
    """A copy in one of the library's layouts. Whole numbers of other types must fit in a byte."""
    if hasattr(given, "getpalette") and given.mode in ("P", "PA", "CMYK", "YCbCr"):  # of Pillow
        given = given.convert("RGBA")
    array = numbers(given, name)
    if array.ndim not in (2, 3) or (array.ndim == 3 and not 1 <= array.shape[2] <= 4):
        raise InvalidInputError(
            f"{name}: expected rows x columns, or rows x columns x 1 to 4 channels, but "
            f"found the shape {array.shape}"
        )
    if not all(1 <= side <= TSR_MAX_IMAGE_SIDE for side in array.shape[:2]):
        raise InvalidInputError(
            f"{name}: expected 1 to {TSR_MAX_IMAGE_SIDE} pixels a side, but found the shape {array.shape}"
        )
    if array.dtype.kind == "b":
        return packed(np.where(array, 255, 0), np.uint8)
    if array.dtype.kind == "f":
        return packed(array, np.float32)
    if array.dtype.type is np.uint16:
        return packed(array, np.uint16)
    if array.dtype != np.uint8 and (array.min() < 0 or array.max() > 255):
        raise InvalidInputError(
            f"{name}: an image of {array.dtype} must hold 0 to 255, but has {array.min()} "
            f"to {array.max()}; convert it to uint16 or to floats"
        )
    return packed(array, np.uint8)


def as_image(pixels: Array, revision: int = 0) -> tsr_image:
    """Of what pixels_of gave. It keeps the array alive."""
    image = tsr_image(
        width=pixels.shape[1],
        height=pixels.shape[0],
        channels=pixels.shape[2] if pixels.ndim == 3 else 1,
        type=_CHANNEL_TYPES.index(pixels.dtype.type),
        pixel_revision=revision,
        pixels=pixels.ctypes.data,
    )
    image.owner = pixels
    return image


class Owner:
    """Frees a frame or an image of the library's once no array refers to it.

    The cycle collector does not look inside arrays, so it cannot finalize this while one is left.
    """

    def __init__(self, made: object, free: Callable[[Any], None]) -> None:
        self._made, self._free = made, free

    def __del__(self) -> None:
        self._free(self._made)


def array_over(image: tsr_image, owner: Owner) -> Array:
    shape = (image.height, image.width) + ((image.channels,) if image.channels > 1 else ())
    interface = {
        "version": 3,
        "shape": shape,
        "typestr": np.dtype(_CHANNEL_TYPES[image.type]).str,
        "data": (image.pixels, False),
    }
    return np.asarray(SimpleNamespace(__array_interface__=interface, owner=owner))


def take_image(made: Any) -> tsr_image:
    """Takes over an image that the library has made."""
    return as_image(array_over(made.contents, Owner(made, lib.tsr_image_free)), made.contents.pixel_revision)


def load(path: FilePath) -> tsr_image:
    return take_image(call(lib.tsr_image_read, c_text(path)))


def save(image: tsr_image, path: FilePath) -> None:
    call(lib.tsr_image_write, image, c_text(path))


def encode(image: tsr_image, extension: str) -> bytes:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "image" + extension)
        save(image, path)
        return path.read_bytes()


def read_image(path: FilePath) -> Array:
    """The pixels of an image file, with its own channels and precision: uint8, uint16 or float32."""
    pixels: Array = load(path).owner
    return pixels


def write_image(path: FilePath, pixels: ArrayLike) -> None:
    """Writes whole numbers to .png or .jpg, and floats to .exr, .pfm or .hdr. Missing folders are made."""
    save(as_image(pixels_of(pixels, "pixels")), path)
