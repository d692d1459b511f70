"""What the tests and the reporter share, which may be in different processes."""

from __future__ import annotations

import os
import shlex
from dataclasses import dataclass
from pathlib import Path
from typing import TypedDict

import pytest

FAILURES = ("error", "failed", "missing")
WRITTEN = ("updated", "created")


class Limits(TypedDict):
    """As in tsr_tolerance."""

    max_delta: float
    max_pixels: float
    max_pixels_is_percentage: bool
    max_flip: float
    max_mae: float
    data: bool


class Result(TypedDict):
    """One image against its golden, in plain values."""

    name: str
    test: str  # as pytest's command line takes it
    golden: str
    outcome: str  # "passed", or one of FAILURES and WRITTEN
    message: str
    changes: list[str]
    limits: Limits
    pictures: dict[str, str]  # the paths of "expected", "actual" and "diff", where there are any


@dataclass(frozen=True)
class Settings:
    """Paths are absolute, since tests change the current folder."""

    start: Path
    root: Path
    update: bool
    golden_folder: Path | None
    out_folder: Path
    always_reports: bool
    markdown: Path | None

    @staticmethod
    def of(config: pytest.Config) -> Settings:
        def path(option: str) -> Path | None:
            given = config.getoption(option)
            return None if given is None else config.invocation_params.dir / os.path.expanduser(given)

        out = path("tessera_out")
        return Settings(
            config.invocation_params.dir,
            config.rootpath,
            config.getoption("tessera_update"),
            path("tessera_golden"),
            out or config.rootpath / "tessera-report",
            out is not None,
            path("tessera_markdown"),
        )

    def shown(self, path: str | Path) -> str:
        return str(Path(path).relative_to(self.start) if Path(path).is_relative_to(self.start) else path)

    @property
    def accept_flags(self) -> str:
        folder = [f"--tessera-golden={self.shown(self.golden_folder)}"] if self.golden_folder else []
        return shlex.join(["--tessera-update", *folder])
