"""Poses a glTF model by the formulas of the glTF 2.0 specification, in double precision."""

import base64
import json
from pathlib import Path
from typing import Any

import numpy as np

Array = Any
COMPONENTS = {5120: "i1", 5121: "u1", 5122: "<i2", 5123: "<u2", 5125: "<u4", 5126: "<f4"}
WIDTHS = {"SCALAR": 1, "VEC3": 3, "VEC4": 4, "MAT4": 16}


def slerp(a: Array, b: Array, share: float) -> Array:
    dot = float(a @ b)
    angle = np.arccos(min(abs(dot), 1))
    if angle < 1e-6:
        return a
    return (np.sin(angle * (1 - share)) * a + np.copysign(np.sin(angle * share), dot) * b) / np.sin(angle)


def interpolate(kind: str, times: Array, values: Array, time: float, is_rotation: bool) -> Array:
    cubic = kind == "CUBICSPLINE"
    keys = values.reshape(len(times), 3 if cubic else 1, -1)
    points = keys[:, int(cubic)]
    k = max(int(np.searchsorted(times, time, side="right")) - 1, 0)
    if kind == "STEP" or k + 1 == len(times) or time <= times[0]:
        return points[k]
    span = times[k + 1] - times[k]
    t = (time - times[k]) / span
    if cubic:
        start = (2 * t**3 - 3 * t**2 + 1) * points[k] + span * (t**3 - 2 * t**2 + t) * keys[k, 2]
        return start + (3 * t**2 - 2 * t**3) * points[k + 1] + span * (t**3 - t**2) * keys[k + 1, 0]
    return slerp(points[k], points[k + 1], t) if is_rotation else (1 - t) * points[k] + t * points[k + 1]


def local_matrix(node: dict[str, Any]) -> Array:
    if "matrix" in node:
        return np.reshape(node["matrix"], (4, 4)).T
    rotation = np.array(node.get("rotation", [0, 0, 0, 1]))
    x, y, z, w = rotation / np.linalg.norm(rotation)
    cross = np.array([[0, -z, y], [z, 0, -x], [-y, x, 0]])
    matrix = np.eye(4)
    matrix[:3, :3] = (np.eye(3) + 2 * w * cross + 2 * cross @ cross) * node.get("scale", 1)
    matrix[:3, 3] = node.get("translation", 0)
    return matrix


class Model:
    def __init__(self, path: Path) -> None:
        self.json = json.loads(path.read_text())
        uris = [buffer["uri"] for buffer in self.json["buffers"]]
        self.buffers = [
            base64.b64decode(uri.split(",")[1]) if "," in uri else (path.parent / uri).read_bytes()
            for uri in uris
        ]

    def accessor(self, index: int) -> Array:
        given = self.json["accessors"][index]
        view = self.json["bufferViews"][given["bufferView"]]
        kind, width = np.dtype(COMPONENTS[given["componentType"]]), WIDTHS[given["type"]]
        offset = view.get("byteOffset", 0) + given.get("byteOffset", 0)
        strides = (view.get("byteStride", kind.itemsize * width), kind.itemsize)
        values: Array = np.ndarray(
            (given["count"], width), kind, self.buffers[view["buffer"]], offset, strides
        )
        return values.astype(float) / (np.iinfo(kind).max if given.get("normalized") else 1)

    def key_times(self, clip: int) -> Array:
        samplers = self.json["animations"][clip]["samplers"]
        return np.unique(np.concatenate([self.accessor(sampler["input"]) for sampler in samplers]))

    def nodes_at(self, clip: int, time: float) -> list[dict[str, Any]]:
        nodes = [dict(node) for node in self.json["nodes"]]
        animation = self.json["animations"][clip]
        for channel in animation["channels"]:
            sampler, path = animation["samplers"][channel["sampler"]], channel["target"]["path"]
            times, values = self.accessor(sampler["input"])[:, 0], self.accessor(sampler["output"])
            value = interpolate(
                sampler.get("interpolation", "LINEAR"), times, values, time, path == "rotation"
            )
            nodes[channel["target"]["node"]][path] = value
        return nodes

    def vertices(self, clip: int, time: float) -> Array:
        nodes = self.nodes_at(clip, time)
        parents = {child: i for i, node in enumerate(nodes) for child in node.get("children", [])}

        def world(i: int) -> Array:
            return (world(parents[i]) if i in parents else np.eye(4)) @ local_matrix(nodes[i])

        found = []
        for i, node in enumerate(nodes):
            mesh = self.json["meshes"][node["mesh"]] if "mesh" in node else {"primitives": []}
            for primitive in mesh["primitives"]:
                attributes = {name: primitive["attributes"].get(name) for name in ("JOINTS_0", "WEIGHTS_0")}
                points = self.accessor(primitive["attributes"]["POSITION"])
                for weight, target in zip(
                    node.get("weights", mesh.get("weights", [])), primitive.get("targets", [])
                ):
                    points += weight * self.accessor(target["POSITION"])
                matrices = world(i)
                if "skin" in node:
                    skin = self.json["skins"][node["skin"]]
                    binds = self.accessor(skin["inverseBindMatrices"]).reshape(-1, 4, 4).transpose(0, 2, 1)
                    joints = np.array([world(joint) for joint in skin["joints"]]) @ binds
                    chosen = joints[self.accessor(attributes["JOINTS_0"]).astype(int)]
                    matrices = (chosen * self.accessor(attributes["WEIGHTS_0"])[:, :, None, None]).sum(axis=1)
                found.append((matrices @ np.insert(points, 3, 1, axis=1)[:, :, None])[:, :3, 0])
        return np.concatenate(found)
