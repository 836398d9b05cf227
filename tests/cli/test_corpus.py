"""What a corpus holds."""

import io
import json
import subprocess

import h5py
import numpy as np
import pytest
from PIL import Image
from program import BUILD, files_in, generate, report, trajectories_in, write_poses, write_room

SETTINGS = ("--depth", "--shard-size", 2, "--seed", 2**64 - 1)


@pytest.fixture(scope="module")
def corpus(scene, tmp_path_factory):
    folder = tmp_path_factory.mktemp("corpus")
    generate(scene, folder, 3, *SETTINGS, "--threads", 2)
    return folder


def test_layout(corpus):
    assert sorted(files_in(corpus)) == [
        "manifest.json",
        "room/shard-00000.h5",
        "room/shard-00002.h5",
        "room/shards.index",
    ]
    assert list(trajectories_in(corpus)) == [("room", 0), ("room", 1), ("room", 2)]
    with h5py.File(corpus / "room/shard-00002.h5") as shard:
        flight = shard["traj_000002"]
        frames, points = len(flight["time"]), len(flight["path"])
        assert {name: (data.shape, data.dtype) for name, data in flight.items()} == {
            "time": ((frames,), "f4"),
            "pose": ((frames, 7), "f4"),
            "state": ((frames, 13), "f4"),
            "action": ((frames, 4), "f4"),
            "action_flown": ((frames, 4), "f4"),
            "path": ((points, 3), "f4"),
            "rgb": ((frames, 16, 24, 3), "u1"),
            "depth": ((frames, 16, 24), "u2"),
        }
        assert flight["action_flown"] == flight["action"]  # one dataset with two names
        assert all(data.attrs["units"] for data in flight.values())
        assert flight["pose"].attrs["frame"] == "world"
        assert len(flight["state"].attrs["columns"].split()) == 13


def test_flights_are_what_their_labels_say(corpus):
    for flight in trajectories_in(corpus).values():
        np.testing.assert_allclose(flight["time"], np.arange(len(flight["time"])) / 50, atol=1e-5)
        to_goal = np.linalg.norm(flight["pose"][:, :3] - flight["goal"], axis=1)
        assert to_goal[-1] <= 0.1
        np.testing.assert_allclose(np.linalg.norm(flight["state"][:, 6:9], axis=1), to_goal, atol=1e-4)
        length = np.linalg.norm(np.diff(flight["path"], axis=0), axis=1).sum()
        assert flight["path_length"] == pytest.approx(length, rel=1e-4)
        assert 1.5 <= flight["shortest_length"] <= 3


def check_statistics(stored, flights):
    assert stored["trajectories"] == len(flights)
    assert stored["frames"] == sum(len(flight["time"]) for flight in flights)
    for field in ("action", "state"):
        rows = np.concatenate([flight[field] for flight in flights]).astype(float)
        for measure in ("min", "max", "mean", "std"):
            expected = getattr(rows, measure)(axis=0)
            np.testing.assert_allclose(stored["statistics"][field][measure], expected, rtol=1e-5, atol=1e-6)


def test_manifest_and_info(corpus, scene):
    manifest = json.loads((corpus / "manifest.json").read_text())
    assert manifest["format_version"] == 1
    assert manifest["settings"]["seed"] == str(2**64 - 1)
    assert [entry["hash"] for entry in manifest["scenes"]] == [report("info", scene)["hash"]]
    check_statistics(manifest, list(trajectories_in(corpus).values()))
    info = report("info", corpus)
    assert (info["kind"], info["trajectories"], info["frames"]) == ("corpus", 3, manifest["frames"])
    assert info["bytes"] == sum(path.stat().st_size for path in corpus.glob("*/*.h5"))


def test_flown_actions_give_the_stored_poses(corpus, scene):
    for flight in trajectories_in(corpus).values():
        given = flight["pose"][0].tobytes() + flight["action_flown"].tobytes()
        replayed = subprocess.check_output([BUILD / "tests/cli/replay", corpus, scene], input=given)
        assert replayed == flight["pose"].tobytes()


def test_stored_poses_give_the_stored_pictures(corpus, scene, tmp_path):
    flights = trajectories_in(corpus).values()
    pose, rgb, depth = (np.concatenate([f[key][::-17] for f in flights]) for key in ("pose", "rgb", "depth"))
    poses = write_poses(tmp_path / "poses.tum", pose)
    report("render", scene, "--poses", poses, "-o", tmp_path, "--size", "24x16", "--depth")
    assert len(np.unique(rgb, axis=0)) > len(rgb) / 2 and depth.all()
    for view in range(len(pose)):
        np.testing.assert_array_equal(Image.open(tmp_path / f"{view:06}.png"), rgb[view])
        np.testing.assert_array_equal(Image.open(tmp_path / f"{view:06}-depth.png"), depth[view])


def test_one_thread_writes_the_same_bytes_as_two(corpus, scene, tmp_path):
    generate(scene, tmp_path, 3, *SETTINGS, "--threads", 1)
    assert files_in(tmp_path) == files_in(corpus)


def decode(flight, name):
    data, offsets = flight[f"{name}_jpeg"], flight[f"{name}_jpeg_offsets"]
    assert len(offsets) == len(flight["time"]) + 1 and offsets[0] == 0 and offsets[-1] == len(data)
    return np.stack([Image.open(io.BytesIO(part)) for part in np.split(data, offsets[1:-1].astype(int))])


def test_jpeg_holds_the_same_pictures(corpus, scene, tmp_path):
    generate(scene, tmp_path, 2, *SETTINGS, "--images", "jpeg")
    lossless = trajectories_in(corpus)
    for key, flight in trajectories_in(tmp_path).items():
        assert "rgb" not in flight
        np.testing.assert_array_equal(flight["depth"], lossless[key]["depth"])
        square_error = (decode(flight, "rgb").astype(float) - lossless[key]["rgb"]) ** 2
        assert 10 * np.log10(255**2 / square_error.mean(axis=(1, 2, 3)).max()) > 33


def test_no_images_gives_the_same_flights_and_another_seed_others(corpus, scene, tmp_path):
    generate(scene, tmp_path / "same", 1, "--images", "none", "--seed", 2**64 - 1)
    generate(scene, tmp_path / "other", 1, "--images", "none")
    full, same, other = (
        trajectories_in(f)["room", 0] for f in (corpus, tmp_path / "same", tmp_path / "other")
    )
    np.testing.assert_equal(same, {key: value for key, value in full.items() if key not in ("rgb", "depth")})
    assert (other["goal"] != full["goal"]).any()


@pytest.mark.parametrize("images", ["lossless", "jpeg"])
def test_several_cameras(scene, tmp_path, images):
    cameras = [{"width": 16, "height": 8}, {"name": "down", "width": 8, "height": 8, "tilt": -90}]
    rig = tmp_path / "rig.json"
    rig.write_text(json.dumps({"cameras": cameras}))
    options = ("--camera", rig, "--images", images, "--depth", "--min-length", 1.5, "--max-length", 3)
    report("generate", scene, "-o", tmp_path / "out", "--trajectories", 1, *options)
    flight = trajectories_in(tmp_path / "out")["room", 0]
    for name, shape in (("rgb", (8, 16, 3)), ("rgb_down", (8, 8, 3))):
        assert (decode(flight, name) if images == "jpeg" else flight[name]).shape[1:] == shape
    # The floor is at z = 0, and the drone starts and ends level.
    for frame in (0, -1):
        height = flight["depth_down"][frame, 3:5, 3:5].mean() / 1000
        assert height == pytest.approx(flight["pose"][frame, 2], abs=0.03)


def test_several_scenes_with_odd_and_equal_names(tmp_path):
    names = ["a/point_cloud.ply", "b/point_cloud.ply", '..wing "2"\n%s é\udcff.ply']
    captures = [write_room(tmp_path / name, (4, 3 + i / 2, 2.2)) for i, name in enumerate(names)]
    out, options = tmp_path / "out", ("--up", "z", "--images", "none")
    assert generate(captures[0], out, 2, *captures[1:], *options)["trajectories_written"] == 6
    manifest = json.loads((out / "manifest.json").read_text())
    flights = trajectories_in(out)
    assert len(manifest["scenes"]) == 3
    check_statistics(manifest, list(flights.values()))
    for entry in manifest["scenes"]:
        check_statistics(entry, [flights[entry["name"], number] for number in range(2)])
    moved = captures[1].rename(tmp_path / "moved.ply")
    assert generate(moved, out, 2, *options)["trajectories_kept"] == 2
