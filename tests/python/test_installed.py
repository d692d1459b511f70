"""What the wheel carries."""

import json
import re
import subprocess
import sys
from importlib import metadata
from pathlib import Path

import pytest
from numpy.testing import assert_array_equal
from shapes import CUBE_QUADS, CUBE_VERTICES

import tessera

SOURCES = Path(__file__).resolve().parents[2]
NATIVE = Path(tessera.__file__).parent / "_native"
COMMAND = Path(sys.executable).with_name("tessera")


def assert_the_command_agrees(path, frame):
    subprocess.run(
        [
            COMMAND,
            "render",
            path,
            "--size",
            "64x48",
            "--aov",
            "depth:pfm",
            "--strict",
            "--quiet",
            "-o",
            "a.png",
        ],
        check=True,
    )
    assert_array_equal(frame.color, tessera.read_image("a.png"))
    assert_array_equal(frame.depth, tessera.read_image("a.depth.pfm"))


@pytest.mark.parametrize("path", ["scenes/relief.scene.yaml", "tests/load/samples/draco.glb"])
def test_a_file_has_the_commands_pixels(renderer, path):
    assert_the_command_agrees(SOURCES / path, renderer.render(SOURCES / path, size=(64, 48), aov="depth"))


def test_arrays_have_the_commands_pixels(renderer):
    lines = [f"v {x} {y} {z}" for x, y, z in CUBE_VERTICES] + [
        f"f {a} {b} {c} {d}" for a, b, c, d in CUBE_QUADS + 1
    ]
    Path("cube.obj").write_text("\n".join(lines) + "\n")
    frame = renderer.render(tessera.Mesh(CUBE_VERTICES, CUBE_QUADS), size=(64, 48), aov="depth")
    assert_the_command_agrees("cube.obj", frame)


def test_assimps_formats_are_read(renderer):
    Path("a.raw").write_text("0 0 0 1 0 0 0 1 0\n")
    assert renderer.load("a.raw").triangles == 1


def test_the_command_keeps_its_exit_status():
    assert subprocess.run([COMMAND, "render", "nowhere.obj"], capture_output=True).returncode == 2


def test_nothing_but_glibc_comes_from_the_system():
    listing = subprocess.run(["ldd", *NATIVE.iterdir()], check=True, capture_output=True, text=True).stdout
    outside = {
        name for name, path in re.findall(r"(\S+) => (.*)", listing) if not path.startswith(str(NATIVE))
    }
    assert {"libc.so.6"} <= outside <= {"libc.so.6", "libm.so.6"}


def test_the_notices_are_there():
    notices = metadata.distribution("tessera-render").read_text("THIRD-PARTY-NOTICES.txt")
    named = set(re.findall(r"^(\S+), from Debian's source package", notices, re.MULTILINE))
    assert {"assimp", "draco", "expat", "jansson", "libpng1.6", "libstb", "openexr", "zlib"} <= named


def test_pytest_starts_without_numpy():
    script = "import pytest_tessera.plugin, json, sys; print(json.dumps(list(sys.modules)))"
    assert "numpy" not in json.loads(subprocess.check_output([sys.executable, "-c", script]))
    assert metadata.version("tessera-render") == tessera.__version__
