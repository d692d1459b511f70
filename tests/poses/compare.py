"""Compares Tessera's posed vertices with Blender's and with the glTF specification's. Runs in Blender.

usage: blender --background --python compare.py -- PRINT_POSES MODEL...
"""

import subprocess
import sys
from functools import partial
from pathlib import Path
from typing import Any, Callable

import bpy
import numpy as np
from io_scene_gltf2.blender.imp.gltf2_blender_animation_utils import restore_animation_on_object
from mathutils.kdtree import KDTree

Array = Any
TOLERANCE = 1e-3  # of the longest side of the posed model
MOMENTS = (0.0, 0.137, 0.41, 0.683, 0.95, 1.0)  # as shares of a clip

# Blender's importer drops the slopes of cubic keys, and does not turn at a steady rate between linear ones.
# So it is asked only at keys, and the formulas in between.


def furthest(points: Array, others: Array) -> float:
    tree = KDTree(len(others))
    for i, point in enumerate(others):
        tree.insert(point, i)
    tree.balance()
    return max(float(tree.find(point)[2]) for point in points)


def difference(ours: Array, theirs: Array) -> float:
    """Importers number vertices in their own ways, so each is matched with the other side's nearest."""
    return max(furthest(ours, theirs), furthest(theirs, ours)) / float(np.ptp(theirs, axis=0).max())


def blender_vertices(path: Path, names: list[str], keep_volume: bool, clip: int, time: float) -> Array:
    bpy.ops.wm.read_factory_settings(use_empty=True)
    bpy.ops.import_scene.gltf(filepath=str(path))
    scene = bpy.context.scene
    for thing in scene.objects:
        restore_animation_on_object(thing, names[clip])
        # The import leaves the first clip's pose in bones that this one may not key.
        for bone in thing.pose.bones if thing.pose and clip > 0 else []:
            bone.matrix_basis.identity()
        for modifier in thing.modifiers:
            modifier.use_deform_preserve_volume = keep_volume
    frame, part = divmod(time * scene.render.fps, 1)
    scene.frame_set(int(frame), subframe=part)
    graph = bpy.context.evaluated_depsgraph_get()
    meshes = [thing.evaluated_get(graph) for thing in scene.objects if thing.type == "MESH"]
    points = [thing.matrix_world @ vertex.co for thing in meshes for vertex in thing.data.vertices]
    return np.array([(x, z, -y) for x, y, z in points])


def worst(tool: str, path: Path, moments: list[Array], skinning: str, oracle: Callable[..., Array]) -> float:
    differences = []
    for clip, times in enumerate(moments):
        settings = [
            f"objects.0.clip={{name: {clip}, loop: false}}",
            f"objects.0.skinning={skinning}",
            "lights=[]",
        ]
        for time in times:
            printed = subprocess.check_output([tool, str(path), str(time), *settings])
            differences.append(difference(np.loadtxt(printed.splitlines()), oracle(clip, time)))
    return max(differences)


def main() -> None:
    sys.dont_write_bytecode = True
    sys.path.append(str(Path(__file__).parent))
    from specification import Model

    # Old importers use a name that NumPy has dropped.
    vars(np).setdefault("bool", bool)
    tool, *paths = sys.argv[sys.argv.index("--") + 1:]
    rows = []
    for path in map(Path, paths):
        model = Model(path)
        names = [clip.get("name") or f"Anim_{i}" for i, clip in enumerate(model.json["animations"])]
        keys = [model.key_times(clip) for clip in range(len(names))]
        between = [times[-1] * np.array(MOMENTS) for times in keys]
        at_keys = [np.unique(np.quantile(times, MOMENTS, method="nearest")) for times in keys]
        figure = worst(tool, path, between, "linear", model.vertices)
        rows.append((f"{path.stem:20} {'linear':16} {'specification':14}", figure))
        for skinning in ["linear", "dual_quaternion"] if "skins" in model.json else ["linear"]:
            figure = worst(
                tool, path, at_keys, skinning, partial(blender_vertices, path, names, skinning != "linear")
            )
            rows.append((f"{path.stem:20} {skinning:16} {'Blender':14}", figure))
    for label, figure in rows:
        print(
            f"{label} {figure:.1e}, at most {TOLERANCE:.0e}: {'met' if figure <= TOLERANCE else 'MISSED'}",
            file=sys.stderr,
        )
    if not all(figure <= TOLERANCE for _, figure in rows):
        raise RuntimeError("posed vertices differ")


if __name__ == "__main__":
    main()
