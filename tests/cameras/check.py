"""Holds Tessera's cameras and depth against OpenCV and COLMAP.

usage: check.py TESSERA
"""

import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

import cv2
import numpy

Array = Any
WIDTH, HEIGHT = 200, 150
INTRINSICS = {"fx": 231.7, "fy": 224.1, "cx": 91.37, "cy": 80.62}
K = numpy.array([[INTRINSICS["fx"], 0, INTRINSICS["cx"]], [0, INTRINSICS["fy"], INTRINSICS["cy"]], [0, 0, 1]])
OPENCV_FROM_OPENGL = numpy.diag([1.0, -1, -1, 1])


def run(*words: object) -> None:
    result = subprocess.run([str(word) for word in words], text=True, capture_output=True, check=False)
    if result.returncode != 0:
        raise SystemExit(f"{words[0]} failed:\n{result.stdout}{result.stderr}")


def write_scene(shape: dict[str, object], camera: dict[str, object]) -> None:
    Path("scene.json").write_text(json.dumps({
        "image": {"width": WIDTH, "height": HEIGHT, "layer_sampling": "center"}, "ao": {"method": "none"},
        "camera": {"intrinsics": INTRINSICS, **camera}, "ground": True, "objects": [shape]}))


def read_layer(path: object) -> Array:
    image = cv2.imread(str(path), cv2.IMREAD_UNCHANGED).astype(numpy.float64)
    return image[:, :, ::-1] if image.ndim == 3 else image


def projection_error(tessera: Path) -> float:
    """A plane's UVs say which point each pixel shows, by no formula of the camera's."""
    turn, shift = numpy.array([2.1, 0.4, -0.3]), numpy.array([0.1, -0.05, 3.2])
    camera_from_world = numpy.eye(4)
    camera_from_world[:3, :3], camera_from_world[:3, 3] = cv2.Rodrigues(turn)[0], shift
    write_scene({"shape": "plane", "size": 2},
                {"axes": "opencv", "pose": numpy.linalg.inv(camera_from_world).tolist()})
    run(tessera, "render", "scene.json", "-o", "plane.png", "--aov", "uv:pfm")
    uv = read_layer("plane.uv.pfm")
    rows, columns = numpy.nonzero(uv[:, :, 2])
    assert len(rows) > 5000
    u, v = uv[rows, columns, 0], uv[rows, columns, 1]
    projected = cv2.projectPoints(numpy.stack([2 * u - 1, 0 * u, 2 * v - 1], 1), turn, shift, K, None)[0]
    return float(numpy.abs(projected[:, 0] - numpy.stack([columns, rows], 1)).max())


def distance_from_cube(depth: Array, lens: list[float], world_from_camera: Array) -> float:
    """The lens has pixel centres at +0.5, and the camera has OpenCV's axes."""
    rows, columns = numpy.nonzero(depth)
    assert len(rows) > 2000
    z = depth[rows, columns]
    x, y = (columns + 0.5 - lens[2]) / lens[0] * z, (rows + 0.5 - lens[3]) / lens[1] * z
    points = world_from_camera @ numpy.stack([x, y, z, numpy.ones_like(z)])
    return float(numpy.abs(numpy.abs(points[:3]).max(axis=0) - 0.5).max())


def render_cube(tessera: Path, cameras: str) -> None:
    write_scene({"shape": "box"}, {})
    run(tessera, "render", "scene.json", "--views", "front,top,bottom,iso,orbit:8,sphere:40",
        "--skip-existing", "-o", "images/{view}.png", "--aov", "depth:pfm", "--cameras", cameras)


def transforms_error(tessera: Path) -> float:
    render_cube(tessera, "transforms.json")
    file = json.loads(Path("transforms.json").read_text())
    assert len(file["frames"]) == 52
    lens = [file[name] for name in ("fl_x", "fl_y", "cx", "cy")]
    return max(distance_from_cube(read_layer(frame["depth_file_path"]), lens,
                                  numpy.array(frame["transform_matrix"]) @ OPENCV_FROM_OPENGL)
               for frame in file["frames"])


def colmap_error(tessera: Path) -> float:
    """COLMAP turns each pose into a rotation matrix itself, for its CAM format."""
    render_cube(tessera, "sparse")
    steps = (("binary", "sparse", "BIN"), ("text", "binary", "TXT"), ("cam", "binary", "CAM"))
    for folder, source, kind in steps:
        Path(folder).mkdir()
        run("colmap", "model_converter", "--input_path", source, "--output_path", folder,
            "--output_type", kind)
    lens = [float(word) for word in Path("text/cameras.txt").read_text().splitlines()[-1].split()[4:]]
    errors = []
    for path in Path("cam").glob("*.cam"):
        numbers = numpy.array(path.read_text().split()[:12], dtype=float)
        camera_from_world = numpy.eye(4)
        camera_from_world[:3, 3], camera_from_world[:3, :3] = numbers[:3], numbers[3:].reshape(3, 3)
        depth = read_layer(f"images/{path.stem}.depth.pfm")
        errors.append(distance_from_cube(depth, lens, numpy.linalg.inv(camera_from_world)))
    assert len(errors) == 52
    return max(errors)


def main() -> int:
    tessera = Path(sys.argv[1]).resolve()
    failed = False
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        for what, measure, limit in (("pixels from OpenCV's projection", projection_error, 0.01),
                                     ("from the cube, by transforms.json", transforms_error, 1e-4),
                                     ("from the cube, by COLMAP's poses", colmap_error, 1e-4)):
            error = measure(tessera)
            print(f"{error:.2g} {what}; the limit is {limit:g}")
            failed |= not error <= limit
    return 1 if failed else 0


if __name__ == "__main__":
    sys.exit(main())
