"""generate's rate in each image mode beside bench's on the same poses, and what JPEG's qualities cost.

python bench/corpus.py SCENE [--trajectories N] [--device D] [--folder DIR]
"""

import argparse
import json
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

import numpy as np

sys.path.insert(0, str(Path(__file__).parents[1] / "python"))
from splatwing import Corpus  # noqa: E402
from splatwing._library import PROGRAM  # noqa: E402

MODES = {"lossless": [], "jpeg": ["--images", "jpeg"], "lossless, depth": ["--depth"]}
QUALITIES = (95, 90, 85, 75)
MOST_POSES = 4096


def report(*words: object) -> Any:
    return json.loads(subprocess.check_output([PROGRAM, *map(str, words), "--json", "--quiet"]))


def compare_rates(given: argparse.Namespace, flights: Path, generate: list[object]) -> None:
    corpus = Corpus(flights)
    poses = np.concatenate([corpus.flight(each).pose for each in corpus.trajectories])
    poses = poses[:: 1 + len(poses) // MOST_POSES]
    np.savetxt(flights / "poses.tum", np.column_stack([np.arange(len(poses)), poses]), "%.9g")
    bench = ["bench", given.scene, "--poses", flights / "poses.tum", "--device", given.device]
    print("| Images | bench, views/s | generate, frames/s | Ratio |\n|---|---|---|---|")
    for name, options in MODES.items():
        views, frames = [], []
        for _ in range(given.rounds):
            depth = [word for word in options if word == "--depth"]
            views.append(report(*bench, *depth, "--repeats", 1, "--compare", 0)["views_per_s"])
            with tempfile.TemporaryDirectory(dir=given.folder) as folder:
                frames.append(report(*generate, "-o", folder, *options)["frames_per_s"])
        rates = statistics.median(views), statistics.median(frames)
        print(f"| {name} | {rates[0]:.0f} | {rates[1]:.0f} | {rates[1] / rates[0]:.0%} |", flush=True)


def compare_qualities(folder: Path, generate: list[object]) -> None:
    def pictures(name: object, *options: object) -> tuple[np.ndarray, float]:
        written = report(*generate, "-o", folder / str(name), *options)
        corpus = Corpus(folder / str(name))
        rgb = [corpus.rgb(each, range(0, each.frames, 10)) for each in corpus.trajectories]
        return np.concatenate(rgb).astype(np.float32), written["bytes_written"] / written["frames_written"]

    exact, size = pictures("lossless")
    print(f"| Images | Bytes a frame | PSNR |\n|---|---|---|\n| lossless | {size:.0f} | |")
    for quality in QUALITIES:
        rgb, size = pictures(quality, "--images", "jpeg", "--jpeg-quality", quality)
        psnr = 10 * np.log10(255**2 / np.square(rgb - exact).mean(axis=(1, 2, 3))).mean()
        print(f"| jpeg, {quality} | {size:.0f} | {psnr:.1f} dB |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("scene", help="a prepared or built-in one")
    parser.add_argument("--trajectories", type=int, default=4, help="a GPU needs 256 or more")
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--device", default="auto")
    parser.add_argument("--folder", help="on the disk to measure")
    parser.add_argument("--qualities", action="store_true", help="compare these, and not the rates")
    given = parser.parse_args()
    generate = ["generate", given.scene, "--trajectories", given.trajectories, "--device", given.device]
    with tempfile.TemporaryDirectory(dir=given.folder) as folder:
        if given.qualities:
            return compare_qualities(Path(folder), generate)
        report(*generate, "-o", folder, "--images", "none")
        compare_rates(given, Path(folder), generate)


if __name__ == "__main__":
    main()
