"""kill -9 at seeded random times. The name keeps it from the sanitizers' run, for which it is too long."""

import random
import signal
import subprocess
import time

from program import QUICK, command, files_in, report, write_room

KILLS = 50


def test_a_run_that_is_killed_again_and_again_ends_as_an_unbroken_one(scene, tmp_path):
    other = tmp_path / "other.h5"
    report("import", write_room(tmp_path / "other.ply", (3, 3, 2.2), 0.15), "--up", "+z", "-o", other)
    options = (*QUICK, "--size", 4, "--images", "jpeg", "--shard-size", 1, "--renderers", 2, "--quiet")

    def start(folder):
        words = command("generate", other, scene, "-o", folder, "--trajectories", 3, *options)
        return subprocess.Popen(words, stdout=subprocess.DEVNULL)

    began = time.monotonic()
    assert start(tmp_path / "unbroken").wait() == 0
    span, unbroken = time.monotonic() - began, files_in(tmp_path / "unbroken")
    shards = {name: data for name, data in unbroken.items() if name.endswith(".h5")}

    chance, kills, finished, stages = random.Random(7), 0, 0, set()
    while kills < KILLS or (tmp_path / str(finished)).exists():
        folder = tmp_path / str(finished)
        before = len(list(folder.glob("*/*.h5")))
        process = start(folder)
        if kills < KILLS:
            # Half are timed from a new shard, so that some fall late however busy the machine is.
            is_late = chance.random() < 0.5
            while is_late and process.poll() is None and len(list(folder.glob("*/*.h5"))) == before:
                time.sleep(0.001)
            time.sleep(chance.uniform(0, span / (16 if is_late else 2)))
            process.kill()
        if process.wait() == 0:
            assert files_in(folder) == unbroken
            finished += 1
            continue
        assert process.returncode == -signal.SIGKILL
        kills += 1
        named = {name: data for name, data in files_in(folder).items() if name.endswith(".h5")}
        assert named.items() <= shards.items()
        stages.add(len(named))
    assert len(stages) > 2  # the kills fell all through the run
