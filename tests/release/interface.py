"""What a program promises to its users, as sets of facts. A later one may add to them, but lose none."""

import json
import re
import subprocess
from pathlib import Path
from typing import Any, Iterator

from programs import Program


def flags(program: Program) -> set[str]:
    found = set()
    for verb in re.findall(r"^  ([a-z]+)  ", program.run("--help"), re.MULTILINE):
        options = program.run(verb, "--help").split("Options:")[1].split("Examples:")[0]
        for alias, name, value in re.findall(r"^  (?:(-\w), )?(--[a-z-]+)( [A-Z])?", options, re.MULTILINE):
            found |= {f"{verb} {word}{' VALUE' if value else ''}" for word in (alias, name) if word}
    return found


def schema_facts(schema: Any, place: str) -> Iterator[str]:
    for name, inner in {**schema.get("properties", {}), **schema.get("$defs", {})}.items():
        yield f"{place}.{name}"
        yield from schema_facts(inner, f"{place}.{name}")
    for inner in (*schema.get("anyOf", ()), *schema.get("allOf", ()), schema.get("items")):
        if isinstance(inner, dict):
            yield from schema_facts(inner, place)
    for choice in schema.get("enum", ()):
        yield f"{place}: {choice}"
    if "default" in schema:
        yield f"{place}: {schema['default']} by default"


def keys(program: Program) -> set[str]:
    return set(schema_facts(json.loads((program.sources / "docs/scene.schema.json").read_text()), "scene"))


def fields(value: Any, place: str) -> Iterator[str]:
    if isinstance(value, dict):
        for name, inner in value.items():
            yield from fields(inner, f"{place}.{name}")
    elif isinstance(value, list):
        for inner in value:
            yield from fields(inner, f"{place}[]")
    else:
        yield f"{place}: {'number' if type(value) in (int, float) else type(value).__name__}"


SCENE = """
image: {width: 24, height: 24}
lights: [{name: sun, type: directional}]
objects: [{name: box, shape: box}, {mesh: "%s"}]
"""

# Each command, and the JSON that it writes.
SESSION = [
    ("info a.scene.yaml --json info.json", "info.json"),
    ("info a.scene.yaml --set camera.projection=orthographic --json parallel.json", "parallel.json"),
    ("render a.scene.yaml -o a.png --stats stats.json", "stats.json"),
    ("render a.scene.yaml -o b.png --set image.exposure=1", None),
    ("diff a.png b.png --json diff.json", "diff.json"),
    ("test a.scene.yaml --json missing.json", "missing.json"),
    ("test a.scene.yaml --update --json created.json", "created.json"),
    ("test a.scene.yaml --json passed.json", "passed.json"),
    ("test a.scene.yaml --set image.exposure=1 --shard 1/1 --out shards --json failed.json", "failed.json"),
    ("merge shards --json merged.json", "merged.json"),
    ("sweep a.scene.yaml --vary ao.quality=draft --target-error 1 --out sweep", "sweep/sweep.json"),
    ("render absent.scene.yaml", None),
]


def reports(program: Program, figure: Path) -> set[str]:
    (program.work / "a.scene.yaml").write_text(SCENE % figure)
    found = set()
    for line, report in SESSION:
        found.add(f"'{line}' exits with {program.attempt(*line.split()).returncode}")
        if report and (program.work / report).exists():
            found |= set(fields(json.loads((program.work / report).read_text()), report))
    return found


def functions(program: Program) -> set[str]:
    names = subprocess.check_output(["nm", "-D", "--defined-only", "-j", program.library], text=True)
    return set(names.split())


def layout_expressions(headers: Path) -> Iterator[str]:
    text = re.sub(r"//.*", "", "".join(path.read_text() for path in sorted(headers.glob("*.h"))))
    for name, body in re.findall(r"typedef struct (\w+) \{(.*?)\}", text, re.DOTALL):
        if "reserved" in body or name == "tsr_error":  # the caller holds these
            yield f"sizeof({name})"
        members = re.sub(r"\(\*(\w+)\)\(.*?\)", r"\1", body)
        for member in re.findall(r"(\w+)(?:\[\w+\])*[,;]", members):
            if member != "reserved":
                yield f"offsetof({name}, {member})"
                yield f"sizeof(__typeof__((({name} *)0)->{member}))"
    for body in re.findall(r"typedef enum \w+ \{(.*?)\}", text, re.DOTALL):
        yield from (name for name in re.findall(r"TSR_\w+", body) if not name.endswith("_COUNT"))


def layouts(program: Program, released_headers: Path) -> set[str]:
    """Where a compiled program finds each member that the release has, and the value of each constant."""
    lines = "".join(f'printf("{what} is %ld\\n", (long){what});\n'
                    for what in layout_expressions(released_headers))
    subprocess.run(["cc", "-I", program.sources / "src", "-x", "c", "-", "-o", program.work / "layouts"],
                   input=f'#include "tessera.h"\nint main(void) {{\n{lines}}}\n', text=True, check=True)
    return set(subprocess.check_output([program.work / "layouts"], text=True).splitlines())
