"""Calling the library from a thread of its own.

Signal handlers run only outside the library, so the caller must stay out of it. And the floating-point
environment, which other extension modules change, can be reset there without touching the caller's.
"""

from __future__ import annotations

import _thread
import sys
from typing import Callable, TypeVar

from ._abi import lib

T = TypeVar("T")

# A signal ends a wait at once. Only an interrupt that comes without one, as from an IDE, waits this long.
_POLL_SECONDS = 0.05


def run_apart(work: Callable[[], T]) -> T:
    """An exception that interrupts the wait leaves `work` running. It does not hold up Python's exit."""
    results: list[T] = []
    errors: list[BaseException] = []
    done = _thread.allocate_lock()

    def run() -> None:
        try:
            lib.tsr_reset_float_environment()
            results.append(work())
        except BaseException as error:
            errors.append(error)
        finally:
            done.release()

    done.acquire()
    if not _start(run):
        return work()
    while not done.acquire(timeout=_POLL_SECONDS):
        pass
    if errors:
        raise errors.pop()
    return results.pop()


def _start(run: Callable[[], None]) -> bool:
    """Once Python is shutting down, it refuses a thread, or starts one that never runs."""
    if sys.is_finalizing():
        return False
    try:
        _thread.start_new_thread(run, ())
    except RuntimeError:
        return False
    return True
