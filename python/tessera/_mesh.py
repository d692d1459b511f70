"""Meshes in arrays."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Protocol

import numpy as np
from numpy.typing import ArrayLike

from . import _abi
from ._errors import InvalidInputError
from ._values import Array, FilePath, numbers, packed, pointer_to


class MeshLike(Protocol):
    @property
    def vertices(self) -> Any: ...

    @property
    def faces(self) -> Any: ...


def _rows(given: ArrayLike, name: str, count: int | None, *widths: int) -> Array:
    """Without widths, a row is a single number."""
    array = numbers(given, name)
    row_shapes: list[tuple[int, ...]] = [(width,) for width in widths] if widths else [(), (1,)]
    if array.ndim == 0 or count not in (None, len(array)) or array.shape[1:] not in row_shapes:
        rows = "N" if count is None else count
        shapes = " or ".join(f"({rows}, {width})" for width in widths) or f"({rows},)"
        raise InvalidInputError(f"{name}: expected the shape {shapes}, but found {array.shape}")
    return array


def _optional_rows(given: ArrayLike | None, name: str, count: int, *widths: int) -> Array | None:
    return None if given is None else _rows(given, name, count, *widths)


def _faces(given: Any) -> Array | list[Array]:
    is_list = isinstance(given, (list, tuple)) or (isinstance(given, np.ndarray) and given.dtype == object)
    if is_list and len({len(face) if hasattr(face, "__len__") else 1 for face in given}) > 1:
        return [_rows(face, f"face {index}", None).ravel() for index, face in enumerate(given)]
    faces = numbers(list(given) if is_list else given, "faces")
    if faces.size == 0:
        raise InvalidInputError("faces: there are none; to draw the vertices as points, leave `faces` out")
    if faces.ndim != 2 or faces.shape[1] < 2:
        raise InvalidInputError(
            f"faces: expected a row of corners for each, such as the shape (N, 3), but found {faces.shape}"
        )
    return faces


class Mesh:
    """Triangles, polygons, lines or points, in arrays of any real type and layout.

    It refers to the arrays and reads them at each render, so it shows whatever they hold then.

    vertices: N x 3.
    faces: rows of indices from 0, counter-clockwise: 3 for triangles, more for polygons, or 2 for lines. A
        list may mix polygons of different sizes. Without faces, the vertices are points.
    normals: N x 3. Without them, faces are smooth up to the object's `crease_angle`.
    uvs: N x 2, where (0, 0) is the image's top left.
    colors, face_colors: RGB or RGBA. Whole numbers are sRGB from 0 to 255, and floats are linear.
    scalars, face_scalars: a number each, which is shown through a colour map.
    texture: an array or a path, for the material's `color_map`.
    material: the keys of a scene's material.
    """

    def __init__(
        self,
        vertices: ArrayLike,
        faces: ArrayLike | Sequence[ArrayLike] | None = None,
        *,
        normals: ArrayLike | None = None,
        uvs: ArrayLike | None = None,
        colors: ArrayLike | None = None,
        face_colors: ArrayLike | None = None,
        scalars: ArrayLike | None = None,
        face_scalars: ArrayLike | None = None,
        texture: ArrayLike | FilePath | None = None,
        material: Mapping[str, Any] | None = None,
    ) -> None:
        if numbers(vertices, "vertices").size == 0:
            raise InvalidInputError("vertices: there are none, so the mesh is empty")
        self.vertices = _rows(vertices, "vertices", None, 3)
        self.faces = None if faces is None else _faces(faces)
        count, face_count = len(self.vertices), 0 if self.faces is None else len(self.faces)
        self.normals = _optional_rows(normals, "normals", count, 3)
        self.uvs = _optional_rows(uvs, "uvs", count, 2)
        self.colors = _optional_rows(colors, "colors", count, 3, 4)
        self.face_colors = _optional_rows(face_colors, "face_colors", face_count, 3, 4)
        self.scalars = _optional_rows(scalars, "scalars", count)
        self.face_scalars = _optional_rows(face_scalars, "face_scalars", face_count)
        self.texture = texture
        self.material = material
        if sum(given is not None for given in (colors, face_colors, scalars, face_scalars)) > 1:
            raise InvalidInputError("give only one of colors, face_colors, scalars and face_scalars")
        if texture is not None and uvs is None:
            raise InvalidInputError("texture: the mesh needs `uvs` to show it")

    def __repr__(self) -> str:
        faces = "no" if self.faces is None else len(self.faces)
        return f"<tessera.Mesh of {len(self.vertices)} vertices and {faces} faces>"


def is_mesh(given: object) -> bool:
    return hasattr(given, "vertices") and hasattr(given, "faces")


def _looks_of(visual: Any) -> dict[str, Any]:
    """The colours or the texture of a trimesh."""
    kind = getattr(visual, "kind", None)
    if kind == "vertex":
        return {"colors": visual.vertex_colors}
    if kind == "face":
        return {"face_colors": visual.face_colors}
    if kind != "texture" or visual.uv is None:
        return {}
    image = getattr(visual.material, "baseColorTexture", None) or getattr(visual.material, "image", None)
    return {"uvs": np.asarray(visual.uv) * (1, -1) + (0, 1), "texture": image}


def mesh_of(given: MeshLike) -> Mesh:
    """Checked anew, since attributes may have been replaced."""
    if isinstance(given, Mesh):
        keys = ("normals", "uvs", "colors", "face_colors", "scalars", "face_scalars", "texture", "material")
        return Mesh(given.vertices, given.faces, **{key: getattr(given, key) for key in keys})
    return Mesh(given.vertices, given.faces, **_looks_of(getattr(given, "visual", None)))


@dataclass
class MeshData:
    """A copy of a mesh in the library's types."""

    positions: Array
    primitive: int = _abi.TSR_POINTS
    primitive_count: int = 0
    indices: Array | None = None
    polygon_starts: Array | None = None
    normals: Array | None = None
    uvs: Array | None = None
    values: Array | None = None
    colors: Array | None = None
    srgb_colors: bool = False

    def blends(self) -> bool:
        """As in a model file, alpha that is 0 throughout was never meant as opacity."""
        return self.colors is not None and self.colors[:, 3].min() < 1 and self.colors[:, 3].max() > 0

    def as_struct(self, name: str) -> _abi.tsr_mesh:
        return _abi.tsr_mesh(
            name=name.encode(),
            vertex_count=len(self.positions),
            double_positions=pointer_to(self.positions),
            primitive=self.primitive,
            triangle_count=self.primitive_count,
            primitive_count=self.primitive_count,
            indices=pointer_to(self.indices),
            polygon_starts=pointer_to(self.polygon_starts),
            normals=pointer_to(self.normals),
            uvs=pointer_to(self.uvs),
            values=pointer_to(self.values),
            colors=pointer_to(self.colors),
            srgb_colors=self.srgb_colors,
        )


def _indices(faces: Array | list[Array], vertex_count: int) -> Array:
    corners = np.concatenate(faces) if isinstance(faces, list) else faces
    if corners.dtype.kind in "iu" and corners.min() >= 0 and corners.max() < vertex_count:
        return packed(corners, np.uint32).ravel()
    corners = corners.ravel()
    is_right = (corners >= 0) & (corners < vertex_count) & (corners == np.floor(corners))
    if is_right.all():
        return packed(corners, np.uint32)
    wrong = is_right.argmin()
    face = np.searchsorted(np.cumsum(_face_sizes(faces)), wrong, side="right")
    raise InvalidInputError(
        f"faces: face {face} names vertex {corners[wrong]}, but the indices run from 0 to {vertex_count - 1}"
    )


def _face_sizes(faces: Array | list[Array]) -> Array:
    if isinstance(faces, list):
        return np.array([len(face) for face in faces])
    return np.full(len(faces), faces.shape[1])


def _rgba(colors: Array) -> Array:
    is_whole = colors.dtype.kind in "iu"
    most = 255 if is_whole else 1
    if colors.min() < 0 or colors.max() > most + 1e-3:
        raise InvalidInputError(
            f"colors: expected 0 to {most} in an array of {colors.dtype}, but found "
            f"{colors.min()} to {colors.max()}"
        )
    rgba = np.ones((len(colors), 4), np.float32)
    rgba[:, : colors.shape[1]] = colors
    rgba[:, : colors.shape[1]] /= most
    return rgba


def snapshot(mesh: Mesh) -> MeshData:
    data = MeshData(packed(mesh.vertices, np.float64))
    data.normals, data.uvs, data.values = (
        None if given is None else packed(given, np.float32)
        for given in (mesh.normals, mesh.uvs, mesh.scalars)
    )
    colors = mesh.colors
    if mesh.faces is not None:
        width = 0 if isinstance(mesh.faces, list) else mesh.faces.shape[1]
        data.primitive = {2: _abi.TSR_LINES, 3: _abi.TSR_TRIANGLES}.get(width, _abi.TSR_POLYGONS)
        data.primitive_count = len(mesh.faces)
        data.indices = _indices(mesh.faces, len(mesh.vertices))
        if data.primitive == _abi.TSR_POLYGONS:
            data.polygon_starts = packed(np.append(0, np.cumsum(_face_sizes(mesh.faces))), np.uint32)
        if mesh.face_colors is not None or mesh.face_scalars is not None:
            _give_each_corner_a_vertex(data)
        if mesh.face_colors is not None:
            colors = np.repeat(mesh.face_colors, _face_sizes(mesh.faces), axis=0)
        if mesh.face_scalars is not None:
            data.values = packed(np.repeat(mesh.face_scalars, _face_sizes(mesh.faces), axis=0), np.float32)
    if colors is not None:
        data.colors, data.srgb_colors = _rgba(colors), colors.dtype.kind in "iu"
    return data


def _give_each_corner_a_vertex(data: MeshData) -> None:
    """Welding finds the neighbours again."""
    data.positions = data.positions[data.indices]
    data.normals, data.uvs = (
        None if given is None else given[data.indices] for given in (data.normals, data.uvs)
    )
    data.indices = None
