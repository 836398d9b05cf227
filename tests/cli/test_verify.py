"""verify names every fault, and rerender gives what a direct run gives."""

import ctypes
import json
import random
import shutil

import h5py
import numpy as np
import pytest
from PIL import Image
from program import QUICK, files_in, generate, refusal, report, run, trajectories_in, write_room

SETTINGS = ("--shard-size", 2, "--wind", 1, "--vary-camera", "2,3", "--disturb")
PICTURES = ("--size", "12x8", "--depth", "--perturb", "blur=1,noise=0.3")


@pytest.fixture(scope="module")
def direct(scene, tmp_path_factory):
    folder = tmp_path_factory.mktemp("direct")
    generate(scene, folder, 5, *SETTINGS, *PICTURES)
    return folder


@pytest.fixture(scope="module")
def flights(scene, tmp_path_factory):
    folder = tmp_path_factory.mktemp("flights")
    generate(scene, folder, 5, *SETTINGS, "--images", "none")
    return folder


@pytest.fixture
def copy(direct, tmp_path):
    return shutil.copytree(direct, tmp_path / "copy")


def faults(folder, *more):
    done = run("verify", folder, *(more or ["--files-only"]), "--json")
    found = json.loads(done.stdout)
    assert done.returncode == bool(found["faults"]) and found["sound"] != bool(found["faults"])
    return found["faults"]


def flip(path, bit):
    data = bytearray(path.read_bytes())
    data[bit // 8] ^= 1 << bit % 8
    path.write_bytes(data)


def seal(body):
    """As docs/corpus.md describes it."""
    xxh3 = ctypes.CFUNCTYPE(ctypes.c_uint64, ctypes.c_char_p, ctypes.c_size_t)
    return body + b"splatwing-xxh3:%016x\n" % xxh3(("XXH3_64bits", ctypes.CDLL("libxxhash.so.0")))(
        body, len(body)
    )


def forge(path, dataset, index, change):
    path.write_bytes(path.read_bytes()[:-32])
    with h5py.File(path, "r+") as shard:
        shard[dataset][index] = change(shard[dataset][index])
    path.write_bytes(seal(path.read_bytes()))


def test_a_sound_corpus(direct, scene):
    found = report("verify", direct, scene, "--replay", 9, "--redraw", 7)
    assert (found["sound"], found["trajectories"], found["scenes_checked"]) == (True, 5, 1)
    assert (found["flights_replayed"], found["frames_redrawn"]) == (5, 7)
    assert not faults(direct, scene, "--redraw", 7, "--simd", "portable")
    whole = (direct / "room/shard-00000.h5").read_bytes()
    assert whole == seal(whole[:-32])


def test_a_flipped_bit_anywhere_in_a_shard(copy):
    shard, chance = copy / "room/shard-00002.h5", random.Random(7)
    bits = 8 * shard.stat().st_size
    for bit in [
        0,
        bits - 1,
        bits - 40,
        bits - 200,
        *chance.sample(range(bits), 6),
        *chance.sample(range(9000), 3),
    ]:
        flip(shard, bit)
        (fault,) = faults(copy)
        assert fault.startswith(str(shard))
        flip(shard, bit)


def test_an_edited_manifest_but_not_a_reformatted_one(copy):
    manifest = copy / "manifest.json"
    manifest.write_text(json.dumps(json.loads(manifest.read_text()), sort_keys=True) + "\r\n")
    assert not faults(copy)
    manifest.write_text(manifest.read_text().replace("room.h5", "rool.h5"))
    (fault,) = faults(copy)
    assert "manifest.json is damaged" in fault


def test_names_each_of_several_faults_and_generate_mends_them(copy, direct, scene):
    first, second, last = sorted(copy.glob("room/*.h5"))
    first.unlink()
    second.write_bytes(second.read_bytes()[:-1])
    last.unlink()
    cut, *missing = faults(copy)
    assert "shard-00002.h5 is cut off" in cut
    assert "shard-00000.h5 is missing, and with it trajectories 0 to 1" in missing[0]
    assert "shard-00004.h5 is missing, and with it trajectories 4 to 4" in missing[1]
    done = run("verify", copy, "--files-only")
    assert all(fault in done.stdout for fault in (cut, *missing)) and "has 3 faults" in done.stderr
    second.unlink()
    generate(scene, copy, 5, *SETTINGS, *PICTURES)
    assert files_in(copy) == files_in(direct)


def test_an_index_that_is_damaged_stale_or_lost_misleads_nobody(copy, direct, scene):
    index, whole = copy / "room/shards.index", report("info", direct)
    flip(index, 8 * index.read_bytes().index(np.float32(whole["flights"]["frames"][0]).tobytes()) + 20)
    (fault,) = faults(copy)
    assert fault.startswith(f"{index} is damaged") and report("info", copy) == whole
    generate(scene, copy, 5, *SETTINGS, *PICTURES)
    assert files_in(copy) == files_in(direct)
    (copy / "room/shard-00004.h5").rename(copy / "aside")
    assert report("info", copy)["trajectories"] == 4
    (copy / "aside").rename(copy / "room/shard-00004.h5")
    index.unlink()
    assert not faults(copy) and report("info", copy) == whole


def test_parts_that_never_ran(scene, tmp_path):
    other, out = write_room(tmp_path / "other.ply", (3, 3, 2.2)), tmp_path / "out"
    options = (other, "--up", "+z", "--images", "none", "--shard-size", 1)
    generate(scene, out, 2, *options, "--shard", "0/4")
    awaited, missing = faults(out)
    assert "nothing yet of the scene other.ply" in awaited and "room/shard-00001.h5 is missing" in missing
    generate(scene, out, 2, *options)
    assert report("verify", out, scene)["scenes_checked"] == 2  # the capture is in the cache


def test_a_changed_a_renamed_and_an_absent_scene(direct, capture, scene, tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    done = run("verify", direct, "--json")
    assert json.loads(done.stdout)["scenes_not_found"] == 1 and "name its file, room.h5" in done.stderr
    assert "not at hand" in faults(direct, "--replay", 1)[0]
    assert not faults(direct, shutil.copy(capture, tmp_path / "renamed.ply"), "--replay", 1)
    changed = tmp_path / "room.h5"
    report("import", write_room(tmp_path / "new.ply", (4, 3.1, 2.2)), "--up", "+z", "-o", changed)
    (fault,) = faults(direct, changed)
    assert fault.startswith(f"{changed} has changed")
    (fault,) = faults(direct, scene, tmp_path / "new.ply")
    assert "new.ply is none of the scenes" in fault


@pytest.mark.parametrize(
    ("dataset", "index", "sample", "words"),
    [
        (
            "pose",
            (9, 0),
            "--replay",
            "Trajectory 2 of {}/room does not replay: its actions lead elsewhere at row 9",
        ),
        ("rgb", np.s_[:, 3, 3], "--redraw", "of trajectory 2 of {}/room is not what its pose shows"),
        ("depth", np.s_[:, 3, 3], "--redraw", "of trajectory 2 of {}/room is not what its pose shows"),
    ],
)
def test_samples_find_wrong_data_behind_a_sound_checksum(copy, scene, dataset, index, sample, words):
    forge(copy / "room/shard-00002.h5", f"traj_000002/{dataset}", index, lambda values: values + 1)
    assert not faults(copy)
    found = faults(copy, scene, sample, 12)
    assert found and all(words.format(copy) in fault for fault in found)


def test_pictures_drawn_later_equal_a_direct_runs(flights, direct, scene, tmp_path):
    for part in ("1/2", "0/2"):
        report("rerender", flights, scene, "-o", tmp_path, *PICTURES, "--shard", part, "--renderers", 2)
    assert files_in(tmp_path) == files_in(direct)
    assert report("rerender", flights, "-o", tmp_path, *PICTURES)["trajectories_kept"] == 5


def test_rerender_keeps_what_is_not_given_and_passes_over_gaps(copy, direct, scene, tmp_path):
    (copy / "room/shard-00000.h5").unlink()
    report("rerender", copy, scene, "-o", tmp_path / "same", "--trajectories", 3)
    report("rerender", copy, scene, "-o", tmp_path / "clean", "--trajectories", 3, "--perturb", "none")
    same, clean = trajectories_in(tmp_path / "same"), trajectories_in(tmp_path / "clean")
    assert list(same) == [("room", 2)] and "depth" not in same["room", 2]
    np.testing.assert_equal(same["room", 2]["rgb"], trajectories_in(direct)["room", 2]["rgb"])
    assert np.abs(same["room", 2]["rgb"].astype(int) - clean["room", 2]["rgb"]).mean() > 2


def test_rerender_refuses(flights, scene, tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    out = tmp_path / "out"
    assert "name its file, room.h5" in refusal("rerender", flights, "-o", out, status=2)
    assert "images: none there" in refusal("rerender", flights, scene, "-o", flights)
    damaged = shutil.copytree(flights, tmp_path / "damaged")
    flip(damaged / "room/shard-00004.h5", 8 * ((damaged / "room/shard-00004.h5").stat().st_size - 2))
    assert "shard-00004.h5 is damaged" in refusal("rerender", damaged, scene, "-o", out)
    assert not out.exists()


def test_info_gives_spreads_and_maps(flights, scene, tmp_path):
    info = report("info", flights, scene, "--maps", tmp_path)
    tracks = [flight["pose"][:, :3].astype(float) for flight in trajectories_in(flights).values()]
    steps = [np.linalg.norm(np.diff(track, axis=0), axis=1) for track in tracks]
    for key, values, within in [
        ("frames", [len(track) for track in tracks], 0),
        ("route_length_m", [step.sum() for step in steps], 2e-3),
        ("mean_speed_m_s", [50 * step.mean() for step in steps], 2e-3),
        ("top_speed_m_s", [50 * step.max() for step in steps], 2e-3),
        ("least_clearance_m", [np.minimum(track, (4, 3, 2.2) - track).min() - 0.2 for track in tracks], 0.1),
    ]:
        assert info["flights"][key][::2] == pytest.approx(np.percentile(values, [0, 50, 100]), abs=within)
    assert (np.asarray(Image.open(tmp_path / "room.png")) == (30, 110, 255)).all(axis=2).sum() > 300


@pytest.mark.parametrize("part", ["manifest.json", "room", "room/", "room/shard-00000.h5"])
def test_a_part_of_a_corpus_points_to_the_whole(flights, part):
    for name in ("info", "verify"):
        assert f"name the corpus's folder, {flights}." in refusal(name, f"{flights}/{part}", status=2)


def test_a_scene_named_like_the_manifest(scene, tmp_path):
    source = shutil.copy(scene, tmp_path / "manifest.json.h5")
    generate(source, tmp_path / "out", 1, "--images", "none")
    assert not faults(tmp_path / "out", source)


@pytest.mark.parametrize("images", ["none", "jpeg", "lossless"])
def test_the_forecast_of_bytes_for_each_frame(scene, tmp_path, images):
    options = ("--images", images, "--size", 12, "--shard-size", 4)
    assert generate(scene, tmp_path / "out", 4, *options, "--dry-run")["forecast"]["trajectories"] == 4
    assert not (tmp_path / "out").exists()
    result = generate(scene, tmp_path / "out", 4, *options)
    assert result["bytes_written"] == sum(path.stat().st_size for path in tmp_path.glob("out/*/*.h5"))
    told = result["forecast"]["bytes"] / result["forecast"]["frames"]
    assert told == pytest.approx(result["bytes_written"] / result["frames_written"], rel=0.1)


def test_the_forecast_counts_what_is_missing_and_refuses_what_cannot_fit(scene, flights, tmp_path):
    more = generate(scene, flights, 12, *SETTINGS, "--images", "none", "--dry-run")
    assert more["forecast"]["trajectories"] == 7
    said = refusal("generate", scene, "-o", tmp_path / "out", "--trajectories", 10**7, *QUICK, "--size", 1024)
    assert " PB more" in said and "--force" in said and not (tmp_path / "out").exists()
