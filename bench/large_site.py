"""Writes a synthetic site as a .splat file, to time the import: rolling ground with towers 10 m high.

The density is 750 splats for each square metre, so 30 million make 200 x 200 m.
"""

import argparse
from pathlib import Path

import numpy as np

DENSITY = 750  # splats for each m^2 of the site
PLOT, TOWER_RADIUS, TOWER_HEIGHT = 12.0, 1.2, 10.0  # m
TOWER_SHARE = 0.3
SPLAT = np.dtype([("centre", "f4", 3), ("sigma", "f4", 3), ("rgba", "u1", 4), ("wxyz", "u1", 4)])


def some_splats(count: int, side: float, random: np.random.Generator) -> np.ndarray:
    x, y = random.uniform(0, side, (2, count))
    on_tower = random.random(count) < TOWER_SHARE
    angle = random.uniform(0, 2 * np.pi, count)
    x = np.where(on_tower, (x // PLOT + 0.5) * PLOT + TOWER_RADIUS * np.cos(angle), x)
    y = np.where(on_tower, (y // PLOT + 0.5) * PLOT + TOWER_RADIUS * np.sin(angle), y)
    z = 0.5 * np.sin(x / 9) * np.cos(y / 7) + on_tower * random.uniform(0, TOWER_HEIGHT, count)
    splats = np.zeros(count, SPLAT)
    splats["centre"] = np.stack([x, y, z], axis=1)
    splats["sigma"] = np.where(on_tower[:, None], (0.03, 0.03, 0.03), (0.04, 0.04, 0.004))
    splats["rgba"] = random.integers((60, 90, 50, 200), (140, 170, 110, 256), (count, 4))
    splats["wxyz"] = (255, 128, 128, 128)
    return splats


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("millions", type=int, help="of splats")
    parser.add_argument("output", type=Path, help="a name that ends in .splat")
    arguments = parser.parse_args()
    side, random = (arguments.millions * 1e6 / DENSITY) ** 0.5, np.random.default_rng(0)
    with arguments.output.open("wb") as output:
        for _ in range(arguments.millions):
            output.write(some_splats(1_000_000, side, random).tobytes())


if __name__ == "__main__":
    main()
