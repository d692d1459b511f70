"""The `golden` fixture."""

from __future__ import annotations

import math
import os
import shlex
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

import numpy as np
import pytest
from numpy.typing import ArrayLike

from tessera import Camera, Frame, InvalidInputError, Renderer, Scene, _abi, _images
from tessera._description import Overrides, Source, describe
from tessera._frame import image_of
from tessera._mesh import is_mesh
from tessera._values import Size, names

from .check import Check, Subject, extension_for
from .geometry import Geometry, counts_of
from .names import file_stem, module_folder, selector
from .results import FAILURES, Limits, Result, Settings

BACK_FACE_COLOR = "#ff00ff"
MODEL_SIZE = (512, 512)
_EXACT_IN_FLOATS = 2**24

_Named = tuple[list[str], Subject]  # with the parts that its file's name ends in


def _is_scene_file(source: object) -> bool:
    path = os.fsdecode(source) if isinstance(source, (str, os.PathLike)) else ""
    return path.lower().endswith((".yaml", ".yml", ".json"))


def _is_source(given: object) -> bool:
    if isinstance(given, list):
        return any(is_mesh(item) or isinstance(item, Mapping) for item in given)
    return isinstance(given, (str, os.PathLike, Mapping)) or is_mesh(given)


def _image_of_array(given: Any) -> _abi.tsr_image:
    """Whole numbers that fit no PNG, such as labels, are kept as floats."""
    array = np.asarray(given)
    if array.dtype.kind in "iu" and array.dtype.type is not np.uint16 and array.size:
        least, most = int(array.min()), int(array.max())
        if max(-least, most) > _EXACT_IN_FLOATS:
            raise InvalidInputError(f"image: a golden holds whole numbers only up to {_EXACT_IN_FLOATS}")
        given = array.astype(np.float32) if least < 0 or most > 255 else given
    return _images.as_image(_images.pixels_of(given, "image"))


def _limit(given: float | str | None, name: str) -> float:
    """The library takes a negative one as not set."""
    if given is not None and not 0 <= float(given) < math.inf:
        raise InvalidInputError(f"{name}: expected a number from 0 up, but found {given}")
    return -1 if given is None else float(given)


def _layers(
    parts: list[str], frame: Frame, counts: dict[str, int], scene: Scene | None = None, time: float = 0
) -> Iterator[_Named]:
    color = Subject(image_of(frame, "color"))
    if color.image.type != _abi.TSR_FLOAT:
        color.geometry = Geometry.of(frame, counts)
    if scene is not None:
        loaded = scene
        color.redraw = lambda camera: image_of(loaded.render(camera=camera, time=time), "color")
    yield parts, color
    yield from (
        ([*parts, layer], Subject(image_of(frame, layer))) for layer in frame.layers if layer != "color"
    )


class Golden:
    def __init__(
        self,
        test: pytest.Item,
        settings: Settings,
        renderers: dict[tuple[str, ...], Renderer],
        results: list[Result],
    ) -> None:
        self._test, self._settings, self._renderers, self._results = test, settings, renderers, results
        self._unnamed_calls = 0
        self._stems: set[str] = set()

    def __call__(
        self,
        subject: Source | Frame | ArrayLike,
        *,
        name: str | None = None,
        size: Size | None = None,
        camera: Camera | Mapping[str, Any] | None = None,
        views: str | Iterable[str] | None = None,
        aov: str | Iterable[str] = (),
        time: float = 0,
        overrides: Overrides | None = None,
        allow: str | Iterable[str] = (),
        max_delta: float | None = None,
        max_pixels: int | str | None = None,
        max_flip: float | None = None,
        max_mae: float | None = None,
        max_shift: float = 1e-4,
    ) -> None:
        """Fails unless the subject looks as its golden does. With --tessera-update, writes the golden.

        subject: what `tessera.render` takes, a frame, or an image as an array.
        name: tells apart the goldens of one test, which are otherwise numbered.
        size, camera, aov, time, overrides: as for `tessera.render`. Each layer has a golden of its own.
        views: such as "front,top" or "orbit:4". Each has a golden of its own.
        allow: the codes of warnings that are not to be errors.
        max_delta: by how much a channel may differ without its pixel counting as changed.
        max_pixels: the changed pixels allowed: a count, or a share such as "0.1%".
        max_flip, max_mae: the mean FLIP error and the mean absolute error allowed.
        max_shift: the change of size or place allowed, as a share of the longest side; math.inf is any.
        """
        __tracebackhide__ = True
        self._unnamed_calls += name is None
        parts = [name] if name is not None else [str(self._unnamed_calls)] if self._unnamed_calls > 1 else []
        share = max_pixels.removesuffix("%") if isinstance(max_pixels, str) else max_pixels
        limits = Limits(
            max_delta=_limit(max_delta, "max_delta"),
            max_pixels=_limit(share, "max_pixels"),
            max_pixels_is_percentage=share != max_pixels,
            max_flip=_limit(max_flip, "max_flip"),
            max_mae=_limit(max_mae, "max_mae"),
            data=False,
        )
        if not max_shift >= 0:
            raise InvalidInputError(f"max_shift: expected a number from 0 up, but found {max_shift}")
        if _is_source(subject):
            scene = self._load(subject, size, camera, overrides, tuple(names(allow)))
            subjects = self._render(scene, parts, size, camera, views, names(aov), time)
        elif any(given is not None for given in (size, camera, views, overrides)) or aov or time:
            raise TypeError("a frame or an image is already rendered, so it takes only a name and limits")
        elif isinstance(subject, Frame):
            subjects = _layers(parts, subject, {})
        else:
            subjects = iter([(parts, Subject(_image_of_array(subject)))])
        results = [self._check(*named, limits, max_shift) for named in subjects]
        if failures := [result for result in results if result["outcome"] in FAILURES]:
            raise AssertionError(self._explain(failures))

    def _load(
        self,
        source: Any,
        size: Size | None,
        camera: object,
        overrides: Overrides | None,
        allow: tuple[str, ...],
    ) -> Scene:
        """A scene file is drawn as `tessera test` draws it. All else shows its back faces, unless it says."""
        is_model = not isinstance(source, Mapping) and not _is_scene_file(source)
        description = describe(source, size, overrides, camera if isinstance(camera, Mapping) else None)
        if is_model:
            description.overrides[:0] = [f"image.width={MODEL_SIZE[0]}", f"image.height={MODEL_SIZE[1]}"]
        if not _is_scene_file(source) and all(key != "image.backfaces" for _, key in description.lines):
            description.overrides.insert(0, f"image.backfaces={BACK_FACE_COLOR}")
        if allow not in self._renderers:
            self._renderers[allow] = Renderer(strict=True, allow=allow)
        return Scene(self._renderers[allow], description)

    @staticmethod
    def _render(
        scene: Scene,
        parts: list[str],
        size: Size | None,
        camera: object,
        views: str | Iterable[str] | None,
        aov: list[str],
        time: float,
    ) -> Iterator[_Named]:
        own = None if camera is None or isinstance(camera, Mapping) else camera
        if views is not None and own is not None:
            raise InvalidInputError("give a `camera` or `views`, but not both")
        cameras: dict[Any, Any] = {None: own} if views is None else scene.views(views)
        counts = counts_of(scene)
        for view, each in cameras.items():
            frame = scene.render(size=size, camera=each, aov=aov, time=time)
            yield from _layers(parts if view is None else [*parts, view], frame, counts, scene, time)

    def _check(self, parts: list[str], subject: Subject, limits: Limits, max_shift: float) -> Result:
        test, settings = self._test, self._settings
        stem = file_stem(test, parts)
        if stem in self._stems:
            raise InvalidInputError(
                f"two goldens of this test would be named {stem}; give one another `name`"
            )
        self._stems.add(stem)
        module = module_folder(test, settings.root)
        folder = (
            settings.golden_folder / module
            if settings.golden_folder
            else test.path.parent / "goldens" / module.name
        )
        operand = settings.shown(test.path) + selector(test)
        limits = limits.copy()
        limits["data"] = subject.image.type != _abi.TSR_UINT8
        result = Result(
            name=" ".join([operand, *parts]),
            test=operand,
            outcome="error",
            message="",
            changes=[],
            golden=str(folder / (stem + extension_for(subject.image))),
            limits=limits,
            pictures={},
        )
        Check(subject, result, max_shift).run(settings.update, settings.out_folder / module / stem)
        self._results.append(result)
        return result

    def _explain(self, failures: list[Result]) -> str:
        shown = self._settings.shown
        lines = []
        for result in failures:
            lines.append(f"{shown(result['golden'])}: {result['message']}")
            lines += [f"  {change}" for change in result["changes"]]
            lines += [f"  {role}: {shown(path)}" for role, path in result["pictures"].items()]
        command = f"pytest {shlex.quote(failures[0]['test'])} {self._settings.accept_flags}"
        return "\n".join([*lines, f"If this is right, accept it: {command}"])
