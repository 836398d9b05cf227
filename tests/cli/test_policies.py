"""Compiled policies in their own processes: ones that fail, ones that are killed, and ONNX models."""

import json
import os
import subprocess
import time
from pathlib import Path

import numpy as np
import onnx
import pytest
from program import (
    BUILD,
    MOODY,
    command,
    evaluation,
    generate,
    refusal,
    report,
    rows_in,
    run,
    trajectories_in,
)


def in_mood(mood, after=0):
    return os.environ | {"MOOD": mood, "MOOD_AFTER": str(after)}


def start(*arguments, **options):
    return subprocess.Popen(command(*arguments), stderr=subprocess.PIPE, text=True, **options)


def wait_until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)


def is_gone(pid):
    try:
        return Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[0] == "Z"
    except OSError:
        return True


def children_of(process):
    return Path(f"/proc/{process.pid}/task/{process.pid}/children").read_text().split()


@pytest.fixture(scope="module")
def healthy(scene, tmp_path_factory):
    folder = tmp_path_factory.mktemp("healthy")
    report(*evaluation(scene, folder, MOODY))
    return rows_in(folder)


@pytest.mark.parametrize("options", [("--batch", 1, "--threads", 1), ("--batch", 3, "--threads", 3)])
def test_rows_depend_on_no_batch_or_thread_count(scene, tmp_path, healthy, options):
    report(*evaluation(scene, tmp_path, MOODY, *options))
    assert rows_in(tmp_path) == healthy


def test_an_episode_flies_alone_as_after_others(scene, tmp_path, healthy):
    parts = [report(*evaluation(scene, tmp_path, MOODY, "--shard", part)) for part in ("15/16", "1/2", "0/2")]
    assert [(part["flights_flown"], part["complete"]) for part in parts] == [
        (1, False),
        (7, False),
        (8, True),
    ]
    assert rows_in(tmp_path) == healthy


@pytest.mark.parametrize(
    ("mood", "words"),
    [
        ("abort", "died of signal 6"),
        ("exit", "exited with status 3"),
        ("refuse", "The policy failed: out of ideas."),
        ("short", "wrong shape: it wrote fewer values than (2, 1, 4)"),
        ("long", "wrong shape: it wrote more"),
    ],
)
def test_a_fault_is_named_and_the_run_resumes(scene, tmp_path, healthy, mood, words):
    arguments = evaluation(scene, tmp_path, MOODY, "--batch", 2)
    assert words in refusal(*arguments, env=in_mood(mood, after=8))
    assert not (tmp_path / "summary.json").exists()
    assert report(*arguments)["flights_kept"] >= 4
    assert rows_in(tmp_path) == healthy


def test_a_policy_that_hangs_is_ended(scene, tmp_path):
    done = run(*evaluation(scene, tmp_path, MOODY, "--policy-timeout", 2), env=in_mood("hang"))
    assert done.returncode == 1 and "The policy hangs: it gave no answer in 2 s" in done.stderr
    assert is_gone(done.stderr.partition(" hangs\n")[0].split()[-1])


def test_faults_stay_in_the_denominator(scene, tmp_path, healthy):
    for mood in ("nan", "abort"):
        done = run(*evaluation(scene, tmp_path / mood, MOODY, "--count-faults"), env=in_mood(mood))
        assert done.returncode == 0 and "they count as failures" in done.stdout
    rows = rows_in(tmp_path / "nan")
    assert rows == rows_in(tmp_path / "abort")
    changed = [row for row, before in zip(rows, healthy, strict=True) if row != before]
    assert changed and {(row["outcome"], row["steps"]) for row in changed} == {("fault", "10")}
    figures = json.loads((tmp_path / "nan/summary.json").read_text())["modes"]["point"]
    assert (figures["episodes"], figures["fault_rate"]) == (16, len(changed) / 16)


def test_a_killed_benchmark_takes_its_host_along(scene, tmp_path, healthy):
    arguments = evaluation(scene, tmp_path, MOODY, "--batch", 2, "--quiet")
    with start(*arguments, env=in_mood("hang", after=8)) as benchmark:
        host = benchmark.stderr.readline().split()[0]
        benchmark.kill()
    wait_until(lambda: is_gone(host))
    assert report(*arguments)["flights_kept"] >= 4
    assert rows_in(tmp_path) == healthy


def test_a_benchmark_killed_while_it_waits_leaves_no_block(scene, tmp_path):
    block = Path(f"/dev/shm/splatwing-test-{os.getpid()}")
    with start(*evaluation(scene, tmp_path, f"shm:test-{os.getpid()}")) as benchmark:
        wait_until(lambda: block.exists() and block.stat().st_size)
        children = children_of(benchmark)
        benchmark.kill()
    wait_until(lambda: not block.exists() and all(map(is_gone, children)))


@pytest.mark.parametrize("victim", ["policy", "benchmark"])
def test_either_side_of_a_named_block_notices_a_kill(scene, tmp_path, victim):
    name = f"test-{os.getpid()}"
    endless = ("--episodes", 200, "--max-steps", 3000, "--batch", 1)
    with (
        start(*evaluation(scene, tmp_path, f"shm:{name}", *endless)) as benchmark,
        start("host", MOODY, name) as policy,
    ):
        wait_until((tmp_path / "run.json").exists)
        killed, other = (policy, benchmark) if victim == "policy" else (benchmark, policy)
        killed.kill()
        assert f"The {victim} " in other.stderr.read().splitlines()[-1]
        assert other.wait() == 1
    assert not Path(f"/dev/shm/splatwing-{name}").exists()


def test_the_examples_reach_the_goal(scene, tmp_path):
    name, whole = f"test-{os.getpid()}", ("--max-steps", 1000, "--episodes", 2)
    with subprocess.Popen([BUILD / "examples/attach", name]) as policy:
        attached = report(*evaluation(scene, tmp_path / "attached", f"shm:{name}", *whole))
    assert (policy.returncode, attached["modes"]["point"]["sr"]) == (0, 1)
    assert "views" not in attached
    seeing = report(*evaluation(scene, tmp_path / "depth", BUILD / "examples/avoid_by_depth.so", *whole))
    assert seeing["modes"]["point"]["sr"] >= 0.75
    assert {row["inputs"] for row in rows_in(tmp_path / "depth")} == {"true depth, state, goal vector"}


def test_what_is_no_policy_is_refused(scene, tmp_path):
    def complaint(policy, *more, **options):
        return refusal(*evaluation(scene, tmp_path, policy, *more), **options)

    assert "There is no policy experd" in complaint("experd")
    assert "neither a shared library" in complaint(scene)
    assert "no function sw_policy_open" in complaint(BUILD / "libsplatwing.so")
    assert "cannot start: -no weights" in complaint(MOODY, "--policy-argument=-no weights")
    assert "states version 2" in complaint(MOODY, env=in_mood("newer"))
    assert not any(tmp_path.iterdir())


# ---- ONNX


def write_model(path, graph, **metadata):
    model = onnx.parser.parse_model(f'<ir_version: 8, opset_import: ["" : 17]> policy {graph}')
    onnx.helper.set_model_props(model, metadata)
    onnx.save(model, path)
    return path


# Each of its two commands is (mean level / 255, first depth / 10, questions so far / 100, first speed).
MEASURING = """
(uint8[B,H,W,3] rgb, float[B,H,W] depth, float[B,13] state, float[B,1] memory)
    => (float[B,2,4] action, float[B,1] memory_out)
<int64[1] zero = {0}, int64[1] one = {1}, float step = {1}, float[4] scale = {255, 10, 100, 1}>
{
    levels = Cast <to = 1> (rgb)
    flat = Flatten (levels)
    mean = ReduceMean <axes = [1]> (flat)
    depths = Flatten (depth)
    corner = Slice (depths, zero, one, one)
    speed = Slice (state, zero, one, one)
    memory_out = Add (memory, step)
    raw = Concat <axis = 1> (mean, corner, memory, speed)
    scaled = Div (raw, scale)
    command = Unsqueeze (scaled, one)
    action = Concat <axis = 1> (command, command)
}"""


def test_a_model_is_shown_what_its_corpus_would_hold(scene, tmp_path):
    generate(scene, tmp_path / "corpus", 1, "--fov", 70, "--filter", "classic", "--vehicle", "crazyflie")
    manifest = (tmp_path / "corpus/manifest.json").read_text()
    model = write_model(tmp_path / "measuring.onnx", MEASURING, splatwing_corpus=manifest)
    summary = report(*evaluation(scene, tmp_path / "run", model, "--episodes", 2))
    trained = json.loads(manifest)["settings"]
    assert summary["setup"]["camera"] == trained["cameras"][0]
    assert summary["protocol"]["task"]["vehicle"] == trained["vehicle"]
    assert (summary["setup"]["filter"], summary["overrides"]) == ("classic", [])
    assert summary["notes"] == ["Scenes seen in training: 1 of 1."]

    report(
        "rerender",
        tmp_path / "run/flights",
        scene,
        "-o",
        tmp_path / "seen",
        "--images",
        "lossless",
        "--depth",
    )
    flights = trajectories_in(tmp_path / "seen")
    assert len(flights) == 4
    for flight in flights.values():
        asked = np.arange(len(flight["action"]) - 1) // 2 * 2
        level, corner = flight["rgb"].mean(axis=(1, 2, 3)), flight["depth"][:, 0, 0] / 1000
        expected = [level[asked] / 255, corner[asked] / 10, asked / 200, flight["state"][asked, 0]]
        np.testing.assert_allclose(flight["action"][:-1].T, expected, atol=1e-4)

    changes = ("--episodes", 1, "--filter", "faithful", "--policy-hz", 7, "--vehicle", "default")
    overrides = report(*evaluation(scene, tmp_path / "changed", model, *changes))["overrides"]
    assert {"filter", "vehicle", "rate"} <= {sentence.split()[1] for sentence in overrides}


@pytest.mark.parametrize(
    ("graph", "words"),
    [
        ("(float[B,4] image) => (float[B,4] action) {action = Neg (image)}", 'an input named "image"'),
        ("(float[B,4] state) => (float[B,4] action) {action = Neg (state)}", "export it as float32 (B,13)"),
        ("(float[B,4] noise) => (float[B,4] out) {out = Neg (noise)}", "no output named action"),
        ("(float[B,5] noise) => (float[B,5] action) {action = Neg (noise)}", "action has the wrong shape"),
        ("(float[B,4] noise) => (float[B,4] action) {action = Nonesuch (noise)}", "cannot run"),
    ],
)
def test_a_model_of_the_wrong_form_is_refused(scene, tmp_path, graph, words):
    assert words in refusal(*evaluation(scene, tmp_path, write_model(tmp_path / "bad.onnx", graph)))


def test_cuda_without_its_runtime_is_refused(scene, tmp_path):
    model = write_model(tmp_path / "measuring.onnx", MEASURING)
    assert "onnxruntime-gpu" in refusal(*evaluation(scene, tmp_path, model, "--policy-device", "cuda"))


def test_telemetry_is_off_before_the_runtime_is_loaded(scene, tmp_path):
    model = write_model(tmp_path / "measuring.onnx", MEASURING)
    probe = {"SPLATWING_ONNXRUNTIME": str(BUILD / "tests/cli/runtime_probe.so"), "ORT_DISABLE_TELEMETRY": ""}
    done = run(*evaluation(scene, tmp_path, model), env=os.environ | probe)
    assert "loaded with ORT_DISABLE_TELEMETRY=1\n" in done.stderr
    assert "run pip install onnxruntime" in done.stderr
