"""The Python renderer against the program. ASan's runtime cannot load into Python."""

import sys

import numpy as np
import pytest
from PIL import Image
from program import ROOT, report, write_poses, write_room

sys.path.insert(0, str(ROOT / "bench"))
from library import Renderer, Splats, with_random_sh  # noqa: E402

POSES = np.array([[1, 1, 1, 0, 0, 0.6, 0.8], [2, 1.5, 0.5, 0, 0, 0, 1]])


@pytest.mark.parametrize(
    ("settings", "options"),
    [
        ({}, ()),
        ({"filter": "classic"}, ("--filter", "classic")),
        (
            {"supersample": 2, "full_detail": True, "simd": "portable"},
            ("--supersample", 2, "--full-detail", "--simd", "portable"),
        ),
    ],
)
def test_the_binding_draws_what_the_program_draws(tmp_path, settings, options):
    room, poses = write_room(tmp_path / "room.ply", (4, 3, 2)), write_poses(tmp_path / "poses.tum", POSES)
    report(
        "render", room, "--up", "+z", "--poses", poses, "-o", tmp_path / "out", "--device", "cpu", *options
    )
    expected = [np.asarray(Image.open(tmp_path / "out" / f"{view:06}.png")) for view in range(len(POSES))]
    assert np.array_equal(Renderer(Splats.read(room), "cpu", **settings).draw(POSES), expected)


def test_the_binding_reaches_the_splats_and_their_harmonics(tmp_path):
    plain = Splats.read(write_room(tmp_path / "room.ply", (4, 3, 2)))
    assert np.allclose(plain.rows[:, 10], 1 / (1 + np.exp(-4)))
    shiny = with_random_sh(plain, 3)
    shiny.sh[:] = 0
    shiny.sh[:, 2, 0] = -0.2  # adds 0.098 of red, seen along x
    plain_red, shiny_red = (
        int(Renderer(splats, "cpu").draw(POSES[1:])[0, 128, 128, 0]) for splats in (plain, shiny)
    )
    assert shiny_red - plain_red == pytest.approx(255 * 0.2 * 0.4886, abs=1.5)
