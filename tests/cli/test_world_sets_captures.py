"""The built-in worlds through the program."""

import json

import h5py
from program import refusal, report


def test_a_set_stands_for_the_worlds_that_scenes_lists(tmp_path):
    listed = report("scenes")
    assert [len(listed[f"builtin:{name}"]) for name in ("train", "val", "test")] == [94, 5, 5]
    # The last of five parts needs the set's last world alone.
    arguments = ("generate", "builtin:test", "-o", tmp_path, "--trajectories", 1, "--images", "none")
    report(*arguments, "--shard", "4/5")
    manifest = json.loads((tmp_path / "manifest.json").read_text())
    (scene,) = manifest["scenes"]
    assert scene["source"] == listed["builtin:test"][-1]
    assert scene["worlds_version"] == listed["worlds_version"]

    scene.update(worlds_version=99, hash="0" * 16)
    (tmp_path / "manifest.json").write_text(json.dumps(manifest))
    assert "version 99 of the built-in worlds" in refusal(*arguments, "--shard", "4/5")


def test_a_scene_file_records_the_worlds_version(tmp_path):
    path = tmp_path / "wood.h5"
    version = report("import", "builtin:forest-1", "-o", path)["worlds_version"]
    assert version == report("scenes")["worlds_version"] == report("info", path)["worlds_version"]
    with h5py.File(path) as scene:
        assert scene.attrs["worlds_version"] == version


def test_a_set_is_refused_where_one_scene_is_needed(tmp_path):
    assert "such as builtin:indoor-0" in refusal("import", "builtin:train", "-o", tmp_path / "a.h5", status=2)
