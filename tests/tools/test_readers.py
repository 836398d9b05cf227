"""Each export, read by its tool's own reader and held against h5py's reading of the corpus."""

import os
import shutil
import sys
from pathlib import Path

import numpy as np
import pytest
from program import generate, trajectories_in
from splatwing.export import export, lerobot


@pytest.fixture(scope="module")
def corpus(scene, tmp_path_factory):
    folder = tmp_path_factory.mktemp("corpus")
    generate(scene, folder, 3, "--size", "64x48", "--depth", "--disturb")
    return folder


@pytest.fixture(scope="module")
def flights(corpus):
    return list(trajectories_in(corpus).values())


def assert_looks_like(tensor, expected):
    """`tensor` is (3, height, width), from 0 to 1. Video keeps colour only for areas, not for each pixel."""
    difference = 255 * tensor.permute(1, 2, 0).numpy() - expected
    assert np.abs(difference @ (0.299, 0.587, 0.114)).mean() < 3
    assert np.abs(difference.mean(axis=(0, 1))).max() < 3


@pytest.mark.parametrize("stride", [1, 5])
def test_lerobot(corpus, flights, tmp_path, monkeypatch, stride):
    monkeypatch.setenv("HF_HOME", str(tmp_path / "cache"))
    from lerobot.datasets.lerobot_dataset import LeRobotDataset

    monkeypatch.setattr(lerobot, "FILE_SECONDS", len(flights[0]["time"]) // 50 + 1)  # so there are two files
    export("lerobot", corpus, tmp_path / "set", stride=stride)
    ahead = {"action": [0, stride / 50]}
    dataset = LeRobotDataset("local/flights", tmp_path / "set", delta_timestamps=ahead, video_backend="pyav")
    assert (dataset.num_episodes, dataset.fps) == (3, 50 // stride)
    assert dataset.meta.stats["observation.images.front"]["mean"].shape == (3, 1, 1)
    first = 0
    for number, flight in enumerate(flights):
        rows = range(0, len(flight["time"]), stride)
        for place in (0, len(rows) // 2, len(rows) - 1):
            item, row, then = dataset[first + place], rows[place], rows[min(place + 1, len(rows) - 1)]
            assert (item["episode_index"], item["frame_index"], item["task"]) == (number, place, lerobot.TASK)
            np.testing.assert_array_equal(item["observation.state"], flight["state"][row])
            np.testing.assert_array_equal(item["action"], flight["action"][[row, then]])
            assert_looks_like(item["observation.images.front"], flight["rgb"][row])
        first += len(rows)
    assert len(dataset) == first


def test_robomimic(corpus, flights, tmp_path):
    from robomimic.utils import obs_utils
    from robomimic.utils.dataset import SequenceDataset

    export("robomimic", corpus, tmp_path / "demos.hdf5")
    obs_utils.initialize_obs_utils_with_obs_specs(
        {"obs": {"low_dim": ["state"], "rgb": ["rgb"], "depth": ["depth"]}}
    )
    dataset = SequenceDataset(
        str(tmp_path / "demos.hdf5"),
        ("state", "rgb", "depth"),
        ("actions", "rewards", "dones"),
        seq_length=4,
        filter_by_attribute="train",
    )
    steps = [len(flight["time"]) - 1 for flight in flights[:2]]
    assert len(dataset) == sum(steps)
    item, flight = dataset[steps[0] + 20], flights[1]
    np.testing.assert_allclose(item["actions"] * (3, 3, 3, 1.5), flight["action"][20:24], atol=1e-6)
    np.testing.assert_array_equal(item["obs"]["rgb"], flight["rgb"][20:24])
    np.testing.assert_array_equal(item["next_obs"]["state"], flight["state"][21:25])
    np.testing.assert_allclose(item["obs"]["depth"][..., 0], flight["depth"][20:24] / 1000, 1e-6)


def test_minari(corpus, flights, tmp_path, monkeypatch):
    monkeypatch.setenv("MINARI_DATASETS_PATH", str(tmp_path))
    import minari

    export("minari", corpus, tmp_path / "flights-v0")
    dataset = minari.load_dataset("flights-v0")
    assert dataset.total_steps == sum(len(flight["time"]) - 1 for flight in flights)
    for episode, flight in zip(dataset.iterate_episodes(), flights, strict=True):
        for name in ("rgb", "depth", "state"):
            np.testing.assert_array_equal(episode.observations[name], flight[name])
        np.testing.assert_array_equal(episode.infos["expert_action"], flight["action"])
        assert {name: rows[9] for name, rows in episode.observations.items()} in dataset.observation_space
        assert episode.actions[9] in dataset.action_space and episode.terminations[-1]


@pytest.mark.skipif("VINT" not in os.environ, reason="set VINT to a checkout of visualnav-transformer")
def test_vint(corpus, flights, tmp_path):
    folder = tmp_path / "set"
    spacing = export("vint", corpus, folder)["metric_waypoint_spacing"]
    reader = Path("train/vint_train/data")
    shutil.copytree(Path(os.environ["VINT"], reader), tmp_path / reader)
    with open(tmp_path / reader / "data_config.yaml", "a") as settings:
        settings.write("\n" + (folder / "data_config.yaml").read_text())
    sys.path.insert(0, str(tmp_path / "train"))
    from vint_train.data.vint_dataset import ViNT_Dataset

    dataset = ViNT_Dataset(
        str(folder / "data"),
        str(folder / "splits/train"),
        "splatwing",
        image_size=(64, 48),
        waypoint_spacing=1,
        min_dist_cat=0,
        max_dist_cat=20,
        min_action_distance=0,
        max_action_distance=20,
        negative_mining=False,
        len_traj_pred=5,
        learn_angle=False,
        context_size=2,
    )
    context, _, waypoints, *_ = dataset[3]  # the first flight's frame 5, after two of context
    assert_looks_like(context[-3:], flights[0]["rgb"][50])
    pose = flights[0]["pose"][50:101:10]
    ahead = (pose[1:, :2] - pose[0, :2]) @ (1, 1j) * np.exp(-2j * np.arctan2(pose[0, 5], pose[0, 6]))
    np.testing.assert_allclose(spacing * waypoints.numpy() @ (1, 1j), ahead, atol=0.02)
