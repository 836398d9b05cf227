"""Stopping, resuming, extending and sharing a corpus's folder: nothing is lost or overwritten."""

import json
import os
import shutil
import signal
import subprocess
import time

import numpy as np
import pytest
from program import (
    PROGRAM,
    QUICK,
    ROOT,
    command,
    files_in,
    generate,
    refusal,
    report,
    sentence,
    trajectories_in,
    write_room,
)

SETTINGS = ("--shard-size", 2, "--size", "8x8")
COUNT = 5


@pytest.fixture(scope="module")
def unbroken(scene, tmp_path_factory):
    folder = tmp_path_factory.mktemp("unbroken")
    generate(scene, folder, COUNT, *SETTINGS)
    return folder


@pytest.fixture
def copy(unbroken, tmp_path):
    return shutil.copytree(unbroken, tmp_path / "copy")


def start(scene, folder, count):
    words = command("generate", scene, "-o", folder, "--trajectories", count, *QUICK, *SETTINGS, "--quiet")
    return subprocess.Popen(words, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True)


def identities(folder):
    return {path.name: (path.stat().st_ino, path.stat().st_mtime_ns) for path in folder.glob("*/*.h5")}


def test_writes_only_what_is_missing_and_clears_its_own_drafts(scene, unbroken, copy):
    (copy / "room/shard-00002.h5").rename(copy / "room/shard-00002.h5.0123abcd.partial")
    (copy / "manifest.json.0123abcd.partial").touch()
    foreign = ["room/notes.0123abcd.partial", "room/shard-00100.h5.0123abcd.partial"]
    for name in foreign:
        (copy / name).touch()
    before = identities(copy)
    result = generate(scene, copy, COUNT, *SETTINGS)
    assert (result["trajectories_written"], result["trajectories_kept"]) == (2, 3)
    assert before.items() < identities(copy).items()
    assert files_in(copy) == files_in(unbroken) | dict.fromkeys(foreign, b"")


def test_restores_a_lost_manifest(scene, unbroken, copy):
    (copy / "manifest.json").unlink()
    assert generate(scene, copy, COUNT, *SETTINGS)["trajectories_written"] == 0
    assert files_in(copy) == files_in(unbroken)


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGKILL])
def test_resumes_after_a_signal(scene, unbroken, tmp_path, stop):
    with start(scene, tmp_path, 100_000) as process:
        while process.poll() is None and not (tmp_path / "room/shard-00000.h5").exists():
            time.sleep(0.002)
        process.send_signal(stop)
        _, said = process.communicate()
    finished = len(trajectories_in(tmp_path))
    if stop == signal.SIGINT:
        assert process.returncode == 1 and "the same command resumes" in said
        assert not list(tmp_path.rglob("*.partial"))
        assert json.loads((tmp_path / "manifest.json").read_text())["trajectories"] == finished
    result = generate(scene, tmp_path, finished + 4, *SETTINGS)
    assert (result["trajectories_kept"], result["trajectories_written"]) == (finished, 4)
    assert not list(tmp_path.rglob("*.partial"))
    for name in ("room/shard-00000.h5", "room/shard-00002.h5"):
        assert (tmp_path / name).read_bytes() == (unbroken / name).read_bytes()


def test_more_trajectories_extend_and_fewer_remove_nothing(scene, unbroken, tmp_path):
    generate(scene, tmp_path, 1, *SETTINGS)
    before = identities(tmp_path)
    assert generate(scene, tmp_path, COUNT, *SETTINGS)["trajectories_written"] == COUNT - 1
    assert generate(scene, tmp_path, 2, *SETTINGS)["trajectories_written"] == 0
    assert before.items() < identities(tmp_path).items()
    np.testing.assert_equal(trajectories_in(tmp_path), trajectories_in(unbroken))


@pytest.mark.parametrize("parts", [2, 4])
def test_parts_add_up_to_the_whole(scene, unbroken, tmp_path, parts):
    runs = [
        generate(scene, tmp_path, COUNT, *SETTINGS, "--shard", f"{i}/{parts}") for i in range(parts)[::-1]
    ]
    assert all(run["trajectories_written"] < COUNT and run["trajectories_kept"] == 0 for run in runs)
    assert files_in(tmp_path) == files_in(unbroken)


def test_processes_on_one_folder_do_no_harm(scene, unbroken, tmp_path):
    for process in [start(scene, tmp_path, count) for count in (COUNT, 3, COUNT)]:
        _, said = process.communicate()
        assert process.returncode == 0, said
    np.testing.assert_equal(trajectories_in(tmp_path), trajectories_in(unbroken))
    assert json.loads((tmp_path / "manifest.json").read_text())["trajectories"] == COUNT


def again(scene, folder, *changes):
    before = files_in(folder)
    said = refusal("generate", scene, "-o", folder, "--trajectories", 9, *QUICK, *SETTINGS, *changes)
    assert files_in(folder) == before
    return said


@pytest.mark.parametrize(
    ("change", "words"),
    [
        (("--seed", 1), "seed: 0 there, 1 now"),
        (("--size", "8x9"), "cameras.0.height: 8 there, 9 now"),
        (("--images", "jpeg"), "images: lossless there, jpeg now"),
        (("--depth",), "depth: off there, on now"),
        (("--filter", "classic"), "filter: faithful there, classic now"),
        (("--speed", 0.7), "pilot.cruise_speed"),
    ],
)
def test_refuses_other_settings(scene, copy, change, words):
    assert words in again(scene, copy, *change)
    (copy / "manifest.json").unlink()  # the shards know their settings too
    assert words in again(scene, copy, *change)


def test_refuses_a_changed_scene(capture, copy, tmp_path):
    assert "scale: 1 there, 1.5 now" in again(capture, copy, "--up", "+z", "--scale", 1.5)
    other = write_room(tmp_path / "room.ply", (4, 3.5, 2.2))
    assert "differs" in again(other, copy, "--up", "+z")


def test_refuses_a_changed_scene_among_namesakes_and_adds_a_further_one(tmp_path):
    out, options = tmp_path / "out", ("--up", "+z", "--images", "none")
    rooms = [write_room(tmp_path / f"{i}/room.ply", (3 + 0.2 * i, 2, 2.2)) for i in range(3)]
    report("generate", *rooms[:2], "-o", out, "--trajectories", 1, *QUICK, *options)
    for changed in (rooms[1:], rooms[2:]):
        assert "differs" in refusal("generate", *changed, "-o", out, "--trajectories", 1, *QUICK, *options)
    result = report("generate", *rooms, "-o", out, "--trajectories", 1, *QUICK, *options)
    assert (result["trajectories_kept"], result["trajectories_written"]) == (2, 1)


def test_stores_no_name_of_the_users_folders(scene, tmp_path):
    private = tmp_path / "secret-client"
    private.mkdir()
    generate(shutil.copy(scene, private), private / "out", 1)
    assert not any(b"secret-client" in content for content in files_in(private / "out").values())
    assert report("info", private / "out")["scenes"][0]["source"] == "room.h5"


def test_names_a_cut_or_misplaced_shard(scene, copy):
    shard = copy / "room/shard-00002.h5"
    whole = shard.read_bytes()
    shard.write_bytes(whole[:-100])
    assert "shard-00002.h5 is cut off" in again(scene, copy)
    assert "shard-00002.h5 is cut off" in refusal("info", copy)
    shard.unlink()
    (copy / "room/shard-00006.h5").write_bytes(whole)
    assert "shard-00006.h5 holds other trajectories" in again(scene, copy)


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ('"format_version": 1', '"format_version": 2', "version 2"),
        ('"splatwing-corpus"', '"web-app"', "not a Splatwing corpus"),
        ('"name": "room"', '"name": "../room"', "damaged"),
        ('"scenes": [', "", "not valid"),
    ],
)
def test_refuses_a_later_foreign_or_damaged_manifest(scene, copy, old, new, words):
    manifest = copy / "manifest.json"
    manifest.write_text(manifest.read_text().replace(old, new))
    assert words in again(scene, copy)


def test_a_scene_that_fails_does_not_cost_those_before_it(scene, unbroken, tmp_path):
    (tmp_path / "cut.h5").write_bytes(scene.read_bytes()[:5000])
    words = ("-o", tmp_path / "out", "--trajectories", COUNT, *QUICK, *SETTINGS)
    assert "cut.h5" in refusal("generate", scene, tmp_path / "cut.h5", *words)
    np.testing.assert_equal(trajectories_in(tmp_path / "out"), trajectories_in(unbroken))


def test_a_scene_that_is_named_twice_is_written_once(scene, unbroken, tmp_path):
    again = shutil.copy(scene, tmp_path / "again.h5")
    assert generate(scene, tmp_path / "out", COUNT, scene, again, *SETTINGS)["trajectories_written"] == COUNT
    assert files_in(tmp_path / "out") == files_in(unbroken)


def as_array_task(scene, folder, task, last, count, **more):
    job = {"TASK_ID": task, "TASK_MAX": last, "TASK_COUNT": count}
    given = (
        {f"SLURM_ARRAY_{key}": value for key, value in job.items()} | {"SPLATWING_PROGRAM": PROGRAM} | more
    )
    words = command("generate", scene, "-o", folder, "--trajectories", COUNT, *QUICK, *SETTINGS)[1:]
    environment = os.environ | {key: str(value) for key, value in given.items()}
    return subprocess.run(
        [ROOT / "scripts/slurm.sbatch", *words], env=environment, capture_output=True, text=True
    )


def test_the_slurm_script_and_a_task_that_is_submitted_again(scene, unbroken, tmp_path):
    assert as_array_task(scene, tmp_path, 0, 1, 2).returncode == 0
    assert len(trajectories_in(tmp_path)) == 4
    assert "SPLATWING_PARTS" in sentence(as_array_task(scene, tmp_path, 1, 1, 1), status=2)
    assert as_array_task(scene, tmp_path, 1, 1, 1, SPLATWING_PARTS=2).returncode == 0
    assert files_in(tmp_path) == files_in(unbroken)
