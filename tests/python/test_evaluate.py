"""Python policies in the benchmark, held to the rows of the same policy compiled."""

import inspect
import os
import shutil
import subprocess
import sys

import numpy as np
import pytest
import splatwing
from program import MOODY, command, evaluation, report, rows_in, trajectories_in
from splatwing import Needs, client
from waypoint_policy import WaypointPolicy

SMALL = {"episodes": 8, "seeds": 2, "max_steps": 30, "modes": ["point"], "min_length": 1.5, "max_length": 3}
NEEDS = Needs((), (16, 12), history=2, noise=1, memory=1, rate=10)
BLIND = Needs(["state"])


def moody(seen):
    """tests/cli/moody_policy.c"""
    seen["memory"] += seen["rgb_history"][:, 0, 6, :1, 0] / np.float32(1000)
    return np.hstack([0 * seen["noise"] + 0.5, seen["noise"] / 10, 0 * seen["noise"], seen["memory"]])


@pytest.fixture(scope="module")
def compiled(scene, tmp_path_factory):
    folder = tmp_path_factory.mktemp("compiled")
    report(*evaluation(scene.source, folder, MOODY, "--name", "moody"))
    return rows_in(folder)


def test_evaluate_gives_the_command_line_s_rows(scene, compiled, tmp_path):
    results = splatwing.evaluate(moody, scene, tmp_path, needs=NEEDS, batch=3, **SMALL)
    assert results.rows == compiled and results.report == tmp_path / "report.html"
    assert results.summary["modes"]["point"]["episodes"] == 16
    with pytest.raises(splatwing.Error, match="may be another policy's"):
        splatwing.evaluate(moody, scene, tmp_path, needs=NEEDS, **SMALL)
    assert splatwing.evaluate(moody, scene, tmp_path, needs=NEEDS, resume=True, **SMALL).rows == compiled


def start_client(folder, name, policy="moody"):
    """A copy of the one file, in a Python that cannot find the package."""
    shutil.copy(client.__file__, folder / "splatwing_client.py")
    script = f"""import sys; sys.modules["splatwing"] = None
import numpy as np
from splatwing_client import Needs, serve
{inspect.getsource(moody)}
serve({policy}, {name!r}, {NEEDS})"""
    return subprocess.Popen([sys.executable, "-c", script], cwd=folder, stderr=subprocess.PIPE, text=True)


def test_the_client_alone_gives_them_too(scene, compiled, tmp_path):
    name = f"python-{os.getpid()}"
    with start_client(tmp_path, name) as policy:
        report(*evaluation(scene.source, tmp_path / "run", f"shm:{name}", "--name", "moody"))
    assert policy.returncode == 0 and rows_in(tmp_path / "run") == compiled


def test_the_client_notices_a_killed_benchmark(scene, tmp_path):
    name, talking = f"python-{os.getpid()}", "lambda seen: print('asked', file=sys.stderr) or moody(seen)"
    arguments = evaluation(
        scene.source, tmp_path / "run", f"shm:{name}", "--episodes", 200, "--max-steps", 3000
    )
    with start_client(tmp_path, name, talking) as policy, subprocess.Popen(command(*arguments)) as benchmark:
        assert policy.stderr.readline() == "asked\n"
        benchmark.kill()
        assert "The benchmark has died" in policy.stderr.read()


@pytest.mark.parametrize(
    ("kind", "words", "policy", "options"),
    [
        (ZeroDivisionError, "by zero", lambda seen: 1 / 0, {}),
        (ValueError, r"wrong shape: \(4,\)", lambda seen: np.zeros(4), {}),
        (TypeError, "NoneType", lambda seen: None, {}),
        (ValueError, "wnid", moody, {"wnid": 1}),
        (splatwing.Error, "No route", moody, {"min_length": 20, "max_length": 30}),
    ],
)
def test_failures_are_raised_and_leave_nothing_behind(scene, kind, words, policy, options):
    with pytest.raises(kind, match=words):
        splatwing.evaluate(policy, scene, needs=BLIND, **SMALL | options)
    with pytest.raises(ChildProcessError):
        os.wait()


def test_the_waypoint_adapter(scene, tmp_path):
    masks = set()

    def predict(context, goal, goal_is_masked):
        assert context.shape[1:] == (18, 8, 12) and goal.shape[1:] == (3, 8, 12)
        assert context.dtype == np.float32 and -2.2 < context.min() < 0 < context.max() < 2.7
        masks.update(goal_is_masked.tolist())
        return np.tile(np.arange(1, 6)[:, None] * [1, 1, 1, 0], (len(goal), 1, 1))  # ahead and to the left

    options = SMALL | {"modes": ["image", "free"], "episodes": 1, "max_steps": 50}
    results = splatwing.evaluate(WaypointPolicy(predict, size=(12, 8)), scene, tmp_path, **options)
    assert masks == {False, True} and results.rows[0]["inputs"] == "rgb history, goal rgb"
    for flight in trajectories_in(tmp_path / "flights").values():
        assert flight["action"][10, 1] > 0 and flight["state"][-2, 11] > 0.01  # it turns left
