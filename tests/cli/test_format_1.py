"""Every release must open these files of format version 1. Never make them again."""

import io

import numpy as np
import pytest
from PIL import Image
from program import ROOT, report, trajectories_in

FILES = ROOT / "tests/fixtures/format-1"
SCENE = FILES / "room.h5"


def test_the_scene():
    info = report("info", SCENE)
    assert (info["splats"], info["hash"]) == (664, "e905cca4ea7123a9")


def pictures_of(flight):
    if "rgb" in flight:
        return flight["rgb"]
    files = np.split(flight["rgb_jpeg"], flight["rgb_jpeg_offsets"][1:-1].astype(int))
    return np.array([Image.open(io.BytesIO(file)) for file in files])


@pytest.mark.parametrize(("images", "frames"), [("lossless", 158), ("jpeg", 152)])
def test_a_corpus_is_sound_and_can_be_drawn_again(images, frames, tmp_path):
    corpus = FILES / images
    assert report("info", corpus)["frames"] == frames
    assert report("verify", corpus, SCENE)["scenes_checked"] == 1
    report("rerender", corpus, SCENE, "-o", tmp_path)
    (then,), (now,) = trajectories_in(corpus).values(), trajectories_in(tmp_path).values()
    for name in ("time", "pose", "state", "action", "action_flown", "path", "goal"):
        np.testing.assert_array_equal(now[name], then[name], strict=True)
    assert np.abs(now["rgb"].astype(int) - pictures_of(then)).mean() < 4
