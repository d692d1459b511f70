"""Loading scenes and rendering them."""

from __future__ import annotations

import ctypes
import math
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from . import _abi
from ._abi import lib
from ._camera import Camera, as_struct, from_struct
from ._context import Context, ContextOptions
from ._description import Description, Overrides, Source, describe
from ._errors import InvalidInputError, call, decode
from ._frame import Frame, layer_bits, take_frame
from ._values import FilePath, Size, c_text, names, whole, width_and_height

_INT_MAX = 2**31 - 1
_INT64_MAX = 2**63 - 1


class Topology(NamedTuple):
    """Of an object's triangles. Vertices in one place count as one."""

    edges: int
    open_edges: int  # with one face
    non_manifold_edges: int  # with more than two
    inconsistent_edges: int  # between two faces that are wound against each other
    inside_out: bool  # a surface with none of those faces inwards


class Renderer:
    """Keeps meshes, textures, shadows and ambient occlusion from one call to the next.

    Threads may share one, and take turns. A forked or unpickled one starts again with an empty cache.

    threads: 0 is one for each processor.
    strict: warnings are errors, but for the codes in `allow`.
    cache_bytes: the cache's budget, beyond what is in use; 0 is the library's default.
    cache_folder: keeps precomputed AO between runs.
    confine_folder: scenes, and all that they name, must be within it.
    """

    def __init__(
        self,
        *,
        threads: int = 0,
        strict: bool = False,
        allow: str | Iterable[str] = (),
        cache_bytes: int = 0,
        cache_folder: FilePath | None = None,
        confine_folder: FilePath | None = None,
    ) -> None:
        folders = (None if folder is None else c_text(folder) for folder in (cache_folder, confine_folder))
        self._options = ContextOptions(
            whole(threads, "threads", 0, _INT_MAX),
            bool(strict),
            tuple(names(allow)),
            whole(cache_bytes, "cache_bytes", 0, _INT64_MAX),
            *folders,
        )
        self._current: Context | None = Context(self._options)

    @property
    def _context(self) -> Context:
        context = self._current
        if context is None or not context.is_usable:
            context = self._current = Context(self._options)
        return context

    def load(self, source: Source, *, size: Size | None = None, overrides: Overrides | None = None) -> Scene:
        """Reads a scene once, for many frames. The arguments are as for `tessera.render`."""
        scene = Scene(self, describe(source, size, overrides))
        self._context.run_on(scene._description, lambda context, handle: None)
        return scene

    def render(
        self,
        source: Source,
        *,
        size: Size | None = None,
        aov: str | Iterable[str] = (),
        camera: Camera | Mapping[str, Any] | None = None,
        view: str | None = None,
        time: float = 0,
        overrides: Overrides | None = None,
        crop: Sequence[int] | None = None,
        hdr: bool = False,
        labels: bool = False,
    ) -> Frame:
        """As `tessera.render`. Files and arrays are looked at anew, and what has not changed is reused."""
        keys, camera = (camera, None) if isinstance(camera, Mapping) else (None, camera)
        scene = Scene(self, describe(source, size, overrides, keys))
        return scene.render(
            size=None if camera is None else size,
            aov=aov,
            camera=camera,
            view=view,
            time=time,
            crop=crop,
            hdr=hdr,
            labels=labels,
        )

    def trim(self, cache_bytes: int = 0) -> int:
        """Drops what no scene is using, until the cache is down to this size. Returns the bytes left."""
        context, most = self._context, whole(cache_bytes, "cache_bytes", 0, _INT64_MAX)
        return context.run(lambda: int(lib.tsr_context_trim(context.handle, most)))

    def close(self) -> None:
        """Frees the cache and the threads, once no call is using them. A later call starts again."""
        self._current = None

    def __enter__(self) -> Renderer:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def __getstate__(self) -> dict[str, object]:
        return {**vars(self), "_current": None}


def _summarize(scene: int) -> _abi.tsr_scene_summary:
    summary = _abi.tsr_scene_summary()
    call(lib.tsr_scene_summarize, scene, summary)
    return summary


def _bounds(summary: _abi.tsr_scene_summary) -> NDArray[np.float64]:
    return np.array([summary.low[:], summary.high[:]])


class Scene:
    """What `Renderer.load` gives. It has its own copies of the arrays, so later changes do not show."""

    def __init__(self, renderer: Renderer, description: Description) -> None:
        self._renderer = renderer
        self._description = description

    def _summary(self) -> _abi.tsr_scene_summary:
        return self._renderer._context.run_on(self._description, lambda context, scene: _summarize(scene))

    @property
    def bounds(self) -> NDArray[np.float64]:
        """The lowest corner and the highest, in world space."""
        return _bounds(self._summary())

    @property
    def triangles(self) -> int:
        """Counting every instance."""
        return int(self._summary().triangles)

    @property
    def seconds(self) -> float:
        """Until the last keyframe, or the end of the longest clip."""
        return float(self._summary().seconds)

    def topology(self) -> list[Topology]:
        """For each object, in the order of their ids."""

        def count(context: int, scene: int) -> list[Topology]:
            counts = [_abi.tsr_topology() for _ in range(_summarize(scene).objects)]
            for index, counted in enumerate(counts):
                call(lib.tsr_scene_topology, context, scene, index, counted)
            return [Topology(*(getattr(counted, name) for name in Topology._fields)) for counted in counts]

        return self._renderer._context.run_on(self._description, count)

    def views(self, views: str | Iterable[str] | FilePath) -> dict[str, Camera]:
        """Cameras by name, as for --views: "front,top", "orbit:8", "sphere:100" or a transforms.json."""
        text = c_text(",".join(names(views)) if isinstance(views, Iterable) else views)

        def create(context: int, scene: int) -> dict[str, Camera]:
            made = call(lib.tsr_views_create, context, scene, text, None)
            try:
                found = (lib.tsr_views_at(made, index).contents for index in range(lib.tsr_views_count(made)))
                return {decode(view.name): from_struct(view.camera) for view in found}
            finally:
                lib.tsr_views_free(made)

        return self._renderer._context.run_on(self._description, create)

    def render(
        self,
        *,
        size: Size | None = None,
        aov: str | Iterable[str] = (),
        camera: Camera | None = None,
        view: str | None = None,
        time: float = 0,
        crop: Sequence[int] | None = None,
        hdr: bool = False,
        labels: bool = False,
    ) -> Frame:
        """The arguments are as for `tessera.render`."""
        if view is not None:
            if camera is not None:
                raise InvalidInputError("give a `camera` or a `view`, but not both")
            camera = self._one_view(view, size)
        if not (camera is None or isinstance(camera, Camera)):
            raise TypeError(f"camera: expected a tessera.Camera, but found {type(camera).__name__}")
        if not math.isfinite(time):
            raise InvalidInputError(f"time: expected seconds, but found {time}")
        options = lib.tsr_default_render_options()
        options.time, options.layers, options.labels = time, layer_bits(aov), bool(labels)
        options.color_type = _abi.TSR_FLOAT if hdr else _abi.TSR_UINT8
        options.layer_type = _abi.TSR_FLOAT
        if camera is not None:
            options.camera = ctypes.pointer(as_struct(camera))
        if size is not None:
            options.width, options.height = width_and_height(size)
        if crop is not None:
            x, y, width, height = crop
            options.crop = (
                whole(x, "crop's x", 0, _INT_MAX),
                whole(y, "crop's y", 0, _INT_MAX),
                *width_and_height((width, height)),
            )

        def draw(context: int, scene: int) -> Frame:
            bounds = _bounds(_summarize(scene))
            return take_frame(call(lib.tsr_render, context, scene, options), bounds, labels)

        return self._renderer._context.run_on(self._description, draw)

    def _one_view(self, view: str, size: Size | None) -> Camera:
        fitted = self if size is None else Scene(self._renderer, self._description.resized(size))
        first, *others = fitted.views(view).values()
        if others:
            raise InvalidInputError(f"view: {view!r} is {len(others) + 1} views; take them from Scene.views")
        return first


def render(
    source: Source,
    *,
    size: Size | None = None,
    aov: str | Iterable[str] = (),
    camera: Camera | Mapping[str, Any] | None = None,
    view: str | None = None,
    time: float = 0,
    overrides: Overrides | None = None,
    crop: Sequence[int] | None = None,
    hdr: bool = False,
    labels: bool = False,
    strict: bool = False,
    allow: str | Iterable[str] = (),
    threads: int = 0,
) -> Frame:
    """Renders one frame, and keeps nothing. For several, a `Renderer` is faster.

    source: the path of a scene or a model; a scene as a dict; a list of its objects; or a `Mesh`, or any
        other object with `vertices` and `faces`.
    size: (width, height).
    aov: the layers wanted beside the colour, such as ["depth", "normal"].
    camera: a `Camera`, or a dict that replaces the scene's `camera` section.
    view: in place of a `Camera`: "front", "back", "left", "right", "top", "bottom" or "iso".
    time: in seconds.
    overrides: keys to change, as for --set: {"ao.quality": "high"}, or ["ao.quality=high"].
    crop: (x, y, width, height) of the part to render.
    hdr: the colour is linear floats, in place of tone-mapped 8-bit sRGB.
    labels: fills in `Frame.labels`.
    strict, allow, threads: as for a `Renderer`.
    """
    with Renderer(threads=threads, strict=strict, allow=allow) as renderer:
        return renderer.render(
            source,
            size=size,
            aov=aov,
            camera=camera,
            view=view,
            time=time,
            overrides=overrides,
            crop=crop,
            hdr=hdr,
            labels=labels,
        )
