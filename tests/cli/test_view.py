"""The viewer without a display. The scene is a closed room of 4 x 3 x 2.2 m."""

import os
import subprocess

import numpy as np
import pytest
from PIL import Image
from program import (
    BUILD,
    MOODY,
    PROGRAM,
    generate,
    refusal,
    report,
    trajectories_in,
    write_poses,
    write_room,
)

SHORT = ("--min-length", 1.5, "--max-length", 3)
WIDTH, HEIGHT = 384, 400  # px, at which an inset of 96 x 64 is shown pixel for pixel
FOCAL = 0.9 * WIDTH
FLOWN = (255, 175, 40)
DOT = 6.3  # px, the radius of the mark that covers a path's start
WITNESS = BUILD / "tests/cli/witness_policy.so"
SEEN = np.dtype([("step", "i4"), ("rgb", "u1", (64, 96, 3)), ("goal", "u1", (64, 96, 3))])
NO_DISPLAY = {key: value for key, value in os.environ.items() if "DISPLAY" not in key}


@pytest.fixture
def view(tmp_path):
    def take(*arguments):
        path = tmp_path / "view.png"
        told = report("view", *arguments, "--screenshot", path, "--resolution", f"{WIDTH}x{HEIGHT}")
        return np.asarray(Image.open(path)).astype(int), told

    return take


def shows(picture, inset):
    """Whether the picture holds the inset, pixel for pixel."""
    height, width, _ = inset.shape
    corners = np.argwhere((picture == inset[0, 0]).all(axis=2))
    return any(np.array_equal(picture[y : y + height, x : x + width], inset) for y, x in corners)


def ink_of(picture, colour):
    """(count, 2) the x and y of its pixels' centres."""
    return np.argwhere(np.abs(picture - colour).max(axis=2) < 20)[:, ::-1] + 0.5


def from_above(x, y, z):
    """The pixel of a point under ABOVE."""
    return int(HEIGHT / 2 + FOCAL * (2 - x) / (8 - z)), int(WIDTH / 2 + FOCAL * (1.5 - y) / (8 - z))


ABOVE = ("--eye", "2,1.5,8,2,1.5,0", "--bare")  # x is up, and y to the left


def test_a_bare_view_is_the_renderers_picture(scene, view, tmp_path):
    picture, _ = view(scene, "--eye", "1,1,1,1,2,1", "--bare")
    poses = write_poses(tmp_path / "pose.tum", [[1, 1, 1, 0, 0, 0.5**0.5, 0.5**0.5]])
    field = 2 * np.degrees(np.arctan(WIDTH / 2 / FOCAL))
    report("render", scene, "--poses", poses, "-o", tmp_path, "--size", f"{WIDTH}x{HEIGHT}", "--fov", field)
    assert np.abs(picture - np.asarray(Image.open(tmp_path / "000000.png"))).max() <= 1


def test_the_layers_show_the_rooms_walls_and_the_space_between(scene, view):
    plain, _ = view(scene, *ABOVE)
    solid, _ = view(scene, *ABOVE, "--show", "solid")
    cut_walls = np.argwhere(solid[..., 0] > solid[..., 2] + 100)
    assert np.abs(cut_walls.min(axis=0) - from_above(4, 3, 1.9)).max() < 9
    assert np.abs(cut_walls.max(axis=0) - from_above(0, 0, 1.9)).max() < 9
    assert solid[from_above(2, 1.5, 0)][2] > solid[from_above(2, 1.5, 0)][0] > 60

    tinted = np.argwhere((view(scene, *ABOVE, "--flyable")[0] != plain).any(axis=2))
    assert np.abs(tinted.min(axis=0) - from_above(3.7, 2.7, 1.9)).max() < 9
    assert np.abs(tinted.max(axis=0) - from_above(0.3, 0.3, 1.9)).max() < 9

    red, green, blue = view(scene, *ABOVE, "--slice", 1)[0].transpose(2, 0, 1)
    assert (red - green)[from_above(2, 0.17, 1)] > 70  # too near a wall for the hull
    assert (blue - red)[from_above(2, 1.5, 1)] > 30

    depth, _ = view(scene, *ABOVE, "--show", "depth")
    assert np.array_equal(depth[from_above(1, 1, 0)], depth[from_above(3, 2, 0)])
    assert depth[from_above(0, 1.5, 1.6)][1] > depth[from_above(1, 1, 0)][1] + 10


def test_paths_lie_in_their_places_and_the_scene_hides_them(scene, view):
    route = ("--route", "0.7,1,1.2,3.3,1,1.2")
    picture, told = view(scene, *route, *ABOVE)
    assert told["outcome"] == "success"
    flown = ink_of(picture, FLOWN)
    assert np.median(flown[:, 0]) == pytest.approx(from_above(2, 1, 1.2)[1], abs=2)
    assert flown[:, 1].max() == pytest.approx(from_above(0.7, 1, 1.2)[0] - DOT, abs=2)
    assert np.array_equal(view(scene, *route, *ABOVE, "--no-cut")[0], view(scene, *ABOVE, "--no-cut")[0])

    def lowest_ink(*options):
        low = (
            "--route",
            "0.7,1,0.8,3.3,1,0.8",
            "--eye",
            "-2,1.6,1.7,2,1.6,0.8",
            "--policy",
            "straight",
            "--bare",
        )
        return ink_of(view(scene, *low, *options)[0], FLOWN)[:, 1].max()

    def row_of(x):
        return HEIGHT / 2 + FOCAL * np.tan(np.arctan2(0.9, x + 2) - np.arctan2(0.9, 4))

    # The near wall, cut down to 1.2 m, hides the path before x = 1.7. Its splats reach a little higher.
    assert lowest_ink("--cut", 0.2) == pytest.approx(row_of(0.7) - DOT, abs=6)
    assert lowest_ink("--cut", 1.2, "--show", "solid") == pytest.approx(row_of(1.7), abs=6)
    assert lowest_ink("--cut", 1.2) < row_of(1.7)


def test_a_corpus_shows_its_stored_frames(scene, view, tmp_path):
    corpus = tmp_path / "corpus"
    generate(scene, corpus, 3, "--size", "96x64", "--perturb", "noise=0.5", "--depth")
    flight = trajectories_in(corpus)["room", 2]
    picture, told = view(corpus, scene, "--trajectory", 2, "--time", 0.7, "--follow", "chase")
    assert shows(picture, flight["rgb"][35]) and not shows(picture, flight["rgb"][34])
    assert told["position"] == pytest.approx(flight["pose"][35, :3])
    assert view(scene, "--trajectory", 2, *SHORT)[1]["goal"] == pytest.approx(flight["goal"])
    assert "no such flight" in refusal("view", corpus, scene, "--scene", "hall", "--video", "a.mp4", status=2)


@pytest.mark.parametrize("is_live", [False, True])
def test_insets_are_what_the_policy_saw_and_the_impact_is_on_the_wall(scene, view, tmp_path, is_live):
    log, run = tmp_path / "seen", tmp_path / "run"
    policy = ("--policy", WITNESS, "--policy-argument", log, "--perturb", "blur=1,noise=0.5", *SHORT)
    policy += ("--vary-camera", "2,3")
    report("eval", scene, "-o", run, *policy, "--modes", "image", "--episodes", 1, "--seeds", 1)
    seen = np.fromfile(log, SEEN)
    source = (scene, *policy, "--mode", "image") if is_live else (run, scene)
    assert not np.array_equal(seen[0]["goal"], seen[-1]["goal"])
    for question, after in (0, 7), (3, 0), (-1, 1):
        picture, told = view(*source, "--time", (seen[question]["step"] + after) / 50)
        assert shows(picture, seen[question]["rgb"]) and shows(picture, seen[question]["goal"])
    assert np.array_equal(np.fromfile(log, SEEN), seen)
    assert told["outcome"] == "collision"
    x, y, _ = told["impact"]
    assert min(x, y, 4 - x, 3 - y) == pytest.approx(0.05, abs=0.06)


def test_a_video_lasts_as_long_as_its_flight_and_a_second_more(scene, tmp_path):
    video = tmp_path / "flight.mp4"
    told = report(
        "view", scene, *SHORT, "--follow", "onboard", "--video", video, "--resolution", "96x64", "--bare"
    )
    decode = ["ffmpeg", "-v", "error", "-i", video, "-f", "rawvideo", "-pix_fmt", "gray", "-"]
    frames = np.frombuffer(subprocess.check_output(decode), np.uint8).reshape(-1, 64, 96).astype(int)
    assert len(frames) / 25 == pytest.approx(told["duration_s"] + 1, abs=0.07)
    assert np.abs(frames[-1] - frames[-20]).mean() < 1 < 5 < np.abs(frames[-1] - frames[0]).mean()


def test_a_capture_with_no_room_to_fly_is_still_shown(view, tmp_path):
    box = write_room(tmp_path / "box.ply", (0.3, 0.3, 0.3), 0.02)
    assert (view(box, "--bare")[0] > 20).any(axis=2).mean() > 0.1
    assert "Nothing can fly" in refusal("view", box, "--trajectory", 0, "--screenshot", tmp_path / "a.png")
    assert "no voxels" in refusal("view", box, "--flyable", "--screenshot", tmp_path / "a.png")


def test_wrong_usage_and_failures_are_named(scene, tmp_path):
    picture = ("--screenshot", tmp_path / "a.png")
    assert "no display" in (line := refusal("view", scene, env=NO_DISPLAY)) and "--screenshot" in line
    assert "Cannot open a window" in refusal("view", scene, env=NO_DISPLAY | {"DISPLAY": "not a display"})
    assert "end in .png" in refusal("view", scene, "--screenshot", scene, status=2)
    assert "success|collision|out_of_bounds" in refusal("view", scene, "--outcome", "crash", status=2)
    assert "need a corpus" in refusal("view", scene, "--outcome", "collision", *picture, status=2)
    assert "inside an obstacle" in refusal("view", scene, "--route", "0,1,1,2,1,1", *picture)
    assert "missing.ply" in refusal("view", tmp_path / "missing.ply", *picture)
    assert "out of ideas" in refusal(
        "view", scene, "--policy", MOODY, "--policy-argument", "out of ideas", *picture
    )
    assert not (tmp_path / "a.png").exists()


def test_the_program_loads_no_opengl():
    loaded = subprocess.check_output(["ldd", PROGRAM], text=True)
    assert "libsplatwing_viewer" in loaded
    assert not [name for name in ("libGL", "libOpenGL", "libglfw", "libX11") if name in loaded]
