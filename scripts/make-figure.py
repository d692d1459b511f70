#!/usr/bin/env python3
"""Writes the rigged figure of the example scenes, as glTF on standard output.

It is 1.7 tall, stands at the origin and faces +Z. Its joints have no rotation at rest.
"""

import base64
import json
import math
import struct
import sys
from dataclasses import dataclass, field
from typing import Any, Callable, Sequence

Vector = tuple[float, float, float]
Weights = dict[str, float]
Pose = dict[str, Vector]  # degrees about X, Y and Z for each joint; "travel" moves the hips

X: Vector = (1, 0, 0)
Y: Vector = (0, 1, 0)
Z: Vector = (0, 0, 1)
SIDES = {"_l": 1, "_r": -1}
HEAD: Vector = (0, 1.55, 0.005)
HEAD_RADIUS = 0.15
STRIDE = 0.9

JOINTS: dict[str, tuple[str, Vector]] = {
    "hips": ("", (0, 0.92, 0)),
    "spine": ("hips", (0, 1.04, 0)),
    "chest": ("spine", (0, 1.2, 0)),
    "neck": ("chest", (0, 1.36, 0)),
    "head": ("neck", (0, 1.44, 0)),
    "head_end": ("head", (0, 1.7, 0)),
}
for suffix, side in SIDES.items():
    JOINTS |= {
        "upper_arm" + suffix: ("chest", (0.2 * side, 1.3, 0)),
        "forearm" + suffix: ("upper_arm" + suffix, (0.225 * side, 1.05, 0)),
        "hand" + suffix: ("forearm" + suffix, (0.25 * side, 0.8, 0)),
        "hand_end" + suffix: ("hand" + suffix, (0.26 * side, 0.68, 0)),
        "thigh" + suffix: ("hips", (0.085 * side, 0.88, 0)),
        "shin" + suffix: ("thigh" + suffix, (0.085 * side, 0.48, 0)),
        "foot" + suffix: ("shin" + suffix, (0.085 * side, 0.08, 0)),
        "toe" + suffix: ("foot" + suffix, (0.085 * side, 0.03, 0.16)),
    }


def add(a: Vector, b: Vector, factor: float = 1) -> Vector:
    return (a[0] + b[0] * factor, a[1] + b[1] * factor, a[2] + b[2] * factor)


def cross(a: Vector, b: Vector) -> Vector:
    return (a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0])


def unit(a: Vector) -> Vector:
    return add((0, 0, 0), a, 1 / math.hypot(*a))


def along(points: Sequence[tuple[float, float]], x: float) -> float:
    """Eases from each point's value to the next's."""
    for (x0, y0), (x1, y1) in zip(points, points[1:]):
        if x <= x1:
            share = max(0.0, (x - x0) / (x1 - x0))
            return y0 + (y1 - y0) * share * share * (3 - 2 * share)
    return points[-1][1]


@dataclass
class Surface:
    positions: list[Vector] = field(default_factory=list)
    weights: list[Weights] = field(default_factory=list)
    triangles: list[tuple[int, int, int]] = field(default_factory=list)

    def loft(self, rings: list[list[Vector]], weigh: Callable[[Vector], Weights]) -> None:
        """Joins rings, of which the first and last are single points."""
        count = len(rings[1])
        numbers = []
        for ring in rings:
            numbers.append([len(self.positions) + i % len(ring) for i in range(count + 1)])
            self.positions += ring
            self.weights += map(weigh, ring)
        for low, high in zip(numbers, numbers[1:]):
            for i in range(count):
                halves = (low[i], low[i + 1], high[i + 1]), (low[i], high[i + 1], high[i])
                self.triangles += [corners for corners in halves if len(set(corners)) == 3]

    def normals(self) -> list[Vector]:
        sums: list[Vector] = [(0, 0, 0)] * len(self.positions)
        for corners in self.triangles:
            a, b, c = (self.positions[i] for i in corners)
            for i in corners:
                sums[i] = add(sums[i], cross(add(b, a, -1), add(c, a, -1)))
        return [unit(normal) for normal in sums]


def circle(center: Vector, u: Vector, v: Vector, radii: tuple[float, float], count: int) -> list[Vector]:
    angles = [2 * math.pi * i / count for i in range(count)]
    return [add(add(center, u, radii[0] * math.cos(a)), v, radii[1] * math.sin(a)) for a in angles]


def ellipsoid(center: Vector, radii: Vector, count: int) -> list[list[Vector]]:
    angles = [2 * math.pi * i / count for i in range(1, count // 2)]
    rings = [
        circle(
            add(center, Y, -radii[1] * math.cos(a)),
            Z,
            X,
            (radii[2] * math.sin(a), radii[0] * math.sin(a)),
            count,
        )
        for a in angles
    ]
    return [[add(center, Y, -radii[1])], *rings, [add(center, Y, radii[1])]]


def limb(low: Vector, high: Vector, radii: list[tuple[float, float]], depth: float = 1) -> list[list[Vector]]:
    """An upright tube with round ends. `radii` go by height."""
    steps = round((high[1] - low[1]) / 0.03)
    ends = along(radii, low[1]), along(radii, high[1])
    caps = [0.4, 0.8, 1.2]
    rings = [(add(low, Y, -ends[0] * depth * math.cos(a)), ends[0] * math.sin(a)) for a in caps]
    centers = [add(low, add(high, low, -1), i / steps) for i in range(steps + 1)]
    rings += [(center, along(radii, center[1])) for center in centers]
    rings += [(add(high, Y, ends[1] * depth * math.cos(a)), ends[1] * math.sin(a)) for a in reversed(caps)]
    circles = [
        circle(center, Z, X, (radius * depth, radius), 16 if depth == 1 else 24) for center, radius in rings
    ]
    return [[add(low, Y, -ends[0] * depth)], *circles, [add(high, Y, ends[1] * depth)]]


def by_height(names: list[str], seams: list[float], reach: float) -> Callable[[Vector], Weights]:
    """Hands a surface from each joint to the next above it, over `reach` on either side of their seam."""

    def weigh(point: Vector) -> Weights:
        above = [1.0, *(along([(y - reach, 0), (y + reach, 1)], point[1]) for y in seams), 0.0]
        return {name: above[i] - above[i + 1] for i, name in enumerate(names) if above[i] > above[i + 1]}

    return weigh


def only(name: str) -> Callable[[Vector], Weights]:
    return by_height([name], [], 1)


def body() -> dict[str, Surface]:
    skin, shirt, trousers, shoes = Surface(), Surface(), Surface(), Surface()
    skin.loft(ellipsoid(HEAD, (HEAD_RADIUS, HEAD_RADIUS, HEAD_RADIUS), 32), only("head"))
    skin.loft(ellipsoid(add(HEAD, (0, -0.012, HEAD_RADIUS)), (0.018, 0.016, 0.02), 12), only("head"))
    skin.loft(
        limb((0, 1.36, 0), (0, 1.45, 0), [(0, 0.048)]),
        by_height(["chest", "neck", "head"], [1.36, 1.44], 0.04),
    )
    trunk = by_height(["hips", "spine", "chest"], [1.0, 1.16], 0.09)
    shirt.loft(limb((0, 0.98, 0), (0, 1.25, 0), [(0.96, 0.16), (1.06, 0.15), (1.28, 0.19)], 0.68), trunk)
    trousers.loft(ellipsoid((0, 0.89, 0), (0.172, 0.1, 0.118), 24), only("hips"))
    for suffix, side in SIDES.items():
        arm, leg = [name + suffix for name in ("forearm", "upper_arm")], [
            name + suffix for name in ("shin", "thigh")
        ]
        sleeve = limb((0.247 * side, 0.84, 0), JOINTS[arm[1]][1], [(0.8, 0.04), (1.34, 0.06)])
        shirt.loft(sleeve, by_height(arm, [1.05], 0.07))
        skin.loft(ellipsoid((0.254 * side, 0.755, 0), (0.032, 0.075, 0.048), 16), only("hand" + suffix))
        tube = limb((0.085 * side, 0.12, 0), JOINTS[leg[1]][1], [(0.05, 0.047), (0.9, 0.07)])
        trousers.loft(tube, by_height(leg, [0.48], 0.08))
        shoes.loft(ellipsoid((0.085 * side, 0.05, 0.05), (0.06, 0.05, 0.125), 20), only("foot" + suffix))
    return {"skin": skin, "shirt": shirt, "trousers": trousers, "shoes": shoes}


def on_face(x: float, y: float) -> Vector:
    return add(HEAD, (x, y, math.sqrt(HEAD_RADIUS**2 - x * x - y * y)))


def mark(center: tuple[float, float], size: tuple[float, float], bend: float) -> list[list[Vector]]:
    """A flat bead on the face, whose ends rise by `bend`."""
    return [
        [
            add(on_face(center[0] + x * size[0], center[1] + y * size[1] + bend * x * x), Z, 0.006 * z)
            for x, y, z in ring
        ]
        for ring in ([(y, z, x) for x, y, z in ring] for ring in ellipsoid((0, 0, 0), (1, 1, 1), 16))
    ]


def face(smile: float = 0, blink: float = 0, surprise: float = 0) -> Surface:
    marks = Surface()
    for side in SIDES.values():
        eye = (0.015 + 0.004 * (blink + surprise), 0.02 - 0.017 * blink + 0.005 * surprise)
        marks.loft(mark((0.052 * side, 0.022), eye, 0.004 * blink), only("head"))
        marks.loft(
            mark((0.054 * side, 0.062 + 0.022 * surprise), (0.022, 0.004), -0.004 - 0.005 * surprise),
            only("head"),
        )
    mouth = (0.032 + 0.024 * smile - 0.012 * surprise, 0.005 + 0.008 * smile + 0.019 * surprise)
    marks.loft(
        mark((0, -0.062 - 0.008 * smile), mouth, 0.005 + 0.024 * smile - 0.005 * surprise), only("head")
    )
    return marks


def leg_pose(suffix: str, ahead: float, below: float, toe_down: float) -> Pose:
    """Bends a leg so that its ankle is this far ahead of the hip and below it."""
    knee = math.degrees(math.acos(min(1.0, math.hypot(ahead, below) / 0.8)))
    swing = math.degrees(math.atan2(ahead, below))
    return {
        "thigh" + suffix: (-swing - knee, 0, 0),
        "shin" + suffix: (2 * knee, 0, 0),
        "foot" + suffix: (swing - knee + toe_down, 0, 0),
    }


def walk(share: float) -> Pose:
    turn = 2 * math.pi * share
    sink = 0.03 + 0.018 * math.cos(2 * turn)
    pose: Pose = {
        "travel": (0, -sink, STRIDE * share),
        "spine": (3, 0, 0),
        "chest": (0, 7 * math.cos(turn), 0),
    }
    pose["head"] = (-2, -6 * math.cos(turn), 0)
    for suffix, side in SIDES.items():
        # A foot is on the ground for the first 0.6 of its own round.
        phase = (share + (0 if side > 0 else 0.5)) % 1
        ahead = STRIDE * (0.3 - phase + along([(0.6, 0), (1, 1)], phase))
        lift = along([(0.5, 0), (0.74, 0.09), (1, 0)], phase)
        pose |= leg_pose(
            suffix, ahead, 0.8 - sink - lift, along([(0.5, 0), (0.7, 28), (0.95, -6), (1, 0)], phase)
        )
        pose["upper_arm" + suffix] = (24 * side * math.cos(turn), 0, 3 * side)
        pose["forearm" + suffix] = (-22 + 12 * side * math.cos(turn), 0, 0)
    return pose


def idle(share: float) -> Pose:
    breath = math.sin(2 * math.pi * share)
    pose: Pose = {"chest": (-1.5 * breath, 0, 0), "head": (1.5 * breath, 0, 0)}
    for suffix, side in SIDES.items():
        pose |= {
            "upper_arm" + suffix: (2, 0, (3 + breath) * side),
            "forearm" + suffix: (-10 - 2 * breath, 0, 0),
        }
    return pose


def wave(share: float) -> Pose:
    swing = math.sin(2 * math.pi * share)
    return idle(0) | {
        "chest": (0, 0, -3),
        "head": (0, 0, 6 + 2 * swing),
        "upper_arm_r": (-15, 0, -105 - 5 * swing),
        "forearm_r": (0, 0, -55 - 25 * swing),
        "hand_r": (0, -80, -12 * swing),
    }


def quaternion(degrees: Vector) -> tuple[float, ...]:
    sx, sy, sz = (math.sin(math.radians(angle) / 2) for angle in degrees)
    cx, cy, cz = (math.cos(math.radians(angle) / 2) for angle in degrees)
    return (
        sx * cy * cz - cx * sy * sz,
        cx * sy * cz + sx * cy * sz,
        cx * cy * sz - sx * sy * cz,
        cx * cy * cz + sx * sy * sz,
    )


@dataclass
class Buffer:
    data: bytes = b""
    views: list[dict[str, int]] = field(default_factory=list)
    accessors: list[dict[str, Any]] = field(default_factory=list)

    def put(self, rows: Sequence[Sequence[float]], code: str = "f", **extra: Any) -> int:
        """Adds an accessor, and returns its index."""
        layout = struct.Struct(f"<{len(rows[0])}{code}")
        packed = b"".join(layout.pack(*(round(value, 5) for value in row)) for row in rows)
        columns = list(zip(*layout.iter_unpack(packed)))
        kind = {1: "SCALAR", 3: "VEC3", 4: "VEC4", 16: "MAT4"}[len(columns)]
        component = {"B": 5121, "H": 5123, "f": 5126}[code]
        if code == "f" and len(columns) <= 3:
            extra |= {"min": list(map(min, columns)), "max": list(map(max, columns))}
        self.accessors.append(
            {"bufferView": len(self.views), "componentType": component, "type": kind, "count": len(rows)}
            | extra
        )
        self.views.append({"buffer": 0, "byteOffset": len(self.data), "byteLength": len(packed)})
        self.data += packed + bytes(-len(packed) % 4)
        return len(self.accessors) - 1


def primitive(buffer: Buffer, surface: Surface, material: int) -> dict[str, Any]:
    joints, weights = [], []
    for shares in surface.weights:
        amounts = [round(255 * share) for share in shares.values()]
        amounts[amounts.index(max(amounts))] += 255 - sum(amounts)
        joints.append(
            ([list(JOINTS).index(name) if amount else 0 for name, amount in zip(shares, amounts)] + [0] * 3)[
                :4
            ]
        )
        weights.append((amounts + [0] * 3)[:4])
    attributes = {
        "POSITION": buffer.put(surface.positions),
        "NORMAL": buffer.put(surface.normals()),
        "JOINTS_0": buffer.put(joints, "B"),
        "WEIGHTS_0": buffer.put(weights, "B", normalized=True),
    }
    indices = buffer.put([[i] for corners in surface.triangles for i in corners], "H")
    return {"attributes": attributes, "indices": indices, "material": material}


def face_mesh(buffer: Buffer, material: int) -> dict[str, Any]:
    names = ["smile", "blink", "surprise"]
    rest = face()
    targets = [
        {
            "POSITION": buffer.put([add(a, b, -1) for a, b in zip(changed.positions, rest.positions)]),
            "NORMAL": buffer.put([add(a, b, -1) for a, b in zip(changed.normals(), rest.normals())]),
        }
        for changed in (face(**{name: 1}) for name in names)
    ]
    return {
        "primitives": [primitive(buffer, rest, material) | {"targets": targets}],
        "extras": {"targetNames": names},
    }


def clip(buffer: Buffer, poser: Callable[[float], Pose], seconds: float, steps: int) -> dict[str, Any]:
    poses = [poser(i / steps) for i in range(steps + 1)]
    times = buffer.put([[seconds * i / steps] for i in range(steps + 1)])
    samplers: list[dict[str, int]] = []
    channels = []
    for name in poses[0]:
        travels = name == "travel"
        rows = [add(JOINTS["hips"][1], pose[name]) if travels else quaternion(pose[name]) for pose in poses]
        target = {
            "node": 0 if travels else list(JOINTS).index(name),
            "path": "translation" if travels else "rotation",
        }
        channels.append({"sampler": len(samplers), "target": target})
        samplers.append({"input": times, "output": buffer.put(rows)})
    return {"name": poser.__name__, "samplers": samplers, "channels": channels}


def joint_node(name: str) -> dict[str, Any]:
    parent, place = JOINTS[name]
    offset = add(place, JOINTS[parent][1], -1) if parent else place
    children = [i for i, (above, _) in enumerate(JOINTS.values()) if above == name]
    return {"name": name, "translation": [round(x, 5) for x in offset]} | (
        {"children": children} if children else {}
    )


def main() -> None:
    buffer = Buffer()
    colors = {
        "skin": (0.8, 0.55, 0.36),
        "shirt": (0.75, 0.16, 0.07),
        "trousers": (0.06, 0.13, 0.27),
        "shoes": (0.8, 0.8, 0.76),
        "face": (0.025, 0.015, 0.012),
    }
    parts = [primitive(buffer, surface, list(colors).index(name)) for name, surface in body().items()]
    binds = [[*X, 0, *Y, 0, *Z, 0, *add((0, 0, 0), place, -1), 1] for _, place in JOINTS.values()]
    document = {
        "asset": {"version": "2.0", "generator": "Tessera, scripts/make-figure.py"},
        "scene": 0,
        "scenes": [{"nodes": [0, len(JOINTS), len(JOINTS) + 1]}],
        "nodes": [
            *map(joint_node, JOINTS),
            {"name": "body", "mesh": 0, "skin": 0},
            {"name": "face", "mesh": 1, "skin": 0},
        ],
        "meshes": [{"primitives": parts}, face_mesh(buffer, list(colors).index("face"))],
        "materials": [
            {
                "name": name,
                "pbrMetallicRoughness": {
                    "baseColorFactor": [*color, 1],
                    "metallicFactor": 0,
                    "roughnessFactor": 0.6,
                },
            }
            for name, color in colors.items()
        ],
        "skins": [{"joints": list(range(len(JOINTS))), "inverseBindMatrices": buffer.put(binds)}],
        "animations": [clip(buffer, walk, 1, 24), clip(buffer, wave, 0.75, 12), clip(buffer, idle, 3, 12)],
        "accessors": buffer.accessors,
        "bufferViews": buffer.views,
    }
    uri = "data:application/octet-stream;base64," + base64.b64encode(buffer.data).decode()
    json.dump(
        document | {"buffers": [{"byteLength": len(buffer.data), "uri": uri}]},
        sys.stdout,
        separators=(",", ":"),
    )
    print()


if __name__ == "__main__":
    main()
