"""The checkout's Python package, and what the benchmarks add to it."""

import sys
from pathlib import Path

import numpy as np

sys.path.insert(0, str(Path(__file__).parents[1] / "python"))
from splatwing import Renderer, Splats  # noqa: E402
from splatwing.renderer import Frames  # noqa: E402

__all__ = ["SIDE", "Frames", "Renderer", "Splats", "mean_psnr", "read_poses", "with_random_sh"]

SIDE = 256  # px, of the default camera


def with_random_sh(splats: Splats, degree: int) -> Splats:
    copy = Splats.create(len(splats.rows), degree)
    copy.rows[:] = splats.rows
    copy.sh[:] = 0.03 * np.random.default_rng(0).standard_normal(copy.sh.shape, np.float32)
    return copy


def read_poses(path: Path) -> np.ndarray:
    return np.loadtxt(path, ndmin=2)[:, 1:]


def mean_psnr(frames: np.ndarray, expected: np.ndarray) -> float:
    squared_error = np.square(frames.astype(np.float32) - expected).mean(axis=(1, 2, 3))
    return float(np.mean(10 * np.log10(255**2 / np.maximum(squared_error, 1e-10))))
