"""One contender's turn, in a process of its own. It saves its times and its last pictures.

usage: contender.py tessera|pyrender SEGMENTS FILE.npz
"""

from __future__ import annotations

import importlib
import math
import sys
import time
from typing import Any, Callable, NamedTuple

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]
Pictures = tuple[Array, Array]  # colour and depth
View = Callable[[Array], Pictures]  # of a camera's pose

SIDE = 512
FOV_DEGREES = 40
FURTHER_VIEWS = 8
COLOR, ROUGHNESS, AMBIENT, SUN = (0.7, 0.45, 0.25), 0.5, 0.2, 2.5


class Arrays(NamedTuple):
    vertices: Array
    normals: Array
    faces: Array


def rippled_torus(segments: int, ripple: float) -> Arrays:
    """Of `segments` squared triangles, in the types that trimesh has."""
    shape = segments, segments // 2
    u, v = np.meshgrid(
        *(np.linspace(0, 2 * math.pi, count, endpoint=False) for count in shape), indexing="ij"
    )
    tube = 0.45 + ripple * np.sin(9 * u) * np.sin(5 * v)
    ring = 1 + tube * np.cos(v)
    grid = np.stack([ring * np.cos(u), tube * np.sin(v), -ring * np.sin(u)], axis=-1)
    normals = np.cross(*(np.roll(grid, -1, axis) - np.roll(grid, 1, axis) for axis in (0, 1)))
    normals /= np.linalg.norm(normals, axis=-1, keepdims=True)
    a = np.arange(u.size).reshape(shape)
    b, c, d = np.roll(a, -1, 0), np.roll(a, (-1, -1), (0, 1)), np.roll(a, -1, 1)
    faces = np.stack([a, b, c, a, c, d], axis=-1)
    return Arrays(grid.reshape(-1, 3), normals.reshape(-1, 3), faces.reshape(-1, 3))


def pose_at(azimuth: float, elevation: float = 0.8) -> Array:
    """World from camera, with OpenGL's axes, looking at the origin from where the torus fills the width."""
    back = np.array([math.sin(azimuth), math.tan(elevation), math.cos(azimuth)]) * math.cos(elevation)
    right = np.array([math.cos(azimuth), 0, -math.sin(azimuth)])
    pose = np.eye(4)
    pose[:3] = np.stack([right, np.cross(back, right), back, 4.5 * back], axis=1)
    return pose


SUN_POSE = pose_at(0.7, 1.0)


def start_tessera() -> Callable[[Arrays], View]:
    import tessera

    renderer = tessera.Renderer()
    focal, middle = SIDE / 2 / math.tan(math.radians(FOV_DEGREES / 2)), (SIDE - 1) / 2

    def load(arrays: Arrays) -> View:
        scene = renderer.load(
            {
                "image": {"samples": 4, "background": [0, 0, 0], "tonemap": "none"},
                "ao": {"method": "none"},
                "ambient": {"intensity": AMBIENT},
                "lights": [
                    {
                        "type": "directional",
                        "direction": -SUN_POSE[:3, 2],
                        "intensity": SUN,
                        "shadows": "none",
                    }
                ],
                "objects": [
                    tessera.Mesh(
                        arrays.vertices,
                        arrays.faces,
                        normals=arrays.normals,
                        material={"color": COLOR, "roughness": ROUGHNESS},
                    )
                ],
            }
        )

        def view(pose: Array) -> Pictures:
            camera = tessera.Camera((SIDE, SIDE), (focal, focal, middle, middle), pose)
            frame = scene.render(camera=camera, aov="depth")
            return frame.color, frame.depth

        return view

    return load


def start_pyrender() -> Callable[[Arrays], View]:
    """Off screen, it always takes four samples a pixel."""
    import pyrender

    renderer = pyrender.OffscreenRenderer(SIDE, SIDE)

    def load(arrays: Arrays) -> View:
        material = pyrender.MetallicRoughnessMaterial(
            baseColorFactor=(*COLOR, 1.0), metallicFactor=0.0, roughnessFactor=ROUGHNESS
        )
        scene = pyrender.Scene(bg_color=(0.0, 0.0, 0.0), ambient_light=(AMBIENT,) * 3)
        scene.add(
            pyrender.Mesh(
                [pyrender.Primitive(arrays.vertices, arrays.normals, indices=arrays.faces, material=material)]
            )
        )
        scene.add(pyrender.DirectionalLight(intensity=SUN), pose=SUN_POSE)
        camera = scene.add(pyrender.PerspectiveCamera(math.radians(FOV_DEGREES), znear=1.0, zfar=10.0))

        def view(pose: Array) -> Pictures:
            scene.set_pose(camera, pose)
            color, depth = renderer.render(scene)
            return color, depth

        return view

    return load


def main(name: str, segments: str, path: str) -> None:
    first, second = (rippled_torus(int(segments), ripple) for ripple in (0.05, 0.06))
    poses = [pose_at(0.7 * index) for index in range(1 + FURTHER_VIEWS)]
    marks = [time.perf_counter()]

    def lap_ms() -> float:
        marks.append(time.perf_counter())
        return 1000 * (marks[-1] - marks[-2])

    importlib.import_module(name)
    import_ms = lap_ms()
    load = {"tessera": start_tessera, "pyrender": start_pyrender}[name]()
    view = load(first)
    view(poses[0])
    first_ms = lap_ms()
    color, depth = [view(pose) for pose in poses[1:]][-1]
    view_ms = lap_ms() / FURTHER_VIEWS
    load(second)(poses[0])
    next_mesh_ms = lap_ms()
    driver = importlib.import_module("OpenGL.GL") if name == "pyrender" else None
    np.savez(
        path,
        ms=[first_ms, view_ms, next_mesh_ms, import_ms],
        color=color,
        depth=depth,
        driver=(driver.glGetString(driver.GL_RENDERER).decode() if driver else ""),
    )


if __name__ == "__main__":
    main(*sys.argv[1:])
