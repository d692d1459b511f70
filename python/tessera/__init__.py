"""An offline software renderer, with the same pixels on every machine.

    frame = tessera.render("room.scene.yaml", size=(640, 480), aov=["depth"])
    frame.color, frame.depth

PYTEST_DONT_REWRITE
"""

from ._abi import lib as _lib
from ._camera import Camera, write_cameras
from ._errors import (
    Error,
    InvalidInputError,
    LimitError,
    MissingFileError,
    OutOfMemoryError,
    ReadError,
    StrictError,
    TesseraWarning,
    WriteError,
)
from ._frame import Frame, Label
from ._images import read_image, write_image
from ._mesh import Mesh
from ._renderer import Renderer, Scene, Topology, render

__version__: str = _lib.tsr_version().decode()
PIXEL_REVISION: int = _lib.tsr_pixel_revision()

__all__ = [
    "PIXEL_REVISION",
    "Camera",
    "Error",
    "Frame",
    "InvalidInputError",
    "Label",
    "LimitError",
    "Mesh",
    "MissingFileError",
    "OutOfMemoryError",
    "ReadError",
    "Renderer",
    "Scene",
    "StrictError",
    "TesseraWarning",
    "Topology",
    "WriteError",
    "read_image",
    "render",
    "write_cameras",
    "write_image",
]

# Tracebacks, help() and pickles then use the public names.
for _name in __all__:
    if callable(globals()[_name]):
        globals()[_name].__module__ = __name__
