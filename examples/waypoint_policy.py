"""Benchmarks a policy in the style of ViNT or NoMaD: recent frames and a goal picture in, waypoints out.

    python waypoint_policy.py my_model:predict builtin:test -o results

`my_model.predict` wraps your network; see WaypointPolicy. For a network in an environment of its own,
copy splatwing/client.py there as splatwing_client.py, and give --attach NAME beside
`splatwing eval --policy shm:NAME`.
"""

from __future__ import annotations

import argparse
import importlib
import sys
from collections.abc import Callable

import numpy as np

try:
    from splatwing.client import Needs, serve
except ImportError:
    from splatwing_client import Needs, serve  # type: ignore[no-redef]

MEAN, DEVIATION = np.array([[0.485, 0.456, 0.406], [0.229, 0.224, 0.225]], np.float32)  # ImageNet's


def normalise(frames: np.ndarray) -> np.ndarray:
    """(B, N, H, W, 3) uint8 to (B, 3 N, H, W)."""
    planes = np.moveaxis((frames.astype(np.float32) / 255 - MEAN) / DEVIATION, -1, 2)
    return planes.reshape(len(frames), -1, *planes.shape[3:])


class WaypointPolicy:
    """predict(context, goal, goal_is_masked) gives (B, waypoints, 2 or more): ahead and left, in `spacing`s.

    `context` holds the earlier frames and then the present one. The defaults suit ViNT; NoMaD has a size of
    (96, 96), a context of 3 and 8 waypoints. These policies are planar, so the drone keeps its height.
    """

    def __init__(
        self,
        predict: Callable[[np.ndarray, np.ndarray, np.ndarray], np.ndarray],
        size: tuple[int, int] = (85, 64),
        context: int = 5,
        waypoints: int = 5,
        spacing: float = 0.25,  # m
        rate: float = 4,  # Hz
    ) -> None:
        self.predict, self.spacing = predict, spacing
        self.needs = Needs(["goal_rgb"], size, context + 1, answer="waypoints", chunk=waypoints, rate=rate)

    def __call__(self, seen: dict[str, np.ndarray]) -> np.ndarray:
        context, goal = normalise(seen["rgb_history"]), normalise(seen["goal_rgb"][:, None])
        planar = self.spacing * np.asarray(self.predict(context, goal, seen["goal_mask"][:, 1] == 0))[..., :2]
        return np.pad(planar, [(0, 0), (0, 0), (0, 1)])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("predict", metavar="MODULE:FUNCTION")
    parser.add_argument("scenes", nargs="*", default=["builtin:test"])
    parser.add_argument("-o", "--output", default="results")
    parser.add_argument("--attach", metavar="NAME")
    arguments = parser.parse_args()
    module, _, function = arguments.predict.partition(":")
    sys.path.append(".")
    policy = WaypointPolicy(getattr(importlib.import_module(module), function))
    if arguments.attach:
        serve(policy, arguments.attach)
    else:
        from splatwing import evaluate

        print(
            evaluate(policy, arguments.scenes, arguments.output, modes=["image", "free"], name=module).report
        )


if __name__ == "__main__":
    main()
