"""One image against its golden file."""

from __future__ import annotations

import warnings
from dataclasses import dataclass
from pathlib import Path
from typing import Callable

from tessera import PIXEL_REVISION, Camera, Error, _abi, _images
from tessera._abi import lib, tsr_image
from tessera._context import Context, ContextOptions
from tessera._errors import call, decode
from tessera._values import c_text

from .geometry import Geometry, compare
from .results import Limits, Result


def tolerance_of(limits: Limits) -> _abi.tsr_tolerance:
    return _abi.tsr_tolerance(**limits)


def extension_for(image: tsr_image) -> str:
    return ".exr" if image.type == _abi.TSR_FLOAT else ".png"


@dataclass
class Subject:
    image: tsr_image
    geometry: Geometry | None = None
    redraw: Callable[[Camera], tsr_image] | None = None


class Check:
    """Fills in a result, and writes the golden or the pictures of a failure."""

    def __init__(self, subject: Subject, result: Result, max_shift: float) -> None:
        self._subject, self._result, self._max_shift = subject, result, max_shift
        self._path = Path(result["golden"])
        self._context = Context(ContextOptions(threads=1))
        self._tolerance = tolerance_of(result["limits"])
        self._expected: tsr_image | None = None
        self._actual = subject.image  # as the report shows it
        self._lacks_geometry = False

    def run(self, update: bool, picture_stem: Path) -> None:
        result = self._result
        result["outcome"], result["message"] = self._judge()
        if update and (result["outcome"] != "passed" or self._lacks_geometry):
            self._write_golden()
            result["outcome"] = "created" if result["outcome"] == "missing" else "updated"
            result["message"] = "written" if result["outcome"] == "created" else result["message"]
        elif self._lacks_geometry:
            warnings.warn(
                f"{self._path} was saved by another program and records no geometry, so a change of "
                "size would pass; --tessera-update writes it again",
                stacklevel=4,
            )
        self._leave_pictures(picture_stem)

    def _judge(self) -> tuple[str, str]:
        if not self._path.exists():
            return "missing", "the golden does not exist"
        try:
            expected = self._expected = _images.load(self._path)
        except Error as error:
            return "error", str(error)
        difference = self._compare(expected)
        passed, message = difference.passed, decode(difference.summary)
        recorded = self._subject.geometry and Geometry.from_png(self._path.read_bytes())
        self._lacks_geometry = bool(self._subject.geometry and not recorded)
        if recorded and self._subject.geometry:
            change = compare(recorded, self._subject.geometry, self._max_shift)
            if change.is_reframed and difference.same_size:
                message = "the framing changed; " + self._redraw(expected, recorded, message)
            elif change.is_turned:
                message = "faces were turned over; " + message
            passed = passed and not change.is_reframed and not change.is_turned
            self._result["changes"] = [] if passed else change.lines
        if (
            not passed
            and self._subject.image.pixel_revision
            and expected.pixel_revision not in (0, PIXEL_REVISION)
        ):
            message += (
                f"; the golden came from pixel revision {expected.pixel_revision}, and this Tessera "
                f"renders revision {PIXEL_REVISION}"
            )
        return "passed" if passed else "failed", message

    def _compare(self, expected: tsr_image) -> _abi.tsr_difference:
        difference = _abi.tsr_difference()
        call(lib.tsr_compare, self._context.handle, expected, self._actual, self._tolerance, difference)
        return difference

    def _redraw(self, expected: tsr_image, recorded: Geometry, summary: str) -> str:
        """Through the golden's camera the change shows, unless nothing is left in view."""
        if not self._subject.redraw:
            return summary
        try:
            self._actual = self._subject.redraw(recorded.as_camera())
        except Error:
            return summary
        return "through the golden's camera, " + decode(self._compare(expected).summary)

    def _write_golden(self) -> None:
        file = _images.encode(self._subject.image, self._path.suffix)
        if self._subject.geometry:
            file = self._subject.geometry.into_png(file)
        call(lib.tsr_write_file, c_text(self._path), file, len(file))

    def _leave_pictures(self, stem: Path) -> None:
        """Also removes those that an earlier run left."""
        expected, actual = self._expected, self._actual
        pictures = (
            {}
            if self._result["outcome"] in ("passed", "created")
            else {"expected": expected, "actual": actual}
        )
        if pictures and expected and (expected.width, expected.height) == (actual.width, actual.height):
            pictures["diff"] = _images.take_image(
                call(lib.tsr_heat_map, self._context.handle, expected, actual, self._tolerance)
            )
        for role in ("expected", "actual", "diff"):
            for extension in (".png", ".exr"):
                Path(f"{stem}.{role}{extension}").unlink(missing_ok=True)
            if image := pictures.get(role):
                self._result["pictures"][role] = f"{stem}.{role}{extension_for(image)}"
                _images.save(image, self._result["pictures"][role])
