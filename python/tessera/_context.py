"""The library's context, made safe against threads, Ctrl-C, garbage collection and fork.

Scenes have no finalizers. The context owns them, and frees each under its lock once the description is gone,
so nothing is ever freed out of order or in the middle of a call. The library never calls back into Python, so
a daemon thread that is still inside it does no harm at exit.
"""

from __future__ import annotations

import os
import sys
import threading
import weakref
from dataclasses import dataclass, field
from typing import Callable, TypeVar

from ._abi import NATIVE_FOLDER, lib
from ._description import Description
from ._errors import Error, call, decode, warn
from ._threads import run_apart
from ._values import c_text, c_texts

T = TypeVar("T")
_Scenes = dict["weakref.ref[Description]", int]


@dataclass(frozen=True)
class ContextOptions:
    threads: int = 0
    strict: bool = False
    allow: tuple[str, ...] = ()
    cache_bytes: int = 0
    cache_folder: bytes | None = None
    confine_folder: bytes | None = None


@dataclass
class _Job:
    warnings: list[str] = field(default_factory=list)
    abandoned: bool = False
    thread: int | None = None


def _free(process: int, handle: int, scenes: _Scenes) -> None:
    if os.getpid() == process:
        for scene in scenes.values():
            lib.tsr_scene_free(scene)
        lib.tsr_context_free(handle)


class Context:
    def __init__(self, given: ContextOptions) -> None:
        self._process = os.getpid()
        self._scenes: _Scenes = {}
        self._lock = threading.Lock()  # held for the whole of a job
        self._cancelling = threading.Lock()  # so that a job's cancellation cannot reach the next
        self._running: _Job | None = None
        run_apart(lambda: self._create(given))

    def _create(self, given: ContextOptions) -> None:
        options = lib.tsr_default_context_options()
        options.threads, options.strict, options.cache_bytes = given.threads, given.strict, given.cache_bytes
        options.cache_folder, options.confine_folder = given.cache_folder, given.confine_folder
        options.allowed_warnings = c_texts(given.allow)
        options.helper_folder = c_text(NATIVE_FOLDER)
        options.keep_warnings = True
        self.handle: int = call(lib.tsr_context_create, options)
        self._finalizer = weakref.finalize(self, _free, self._process, self.handle, self._scenes)
        self._finalizer.atexit = False

    @property
    def is_usable(self) -> bool:
        """A forked child has none of its threads.

        A __del__ may come after the finalizer, in the middle of a job, or at exit, when no job will end.
        """
        running = self._running
        is_stuck = running is not None and running.thread == threading.get_ident()
        is_stuck |= sys.is_finalizing() and self._lock.locked()
        return self._process == os.getpid() and self._finalizer.alive and not is_stuck

    def run(self, work: Callable[[], T], locate: Callable[[str], str] = str) -> T:
        """Gives `work` sole use of the context, and passes on its warnings and its error."""
        job = _Job()
        try:
            return run_apart(lambda: self._do(job, work))
        except Error as error:
            raise type(error)(locate(str(error))) from None
        finally:
            self._abandon(job)
            for message in job.warnings:
                warn(locate(message))

    def run_on(self, description: Description, work: Callable[[int, int], T]) -> T:
        """`work` takes the handles of the context and of the scene, which is loaded if need be."""

        def load_and_work() -> T:
            key = weakref.ref(description)
            if key not in self._scenes:
                self._scenes[key] = description.load(self.handle)
            return work(self.handle, self._scenes[key])

        return self.run(load_and_work, description.locate)

    def _do(self, job: _Job, work: Callable[[], T]) -> T:
        job.thread = threading.get_ident()
        with self._lock:
            with self._cancelling:
                if job.abandoned:
                    raise Error("cancelled")
                self._running = job
                lib.tsr_context_resume(self.handle)
            try:
                for key in [key for key in self._scenes if key() is None]:
                    lib.tsr_scene_free(self._scenes.pop(key))
                return work()
            finally:
                while message := lib.tsr_context_take_warning(self.handle):
                    job.warnings.append(decode(message))
                self._running = None

    def _abandon(self, job: _Job) -> None:
        """Does nothing to one that has ended."""
        with self._cancelling:
            job.abandoned = True
            if self._running is job:
                lib.tsr_context_cancel(self.handle)
