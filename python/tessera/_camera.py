"""Calibrated cameras, and the files that hold them."""

from __future__ import annotations

import ctypes
from collections.abc import Mapping
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._abi import lib, tsr_camera, tsr_shot
from ._errors import InvalidInputError, call
from ._values import FilePath, Size, c_text, doubles, pointer_to, width_and_height

Axes = Literal["opengl", "opencv"]
Matrix = NDArray[np.float64]


def _column_signs(axes: Axes) -> Matrix:
    """They turn a pose with these axes into one with OpenGL's, and back."""
    if axes not in ("opengl", "opencv"):
        raise InvalidInputError(f"axes: expected 'opengl' or 'opencv', but found {axes!r}")
    return np.array([1.0, 1, 1, 1] if axes == "opengl" else [1.0, -1, -1, 1])


class Camera:
    """A pinhole camera, or a parallel one.

    size: the picture's width and height.
    intrinsics: OpenCV's 3 x 3 matrix, or (fx, fy, cx, cy). The centre of the top left pixel is (0, 0). In an
        orthographic camera, fx and fy are pixels a scene unit.
    pose: world from camera, 4 x 4.
    axes: of the pose. "opengl" looks down -Z with +Y up, and "opencv" down +Z with +Y down.
    near, far: the depths of the clip planes; 0 is automatic.
    """

    def __init__(
        self,
        size: Size,
        intrinsics: ArrayLike,
        pose: ArrayLike | None = None,
        *,
        axes: Axes = "opengl",
        near: float = 0,
        far: float = 0,
        orthographic: bool = False,
    ) -> None:
        if np.shape(intrinsics) == (4,):
            fx, fy, cx, cy = doubles(intrinsics, "intrinsics", (4,))
            intrinsics = [[fx, 0, cx], [0, fy, cy], [0, 0, 1]]
        self.size = size
        self.intrinsics = doubles(intrinsics, "intrinsics", (3, 3))
        self.pose = np.eye(4) if pose is None else doubles(pose, "pose", (4, 4))
        self.axes = axes
        self.near, self.far, self.orthographic = near, far, orthographic
        as_struct(self)

    @staticmethod
    def look_at(
        position: ArrayLike,
        target: ArrayLike = (0, 0, 0),
        up: ArrayLike = (0, 1, 0),
        *,
        size: Size,
        fov: float = 40,
    ) -> Camera:
        """With a vertical field of view in degrees."""
        if not 0 < fov < 180:
            raise InvalidInputError(f"fov: expected degrees between 0 and 180, but found {fov}")
        camera = lib.tsr_perspective_camera(*width_and_height(size), fov)
        points = {"position": position, "target": target, "up": up}
        call(
            lib.tsr_camera_look_at,
            camera,
            *(pointer_to(doubles(point, name, (3,))) for name, point in points.items()),
        )
        return from_struct(camera)

    @staticmethod
    def from_projection(size: Size, projection_matrix: ArrayLike, pose: ArrayLike | None = None) -> Camera:
        """From an engine's matrices: to OpenGL's clip space from the camera, and to the world from it."""
        camera = as_struct(Camera(size, (1, 1, 0, 0), pose))
        call(
            lib.tsr_camera_set_projection,
            camera,
            pointer_to(doubles(projection_matrix, "projection_matrix", (4, 4))),
            camera.width,
            camera.height,
        )
        return from_struct(camera)

    def with_axes(self, axes: Axes) -> Camera:
        """The same camera, with its pose in these axes."""
        return Camera(
            self.size,
            self.intrinsics,
            self.pose * _column_signs(self.axes) * _column_signs(axes),
            axes=axes,
            near=self.near,
            far=self.far,
            orthographic=self.orthographic,
        )

    @property
    def view_matrix(self) -> Matrix:
        """Camera from world: the inverse of the pose."""
        return np.linalg.inv(self.pose).astype(np.float64)

    @property
    def projection_matrix(self) -> Matrix:
        """OpenGL's clip space from the camera's own axes. It needs the clip planes."""
        if not (self.far if self.orthographic else self.near):
            plane = "far" if self.orthographic else "near"
            raise InvalidInputError(f"projection_matrix: the camera's `{plane}` is automatic; set it")
        matrix = (ctypes.c_double * 4 * 4)()
        lib.tsr_camera_projection_matrix(as_struct(self), matrix)
        return np.array(matrix) * _column_signs(self.axes)

    def __repr__(self) -> str:
        return (
            f"tessera.Camera({tuple(self.size)}, {self.intrinsics.tolist()}, {self.pose.tolist()}, "
            f"axes={self.axes!r}, near={self.near}, far={self.far}, orthographic={self.orthographic})"
        )


def as_struct(camera: Camera) -> tsr_camera:
    (fx, skew, cx), (zero, fy, cy), last_row = doubles(camera.intrinsics, "intrinsics", (3, 3)).tolist()
    if skew != 0 or zero != 0 or last_row != [0, 0, 1]:
        raise InvalidInputError(
            "intrinsics: expected [[fx, 0, cx], [0, fy, cy], [0, 0, 1]], with no skew, "
            f"but found {np.asarray(camera.intrinsics).tolist()}"
        )
    pose = doubles(camera.pose, "pose", (4, 4)) * _column_signs(camera.axes)
    width, height = width_and_height(camera.size)
    return tsr_camera(
        pose=tuple(map(tuple, pose.tolist())),
        width=width,
        height=height,
        fx=fx,
        fy=fy,
        cx=cx,
        cy=cy,
        near=camera.near,
        far=camera.far,
        orthographic=bool(camera.orthographic),
    )


def from_struct(camera: tsr_camera) -> Camera:
    """Without the constructor's checks, which would be much of the time of a small frame."""
    result = Camera.__new__(Camera)
    result.size, result.axes = (camera.width, camera.height), "opengl"
    result.intrinsics = np.array([[camera.fx, 0, camera.cx], [0, camera.fy, camera.cy], [0, 0, 1]])
    result.pose = np.frombuffer(camera.pose).reshape(4, 4).copy()
    result.near, result.far, result.orthographic = camera.near, camera.far, camera.orthographic
    return result


def write_cameras(path: FilePath, cameras: Mapping[str, Camera] | Mapping[FilePath, Camera]) -> None:
    """Writes Nerfstudio's transforms.json, or to a folder COLMAP's text model. Keys are pictures' paths."""
    shots = [
        tsr_shot(camera=as_struct(camera), image_path=c_text(image)) for image, camera in cameras.items()
    ]
    call(lib.tsr_shots_write, (tsr_shot * len(shots))(*shots), len(shots), c_text(path))
