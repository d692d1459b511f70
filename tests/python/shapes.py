"""What the tests draw."""

from typing import Any

import numpy as np

CUBE_VERTICES = np.array([[x, y, z] for x in (0, 2) for y in (0, 2) for z in (0, 2)])
CUBE_QUADS = np.array([[0, 1, 3, 2], [4, 6, 7, 5], [0, 4, 5, 1], [2, 3, 7, 6], [0, 2, 6, 4], [1, 5, 7, 3]])
CUBE_TRIANGLES = CUBE_QUADS[:, [0, 1, 2, 0, 2, 3]].reshape(-1, 3)

# It fills the picture of `head_on`. Its corners run from the bottom left.
SQUARE_VERTICES = np.array([[-1.0, -1, 0], [1, -1, 0], [1, 1, 0], [-1, 1, 0]])
SQUARE_FACES = np.array([[0, 1, 2], [0, 2, 3]])
SQUARE_UVS = np.array([[0, 1], [1, 1], [1, 0], [0, 0]])

BOX: dict[str, Any] = {
    "image": {"width": 24, "height": 16},
    "ao": {"method": "none"},
    "objects": [{"shape": "box"}],
}

# It would take hours.
ENDLESS = {**BOX, "image": {"width": 256, "height": 256, "integrator": "path"}, "path": {"samples": 2**20}}


def head_on(mesh: object, **keys: object) -> dict[str, Any]:
    """From 5 away, in 16 x 16 pixels that have exactly the mesh's colours."""
    return {
        "image": {"width": 16, "height": 16, "unlit": "exact", "background": "#000000"},
        "camera": {"projection": "orthographic", "position": [0, 0, 5], "target": [0, 0, 0], "height": 2},
        "ao": {"method": "none"},
        "objects": [{"mesh": mesh, "material": {"unlit": True}, **keys}],
    }
