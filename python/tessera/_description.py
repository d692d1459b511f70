"""Whatever a caller gives as a scene, turned into what the library loads."""

from __future__ import annotations

import ctypes
import json
import os
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Union

import numpy as np

from . import _abi
from ._abi import lib
from ._errors import InvalidInputError, call
from ._images import as_image, pixels_of
from ._mesh import MeshData, MeshLike, is_mesh, mesh_of, snapshot
from ._values import Array, FilePath, Size, c_text, c_texts, width_and_height

Source = Union[FilePath, Mapping[str, Any], MeshLike, list[Any]]
Overrides = Union[Mapping[str, Any], Sequence[str]]

_TEXT_NAME = "<scene>"
_ARRAY_PROTOCOLS = ("__array__", "__array_interface__")
_IMAGE_KEY = re.compile(r"(^|\.)(\w+_map|map|file|background_image|environment|(particles|gas)\.image)$")


@dataclass(eq=False)
class Description:
    """It has its own copies of the arrays, so it can be loaded again, here or in another process."""

    path: str = _TEXT_NAME
    lines: list[tuple[str, str]] = field(default_factory=list)  # of JSON, each with the key that it is of
    overrides: list[str] = field(default_factory=list)
    meshes: dict[str, MeshData] = field(default_factory=dict)
    images: dict[str, Array] = field(default_factory=dict)

    def resized(self, size: Size) -> Description:
        width, height = width_and_height(size)
        return replace(self, overrides=[*self.overrides, f"image.width={width}", f"image.height={height}"])

    def load(self, context: int) -> int:
        options = lib.tsr_default_load_options()
        options.text = "\n".join(text for text, _ in self.lines).encode() or None
        options.overrides, options.override_count = c_texts(self.overrides), len(self.overrides)
        meshes = [data.as_struct(name) for name, data in self.meshes.items()]
        options.meshes, options.mesh_count = (_abi.tsr_mesh * len(meshes))(*meshes), len(meshes)
        files = [
            _abi.tsr_file(name=name.encode(), image=ctypes.pointer(as_image(pixels)))
            for name, pixels in self.images.items()
        ]
        options.files, options.file_count = (_abi.tsr_file * len(files))(*files), len(files)
        scene: int = call(lib.tsr_scene_load_with, context, c_text(self.path), options)
        return scene

    def locate(self, message: str) -> str:
        """Names keys, in place of the lines of a text that the caller never saw."""

        def key_at(place: re.Match[str]) -> str:
            return self.lines[min(int(place[1]), len(self.lines)) - 1][1] or _TEXT_NAME

        return re.sub(_TEXT_NAME + r":(\d+):\d+", key_at, message) if self.lines else message


def _within(key: str, part: object) -> str:
    return f"{key}.{part}" if key else str(part)


class _Writer:
    """Writes values as JSON, and moves their meshes and images into a description."""

    def __init__(self, description: Description) -> None:
        self._description = description
        self._meshes: dict[int, tuple[object, dict[str, Any]]] = {}  # by id, which holding them keeps unique

    def lines(self, value: Any, key: str, lead: str = "") -> list[tuple[str, str]]:
        value = self._simplify(value, key)
        if isinstance(value, Mapping):
            brackets = "{}"
            entries = [(item, name, json.dumps(str(name)) + ": ") for name, item in value.items()]
        elif isinstance(value, (list, tuple)):
            brackets = "[]"
            entries = [(item, index, "") for index, item in enumerate(value)]
        else:
            return [(lead + json.dumps(value), key)]
        lines = [(lead + brackets[0], key)]
        for index, (item, part, label) in enumerate(entries):
            lines += self.lines(item, _within(key, part), (", " if index else "") + label)
        return [*lines, (brackets[1], key)]

    def _simplify(self, value: Any, key: str) -> Any:
        if isinstance(value, Mapping):
            return self._object(value) if is_mesh(value.get("mesh")) else value
        if value is None or isinstance(value, (str, int, float)):
            return value
        if isinstance(value, os.PathLike):
            return os.fspath(value)
        if is_mesh(value):
            described = self._object({"mesh": value})
            return described["mesh"] if key.endswith(".mesh") else described
        is_array = isinstance(value, memoryview) or any(hasattr(value, name) for name in _ARRAY_PROTOCOLS)
        if _IMAGE_KEY.search(key) and (is_array or isinstance(value, (list, tuple))):
            name = f"<image {len(self._description.images) + 1}>"
            pixels = self._description.images[name] = pixels_of(value, key)
            if pixels.dtype.kind == "f" and not np.isfinite(pixels).all():
                raise InvalidInputError(f"{key}: the image has a number that is not finite")
            return name
        if isinstance(value, (list, tuple)):
            return value
        if is_array:
            return np.asarray(value).tolist()
        raise TypeError(f"{key}: a scene cannot hold a {type(value).__name__}")

    def _object(self, given: Mapping[str, Any]) -> dict[str, Any]:
        """The object's own keys go over those that its mesh implies."""
        implied = self._keys_of(given["mesh"])
        merged = {**implied, **given, "mesh": implied["mesh"]}
        for section, shorthand in (("material", "base"), ("scalars", "property")):
            own = given.get(section)
            if section in implied and own is not None:
                merged[section] = {
                    **implied[section],
                    **(own if isinstance(own, Mapping) else {shorthand: own}),
                }
        return merged

    def _keys_of(self, given: MeshLike) -> dict[str, Any]:
        if id(given) not in self._meshes:
            mesh = mesh_of(given)
            data = snapshot(mesh)
            keys: dict[str, Any] = {"mesh": f"<mesh {len(self._meshes) + 1}>"}
            material: dict[str, Any] = {"alpha": "blend"} if data.blends() else {}
            if mesh.texture is not None:
                material["color_map"] = mesh.texture
            if material or mesh.material:
                keys["material"] = {**material, **(mesh.material or {})}
            if data.values is not None:
                keys["scalars"] = {"property": "values"}
            self._description.meshes[keys["mesh"]] = data
            self._meshes[id(given)] = given, keys
        return self._meshes[id(given)][1]


def describe(
    source: Source, size: Size | None, overrides: Overrides | None, camera: Mapping[str, Any] | None = None
) -> Description:
    description = Description()
    writer = _Writer(description)
    if isinstance(source, (str, bytes, os.PathLike)):
        description.path = os.fsdecode(source)
    elif isinstance(source, Mapping):
        description.lines = writer.lines(source, "")
    elif is_mesh(source) or isinstance(source, list):
        description.lines = writer.lines({"objects": source if isinstance(source, list) else [source]}, "")
    else:
        raise TypeError(
            "expected a path, a dict, a list of objects, a tessera.Mesh or another object with "
            f"`vertices` and `faces`, but found {type(source).__name__}"
        )

    def assignments(values: Mapping[str, Any]) -> list[str]:
        return [
            f"{key}=" + "".join(text for text, _ in writer.lines(value, key)) for key, value in values.items()
        ]

    description.overrides = assignments({} if camera is None else {"camera": camera})
    description.overrides += (
        assignments(overrides)
        if isinstance(overrides, Mapping)
        else [overrides]
        if isinstance(overrides, str)
        else overrides or []
    )
    return description if size is None else description.resized(size)
