"""The commands other than generate, and the installed library."""

import json
import os
import pty
import re
import shlex
import subprocess

import numpy as np
import pytest
from PIL import Image
from program import BUILD, ROOT, command, generate, report, run, trajectories_in, write_poses

COMMANDS = ["demo", "import", "info", "render", "generate", "bench", "scenes"]
FACING_X = [1, 1.5, 1, 0, 0, 0, 1]  # 3 m from the room's far wall


@pytest.mark.parametrize("name", COMMANDS)
def test_help_has_an_example_and_the_manual_has_every_option(name):
    assert name in run("--help").stdout
    done = run(name, "--help")
    assert done.returncode == 0 and f"Example:\n  splatwing {name} " in done.stdout
    manual = (ROOT / "docs/commands.md").read_text()
    assert set(re.findall(r"--[a-z-]+", done.stdout)) <= set(re.findall(r"--[a-z-]+", manual))


def test_info_on_a_capture_and_its_scene(capture, scene):
    splats = int(re.search(rb"element vertex (\d+)", capture.read_bytes())[1])
    raw, prepared = report("info", capture), report("info", scene)
    assert (raw["kind"], raw["splats"], raw["sh_degree"], raw["dropped"]) == ("splats", splats, 0, 0)
    assert raw["extent"] == {"min": [0, 0, 0], "max": [4, 3, 2.2]}
    assert (prepared["kind"], prepared["splats"], prepared["up"]) == ("scene", splats, "+z")
    assert report("info", capture, "--up", "+z") == prepared
    assert 3 * 2 < prepared["navigable_area_m2"] < 4 * 3
    assert re.search(rf"^splats +{splats}$", run("info", scene).stdout, re.MULTILINE)
    assert np.std(Image.open(scene.with_name("room-preview.png"))) > 10


def test_a_capture_is_cached_and_flies_like_its_scene(capture, scene, cache, tmp_path):
    generate(capture, tmp_path / "raw", 1, "--up", "+z", "--images", "none")
    generate(scene, tmp_path / "prepared", 1, "--images", "none")
    assert len(list(cache.iterdir())) == 1
    np.testing.assert_equal(trajectories_in(tmp_path / "raw"), trajectories_in(tmp_path / "prepared"))


def test_render_gives_each_camera_a_folder(capture, tmp_path):
    size = {"width": 20, "height": 10, "fov": 20}
    cameras = [size, size | {"name": "back", "yaw": 180, "position": [0.5, 0, 0]}]
    (tmp_path / "rig.json").write_text(json.dumps({"cameras": cameras}))
    poses = write_poses(tmp_path / "poses.tum", [FACING_X] * 2)
    options = ("--camera", tmp_path / "rig.json", "--depth", "--device", "reference")
    result = report("render", capture, "--poses", poses, "-o", tmp_path / "out", *options)
    assert (result["views"], result["device"]) == (4, "reference")
    for name, millimetres in (("front", 3000), ("back", 1500)):
        assert Image.open(tmp_path / "out" / name / "000001.png").size == (20, 10)
        np.testing.assert_allclose(
            Image.open(tmp_path / "out" / name / "000001-depth.png"), millimetres, atol=2
        )


def test_progress_on_a_terminal_names_the_device_and_clears_itself(scene, tmp_path):
    poses = write_poses(tmp_path / "poses.tum", [FACING_X])
    screen, terminal = pty.openpty()
    words = command("render", scene, "--poses", poses, "-o", tmp_path, "--size", 8, "--device", "cpu")
    subprocess.run(words, stdout=subprocess.DEVNULL, stderr=terminal, check=True)
    shown = os.read(screen, 1 << 16).decode()
    assert "Rendering on the CPU" in shown and "\n" not in shown and shown.endswith("\r\033[K")


def test_bench(scene, tmp_path):
    flown = report("bench", scene, "--size", 16, "--repeats", 1, "--batch", 7, "--device", "cpu")
    assert (flown["views"], flown["batch"]) == (256, 7)
    assert flown["views_per_s"] > 0 and flown["psnr_db"] > 30 and flown["hardware"]
    assert sum(flown["stage_ms_per_view"].values()) > 0 and all(flown["work_per_view"].values())
    poses = write_poses(tmp_path / "poses.tum", [FACING_X] * 3)
    exact = report("bench", scene, "--size", 16, "--poses", poses, "--device", "reference")
    assert (exact["views"], exact["device"], exact["psnr_db"]) == (3, "reference", 100)


def test_the_example_builds_against_the_installed_library(scene, tmp_path):
    settings = dict(re.findall(r"^(\w+):\w+=(.*)$", (BUILD / "CMakeCache.txt").read_text(), re.MULTILINE))
    install = [settings["CMAKE_COMMAND"], "--install", BUILD, "--prefix", tmp_path]
    subprocess.run(install, check=True, capture_output=True)
    assert subprocess.check_output([tmp_path / "bin/splatwing", "--version"]).startswith(b"splatwing ")
    (package,) = tmp_path.rglob("splatwing.pc")
    flags = shlex.split(subprocess.check_output(["pkg-config", "--cflags", "--libs", package], text=True))
    if settings["SPLATWING_SANITIZE"] == "ON":
        flags.append("-fsanitize=address,undefined")
    source, example = ROOT / "examples/fly_and_look.c", tmp_path / "example"
    compiler = [settings["CMAKE_C_COMPILER"], "-std=c23", f"-Wl,-rpath,{package.parents[1]}"]
    subprocess.run([*compiler, source, "-o", example, *flags], check=True)
    assert subprocess.check_output([example, scene, tmp_path / "view.png"]).startswith(b"Flew ")
    assert np.std(Image.open(tmp_path / "view.png")) > 10
