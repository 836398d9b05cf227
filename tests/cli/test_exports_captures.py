"""The Python package, the exports and the videos, held against h5py's reading of the corpus.

tests/tools loads the exports with each tool's own reader. The name keeps this file from the sanitizers' run,
since ASan's runtime cannot load into Python.
"""

import json
import os
import pickle
import subprocess
import sys

import h5py
import numpy as np
import pyarrow.parquet as pq
import pytest
from PIL import Image
from program import BUILD, ROOT, generate, refusal, report, sentence, trajectories_in

sys.path.insert(0, str(ROOT / "python"))
import splatwing  # noqa: E402
from splatwing import _library  # noqa: E402
from splatwing.export import export, lerobot, selection  # noqa: E402


@pytest.fixture(scope="module")
def corpus(scene, tmp_path_factory):
    folder = tmp_path_factory.mktemp("corpus")
    generate(scene, folder, 3, "--depth", "--disturb", "--shard-size", 2)
    return folder


@pytest.fixture(scope="module")
def flights(corpus):
    return list(trajectories_in(corpus).values())


@pytest.fixture(autouse=True)
def short_clips(monkeypatch):
    monkeypatch.setattr(selection, "CLIP_PIXELS", 24 * 16 * 20)


def frames_of(video):
    words = ["ffmpeg", "-v", "error", "-i", f"file:{video}", "-sws_flags", "accurate_rnd+full_chroma_int"]
    words += ["-f", "rawvideo", "-pix_fmt", "rgb24", "-"]
    return np.frombuffer(subprocess.check_output(words), np.uint8).reshape(-1, 16, 24, 3)


def assert_looks_like(pictures, expected):
    """Video keeps brightness for each pixel, but colour only for larger areas."""
    assert np.shape(pictures) == expected.shape
    difference = np.asarray(pictures, int) - expected
    assert np.abs(difference @ (0.299, 0.587, 0.114)).mean(axis=(1, 2)).max() < 4
    assert np.abs(difference.mean(axis=(1, 2))).max() < 3


def test_the_binding_reads_what_h5py_reads(corpus, flights):
    opened = splatwing.Corpus(corpus)
    assert opened.scenes == ["room"] and [each.number for each in opened.trajectories] == [0, 1, 2]
    for trajectory, expected in zip(opened.trajectories, flights, strict=True):
        for name, rows in vars(opened.flight(trajectory)).items():
            np.testing.assert_array_equal(rows, expected[name], strict=True)
        np.testing.assert_array_equal(opened.rgb(trajectory, range(trajectory.frames)), expected["rgb"])
        np.testing.assert_array_equal(opened.depth(trajectory, range(3, 50, 7)), expected["depth"][3:50:7])
    for rows in (range(10**4, 10**4 + 1), range(-1, 2)):
        with pytest.raises(splatwing.Error, match="has only"):
            opened.rgb(trajectory, rows)
    opened.close()
    with pytest.raises(ValueError, match="closed"):
        opened.flight(trajectory)
    with pytest.raises(ImportError, match="sw_shard.first has another type"):
        _library.struct("sw_shard", first=_library.c.c_int)


def test_robomimic(corpus, flights, tmp_path):
    export("robomimic", corpus, tmp_path / "demos.hdf5", stride=2)
    with h5py.File(tmp_path / "demos.hdf5") as file:
        assert (file["mask/train"][:].tolist(), file["mask/valid"][0]) == ([b"demo_0", b"demo_1"], b"demo_2")
        assert file["data"].attrs["total"] == sum(len(demo["actions"]) for demo in file["data"].values())
        for demo, flight in zip(file["data"].values(), flights, strict=True):
            np.testing.assert_allclose(
                demo["actions"][:] * (3, 3, 3, 1.5), flight["action"][::2][:-1], atol=1e-6
            )
            assert demo["rewards"][-1] == demo["rewards"][:].sum() == 1
            for group, rows in (("obs", np.s_[:-1]), ("next_obs", np.s_[1:])):
                np.testing.assert_array_equal(demo[group]["rgb"], flight["rgb"][::2][rows])
                np.testing.assert_array_equal(demo[group]["state"], flight["state"][::2][rows])
                np.testing.assert_allclose(
                    demo[group]["depth"][..., 0], flight["depth"][::2][rows] / 1e3, 1e-6
                )


def test_minari(corpus, flights, tmp_path):
    export("minari", corpus, tmp_path / "room-v0", trajectories=2)
    with h5py.File(tmp_path / "room-v0/data/main_data.hdf5") as file:
        for episode, flight in zip(file.values(), flights[:2], strict=True):
            np.testing.assert_array_equal(episode["actions"], flight["action_flown"][:-1])
            assert np.flatnonzero(episode["terminations"]).tolist() == [len(flight["time"]) - 2]
            assert not episode["truncations"][:].any()
            for name in ("rgb", "depth", "state"):
                np.testing.assert_array_equal(episode["observations"][name], flight[name], strict=True)


def test_vint(corpus, flights, tmp_path):
    export("vint", corpus, tmp_path)
    names = [
        name
        for split in ("train", "test")
        for name in (tmp_path / "splits" / split / "traj_names.txt").read_text().split()
    ]
    for name, flight in zip(names, flights, strict=True):
        stored = (tmp_path / "data" / name / "traj_data.pkl").read_bytes()
        track, poses = pickle.loads(stored), flight["pose"][::10]
        assert b"_core" not in stored  # which NumPy 1 lacks
        np.testing.assert_array_equal(track["position"], poses[:, :2])
        turn = track["yaw"] - 2 * np.arctan2(poses[:, 5], poses[:, 6])
        assert np.abs(np.sin(turn / 2)).max() < 0.02 and np.abs(np.diff(track["yaw"])).max() < 1
        pictures = [Image.open(tmp_path / "data" / name / f"{row}.jpg") for row in range(len(poses))]
        assert_looks_like(pictures, flight["rgb"][::10])


def test_lerobot(corpus, flights, tmp_path, monkeypatch):
    monkeypatch.setattr(lerobot, "FILE_SECONDS", len(flights[0]["time"]) // 50 + 1)
    export("lerobot", corpus, tmp_path)
    table, episodes = pq.read_table(tmp_path / "data"), pq.read_table(tmp_path / "meta/episodes").to_pylist()
    assert [episode["data/file_index"] for episode in episodes] == [0, 0, 1]
    assert table["index"].to_pylist() == list(range(len(table)))
    for episode, flight in zip(episodes, flights, strict=True):
        rows = table[episode["dataset_from_index"] : episode["dataset_to_index"]]
        np.testing.assert_array_equal(rows["action"].to_pylist(), flight["action"])
        key = "videos/observation.images.front"
        film = frames_of(tmp_path / key / f"chunk-000/file-{episode[f'{key}/file_index']:03}.mp4")
        first, end = (round(50 * episode[f"{key}/{side}_timestamp"]) for side in ("from", "to"))
        assert_looks_like(film[first:end], flight["rgb"])
    stored = json.loads((tmp_path / "meta/stats.json").read_text())
    states = np.concatenate([flight["state"] for flight in flights]).astype(float)
    for measure in ("min", "max", "mean", "std"):
        np.testing.assert_allclose(
            stored["observation.state"][measure], getattr(states, measure)(0), atol=1e-9
        )
    np.testing.assert_allclose(stored["observation.state"]["q10"], np.quantile(states, 0.1, axis=0))


def script(*arguments, **options):
    environment = os.environ | {"SPLATWING_BUILD": str(BUILD), "PYTHON": sys.executable}
    words = [ROOT / "scripts/export", *arguments]
    return subprocess.run(words, capture_output=True, text=True, env=environment, **options)


def test_the_script_and_its_refusals(corpus, tmp_path):
    assert json.loads(script("vint", corpus, "-o", "a b", "--json", cwd=tmp_path).stdout)["episodes"] == 3
    assert "there already" in sentence(script("vint", corpus, "-o", tmp_path / "a b"))
    for words, arguments in [
        ("flights-v0", ("minari", corpus)),
        ("no scene hall", ("vint", corpus, tmp_path / "new", ["hall"])),
        ("must divide", ("vint", corpus, tmp_path / "new", [], None, 3)),
        ("manifest.json", ("vint", tmp_path)),
    ]:
        with pytest.raises(splatwing.Error, match=words):
            export(*arguments, *[tmp_path / "new"] * (len(arguments) == 2))
    assert [path.name for path in tmp_path.iterdir()] == ["a b"]


def test_video(corpus, flights, tmp_path):
    name = "-a:b %d.mp4"
    result = json.loads(
        subprocess.check_output([BUILD / "splatwing", "video", corpus, f"-o{name}", "--json"], cwd=tmp_path)
    )
    assert [flight["trajectory"] for flight in result["flights"]] == [0, 1, 2]
    assert_looks_like(frames_of(tmp_path / name), np.concatenate([flight["rgb"] for flight in flights]))
    one = report("video", corpus, "-o", tmp_path / name, "--scene", "room", "--trajectory", 2)
    assert one["frames"] == len(flights[2]["time"])


def test_video_without_a_working_ffmpeg(corpus, tmp_path):
    words, only_here = ("video", corpus, "-o", tmp_path / "a.mp4"), {"PATH": str(tmp_path)}
    assert "install ffmpeg" in refusal(*words, env=only_here)
    (tmp_path / "ffmpeg").write_text("#!/bin/sh\necho Unknown encoder >&2; exit 1")
    (tmp_path / "ffmpeg").chmod(0o755)
    assert "a.mp4: Unknown encoder." in refusal(*words, env=only_here)
    assert [path.name for path in tmp_path.iterdir()] == ["ffmpeg"]
