"""scripts/ray on a real cluster of this machine's own."""

import json
import os
import subprocess
import sys
import time

import psutil
import pytest
import ray
from program import BUILD, QUICK, ROOT, files_in, generate, report

OPTIONS = ("--images", "jpeg", "--shard-size", 1)
COUNT = 24


@pytest.fixture(scope="module")
def address(tmp_path_factory):
    # Without this file Ray asks the clouds' metadata servers where it runs, even with its statistics off.
    home = tmp_path_factory.mktemp("home")
    (home / "ray_bootstrap_config.yaml").write_text("{}")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("HOME", str(home))
        cluster = ray.init("local", num_cpus=2, include_dashboard=False, object_store_memory=100 << 20)
        yield cluster.address_info["address"]
    ray.shutdown()


def start(address, scene, folder, *more):
    words = [ROOT / "scripts/ray", "--address", address, "--cpus", 1, "--parts", 4, "generate", scene]
    words += ["-o", folder, "--trajectories", COUNT, *QUICK, *OPTIONS, "--json", *more]
    environment = os.environ | {"SPLATWING_BUILD": str(BUILD), "PYTHON": sys.executable}
    return subprocess.Popen(
        map(str, words), env=environment, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True
    )


def program_with_a_draft():
    """The cluster's processes are all this one's descendants."""
    for process in psutil.Process().children(recursive=True):
        try:
            if any("shard-" in file.path and ".partial" in file.path for file in process.open_files()):
                process.suspend()
                return process
        except psutil.Error:
            continue
    return None


def test_a_worker_is_killed_in_the_middle_of_a_shard(address, scene, tmp_path):
    generate(scene, tmp_path / "alone", COUNT, *OPTIONS)
    driver = start(address, scene, tmp_path / "spread")
    while not (program := program_with_a_draft()):
        assert driver.poll() is None, driver.stderr.read()
        time.sleep(0.01)
    worker = program.parent()
    assert worker.name().startswith("ray::")
    worker.kill()
    printed, said = driver.communicate(timeout=120)
    assert driver.returncode == 0 and json.loads(printed)["parts"] == 4, said
    assert not program.is_running() or program.status() == psutil.STATUS_ZOMBIE
    assert files_in(tmp_path / "spread") == files_in(tmp_path / "alone")
    assert report("verify", tmp_path / "spread", scene)["trajectories"] == COUNT


def test_a_refusal_reaches_the_user(address, scene, tmp_path):
    driver = start(address, scene, tmp_path / "out", "--speed", 99)
    said = driver.communicate(timeout=120)[1]
    assert driver.returncode == 1 and "--speed" in said.splitlines()[-1] and not (tmp_path / "out").exists()
