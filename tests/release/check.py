"""Shows that what was made for a release works with today's Tessera.

usage: check.py RELEASE COMMAND LIBRARY CORRECTIONS [CASES]    (from the top of the sources)

RELEASE holds the release's sources, and under installed/ what they install. With CASES, a shell pattern, only
the pixels of those cases are checked.
"""

import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
from fnmatch import fnmatchcase
from pathlib import Path
from typing import Callable, Iterator, Optional

import interface
import pixels
from programs import Program


def lost(what: str, before: set[str], now: set[str]) -> list[str]:
    if not before:
        return [f"found no {what} in the release"]
    return [f"lost from the {what}: {fact}" for fact in sorted(before - now)]


def check_interface(release: Program, today: Program) -> Iterator[str]:
    surveys: dict[str, Callable[[Program], set[str]]] = {
        "flags": interface.flags,
        "keys, choices and defaults": interface.keys,
        "JSON fields and exit statuses":
            lambda program: interface.reports(program, release.sources / "scenes/models/figure.gltf"),
        "functions": interface.functions,
        "layouts and constants": lambda program: interface.layouts(program, release.sources / "src/tessera"),
    }
    for what, survey in surveys.items():
        before = survey(release)
        print(f"{len(before)} {what}")
        yield from lost(what, before, survey(today))


def check_examples(release: Program, today: Program) -> Iterator[str]:
    """The examples are compiled and linked with the release, and the loader gives them today's library."""
    work = today.work / "examples"
    work.mkdir()
    (work / release.library.name).symlink_to(today.library)
    variables = {**os.environ, "PATH": f"{today.command.parent}:{os.environ['PATH']}",
                 "LD_LIBRARY_PATH": str(work), "PKG_CONFIG_PATH": str(release.library.parent / "pkgconfig")}
    words = [release.sources / "tests/install/examples.sh", release.sources / "docs/c-api.md"]
    result = subprocess.run(words, cwd=work, env=variables, text=True, capture_output=True, check=False)
    if result.returncode != 0:
        yield f"the C examples fail:\n{result.stdout}{result.stderr}"
    elif str(work) not in subprocess.check_output(["ldd", "render"], cwd=work, env=variables, text=True):
        yield "the C examples did not run on today's library"
    print(f"{len(list(work.glob('*.c')))} C examples")


def check_goldens(release: Program, today: Program, changed: set[str]) -> Iterator[str]:
    """Migrates a copy of the release's goldens."""
    originals = release.sources / "scenes/golden"
    copies = today.work / "migrated"
    shutil.copytree(originals, copies)
    scenes = release.sources / "scenes"
    today.attempt("test", scenes, "--golden", copies, "--migrate", "--json", "goldens.json")
    checks = json.loads((today.work / "goldens.json").read_text())["results"]
    goldens = list(originals.rglob("*.png"))
    failures = sum(check["status"] == "failed" for check in checks)
    print(f"{len(goldens)} goldens, of which {failures} changed too much to migrate")
    if len(checks) != len(goldens):
        yield f"'test' made {len(checks)} checks of {len(goldens)} goldens"
    accepted = "updated" if pixel_revision(today) > pixel_revision(release) else "passed"
    for check in checks:
        name = f"examples/{Path(check['scene']).name.split('.')[0]}:{check['case']}"
        difference = check["difference"]
        is_equal = difference is not None and difference["changed_pixels"] == 0
        allowed = [accepted] if is_equal else ["updated", "failed"] if difference and name in changed else []
        copy = Path(check["reference"])
        was_rewritten = copy.read_bytes() != (originals / copy.relative_to(copies)).read_bytes()
        if check["status"] not in allowed or was_rewritten != (check["status"] == "updated"):
            yield f"the golden of {name}: {check['status']}: {check['message']}"


def pixel_revision(program: Program) -> int:
    return int(re.findall(r"pixel revision (\d+)", program.run("--version"))[0])


def check_pixels(release: Program, today: Program, path: Path, only: Optional[str]) -> Iterator[str]:
    corrections = list(pixels.read_corrections(path))
    cases = [case for case in pixels.find_cases(release.sources) if fnmatchcase(case.name, only or "*")]
    changed = set()
    for case in cases:
        has_changed, unexplained = pixels.compare(release, today, case, corrections)
        changed |= {case.name} if has_changed else set()
        if unexplained:
            yield f"{case.name} has other pixels in {', '.join(unexplained)}, which {path} does not explain"
    print(f"{len(cases) - len(changed)} of {len(cases)} cases keep every bit")
    if only:
        return
    for entry in corrections:
        if not any(fnmatchcase(name, entry.pattern) for name in changed):
            yield f"{path} lists {entry.pattern}, which has not changed"
    if changed and pixel_revision(today) <= pixel_revision(release):
        yield "pixels have changed, but TSR_PIXEL_REVISION has not risen"
    yield from check_goldens(release, today, changed)


def check_that_it_can_fail(release: Program) -> Iterator[str]:
    """Holds the release against itself with a light changed in its last bits, and a flag hidden."""
    altered = Program(release.work / "altered.sh", release.sources, release.library, release.work / "altered")
    altered.work.mkdir()
    altered.command.write_text(f"""#!/bin/sh
case "$*" in
*--help) '{release.command}' "$@" | grep -v '^  --threads' ;;
*) '{release.command}' "$@" --set lights.0.intensity=3.000001 ;;
esac
""")
    altered.command.chmod(0o755)
    case = next(case for case in pixels.find_cases(release.sources) if "/raster:" in case.name)
    trials: list[tuple[list[pixels.Correction], list[str]]] = [
        ([], ["color"]),
        ([pixels.Correction("*", ["ao.method=none"], ["depth"])], ["color"]),
        ([pixels.Correction("*", ["lights.*.color=[0, 0, 0]"], [])], []),
    ]
    for corrections, expected in trials:
        if pixels.compare(release, altered, case, corrections) != (True, expected):
            yield f"a changed light is misjudged with the corrections {corrections}"
    if not lost("flags", interface.flags(release), interface.flags(altered)):
        yield "a lost flag goes unnoticed"


def main() -> int:
    tree, command, library = (Path(word).resolve() for word in sys.argv[1:4])
    with tempfile.TemporaryDirectory() as first, tempfile.TemporaryDirectory() as second:
        prefix = tree / "installed"
        release = Program(prefix / "bin/tessera", tree, prefix / "lib/libtessera.so.0", Path(first))
        today = Program(command, Path.cwd(), library, Path(second))
        only = sys.argv[5] if len(sys.argv) > 5 else None
        faults = [] if only else [*check_that_it_can_fail(release), *check_interface(release, today),
                                  *check_examples(release, today)]
        faults += check_pixels(release, today, Path(sys.argv[4]), only)
    for fault in faults:
        print(f"{tree.name}: {fault}", file=sys.stderr)
    if not faults:
        print(f"What was made for {tree.name} still works")
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main())
