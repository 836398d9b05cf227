"""The folders that GNM, ViNT and NoMaD train on: the first camera's pictures, and the track from above."""

import pickle
import re
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

import numpy as np

from splatwing._library import Error
from splatwing.export.selection import Selection
from splatwing.imaging import encode_jpeg


class _PortableArray:
    """Unpickles as a plain array in NumPy 1 too, which those projects use and which cannot load NumPy 2's."""

    def __init__(self, array: np.ndarray) -> None:
        self._values = array.tolist()

    def __reduce__(self) -> tuple[Any, ...]:
        return np.array, (self._values,)


def _headings(poses: np.ndarray) -> np.ndarray:
    """Unwrapped, since the readers subtract one from another."""
    x, y, z, w = poses[:, 3:].astype(float).T
    return np.unwrap(np.arctan2(2 * (w * z + x * y), 1 - 2 * (y * y + z * z)))


def _save_jpeg(path: Path, rgb: np.ndarray) -> None:
    path.write_bytes(encode_jpeg(rgb))


def write(selection: Selection, folder: Path) -> dict[str, Any]:
    if not selection.corpus.has_rgb:
        raise Error(f"{selection.corpus.folder} has no pictures; draw them with splatwing rerender first.")
    splits: dict[str, list[str]] = {"train": [], "test": []}
    length = 0.0
    with ThreadPoolExecutor() as pool:
        for episode in selection:
            # Names go into a list of lines. The scene's index keeps them apart whatever is replaced.
            scene = re.sub(r"[^-\w]", "_", episode.scene, flags=re.ASCII)
            name = f"{episode.trajectory.scene}_{scene}_{episode.trajectory.number:06}"
            splits["test" if episode.is_held_out else "train"].append(name)
            place, poses = folder / "data" / name, episode.flight.pose
            place.mkdir(parents=True)
            track = {"position": _PortableArray(poses[:, :2]), "yaw": _PortableArray(_headings(poses))}
            (place / "traj_data.pkl").write_bytes(pickle.dumps(track, protocol=4))
            length += float(np.linalg.norm(np.diff(poses[:, :2], axis=0), axis=1).sum())
            for first, clip in selection.clips(episode, selection.streams[0]):
                list(pool.map(_save_jpeg, (place / f"{first + i}.jpg" for i in range(len(clip))), clip))
    for split, names in splits.items():
        (folder / "splits" / split).mkdir(parents=True)
        (folder / "splits" / split / "traj_names.txt").write_text("".join(f"{name}\n" for name in names))
    spacing = round(length / (selection.frames - len(selection)), 4)
    (folder / "data_config.yaml").write_text(f"splatwing:\n  metric_waypoint_spacing: {spacing}\n")
    return {"frames": selection.frames, "metric_waypoint_spacing": spacing}
