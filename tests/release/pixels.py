"""Renders a release's scenes with both programs, and holds each difference against the corrections."""

import importlib
import json
from dataclasses import dataclass
from fnmatch import fnmatchcase
from pathlib import Path
from typing import Iterator

from programs import Program

FOLDERS = {"examples": "scenes", "determinism": "tests/determinism/scenes"}
LAYERS = ["ao", "depth", "normal", "albedo", "id"]


@dataclass(frozen=True)
class Case:
    name: str  # FOLDER/SCENE:CASE
    scene: Path
    time: float
    settings: list[str]


@dataclass(frozen=True)
class Correction:
    pattern: str
    settings: list[str]
    skipped: list[str]


def find_cases(sources: Path) -> Iterator[Case]:
    yaml = importlib.import_module("yaml")  # Debian has no type annotations for it
    for label, folder in FOLDERS.items():
        for scene in sorted((sources / folder).glob("*.scene.yaml")):
            stem = f"{label}/{scene.name.split('.')[0]}"
            cases = yaml.safe_load(scene.read_text()).get("test", {}).get("cases", {})
            if not cases:
                yield Case(f"{stem}:scene", scene, 0, [])
            for name, case in cases.items():
                yield Case(f"{stem}:{name}", scene, case.get("time", 0), [f"test.case={name}"])


def read_corrections(path: Path) -> Iterator[Correction]:
    has_reason = False
    for number, line in enumerate(path.read_text().splitlines(), 1):
        if not line.startswith(" "):
            has_reason = bool(line) and not line.startswith("#")
            continue
        words = line.split(maxsplit=2)
        if not has_reason or len(words) < 3 or words[1] not in ("set", "skip"):
            raise SystemExit(f"{path}:{number}: expected a reason, and under it 'PATTERN set|skip ...'")
        if words[1] == "set":
            yield Correction(words[0], [setting.strip() for setting in words[2].split(";")], [])
        else:
            yield Correction(words[0], [], words[2].split())


def as_flags(settings: list[str]) -> list[str]:
    return [word for setting in settings for word in ("--set", setting)]


def expand(release: Program, case: Case, setting: str) -> Iterator[str]:
    """Puts each index that the scene has in place of a star."""
    if ".*." not in setting.split("=")[0]:
        yield setting
        return
    for index in range(1000):
        indexed = setting.replace(".*.", f".{index}.", 1)
        if release.attempt("info", case.scene, *as_flags([*case.settings, indexed])).returncode != 0:
            return
        yield indexed


def render(program: Program, case: Case, settings: list[str]) -> str:
    """Writes each layer as floats, and returns the hash of the 8-bit colour."""
    words = ["render", case.scene, "--time", case.time, *as_flags(case.settings + settings)]
    program.run(*words, "-o", "frame/x.exr", "--aov", ",".join(LAYERS))
    return str(json.loads(program.run(*words, "-o", "x.png", "--stats", "-"))["frames"][0]["hash"])


def differing(release: Program, today: Program, case: Case, settings: list[str]) -> list[str]:
    same_bytes = render(release, case, settings) == render(today, case, settings)
    found = []
    for layer, name in {"color": "x.exr", **{layer: f"x.{layer}.exr" for layer in LAYERS}}.items():
        before, now = release.work / "frame" / name, today.work / "frame" / name
        # A file's bytes may change where its pixels do not.
        same = before.read_bytes() == now.read_bytes() or release.attempt("diff", before, now).returncode == 0
        if not same or (layer == "color" and not same_bytes):
            found.append(layer)
    return found


def compare(release: Program, today: Program, case: Case,
            corrections: list[Correction]) -> tuple[bool, list[str]]:
    """Whether the case has changed, and the layers whose change no correction explains."""
    changed = differing(release, today, case, [])
    if not changed:
        return False, []
    listed = [entry for entry in corrections if fnmatchcase(case.name, entry.pattern)]
    settings = [indexed for entry in listed for setting in entry.settings
                for indexed in expand(release, case, setting)]
    if settings:
        changed = differing(release, today, case, settings)
    return True, [layer for layer in changed if not any(layer in entry.skipped for entry in listed)]
