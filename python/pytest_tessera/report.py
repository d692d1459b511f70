"""The library's reports, of a whole run's results."""

from __future__ import annotations

import ctypes
from pathlib import Path

from tessera import _abi, _images
from tessera._abi import lib
from tessera._context import Context, ContextOptions
from tessera._errors import call
from tessera._values import c_text, c_texts

from .check import tolerance_of
from .results import Result, Settings

_OUTCOMES = [lib.tsr_outcome_name(outcome).decode() for outcome in range(_abi.TSR_OUTCOME_COUNT)]


def _add(context: Context, report: int, result: Result) -> None:
    reference, image = (
        ctypes.pointer(_images.load(path)) if (path := result["pictures"].get(role)) else None
        for role in ("expected", "actual")
    )
    call(
        lib.tsr_report_add,
        context.handle,
        report,
        _abi.tsr_result(
            name=c_text(result["name"]),
            outcome=_OUTCOMES.index(result["outcome"]),
            message=c_text(result["message"]),
            operand=c_text(result["test"]),
            reference=reference,
            image=image,
            changes=c_texts(result["changes"]),
            tolerance=ctypes.pointer(tolerance_of(result["limits"])),
        ),
    )


def write_reports(settings: Settings, results: list[Result]) -> list[Path]:
    """Returns those that are worth naming. A page of an earlier run is replaced, lest it mislead."""
    page = settings.out_folder / "index.html"
    is_wanted = settings.always_reports or any(result["pictures"] for result in results)
    context = Context(ContextOptions())
    report = call(lib.tsr_report_create, b"pytest", b"pytest", c_text(settings.accept_flags))
    try:
        for result in results:
            _add(context, report, result)
        if is_wanted or page.exists():
            call(lib.tsr_report_write_html, report, c_text(page))
        if settings.markdown:
            call(lib.tsr_report_write_markdown, report, c_text(settings.markdown), None)
    finally:
        lib.tsr_report_free(report)
    return ([page] if is_wanted else []) + ([settings.markdown] if settings.markdown else [])
