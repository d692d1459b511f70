"""What the distribution says of itself."""

import re
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
VERSION = re.findall(r'TSR_VERSION "(.*)"', (ROOT / "src/tessera/context.h").read_text("utf-8"))[0]
STEM = f"tessera_render-{VERSION}"

ENTRY_POINTS = """\
[console_scripts]
tessera = _tessera_command:main

[pytest11]
tessera = pytest_tessera.plugin
"""


def core() -> str:
    return f"""\
Metadata-Version: 2.1
Name: tessera-render
Version: {VERSION}
Summary: An offline software renderer with the same pixels on every machine, and golden tests for pytest
Classifier: Framework :: Pytest
Classifier: Topic :: Multimedia :: Graphics :: 3D Rendering
Classifier: Typing :: Typed
Requires-Python: >=3.9
Requires-Dist: numpy>=1.21
Provides-Extra: pytest
Requires-Dist: pytest>=7; extra == "pytest"
Description-Content-Type: text/markdown

""" + (ROOT / "docs/python.md").read_text("utf-8")
