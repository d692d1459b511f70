"""The `golden` fixture, in runs of pytest within pytest."""

import re
import shlex
import shutil
import textwrap
from pathlib import Path

import numpy as np
import pytest

import pytest_tessera.golden
import pytest_tessera.report  # noqa: F401
import tessera

OPENING = "import math, pytest, tessera\nfrom shapes import *\nV, F = CUBE_VERTICES, CUBE_TRIANGLES\n"
CUBE = "tessera.Mesh(V, F)"


@pytest.fixture
def run(pytester):
    def run(source, *flags):
        pytester.makepyfile(test_it=OPENING + textwrap.dedent(source))
        return pytester.runpytest_inprocess("-p", "no:cacheprovider", "--assert=plain", *flags)

    return run


@pytest.fixture
def change(run):
    """Writes the golden of one call, and runs another against it."""

    def change(before, after, *flags):
        run(f"def test_a(golden): golden({before})", "--tessera-update").assert_outcomes(passed=1)
        return run(f"def test_a(golden): golden({after})", *flags)

    return change


@pytest.fixture(autouse=True)
def without_bytecode(monkeypatch):
    """A file that is rewritten within a second would look unchanged."""
    monkeypatch.setattr("sys.dont_write_bytecode", True)


def goldens():
    return sorted(path.name for path in Path("goldens/test_it").glob("*"))


def assert_fails(result, *patterns):
    result.assert_outcomes(failed=1)
    for pattern in patterns:
        assert re.search(pattern, result.stdout.str())


def test_a_missing_golden_fails_until_the_printed_command_is_run(run):
    source = f"""
        @pytest.mark.parametrize("word", ["it's <b>"])
        def test_a(golden, word): golden({CUBE}, size=(32, 24))
    """
    result = run(source)
    assert_fails(result, "the golden does not exist")
    assert goldens() == [] and "<b>" not in Path("tessera-report/index.html").read_text().split("<script")[-1]
    command = re.search("accept it: pytest (.*)", result.stdout.str())[1]
    run(source, *shlex.split(command)).assert_outcomes(passed=1)
    assert tessera.read_image(Path("goldens/test_it", *goldens())).shape == (24, 32, 3)
    run(source).assert_outcomes(passed=1)
    assert list(Path("tessera-report").glob("**/*.png")) == []


@pytest.mark.parametrize(
    "mesh, message",
    [
        ("V, F[:, ::-1]", "objects that are inside out: 0 -> 1"),
        ("V, np.vstack([F[:1, ::-1], F[1:]])", "inconsistent edges: 0 -> 3"),
        ("V * 2, F", "scaled by 2"),
        ("V * 1.001, F", "scaled by 1.001"),
        ("V * 1e-3, F", "scaled by 0.001"),
        ("V + [8, 0, 0], F", r"centre of the bounds: \[1, 1, 1\] -> \[9, 1, 1\]"),
        ("V, F[:-1]", "triangles: 12 -> 11"),
    ],
    ids=["inside out", "hidden face turned", "doubled", "grown", "other unit", "moved", "hole"],
)
def test_the_defaults_catch(change, mesh, message):
    assert_fails(change(f"{CUBE}, size=(32, 32)", f"tessera.Mesh({mesh}), size=(32, 32)"), message)


def test_an_open_surface_that_is_turned_over_shows_its_back(change):
    sheets = (f"tessera.Mesh(SQUARE_VERTICES, SQUARE_FACES[:, ::{step}]), size=(32, 32)" for step in (1, -1))
    assert_fails(change(*sheets), "pixels")
    assert tessera.read_image("tessera-report/test_it/test_a.actual.png")[16, 16].tolist() == [255, 0, 255]


def test_a_frame_that_changed_in_size_is_caught(change):
    frames = (f"tessera.render(tessera.Mesh(V * {scale}, F), size=(32, 32))" for scale in (1, 2))
    assert_fails(change(*frames), "scaled by 2")


def test_a_change_of_size_can_be_allowed(change):
    after = "tessera.Mesh(V * 2, F), size=(32, 32), max_shift=math.inf, max_flip=0.01"
    change(f"{CUBE}, size=(32, 32)", after).assert_outcomes(passed=1)


def test_a_failure_says_what_changed_and_leaves_reports(change):
    result = change(
        "np.zeros((8, 8), 'u1')",
        "np.pad(np.full((1, 2), 9, 'u1'), [(3, 4), (4, 2)])",
        "--tessera-markdown=summary.md",
    )
    assert_fails(result, r"test_a.png: 2 .*pixels.* 9/255", "report: tessera-report/index.html")
    assert [path.name for path in sorted(Path("tessera-report/test_it").iterdir())] == [
        "test_a.actual.png",
        "test_a.diff.png",
        "test_a.expected.png",
    ]
    assert "test_it.py::test_a" in Path("tessera-report/index.html").read_text()
    assert "pytest test_it.py::test_a --tessera-update" in Path("summary.md").read_text()


@pytest.mark.parametrize(
    "before, after",
    [
        ("np.eye(4) > 0", "np.eye(4) > 1"),
        ("np.zeros((4, 4, 4), 'u1')", "np.eye(4, dtype='u1')[..., None] * [0, 0, 0, 1]"),
        ("np.full((4, 4), 999, '>u2')", "np.full((4, 4), 1000, '>u2')"),
        ("np.full((4, 4, 2), 500.0)", "np.full((4, 4, 2), [500, 500.001])"),
        ("np.full((4, 4), -70000)", "np.full((4, 4), -70001)"),
        ("np.full((4, 4), np.nan)", "np.zeros((4, 4))"),
        ("np.full((4, 4), np.inf)", "np.full((4, 4), 1e38)"),
        ("np.zeros((4, 4, 3), 'u1')", "np.zeros((4, 5, 3), 'u1')"),
        ("np.zeros((4, 4, 4), 'u1')", "np.full((4, 4, 4), [9, 0, 0, 0], 'u1')"),
    ],
    ids=["bool", "alpha", "16 bits", "two floats", "labels", "nan", "infinity", "size", "under no alpha"],
)
def test_any_image_passes_as_it_was_and_fails_on_the_least_change(change, run, before, after):
    change(before, before).assert_outcomes(passed=1)
    assert_fails(run(f"def test_a(golden): golden({after})"), "accept it")


@pytest.mark.parametrize(
    "limit, passes",
    [
        ("max_delta=3", True),
        ("max_delta=2", False),
        ("max_pixels=4", True),
        ("max_pixels=3", False),
        ("max_pixels='25%'", True),
        ("max_pixels='24%'", False),
        ("max_delta=-1", False),
    ],
)
def test_limits(change, limit, passes):
    assert (change("np.zeros((4, 4), 'u1')", f"3 * np.eye(4, dtype='u1'), {limit}").ret == 0) == passes


def test_an_update_leaves_alone_what_passes_and_mends_what_is_broken(change, run):
    change("np.zeros((4, 4), 'u1')", "np.ones((4, 4), 'u1'), max_delta=1", "--tessera-update")
    path = Path("goldens/test_it/test_a.png")
    assert not tessera.read_image(path).any()
    path.write_bytes(path.read_bytes()[:40])
    source = "def test_a(golden): golden(np.ones((4, 4), 'u1'))"
    assert_fails(run(source), "test_a.png")
    run(source, "--tessera-update").assert_outcomes(passed=1)
    assert tessera.read_image(path).all()


def test_a_warning_is_never_blessed(run):
    source = "def test_a(golden): golden(BOX, camera={{'position': [0, 0, 5], 'target': [0, 0, 9]}}, {})"
    assert_fails(run(source.format(""), "--tessera-update"), "empty-picture")
    assert goldens() == []
    run(source.format("allow='empty-picture'"), "--tessera-update").assert_outcomes(passed=1, warnings=1)


def test_goldens_are_named_after_the_test(run):
    run(
        """
        class TestBox:
            @pytest.mark.parametrize("level", [1.5])
            def test_a(self, golden, level):
                golden(BOX, views="front,top", aov="depth")
                golden(BOX)
                golden(BOX, name="last")
    """,
        "--tessera-update",
    ).assert_outcomes(passed=1)
    assert [name.removeprefix("TestBox.test_a-1.5") for name in goldens()] == [
        "+2.png",
        "+front+depth.exr",
        "+front.png",
        "+last.png",
        "+top+depth.exr",
        "+top.png",
    ]


def test_names_are_safe_and_differ_even_where_case_is_ignored(run):
    words = ["a", "A", "a/b", "a_b", "a b", "../../x", "a+2", "é", "", "x" * 300, "x" * 301, "$(x)", "a]"]
    run(
        f"""
        @pytest.mark.parametrize("word", {words})
        def test_a(golden, word):
            golden([[0]])
            golden([[0]])
        class TestGl:
            def test_a(self, golden): golden([[0]])
        class TestGL(TestGl): pass
    """,
        "--tessera-update",
    ).assert_outcomes(passed=len(words) + 2)
    assert len({name.lower() for name in goldens()}) == 2 * len(words) + 2
    assert all(re.fullmatch(r"\w[\w.+~-]{,200}", name, re.ASCII) for name in goldens())


def test_two_goldens_of_one_name_are_refused(run):
    source = "def test_a(golden): golden([[0]], name='x'); golden([[1]], name='x')"
    assert_fails(run(source, "--tessera-update"), "give one another `name`")


def test_folders_can_be_chosen_and_do_not_follow_the_current_one(run):
    source = "def test_a(golden, monkeypatch, tmp_path): monkeypatch.chdir(tmp_path); golden([[7]])"
    run(source, "--tessera-update", "--tessera-golden=kept", "--tessera-out=out").assert_outcomes(passed=1)
    assert tessera.read_image("kept/test_it/test_a.png") == 7 and Path("out/index.html").exists()


def test_xdists_workers_make_one_report(run):
    source = """
        @pytest.mark.parametrize("index", range(4))
        def test_a(golden, index): golden(np.full((4, 4), index * {}))
    """
    run(source.format(1), "--tessera-update").assert_outcomes(passed=4)
    shutil.copy(Path(__file__).with_name("shapes.py"), ".")
    result = run(source.format(2), "-n", "2")
    result.assert_outcomes(passed=1, failed=3)
    result.stdout.fnmatch_lines(["goldens: 3 failed, 1 passed"])
    page = Path("tessera-report/index.html").read_text()
    assert all(f"test_a[{index}]" in page for index in range(4))
    assert np.all(tessera.read_image("tessera-report/test_it/test_a-3.actual.png") == 6)
