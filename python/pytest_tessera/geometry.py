"""What a golden records of its scene, because the picture cannot show it.

The automatic camera frames whatever it is given, so a mesh of another size or in another place gives the same
pixels. And one view does not show the faces that are turned over on the far side.
"""

from __future__ import annotations

import json
import zlib
from dataclasses import asdict, dataclass, field
from typing import Any

import numpy as np

from tessera import Camera, Frame, Scene

_CHUNK = b"tEXt" + b"Tessera geometry\0"  # its type, and the keyword that opens it
_AFTER_HEADER = 33  # a PNG's signature and IHDR

_FAULTS = ("inconsistent edges", "objects that are inside out")


def counts_of(scene: Scene) -> dict[str, int]:
    objects = scene.topology()
    return {
        "triangles": scene.triangles,
        "open edges": sum(each.open_edges for each in objects),
        "non-manifold edges": sum(each.non_manifold_edges for each in objects),
        _FAULTS[0]: sum(each.inconsistent_edges for each in objects),
        _FAULTS[1]: sum(each.inside_out for each in objects),
    }


@dataclass
class Geometry:
    camera: dict[str, Any]  # a Camera's arguments
    bounds: list[list[float]]
    counts: dict[str, int] = field(default_factory=dict)

    @staticmethod
    def of(frame: Frame, counts: dict[str, int]) -> Geometry:
        camera = frame.camera
        return Geometry(
            {
                "size": list(camera.size),
                "intrinsics": camera.intrinsics.tolist(),
                "pose": camera.pose.tolist(),
                "orthographic": camera.orthographic,
            },
            frame.bounds.tolist(),
            counts,
        )

    @staticmethod
    def from_png(file: bytes) -> Geometry | None:
        """Of a file whose chunks are known to be sound."""
        start = file.find(_CHUNK)
        if start < 0:
            return None
        length = int.from_bytes(file[start - 4 : start], "big")
        try:
            return Geometry(**json.loads(file[start + len(_CHUNK) : start + 4 + length]))
        except (TypeError, ValueError):
            return None

    def into_png(self, file: bytes) -> bytes:
        chunk = _CHUNK + json.dumps(asdict(self)).encode()
        return b"".join(
            [
                file[:_AFTER_HEADER],
                (len(chunk) - 4).to_bytes(4, "big"),
                chunk,
                zlib.crc32(chunk).to_bytes(4, "big"),
                file[_AFTER_HEADER:],
            ]
        )

    def as_camera(self) -> Camera:
        return Camera(**self.camera)


@dataclass
class Change:
    lines: list[str]
    is_reframed: bool  # so that the pixels may hide it
    is_turned: bool  # faces are


def _before_and_after(before: Any, after: Any) -> str:
    """With the fewest digits that tell them apart."""
    for digits in range(4, 18):
        texts = [
            "[" + ", ".join(f"{number + 0.0:.{digits}g}" for number in each) + "]" for each in (before, after)
        ]
        if texts[0] != texts[1]:
            break
    return " -> ".join(texts)


def _describe_bounds(before: Geometry, after: Geometry, least: float) -> list[str]:
    sizes = np.array([np.subtract(each.bounds[1], each.bounds[0]) for each in (before, after)])
    centers = np.array([np.mean(each.bounds, axis=0) for each in (before, after)])
    lines = []
    if np.abs(sizes[1] - sizes[0]).max() > least:
        scale = sizes[1].max() / sizes[0].max() if sizes[0].any() else 0
        is_even = scale > 0 and np.abs(sizes[1] / scale - sizes[0]).max() <= 1e-5 * sizes[0].max()
        lines.append(
            f"size of the bounds: {_before_and_after(*sizes)}" + (f", scaled by {scale:.6g}" * int(is_even))
        )
    if np.abs(centers[1] - centers[0]).max() > least:
        lines.append(f"centre of the bounds: {_before_and_after(*centers)}")
    return lines


def compare(before: Geometry, after: Geometry, max_shift: float) -> Change:
    """`max_shift` is a share of the longest side of the bounds."""
    longest = float(np.subtract(before.bounds[1], before.bounds[0]).max()) or 1.0
    old, new = before.as_camera(), after.as_camera()
    lines = _describe_bounds(before, after, max_shift * longest)
    has_moved = np.abs(new.pose[:3, 3] - old.pose[:3, 3]).max() > max_shift * longest
    has_zoomed = old.size == new.size and abs(new.intrinsics[1, 1] / old.intrinsics[1, 1] - 1) > max_shift
    has_turned = np.abs(new.pose[:3, 2] - old.pose[:3, 2]).max() > max(max_shift, 1e-6)
    is_reframed = bool(has_turned or (lines and (has_moved or has_zoomed)))
    if has_turned:
        lines.append(f"direction of the camera: {_before_and_after(-old.pose[:3, 2], -new.pose[:3, 2])}")
    changed = [name for name, count in after.counts.items() if before.counts.get(name, count) != count]
    lines += [f"{name}: {before.counts[name]} -> {after.counts[name]}" for name in changed]
    return Change(lines, is_reframed, any(name in _FAULTS for name in changed))
