"""Small corpora of the same flights in two rooms, for the tests of training data."""

from dataclasses import dataclass
from pathlib import Path

from program import generate, report, trajectories_in
from room import write_room

FLIGHT = ("--vary-camera", "2,3", "--wind", 1, "--shard-size", 2)


@dataclass
class Corpora:
    folder: Path
    sources: list
    flights: list  # as h5py reads the lossless corpus, in the samples' order

    def __getitem__(self, images):
        return self.folder / images


def make_corpora(scene, folder):
    other = folder / "study.h5"
    report("import", write_room(folder / "study.ply", (3, 3, 2.2), 0.15), "--up", "+z", "-o", other)
    for images, more in [("none", ()), ("lossless", ("--depth",)), ("jpeg", ())]:
        generate(scene.source, folder / images, 3, other, *FLIGHT, "--images", images, *more)
    return Corpora(folder, [scene.source, other], list(trajectories_in(folder / "lossless").values()))
