"""robomimic's HDF5 file. A flight of T rows is a demonstration of T - 1 steps."""

import json
from pathlib import Path
from typing import Any

import h5py
import numpy as np

from splatwing.export.selection import Episode, Selection, Stream

GYM_ENVIRONMENT = 2  # robomimic's EnvType


def _write_pictures(demo: h5py.Group, selection: Selection, episode: Episode, stream: Stream) -> None:
    steps = len(episode.rows) - 1
    shape, kind = ((*stream.shape, 1), "f4") if stream.is_depth else (stream.shape, "u1")
    now, then = (
        demo.create_dataset(f"{g}/{stream.name}", (steps, *shape), kind) for g in ("obs", "next_obs")
    )
    for first, clip in selection.clips(episode, stream):
        pictures = clip[..., None] / np.float32(1000) if stream.is_depth else clip
        end, skipped = first + len(clip), int(first == 0)
        now[first:end] = pictures[: steps - first]
        then[first + skipped - 1 : end - 1] = pictures[skipped:]


def _write_demo(demo: h5py.Group, selection: Selection, episode: Episode) -> None:
    flight = episode.flight
    demo.attrs.update(
        num_samples=len(episode.rows) - 1, scene=episode.scene, trajectory=episode.trajectory.number
    )
    demo["actions"] = np.clip(flight.action[:-1] / selection.corpus.action_limits, -1, 1)
    demo["rewards"] = episode.rewards()
    demo["dones"] = episode.last_step(True).astype(np.int64)
    demo["states"] = flight.pose[:-1]
    demo["obs/state"], demo["next_obs/state"] = flight.state[:-1], flight.state[1:]
    for stream in selection.streams:
        _write_pictures(demo, selection, episode, stream)


def write(selection: Selection, path: Path) -> dict[str, Any]:
    masks: dict[str, list[str]] = {"train": [], "valid": []}
    scale, steps = selection.corpus.action_limits.tolist(), selection.frames - len(selection)
    settings = {"control_freq": selection.frame_rate, "action_scale": scale}
    with h5py.File(path, "w") as file:
        data = file.create_group("data")
        data.attrs["total"] = steps
        data.attrs["env_args"] = json.dumps(
            {"env_name": "splatwing", "type": GYM_ENVIRONMENT, "env_kwargs": settings}
        )
        for episode in selection:
            name = f"demo_{episode.index}"
            _write_demo(data.create_group(name), selection, episode)
            masks["valid" if episode.is_held_out else "train"].append(name)
        for split, names in masks.items():
            file[f"mask/{split}"] = np.array(names, "S")
    return {"steps": steps, "action_scale": scale}
