"""Rendered frames."""

from __future__ import annotations

import ctypes
import itertools
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, Generic, Literal, NamedTuple, TypeVar

import numpy as np
from numpy.typing import DTypeLike, NDArray

from . import _abi, _images
from ._abi import lib, tsr_image
from ._camera import Camera, from_struct
from ._context import Context, ContextOptions
from ._errors import InvalidInputError, call, decode
from ._values import Array, FilePath, c_text, names

LAYERS: list[str] = [lib.tsr_layer_name(layer).decode() for layer in range(_abi.TSR_LAYER_COUNT)]
_ID_LAYERS = ("id", "part_id", "instance_id", "material_id")

Scalar = TypeVar("Scalar", bound=np.generic)


class Label(NamedTuple):
    """One id that a frame shows."""

    id: int
    object_id: int
    name: str | None
    box: tuple[int, int, int, int]  # x, y, width and height
    pixels: int


class _Layer(Generic[Scalar]):
    def __set_name__(self, owner: type, name: str) -> None:
        self._name = name

    def __get__(self, frame: Frame | None, owner: type) -> NDArray[Scalar]:
        if frame is None or self._name not in frame.layers:
            raise AttributeError(f"the frame has no {self._name}; render it with aov=[{self._name!r}]")
        return frame.layers[self._name]


@dataclass(eq=False, repr=False)
class Frame:
    """A picture and its layers, in arrays that outlive the frame and its renderer. Rows run from the top.

    `color` is rows x columns x 3 of uint8, or x 4 over a transparent background. A layer that `aov` named is
    an attribute too: int32 for ids, and otherwise float32.
    """

    layers: dict[str, Array]
    camera: Camera  # that was used, with OpenGL's axes
    bounds: NDArray[np.float64]  # of the scene: its lowest corner, and its highest
    labels: dict[str, list[Label]]  # for each layer of ids, if they were asked for

    color = _Layer[Any]()
    depth = _Layer[np.float32]()
    normal = _Layer[np.float32]()
    camera_normal = _Layer[np.float32]()
    position = _Layer[np.float32]()
    albedo = _Layer[np.float32]()
    ao = _Layer[np.float32]()
    uv = _Layer[np.float32]()
    motion = _Layer[np.float32]()
    direct = _Layer[np.float32]()
    indirect = _Layer[np.float32]()
    noise = _Layer[np.float32]()
    id = _Layer[np.int32]()
    part_id = _Layer[np.int32]()
    instance_id = _Layer[np.int32]()
    material_id = _Layer[np.int32]()

    def save(
        self, path: FilePath, layer: str = "color", *, bits: Literal[8, 16] = 8, depth_unit: float = 0.001
    ) -> None:
        """Writes a layer in the format that the extension names, and makes missing folders.

        .exr, .pfm and .hdr hold the floats. .png and .jpg hold a form for viewing, but with bits=16 a PNG
        holds ids as they are, and depth in steps of `depth_unit`.
        """
        file_type = ctypes.c_int()
        call(lib.tsr_image_type_for_path, c_text(path), file_type)
        if bits not in (8, 16) or (bits == 16 and layer == "color"):
            raise InvalidInputError(
                f"bits: expected 8, or 16 for a layer other than the colour, but found {bits}"
            )
        if file_type.value != _abi.TSR_FLOAT:
            image = self._encode(layer, _abi.TSR_UINT8 if bits == 8 else _abi.TSR_UINT16, depth_unit)
        elif (image := image_of(self, layer)).type != _abi.TSR_FLOAT:
            raise InvalidInputError(f"{path}: holds floats, so render the frame with hdr=True")
        _images.save(image, path)

    def _encode(self, layer: str, channel_type: int, depth_unit: float) -> tsr_image:
        image = image_of(self, layer)
        if layer != "color":
            return _images.take_image(
                call(lib.tsr_layer_encode, image, LAYERS.index(layer), channel_type, depth_unit)
            )
        if image.type != _abi.TSR_FLOAT:
            return image
        context = Context(ContextOptions(threads=1))
        return _images.take_image(call(lib.tsr_tone_map, context.handle, image, None))

    def _repr_png_(self) -> bytes:
        return _images.encode(self._encode("color", _abi.TSR_UINT8, 0), ".png")

    def __array__(self, dtype: DTypeLike = None, copy: bool | None = None) -> Array:
        return np.array(self.color, dtype) if copy else np.asarray(self.color, dtype)

    def __repr__(self) -> str:
        height, width = self.color.shape[:2]
        return f"<tessera.Frame of {width}x{height} pixels, with {', '.join(self.layers)}>"


def image_of(frame: Frame, layer: str) -> tsr_image:
    if layer not in frame.layers:
        raise InvalidInputError(f"layer: the frame has {', '.join(frame.layers)}, but not {layer!r}")
    values = frame.layers[layer]
    pixels = _images.pixels_of(values if layer == "color" else values.astype(np.float32), layer)
    return _images.as_image(pixels, lib.tsr_pixel_revision())


def layer_bits(aov: str | Iterable[str]) -> int:
    wanted = set(names(aov))
    for name in wanted.difference(LAYERS):
        raise InvalidInputError(f"aov: no layer is named {name!r}; the layers are {', '.join(LAYERS)}")
    return sum(1 << LAYERS.index(name) for name in wanted)


def _labels(frame: int, layer: int) -> list[Label]:
    found = itertools.takewhile(
        bool, (lib.tsr_frame_label(frame, layer, index) for index in itertools.count())
    )
    return [
        Label(
            label.id,
            label.object_id,
            None if label.name is None else decode(label.name),
            (label.box.x, label.box.y, label.box.width, label.box.height),
            label.pixels,
        )
        for label in (pointer.contents for pointer in found)
    ]


def take_frame(frame: int, bounds: NDArray[np.float64], has_labels: bool) -> Frame:
    """Takes over a frame that the library has made."""
    owner = _images.Owner(frame, lib.tsr_frame_free)
    layers = {
        name: _images.array_over(image.contents, owner)
        for layer, name in enumerate(LAYERS)
        if (image := lib.tsr_frame_layer(frame, layer))
    }
    ids = [name for name in _ID_LAYERS if name in layers]
    layers.update({name: layers[name].astype(np.int32) for name in ids})
    labels = {name: _labels(frame, LAYERS.index(name)) for name in ids if has_labels}
    return Frame(layers, from_struct(lib.tsr_frame_camera(frame).contents), bounds, labels)
