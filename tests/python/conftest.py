import os
import subprocess
import sys
import textwrap

import pytest

import tessera

pytest_plugins = ["pytester"]


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture(scope="session")
def renderer():
    return tessera.Renderer(strict=True)


@pytest.fixture
def run_python():
    """In a process of its own, where freed memory is overwritten. Returns what it prints."""

    def run(script):
        opening = "from shapes import *\nimport gc, os, signal, sys, tessera, threading, time\n"
        environment = {
            **os.environ,
            "MALLOC_PERTURB_": "165",
            "PYTHONPATH": os.pathsep.join([os.path.dirname(__file__), *sys.path]),
        }
        done = subprocess.run(
            [sys.executable, "-c", opening + textwrap.dedent(script)],
            env=environment,
            capture_output=True,
            text=True,
            timeout=120,
        )
        assert (done.returncode, done.stderr) == (0, "")
        return done.stdout.split()

    return run
