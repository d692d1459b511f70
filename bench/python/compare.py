"""Has Tessera and pyrender take turns, checks that they draw the same, and prints the least of their times.

usage: compare.py FOLDER    (for the pictures)
"""

from __future__ import annotations

import os
import subprocess
import sys
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

import tessera

Turn = dict[str, NDArray[Any]]

ROUNDS = 7
SEGMENTS = (70, 264, 1000)
TARGET = 3
# As contender.py times them, each with whether the target is for it.
STEPS = {"first picture": True, "each further view": True, "another mesh": False, "import": False}


def take_turn(name: str, segments: int, folder: Path) -> Turn:
    """Mesa keeps its compiled shaders on the disk, so only the first round pays for them."""
    environment = {
        **os.environ,
        "PYOPENGL_PLATFORM": "egl",
        "LD_LIBRARY_PATH": f"{sys.prefix}/lib",
        "MESA_SHADER_CACHE_DIR": str(folder),
    }
    path = folder / f"{name}.npz"
    subprocess.run(
        [sys.executable, Path(__file__).with_name("contender.py"), name, str(segments), path],
        env=environment,
        check=True,
    )
    return dict(np.load(path))


def check_pictures(ours: Turn, theirs: Turn) -> str:
    """pyrender's gamma is a plain power, and its first sample lies elsewhere in the pixel."""
    errors = ours["color"].astype(float) - theirs["color"]
    psnr = 10 * np.log10(255**2 / np.mean(errors**2))
    covered = [turn["depth"] > 0 for turn in (ours, theirs)]
    both = covered[0] & covered[1]
    overlap = both.sum() / (covered[0] | covered[1]).sum()
    depth_error = np.median(np.abs(ours["depth"][both] / theirs["depth"][both] - 1))
    summary = (
        f"the colours agree to {psnr:.1f} dB, the outlines to {overlap:.1%}, and the median depth to "
        f"{depth_error:.3%}"
    )
    if not (psnr > 35 and overlap > 0.99 and depth_error < 0.002):
        sys.exit(f"The pictures differ: {summary}")
    return summary


def compare(segments: int, folder: Path) -> None:
    turns: dict[str, list[Turn]] = {"tessera": [], "pyrender": []}
    for _ in range(ROUNDS):
        for name, taken in turns.items():
            taken.append(take_turn(name, segments, folder))
            tessera.write_image(folder / f"{name}-{segments}.png", taken[-1]["color"])
    driver = str(turns["pyrender"][0]["driver"])
    if "llvmpipe" not in driver:
        sys.exit(f"pyrender drew with {driver}, which is not llvmpipe")
    print(f"{segments**2:,} triangles, against pyrender on {driver}:")
    print(f"  {check_pictures(turns['tessera'][0], turns['pyrender'][0])}")
    least = (np.min([turn["ms"] for turn in taken], axis=0) for taken in turns.values())
    for step, ours, theirs in zip(STEPS, *least):
        verdict = f"  (target >= {TARGET})  {'met' if theirs >= TARGET * ours else 'MISSED'}"
        print(
            f"  {step:18} {ours:7.1f} ms against {theirs:7.1f}: {theirs / ours:5.2f} times as fast"
            + (verdict if STEPS[step] else ""),
            flush=True,
        )


if __name__ == "__main__":
    for count in SEGMENTS:
        compare(count, Path(sys.argv[1]).resolve())
