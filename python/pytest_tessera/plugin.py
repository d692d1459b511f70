"""The hooks. pytest loads them in every run, so NumPy and the library are imported only when needed."""

from __future__ import annotations

from collections import Counter
from collections.abc import Generator, Iterator
from typing import TYPE_CHECKING, Any

import pytest

from .results import FAILURES, WRITTEN, Result, Settings

if TYPE_CHECKING:
    from tessera import Renderer

    from .golden import Golden

_RESULTS = pytest.StashKey[list[Result]]()


def pytest_addoption(parser: pytest.Parser) -> None:
    group = parser.getgroup("tessera", "golden images")
    group.addoption(
        "--tessera-update", action="store_true", help="write the goldens that are missing or fail"
    )
    group.addoption(
        "--tessera-golden",
        metavar="DIR",
        help="keep all goldens under this folder (default: goldens/ beside each test file)",
    )
    group.addoption(
        "--tessera-out",
        metavar="DIR",
        help="write the HTML report and its pictures here, even if all pass (default: "
        "tessera-report, when a golden fails or changes)",
    )
    group.addoption("--tessera-markdown", metavar="FILE", help="also write a summary for a pull request")


def pytest_configure(config: pytest.Config) -> None:
    if not hasattr(config, "workerinput"):  # of pytest-xdist
        config.pluginmanager.register(Reporter(Settings.of(config)), "tessera-reporter")


@pytest.fixture(scope="session")
def _tessera_renderers() -> Iterator[dict[tuple[str, ...], Renderer]]:
    """By the warnings that they allow."""
    renderers: dict[tuple[str, ...], Renderer] = {}
    yield renderers
    renderers.clear()


@pytest.fixture
def golden(request: pytest.FixtureRequest, _tessera_renderers: dict[tuple[str, ...], Renderer]) -> Golden:
    """Compares a mesh, a scene, a frame or an image with a golden that is named after the test."""
    from .golden import Golden

    return Golden(
        request.node,
        Settings.of(request.config),
        _tessera_renderers,
        request.node.stash.setdefault(_RESULTS, []),
    )


@pytest.hookimpl(hookwrapper=True)  # type: ignore[misc]
def pytest_runtest_makereport(item: pytest.Item) -> Generator[None, Any, None]:
    """Results ride on the test's report, which pytest-xdist carries from its workers."""
    report = (yield).get_result()
    if results := item.stash.get(_RESULTS, None):
        report.tessera_results = results[:]
        results.clear()


class Reporter:
    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._results: dict[str, Result] = {}  # by golden, so that a test that is run again counts once
        self._lines: list[str] = []

    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        self._results.update({result["golden"]: result for result in getattr(report, "tessera_results", [])})

    def pytest_sessionfinish(self, session: pytest.Session) -> None:
        if not self._results:
            return
        from tessera import Error

        from .report import write_reports

        results = [result for _, result in sorted(self._results.items())]
        counts = Counter(result["outcome"] for result in results)
        if any(outcome in counts for outcome in FAILURES + WRITTEN):
            self._lines = [
                f"{result['outcome']} {self._settings.shown(result['golden'])}"
                for result in results
                if result["outcome"] in WRITTEN
            ]
            self._lines.append(
                "goldens: " + ", ".join(f"{count} {name}" for name, count in counts.most_common())
            )
        try:
            self._lines += [
                f"report: {self._settings.shown(path)}" for path in write_reports(self._settings, results)
            ]
        except Error as error:
            self._lines.append(f"error: the report was not written: {error}")
            session.exitstatus = session.exitstatus or pytest.ExitCode.INTERNAL_ERROR

    def pytest_terminal_summary(self, terminalreporter: Any) -> None:
        if self._lines:
            terminalreporter.section("tessera")
        for line in self._lines:
            terminalreporter.line(line)
