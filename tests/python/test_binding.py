"""Scenes, pictures, distances and plans, held to the program's and to geometry; and misuse."""

import dataclasses
import gc
import pickle
import signal
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
import splatwing
from PIL import Image
from program import generate, refusal, report, trajectories_in, write_poses
from splatwing import Camera, Renderer, Scene, Splats, Task

SHORT = {"min_length": 1.5, "max_length": 3}
SMALL = Camera.pinhole(24, 16, 70)


def poses_of(count):
    random = np.random.default_rng(0)
    turns = random.normal(size=(count, 4))
    return np.hstack([random.uniform(0.5, 1.8, (count, 3)), turns / np.linalg.norm(turns, axis=1)[:, None]])


def test_pictures_equal_the_program_s(scene, tmp_path):
    poses = poses_of(40).astype(np.float32)  # more than go to C at once
    file = write_poses(tmp_path / "poses.tum", poses)
    looks = ("--size", "24x16", "--fov", 70, "--depth", "--device", "cpu")
    report("render", scene.source, "--poses", file, "-o", tmp_path, *looks)
    renderer = Renderer(scene, "cpu", SMALL, threads=1)
    rgb, depth = renderer.draw_with_depth(poses)
    for view in range(40):
        np.testing.assert_array_equal(rgb[view], Image.open(tmp_path / f"{view:06}.png"))
        np.testing.assert_allclose(
            1000 * depth[view], Image.open(tmp_path / f"{view:06}-depth.png"), atol=0.51
        )
    out = np.zeros_like(rgb)
    assert renderer.draw(np.asfortranarray(poses, np.float64), out) is out and (out == rgb).all()
    assert renderer.draw(poses[:0]).shape == (0, 16, 24, 3)


def test_distances_are_the_room_s(scene):
    points = np.random.default_rng(0).uniform(0.3, (3.6, 2.6, 1.8), (5, 100, 3))
    truth = np.minimum(points, (4, 3, 2.2) - points).min(axis=-1)
    np.testing.assert_allclose(scene.distance(points), truth, atol=1.5 * scene.voxel)
    np.testing.assert_allclose(scene.gradient([0.4, 1.5, 1.1]), [1, 0, 0], atol=0.01)
    centre = scene.origin + scene.voxel * np.array([17, 12, 9])
    assert scene.distance(centre) == pytest.approx(scene.sdf[9, 12, 17], abs=1e-5)


def test_flights_equal_the_generator_s(scene, tmp_path):
    options = ("--images", "none", "--seed", 5, "--wind", 2, "--vehicle", "tello", "--state-noise", 1)
    generate(scene.source, tmp_path, 2, *options)
    task = Task(scene, "corpus", seed=5, wind=2, vehicle="tello", state_noise=1, **SHORT)
    for (_, number), stored in trajectories_in(tmp_path).items():
        for name, array in dataclasses.asdict(task.fly(number)).items():
            np.testing.assert_array_equal(array, stored[name])
        np.testing.assert_array_equal(task.route(number).path, stored["path"])


def test_a_plan_across_an_empty_room_is_straight(scene):
    route = Task(scene).plan([1, 1, 1], [3, 2, 1])
    assert route.shortest_length == pytest.approx(5**0.5, rel=1e-3)
    np.testing.assert_allclose(route.path[[0, -1]], [[1, 1, 1], [3, 2, 1]], atol=1e-5)
    with pytest.raises(splatwing.Error, match="inside an obstacle"):
        Task(scene).plan([0, 1, 1], [3, 2, 1])


def test_an_error_is_the_program_s_sentence(tmp_path):
    (broken := tmp_path / "broken.ply").write_text("ply\nnonsense")
    with pytest.raises(splatwing.Error) as caught:
        Scene(broken)
    assert refusal("import", broken, "-o", tmp_path / "scene.h5") == f"splatwing: {caught.value}"


POSES = poses_of(2)
MISUSES = [
    (ValueError, "not \\(N, 7\\)", lambda scene, draw: draw(POSES[0])),
    (TypeError, "real numbers", lambda scene, draw: draw([["a"] * 7])),
    (ValueError, "Pose 0 is not finite", lambda scene, draw: draw(POSES * np.nan)),
    (ValueError, "shape of out", lambda scene, draw: draw(POSES, np.zeros((1, 16, 24, 3), np.uint8))),
    (TypeError, "not uint8", lambda scene, draw: draw(POSES, np.zeros((2, 16, 24, 3)))),
    (ValueError, "contiguous", lambda scene, draw: draw(POSES, np.zeros((2, 16, 24, 3), np.uint8)[::-1])),
    (TypeError, "is a list", lambda scene, draw: draw(POSES, [])),
    (ValueError, "none of auto", lambda scene, draw: Renderer(scene, "tpu")),
    (splatwing.Error, "CUDA|GPU", lambda scene, draw: Renderer(scene, "cuda:999")),
    (TypeError, "Scene or Splats", lambda scene, draw: Renderer(scene.source)),
    (ValueError, "out of range", lambda scene, draw: Renderer(scene, supersample=2**32 + 1)),
    (ValueError, "width|size", lambda scene, draw: Camera.pinhole(0, 10)),
    (ValueError, "takes 5 numbers", lambda scene, draw: dataclasses.replace(SMALL, distortion=(0,))),
    (ValueError, "not \\(..., 3\\)", lambda scene, draw: scene.distance(POSES)),
    (ValueError, "read-only", lambda scene, draw: scene.sdf.fill(0)),
    (ValueError, "null", lambda scene, draw: Scene(scene.source + "\0.txt")),
    (TypeError, "no option 'wnid'", lambda scene, draw: Task(scene, wnid=1)),
    (ValueError, "wind is -1", lambda scene, draw: Task(scene, wind=-1)),
    (ValueError, "latency is 9", lambda scene, draw: Task(scene, latency=9)),
    (ValueError, "out of range", lambda scene, draw: Task(scene).fly(-1)),
    (splatwing.Error, "splats|memory", lambda scene, draw: Splats.create(2**60)),
]


@pytest.mark.parametrize(("kind", "words", "misuse"), MISUSES)
def test_misuse_raises(scene, kind, words, misuse):
    with pytest.raises(kind, match=words):
        misuse(scene, Renderer(scene, "cpu", SMALL).draw)


def test_what_is_closed_raises_and_what_needs_it_lives_on(scene):
    with pickle.loads(pickle.dumps(scene)) as own, Splats.create(100_000) as splats:
        task, grid, rows = Task(own, **SHORT), own.sdf, splats.rows
    gc.collect()
    for use in (
        lambda: own.distance([0, 0, 0]),
        lambda: Renderer(own),
        lambda: Task(own),
        lambda: splats.rows,
    ):
        with pytest.raises(ValueError, match="is closed"):
            use()
    assert (grid == scene.sdf).all() and not rows.any()
    np.testing.assert_array_equal(task.fly(0).pose, Task(scene, **SHORT).fly(0).pose)


def test_threads_share_a_renderer_even_as_it_closes(scene):
    renderer, poses = Renderer(scene, "cpu", SMALL, threads=1), poses_of(64)
    expected = renderer.draw(poses)

    def draw_until_closed():
        with pytest.raises(ValueError, match="is closed"):
            while True:
                assert (renderer.draw(poses) == expected).all()

    with ThreadPoolExecutor(3) as pool:
        jobs = [pool.submit(draw_until_closed) for _ in range(3)]
        time.sleep(0.2)
        renderer.close()
        for job in jobs:
            job.result()


@pytest.mark.parametrize(
    "hours_of_work",
    [
        "splatwing.Drones(scene, 1, pool=10**6, mode='image', min_length=1.5)",
        "splatwing.Renderer(scene, 'cpu', splatwing.Camera.pinhole(8, 8)).draw(np.ones((10**6, 7)))",
        "splatwing.evaluate(lambda seen: np.zeros((len(seen['step']), 4)), scene, min_length=1.5)",
    ],
)
def test_ctrl_c_stops_a_long_call(scene, hours_of_work):
    # The signal comes from a Python thread, which runs only if the call has released the GIL.
    script = f"""import os, signal, threading, numpy as np, splatwing
signal.signal(signal.SIGINT, signal.default_int_handler)
scene = splatwing.Scene({scene.source!r})
threading.Timer(0.5, os.kill, [os.getpid(), signal.SIGINT]).start()
{hours_of_work}"""
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, timeout=60)
    assert done.returncode == -signal.SIGINT and done.stderr.endswith("KeyboardInterrupt\n")
