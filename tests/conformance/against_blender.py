"""Holds the geometry and normals of every model in a folder against Blender's import of it.

usage: blender --background --python against_blender.py -- PRINT_TRIANGLES FOLDER

The two may cut polygons differently, so they are compared corner by corner, in both directions, and by area.
"""

import json
import math
import os
import subprocess
import sys
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import bpy
import numpy
from mathutils import Matrix, Vector, kdtree

MAX_DISTANCE = 1e-4  # a share of the model's size
MAX_AREA_ERROR = 0.02  # a bent polygon's area depends on its cut
MAX_DEGREES = 1.0  # Blender keeps a file's normals in 16 bits, relative to its own
AGREEING_SHARE = 0.98

Y_UP_FROM_Z_UP = Matrix.Rotation(-math.pi / 2, 4, "X")

# Each importer, and whether it turns the model to Blender's Z up.
IMPORTERS: dict[str, tuple[Callable[..., Any], bool]] = {
    ".obj": (bpy.ops.wm.obj_import, True),
    ".gltf": (bpy.ops.import_scene.gltf, True),
    ".glb": (bpy.ops.import_scene.gltf, True),
    ".ply": (bpy.ops.import_mesh.ply, False),
    ".stl": (bpy.ops.import_mesh.stl, False),
}


@dataclass
class Corners:
    """Three to a triangle. A normal is None where the triangle has no area, or is cut from a bent polygon."""

    positions: list[Vector] = field(default_factory=list)
    normals: list[Vector | None] = field(default_factory=list)

    def stride(self) -> int:
        """Large models are sampled."""
        return len(self.positions) // 20000 + 1

    def area(self) -> float:
        at = self.positions
        normals = ((at[i + 1] - at[i]).cross(at[i + 2] - at[i]) for i in range(0, len(at), 3))
        return float(sum(normal.length for normal in normals) / 2)


def add_object(corners: Corners, mesh: Any, transform: Matrix) -> None:
    mesh.calc_loop_triangles()
    mesh.calc_normals_split()
    for_normals = transform.to_3x3().inverted_safe().transposed()
    for triangle in mesh.loop_triangles:
        polygon = mesh.polygons[triangle.polygon_index]
        flat = not polygon.use_smooth and not mesh.has_custom_normals
        uncertain = triangle.area == 0 or (flat and polygon.normal.dot(triangle.normal) < 0.99999)
        for vertex, normal in zip(triangle.vertices, triangle.split_normals):
            corners.positions.append(transform @ mesh.vertices[vertex].co)
            corners.normals.append(None if uncertain else (for_normals @ Vector(normal)).normalized())


def import_with_blender(path: Path) -> tuple[Corners, bool]:
    """Also says whether any face is smooth."""
    bpy.ops.wm.read_homefile(use_empty=True)
    importer, turns = IMPORTERS[path.suffix.lower()]
    shown = os.dup(sys.stdout.fileno())
    with open(os.devnull, "w", encoding="ascii") as nowhere:
        os.dup2(nowhere.fileno(), sys.stdout.fileno())
        try:
            importer(filepath=str(path))
        finally:
            sys.stdout.flush()
            os.dup2(shown, sys.stdout.fileno())
    corners, smooth = Corners(), False
    for item in bpy.context.scene.objects:
        if item.type == "MESH" and item.visible_get():
            add_object(corners, item.data, Y_UP_FROM_Z_UP @ item.matrix_world if turns else item.matrix_world)
            smooth |= item.data.has_custom_normals or any(face.use_smooth for face in item.data.polygons)
    return corners, smooth


def import_with_tessera(printer: str, path: Path, normals: str) -> Corners:
    text = subprocess.run([printer, path, normals], check=True, stdout=subprocess.PIPE, text=True).stdout
    rows = [[float(word) for word in line.split()] for line in text.splitlines()]
    corners = Corners([Vector(row[:3]) for row in rows], [Vector(row[3:]) for row in rows])
    for first in range(0, len(rows), 3):
        if len({tuple(row[:3]) for row in rows[first:first + 3]}) < 3:
            corners.normals[first:first + 3] = [None] * 3
    return corners


def match(sought: Corners, among: Corners, reach: float) -> tuple[float, float]:
    """The shares of the corners that are found in the same place, and there with the same normal."""
    tree = kdtree.KDTree(len(among.positions))
    for index, position in enumerate(among.positions):
        tree.insert(position, index)
    tree.balance()
    least_cosine = math.cos(math.radians(MAX_DEGREES))
    stride = sought.stride()
    tried = placed = facing = 0
    for position, normal in zip(sought.positions[::stride], sought.normals[::stride]):
        near = [among.normals[index] for _, index, _ in tree.find_range(position, reach)]
        tried += 1
        placed += bool(near)
        facing += any(normal is None or other is None or normal.dot(other) >= least_cosine for other in near)
    return placed / tried, facing / tried


def agrees(printer: str, path: Path) -> bool:
    if path.suffix == ".gltf" and len(json.loads(path.read_bytes()).get("scenes", [])) > 1:
        print(f"skipped    {path}: Blender merges its scenes")
        return True
    try:
        theirs, smooth = import_with_blender(path)
    except RuntimeError:
        theirs, smooth = Corners(), False
    if not theirs.positions:
        print(f"skipped    {path}: Blender reads no triangles from it")
        return True
    # Where a file says nothing of smoothness Blender is flat, and Tessera by default is not.
    ours = import_with_tessera(printer, path, "auto" if smooth else "flat")
    reach = MAX_DISTANCE * max(max(axis) - min(axis) for axis in zip(*theirs.positions[::theirs.stride()]))
    forth, back = match(ours, theirs, reach), match(theirs, ours, reach)
    placed, facing = min(forth[0], back[0]), min(forth[1], back[1])
    area = ours.area() / theirs.area()
    good = placed == 1 and facing >= AGREEING_SHARE and abs(area - 1) <= MAX_AREA_ERROR
    verdict = "agrees" if good else "DIFFERS"
    print(f"{verdict:10} {path}: corners {placed:.2%}, normals {facing:.2%}, area {area:.2%}")
    return good


def main() -> None:
    numpy.__dict__.setdefault("bool", bool)  # Blender 3.4's glTF importer predates NumPy 1.24
    printer, folder = sys.argv[sys.argv.index("--") + 1:]
    paths = sorted(path for path in Path(folder).rglob("*") if path.suffix.lower() in IMPORTERS)
    differing = sum(not agrees(printer, path) for path in paths)
    print(f"{len(paths)} models: {differing} differ")
    sys.exit(1 if differing or not paths else 0)


main()
