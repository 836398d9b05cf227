"""Training samples, held against h5py's reading of the corpus and what the benchmark shows a policy."""

import ctypes
import io
import json
import multiprocessing
import pickle
import random
import shutil

import numpy as np
import pytest
import splatwing
from corpora import make_corpora
from PIL import Image
from program import generate, report, trajectories_in
from splatwing import Needs
from splatwing.data import Order, Samples, order, samples, studio


@pytest.fixture(scope="module")
def corpora(scene, tmp_path_factory):
    return make_corpora(scene, tmp_path_factory.mktemp("corpora"))


def places_of(flights):
    return [(flight, row) for flight in flights for row in range(len(flight["time"]))]


def at(flight, name, rows):
    return flight[name][np.clip(rows, 0, len(flight["time"]) - 1)]


@pytest.mark.parametrize("seed", range(8))
def test_any_clip_history_and_chunk_holds_the_stored_rows(corpora, seed):
    chance = random.Random(seed)
    clip, history, chunk = (chance.choice([None, 1, 3]) for _ in range(3))
    stride, ahead = chance.choice([1, 7]), chance.choice([0, 1.5])
    keys = [key for key in samples.KEYS if history or key != "rgb_history"]
    shape = {"clip": clip, "history": history, "chunk": chunk, "stride": stride, "goal_ahead": (ahead, ahead)}
    data, places = Samples(corpora["lossless"], mode="image", keys=keys, **shape), places_of(corpora.flights)
    first_end = len(corpora.flights[0]["time"])
    indices = [0, first_end - 2, first_end - 1, first_end, -1, *chance.sample(range(len(places)), 10)]
    batch = data[indices]
    assert len(data) == len(places) and not data.draws
    for i, index in enumerate(indices):
        flight, row = places[index]
        rows = row + stride * np.arange(clip) if clip else row
        commands = np.add.outer(rows, np.arange(chunk)) if chunk else rows
        expected = {name: at(flight, name, rows) for name in ("rgb", "pose", "state")}
        expected["state"] = expected["state"].copy()
        expected["state"][..., 6:9] = 0
        expected["goal_rgb"] = at(flight, "rgb", np.max(rows) + int(50 * ahead))
        expected["action"] = at(flight, "action", commands)
        expected["is_padding"] = np.asarray(commands) >= len(flight["time"])
        if history:
            expected["rgb_history"] = at(flight, "rgb", row - stride * np.arange(history)[::-1])
        for key, values in expected.items():
            np.testing.assert_array_equal(batch[key][i], values, strict=True, err_msg=key)
        np.testing.assert_allclose(batch["depth"][i], at(flight, "depth", rows) / 1000, 1e-6)
    np.testing.assert_equal(data[indices[2]], {key: values[2] for key, values in batch.items()})


def test_jpeg_frames_are_what_pillow_decodes(corpora):
    places = places_of(trajectories_in(corpora["jpeg"]).values())
    indices = random.Random(0).sample(range(len(places)), 20)
    for index, picture in zip(indices, Samples(corpora["jpeg"])[indices]["rgb"], strict=True):
        flight, row = places[index]
        stored = flight["rgb_jpeg"][slice(*flight["rgb_jpeg_offsets"][row : row + 2])]
        assert np.abs(picture.astype(int) - Image.open(io.BytesIO(stored))).max() <= 1


def test_goal_views_lie_half_a_second_to_four_ahead_and_change_with_the_epoch(corpora):
    data, flight = Samples(corpora["lossless"], mode="image", keys=["goal_rgb"]), corpora.flights[0]
    pictures = flight["rgb"].reshape(len(flight["time"]), -1)
    ahead = []
    for epoch in range(400):
        data.set_epoch(epoch)
        ahead.append((pictures == data[0]["goal_rgb"].ravel()).all(axis=1).argmax())
    last = (pictures == pictures[min(200, len(pictures) - 1)]).all(axis=1).argmax()
    assert 25 <= min(ahead) < 28 and max(ahead) == last and len(set(ahead)) > 80
    assert np.mean(np.less(ahead, 25 + 44)) == pytest.approx(0.25, abs=0.07)


def test_a_mix_of_modes_hides_what_each_withholds_even_when_normalised(corpora):
    everything = np.arange(len(places_of(corpora.flights)))
    options = {"mode": {"point": 2, "image": 1, "free": 1}, "clip": 2}
    raw = Samples(corpora["lossless"], **options)[everything]
    data = Samples(corpora["lossless"], normalise=True, **options)
    batch, (point, image) = data[everything], raw["goal_mask"].T.astype(bool)
    assert (point.mean(), image.mean()) == pytest.approx((0.5, 0.25), abs=0.05) and not (point & image).any()
    assert (batch["goal_rgb"].any(axis=(1, 2, 3)) == image).all()
    assert (batch["state"][..., 6:9].any(axis=(1, 2)) == point).all()
    for values in (batch["action"][:, 0], np.delete(batch["state"][:, 0], np.s_[6:9], axis=1)):
        np.testing.assert_allclose([values.mean(axis=0), values.std(axis=0) - 1], 0, atol=2e-3)
    np.testing.assert_array_equal(data.normalisation.state(raw["state"], raw["goal_mask"]), batch["state"])
    np.testing.assert_allclose(data.normalisation.command(batch["action"]), raw["action"], atol=1e-6)


def test_chosen_scenes_trajectories_and_rows(corpora):
    data = Samples(corpora["none"], keys=["row"], scenes=["study"], trajectories=range(1, 9), every=40)
    expected = [
        [1, number, row]
        for number in (1, 2)
        for row in range(0, len(corpora.flights[3 + number]["time"]), 40)
    ]
    assert data[np.arange(len(data))]["row"].tolist() == expected and not data.draws


# ---- The benchmark


def episodes_file(scene, flight, folder):
    """A run's own file, with the flight's start and goal in the place of its episode's."""
    report(
        "eval",
        scene.source,
        "--policy",
        "hover",
        "-o",
        folder,
        "--episodes",
        1,
        "--seeds",
        1,
        "--modes",
        "free",
        "--min-length",
        1.5,
        "--speed",
        0.5,
    )
    file = json.loads((folder / "episodes.json").read_text())
    episodes = file["scenes"][0]["episodes"]
    episodes[0]["episode"] |= {"start": flight["pose"][0].tolist(), "goal": flight["goal"].tolist()}
    jansson, xxhash = ctypes.CDLL("libjansson.so.4"), ctypes.CDLL("libxxhash.so.0")
    jansson.json_loads.restype, jansson.json_dumps.restype = ctypes.c_void_p, ctypes.c_char_p
    xxhash.XXH3_64bits.restype, compact_sorted_in_9_digits = ctypes.c_uint64, 0x20 | 0x80 | 9 << 11
    loaded = ctypes.c_void_p(jansson.json_loads(json.dumps(episodes).encode(), 0, None))
    text = jansson.json_dumps(loaded, compact_sorted_in_9_digits)
    file["hash"] = f"{xxhash.XXH3_64bits(text, ctypes.c_size_t(len(text))):016x}"
    (folder / "episodes.json").write_text(json.dumps(file))
    return folder / "episodes.json"


@pytest.mark.parametrize("mode", ["point", "image", "free"])
def test_a_flight_replayed_in_the_benchmark_gives_equal_tensors(scene, tmp_path, mode):
    generate(scene.source, tmp_path / "corpus", 1, "--depth", "--min-length", 2.8, "--speed", 0.5)
    (flight,), seen = trajectories_in(tmp_path / "corpus").values(), []

    def replay(given):
        seen.append({key: values[0].copy() for key, values in given.items()})
        return flight["action"][None, len(seen) - 1]

    needs = Needs(("state", "rgb", "goal_rgb", "depth"), (24, 16), history=3, history_stride=4, rate=50)
    file = episodes_file(scene, flight, tmp_path / "template")
    results = splatwing.evaluate(replay, scene, needs=needs, modes=[mode], episodes_file=file)
    assert results.summary["modes"][mode]["sr"] == 1 and len(seen) > 200

    keys = ["rgb", "rgb_history", "goal_rgb", "depth", "state", "goal_mask"]
    data = Samples(tmp_path / "corpus", mode=mode, keys=keys, history=3, stride=4, goal_ahead=(2, 2))
    batch, shown = data[np.arange(len(seen))], {key: np.array([each[key] for each in seen]) for key in keys}
    for key in ("rgb", "rgb_history", "state", "goal_mask"):
        np.testing.assert_array_equal(batch[key], shown[key], strict=True, err_msg=key)
    np.testing.assert_allclose(batch["depth"], shown["depth"], atol=0.00051, strict=True)
    # The benchmark's subgoals are the expert's views every 2 s, and it moves on to the next at its own time.
    subgoals = {picture.tobytes() for picture in shown["goal_rgb"]}
    assert subgoals & {picture.tobytes() for picture in batch["goal_rgb"][::100]}
    assert batch["goal_rgb"].any() == shown["goal_rgb"].any() == (mode == "image")


# ---- Drawing on demand

WHOLE = {"mode": {"image": 1, "free": 1}, "keys": samples.KEYS, "history": 2, "clip": 2, "stride": 9}


def test_drawn_frames_equal_the_stored_ones(corpora):
    drawn, stored = (
        Samples(corpora[images], sources=corpora.sources, **WHOLE) for images in ("none", "lossless")
    )
    indices = random.Random(1).sample(range(len(stored)), 24)
    assert drawn.draws and not stored.draws
    np.testing.assert_equal(drawn[indices], stored[indices])


def test_so_do_those_with_obstacles_perturbations_and_a_second_camera(scene, tmp_path):
    cameras = tmp_path / "cameras.json"
    cameras.write_text(
        '{"cameras": [{"width": 8, "height": 8}, {"name": "low", "width": 12, "height": 8, "tilt": -20}]}'
    )
    options = (
        "--trajectories",
        1,
        "--min-length",
        2.5,
        "--camera",
        cameras,
        "--obstacles",
        2,
        "--supersample",
        2,
    )
    for images in ("none", "lossless"):
        report(
            "generate",
            scene.source,
            "-o",
            tmp_path / images,
            *options,
            "--perturb",
            "blur=1,noise=0.2",
            "--images",
            images,
        )
    (flight,) = trajectories_in(tmp_path / "lossless").values()
    rows = np.arange(0, len(flight["time"]), 9)
    assert flight["obstacles"] > 0
    for images in ("none", "lossless"):
        data = Samples(tmp_path / images, camera="low", sources=scene.source)
        np.testing.assert_array_equal(data[rows]["rgb"], flight["rgb_low"][rows])


def test_another_size_is_what_rerender_draws(corpora, tmp_path):
    report(
        "rerender", corpora["none"], *corpora.sources, "-o", tmp_path, "--size", "12x8", "--trajectories", 1
    )
    batch = Samples(corpora["jpeg"], size=(12, 8), sources=corpora.sources)[[3, 70]]
    np.testing.assert_array_equal(batch["rgb"], trajectories_in(tmp_path)["room", 0]["rgb"][[3, 70]])


def test_the_camera_varies_within_its_limits_and_alike_through_a_sample(corpora):
    options = {"sources": corpora.sources, "keys": ["depth", "rgb"], "clip": 2, "stride": 10**4}
    last, flight = len(corpora.flights[0]["time"]) - 1, corpora.flights[0]
    data, changes = Samples(corpora["none"], vary_camera=(10, 0), **options), []
    for epoch in range(20):
        data.set_epoch(epoch)
        sample = data[last]
        np.testing.assert_array_equal(*sample["rgb"])
        changes.append(np.median(sample["depth"][0] - flight["depth"][last] / 1000))
    assert min(changes) < -0.04 and max(changes) > 0.04 and np.abs(changes).max() < 0.25
    turned = Samples(corpora["none"], vary_camera=(0, 3), **options)[last]["rgb"][0]
    assert 0.5 < np.abs(turned.astype(int) - flight["rgb"][last]).mean() < 20


def test_the_light_varies_within_its_stops_and_alike_through_a_sample(corpora):
    options, indices = {"mode": "image", "history": 2}, np.arange(0, 600, 3)
    plain, lit = (Samples(corpora["lossless"], vary_light=stops, **options)[indices] for stops in (0, 0.25))
    stops = [
        2.2 * np.log2(lit[key].mean(axis=(1, 2)) / plain[key].mean(axis=(1, 2)))
        for key in ("rgb", "goal_rgb")
    ]
    np.testing.assert_allclose(*stops, atol=0.03)
    assert -0.31 < stops[0].min() < -0.22 and 0.22 < stops[0].max() < 0.31


def test_an_epoch_opens_each_scene_once_for_a_visit_and_random_access_is_warned(
    corpora, tmp_path, monkeypatch
):
    sources = [*corpora.sources, tmp_path / "third.h5"]
    report("import", corpora.folder / "study.ply", "--up", "+z", "--voxel", 0.2, "-o", sources[2])
    generate(sources[0], tmp_path / "three", 1, *sources[1:], "--images", "none")
    opened, find = [], studio._find
    monkeypatch.setattr(studio, "_find", lambda *given: opened.append(given[1]) or find(*given))
    data = Samples(
        tmp_path / "three", keys=["rgb", "row"], sources=sources, every=5, scenes_at_once=1, size=(4, 4)
    )
    rows = np.concatenate([batch["row"] for batch in data.batches(8)])
    assert len(np.unique(rows, axis=0)) == len(data) and sorted(opened) == [0, 1, 2]
    assert len(data._studio._renderers) <= 2
    with pytest.warns(match="again and again"):
        data = pickle.loads(pickle.dumps(data))
        for _ in range(2):
            data[np.arange(0, len(data), 20)]


# ---- Order, workers and ranks


@pytest.mark.parametrize("seed", range(30))
def test_the_ranks_share_each_epoch_evenly(seed, monkeypatch):
    chance = random.Random(seed)
    monkeypatch.setattr(order, "VISIT", chance.choice([7, 100]))
    edges = np.cumsum([0, *(chance.randint(20, 300) for _ in range(chance.randint(1, 9)))]).tolist()
    scenes = list(enumerate(map(range, edges, edges[1:])))
    ranks, size, at_once = chance.randint(1, 5), chance.randint(1, 4), chance.choice([None, 2])
    options = {"shuffle": seed % 5 > 0, "drop_last": chance.random() < 0.5, "world_size": ranks, "seed": seed}
    orders = [Order(scenes, at_once, size, rank=rank, **options) for rank in range(ranks)]
    epochs = [[list(each) for each in orders] for _ in range(2)]
    share = edges[-1] // ranks // size * size if options["drop_last"] else edges[-1] // ranks
    flat = [np.concatenate([pick.indices for picks in epoch for pick in picks]) for epoch in epochs]
    for epoch, indices in zip(epochs, flat, strict=True):
        assert len(set(indices)) == len(indices) == ranks * share and indices.max() < edges[-1]
        assert {len(picks) for picks in epoch} == {len(orders[0])}
        assert all(len(pick.indices) == size for picks in epoch for pick in picks[:-1])
        assert not at_once or len(scenes) <= 2 or max(len(pick.scenes_ahead) for pick in epoch[0]) <= 4
    assert np.array_equal(*flat) != options["shuffle"]
    orders[0].set_epoch(1)
    assert next(iter(orders[0])).indices.tolist() == epochs[1][0][0].indices.tolist()


def read_into(queue, data, indices):
    queue.put(data[indices])


@pytest.mark.parametrize(("images", "start"), [("jpeg", "fork"), ("none", "fork"), ("none", "spawn")])
def test_workers_read_what_their_parent_does(corpora, images, start):
    data = Samples(corpora[images], mode="image", sources=corpora.sources, device="cpu")
    context, indices = multiprocessing.get_context(start), np.arange(0, len(data), 97)
    data[0]  # so that the parent has used its threads
    queue = context.Queue()
    workers = [context.Process(target=read_into, args=(queue, data, indices), daemon=True) for _ in range(2)]
    for worker in workers:
        worker.start()
    for batch in [queue.get(timeout=60) for _ in workers]:
        np.testing.assert_equal(batch, data[indices])


# ---- Mistakes


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"mode": "goal"}, "no mode 'goal'"),
        ({"mode": {"point": 0}}, "weights"),
        ({"keys": ["colour"]}, "no key 'colour'"),
        ({"keys": ["rgb_history"]}, "needs history"),
        ({"chunk": 0}, "chunk is 0"),
        ({"goal_ahead": (4, 1)}, "goal_ahead"),
        ({"vary_light": float("nan")}, "vary_light"),
        ({"scenes": ["hall"]}, "no scene 'hall'"),
        ({"trajectories": range(50, 60)}, "no such flights"),
        ({"camera": "rear"}, "no camera 'rear'"),
        ({"sources": ["absent.h5"]}, "Cannot open absent.h5"),
        ({}, "not at hand.*sources"),
    ],
)
def test_wrong_options(corpora, options, words, tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    with pytest.raises(splatwing.Error, match=words):
        Samples(corpora["none"], **options)[0]


def test_wrong_indices_and_damaged_shards(corpora, tmp_path):
    data = Samples(shutil.copytree(corpora["jpeg"], tmp_path / "copy"))
    for index, kind in [(len(data), IndexError), (0.5, TypeError), ([], TypeError), ([[1]], TypeError)]:
        with pytest.raises(kind):
            data[index]
    data[[0, -1]]
    first, *_, last = sorted(tmp_path.glob("copy/*/*.h5"))
    first.write_bytes(first.read_bytes().replace(b"\xff\xd8\xff", b"\0\0\0"))
    last.write_bytes(last.read_bytes()[:9000])
    for index, words in [(0, f"frame 0 of trajectory 0 in {first}"), (-1, f"{last} is cut off")]:
        with pytest.raises(splatwing.Error, match=words):
            data[index]
    data.corpus.close()
    with pytest.raises(ValueError, match="closed"):
        data[0]
