#!/usr/bin/env python3
"""Remakes docs/pictures/worlds.jpg: three views of each kind of built-in world.

Needs Pillow, and the program at build/splatwing.
"""

import math
import subprocess
import tempfile
from pathlib import Path

from PIL import Image

ROOT = Path(__file__).resolve().parent.parent
WIDTH, HEIGHT, GAP = 480, 360, 6

# World, camera position (m) and heading (degrees from +x).
VIEWS = [
    ("indoor-0", (2.3, 2.7, 1.4), 60),
    ("indoor-1", (7, 6.8, 1.6), -53),
    ("indoor-2", (15.7, 7, 1.3), -164),
    ("urban-5", (3.2, 0.6, 1.4), -146),
    ("urban-0", (-6, 0, 2), 15),
    ("urban-4", (2, 0, 2), 170),
    ("forest-1", (9, -6, 1.8), 250),
    ("forest-5", (13.5, 3.7, 1.4), 170),
    ("forest-6", (-4.9, 7.3, 1.3), -28),
]


def render(world: str, position: tuple[float, float, float], heading: float) -> Image.Image:
    half_turn = math.radians(heading) / 2
    pose = (0, *position, 0, 0, math.sin(half_turn), math.cos(half_turn))
    with tempfile.TemporaryDirectory() as scratch:
        poses, frames = Path(scratch, "pose.tum"), Path(scratch, "frames")
        poses.write_text(" ".join(map(str, pose)))
        options = ["--poses", str(poses), "-o", str(frames), "--size", f"{WIDTH}x{HEIGHT}", "--full-detail"]
        subprocess.run(
            [ROOT / "build/splatwing", "render", f"builtin:{world}", *options, "--quiet"],
            check=True,
            stdout=subprocess.DEVNULL,
        )
        return Image.open(frames / "000000.png").convert("RGB")


def main() -> None:
    sheet = Image.new("RGB", (3 * WIDTH + 2 * GAP, 3 * HEIGHT + 2 * GAP), "white")
    for number, view in enumerate(VIEWS):
        row, column = divmod(number, 3)
        sheet.paste(render(*view), (column * (WIDTH + GAP), row * (HEIGHT + GAP)))
    sheet.save(ROOT / "docs/pictures/worlds.jpg", quality=80, optimize=True)


if __name__ == "__main__":
    main()
