"""A Minari dataset's folder. A flight of T rows is an episode of T observations and T - 1 steps."""

import json
import re
from pathlib import Path
from typing import Any

import h5py
import numpy as np

from splatwing._library import Error
from splatwing.export.selection import STATE_NAMES, Episode, Selection

MINARI_VERSION = (
    "0.5.0"  # the oldest that these files suit, since a reader refuses versions newer than itself
)


def _box(kind: str, shape: tuple[int, ...], low: Any, high: Any) -> dict[str, Any]:
    bounds = {"low": np.full(shape, low).tolist(), "high": np.full(shape, high).tolist()}
    return {"type": "Box", "dtype": kind, "shape": shape} | bounds


def _spaces(selection: Selection) -> dict[str, str]:
    limits = selection.corpus.action_limits
    boxes = {"state": _box("float32", (len(STATE_NAMES),), -np.inf, np.inf)}
    for stream in selection.streams:
        kind = "uint16" if stream.is_depth else "uint8"
        boxes[stream.name] = _box(kind, stream.shape, 0, np.iinfo(kind).max)
    return {
        "observation_space": json.dumps({"type": "Dict", "subspaces": boxes}),
        "action_space": json.dumps(_box("float32", limits.shape, -limits, limits)),
    }


def _write_episode(group: h5py.Group, selection: Selection, episode: Episode) -> None:
    flight, has_ended = episode.flight, episode.succeeded or episode.collided
    group.attrs.update(
        id=episode.index,
        total_steps=len(episode.rows) - 1,
        scene=episode.scene,
        trajectory=episode.trajectory.number,
    )
    limits = selection.corpus.action_limits
    group["actions"] = np.clip(flight.action_flown[:-1], -limits, limits)
    group["rewards"] = episode.rewards()
    group["terminations"] = episode.last_step(has_ended)
    group["truncations"] = episode.last_step(not has_ended)
    group["infos/expert_action"], group["infos/pose"] = flight.action, flight.pose
    group["observations/state"] = flight.state
    for stream in selection.streams:
        shape, kind = (len(episode.rows), *stream.shape), "u2" if stream.is_depth else "u1"
        pictures = group.create_dataset(f"observations/{stream.name}", shape, kind)
        for first, clip in selection.clips(episode, stream):
            pictures[first : first + len(clip)] = clip


def write(selection: Selection, folder: Path) -> dict[str, Any]:
    if not re.fullmatch(r"[-\w]+-v\d+", folder.name):
        raise Error(f"Minari needs a name with a version, such as flights-v0, and not {folder.name}.")
    data, steps = folder / "data", selection.frames - len(selection)
    data.mkdir(parents=True)
    with h5py.File(data / "main_data.hdf5", "w", track_order=True) as file:
        for episode in selection:
            _write_episode(file.create_group(f"episode_{episode.index}"), selection, episode)
    metadata = {
        "dataset_id": folder.name,
        "description": f"Drone flights from Splatwing, at {selection.frame_rate} Hz.",
        "total_episodes": len(selection),
        "total_steps": steps,
        "data_format": "hdf5",
        "jpeg_encoding": False,
        "dataset_size": round((data / "main_data.hdf5").stat().st_size / 1e6, 1),
        "minari_version": MINARI_VERSION,
    }
    (data / "metadata.json").write_text(json.dumps(metadata | _spaces(selection)))
    return {"steps": steps, "dataset_id": folder.name}
