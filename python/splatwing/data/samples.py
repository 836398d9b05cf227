"""A corpus as numbered samples, in NumPy."""

import math
import operator
import os
import sys
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from splatwing._arrays import Array, empty, is_tensor
from splatwing._library import ArgumentError, Error, StrPath
from splatwing.camera import Camera
from splatwing.corpus import CONTROL_RATE, Corpus
from splatwing.data.modes import GOAL_MASKS, MODES, SHOWN, Normalisation
from splatwing.data.order import Order, Pick
from splatwing.data.studio import Studio

Batch = dict[str, Array]

KEYS = (
    "rgb",
    "rgb_history",
    "goal_rgb",
    "depth",
    "state",
    "goal_mask",
    "action",
    "is_padding",
    "pose",
    "row",
)
GAMMA = 2.2
TINT = 1 / 6  # of vary_light, for each channel
# A sample's random numbers:
_MODE, _GOAL, _NUDGE, _EXPOSURE, _TINT, _DRAWS = 0, 1, slice(2, 8), slice(8, 9), slice(9, 12), 12


def _mixed(bits: np.ndarray) -> np.ndarray:
    """SplitMix64's."""
    bits = bits + 0x9E3779B97F4A7C15
    bits = (bits ^ bits >> 30) * 0xBF58476D1CE4E5B9
    bits = (bits ^ bits >> 27) * 0x94D049BB133111EB
    return bits ^ bits >> 31


def _chances(seed: int, epoch: int, indices: np.ndarray) -> np.ndarray:
    """(samples, _DRAWS) in [0, 1), whatever the batch, the worker and the rank."""
    key = _mixed(_mixed(np.array([seed], np.uint64)) ^ np.uint64(epoch))
    bits = _mixed(_mixed(key ^ indices.astype(np.uint64))[:, None] ^ np.arange(_DRAWS, dtype=np.uint64))
    return (bits >> 11) * 2.0**-53


def _at_least(least: int, **values: Any) -> None:
    for name, value in values.items():
        if value is not None and operator.index(value) < least:
            raise ArgumentError(f"{name} is {value}; give {least} or more.")


def _listed(value: Any) -> list[Any]:
    return [value] if isinstance(value, str | os.PathLike) else list(value)


def _check_known(kind: str, names: Iterable[str], known: Sequence[str]) -> None:
    if unknown := [name for name in names if name not in known]:
        raise ArgumentError(f"There is no {kind} {unknown[0]!r}; there are {', '.join(known)}.")


def _mode_weights(mode: str | Mapping[str, float]) -> np.ndarray:
    given = {mode: 1.0} if isinstance(mode, str) else dict(mode)
    _check_known("mode", given, MODES)
    weights = np.array([given.get(name, 0) for name in MODES], float)
    if not (weights.min() >= 0 and 0 < weights.sum() < math.inf):
        raise ArgumentError(f"The modes' weights are {given}; give none below 0, and one above.")
    return weights


def _cast(array: Array, dtype: str) -> Array:
    return (
        array.to(getattr(sys.modules["torch"], dtype))
        if is_tensor(array)
        else array.astype(dtype, copy=False)
    )


def _relit(rgb: Array, gains: np.ndarray) -> Array:
    """`gains` is (samples, 3). Whole rows are multiplied, which is quicker than pixels."""
    along = np.tile(gains.astype(np.float32), rgb.shape[-2])[:, None]
    levels = _cast(rgb, "float32").reshape(len(gains), -1, along.shape[-1])
    levels *= levels.new_tensor(along) if is_tensor(levels) else along
    levels += 0.5
    return _cast(levels.clip(max=255), "uint8").reshape(rgb.shape)


@dataclass(frozen=True)
class _Spots:
    """Where some samples are, and their random numbers."""

    flights: np.ndarray  # (samples, 3): scene, trajectory and frames
    frames: np.ndarray  # (samples)
    chances: np.ndarray  # (samples, _DRAWS)

    def __getitem__(self, chosen: np.ndarray) -> "_Spots":
        return _Spots(self.flights[chosen], self.frames[chosen], self.chances[chosen])

    def rows(self, offsets: np.ndarray) -> np.ndarray:
        """(samples, ..., 3), for offsets (1 or samples, ...). Outside a flight, its nearest row repeats."""
        axes = (slice(None), *[None] * (offsets.ndim - 1))
        scene, trajectory, count = (column[axes] for column in self.flights.T)
        frames = np.clip(self.frames[axes] + offsets, 0, count - 1)
        return np.stack(np.broadcast_arrays(scene, trajectory, frames), axis=-1)


class Samples:
    """A sample for each row of each flight, with the benchmark's keys. See docs/training-data.md."""

    def __init__(
        self,
        corpus: StrPath,
        *,
        mode: str | Mapping[str, float] = "point",
        keys: Iterable[str] | None = None,
        clip: int | None = None,
        history: int | None = None,
        stride: int = 1,
        chunk: int | None = None,
        goal_ahead: tuple[float, float] = (0.5, 4),
        normalise: bool | Normalisation = False,
        scenes: Iterable[str] | None = None,
        trajectories: range | None = None,
        every: int = 1,
        camera: str | None = None,
        size: tuple[int, int] | None = None,
        vary_camera: tuple[float, float] = (0, 0),
        vary_light: float = 0,
        seed: int = 0,
        sources: Iterable[StrPath] = (),
        device: Any = "auto",
        scenes_at_once: int = 8,
        threads: int = 0,
        gpu_memory: int = 256,
    ) -> None:
        _at_least(
            1,
            clip=clip,
            history=history,
            stride=stride,
            chunk=chunk,
            every=every,
            scenes_at_once=scenes_at_once,
        )
        _at_least(0, seed=seed, threads=threads)
        if not 0 <= goal_ahead[0] <= goal_ahead[1] < math.inf:
            raise ArgumentError(f"goal_ahead is {goal_ahead}; give the least and the most seconds.")
        if not all(0 <= value < math.inf for value in (*vary_camera, vary_light)):
            raise ArgumentError("vary_camera and vary_light take numbers of 0 or more.")
        self.corpus, self.seed, self.epoch = Corpus(os.path.abspath(corpus)), seed, 0
        weights = _mode_weights(mode)
        self._mode_edges = np.cumsum(weights)[:-1] / weights.sum()
        usual = ["rgb", *["rgb_history"] * bool(history), *["goal_rgb"] * bool(weights[MODES.index("image")])]
        self.keys = [*usual, "state", "goal_mask", "action"] if keys is None else _listed(keys)
        _check_known("key", self.keys, KEYS)
        if "rgb_history" in self.keys and not history:
            raise ArgumentError("rgb_history needs history, its number of frames.")

        self._clip = stride * np.arange(clip)[None] if clip else np.zeros(1, int)
        self._chunk = self._clip[..., None] + np.arange(chunk) if chunk else self._clip
        self._history = stride * np.arange(1 - (history or 1), 1)[None]
        self._goal_ahead = [self._clip.max() + round(CONTROL_RATE * seconds) for seconds in goal_ahead]
        shift, turn = vary_camera
        self._most_nudge = np.repeat([shift / 100, math.radians(turn)], 3) if shift or turn else None
        self._vary_light, self._every, self._normalises = vary_light, every, bool(normalise)
        if normalise:
            self.normalisation = (
                normalise if isinstance(normalise, Normalisation) else Normalisation.of(corpus)
            )
        self._choose_flights(scenes, trajectories)
        self._choose_camera(camera, size)
        self._scenes_at_once, self._tensor_device = scenes_at_once, None
        self._studio = None
        if self._must_draw():
            files = [os.path.abspath(each) if os.path.exists(each) else each for each in _listed(sources)]
            self._studio = Studio(
                self.corpus, files, 2 * scenes_at_once, self._choose_device(device), threads, gpu_memory
            )

    def _choose_flights(self, scenes: Iterable[str] | None, numbers: range | None) -> None:
        names = self.corpus.scenes if scenes is None else _listed(scenes)
        _check_known("scene", names, self.corpus.scenes)
        wanted = {self.corpus.scenes.index(name) for name in names}
        chosen = [
            (each.scene, each.number, each.frames)
            for each in self.corpus.trajectories
            if each.scene in wanted and (numbers is None or each.number in numbers)
        ]
        if not chosen:
            raise Error(f"{self.corpus.folder} has no such flights.")
        self._flights = np.array(chosen, np.int64)
        self._starts = np.cumsum(np.append(0, -(-self._flights[:, 2] // self._every)))

    def _choose_camera(self, name: str | None, size: tuple[int, int] | None) -> None:
        names = [each.name for each in self.corpus.cameras]
        _check_known("camera", [name or names[0]], names)
        self._camera_number = names.index(name or names[0])
        self._stored_camera = Camera.from_struct(
            self.corpus.pointer.contents.settings.rig.camera[self._camera_number]
        )
        self.camera = self._stored_camera.resized(*size) if size else self._stored_camera

    def _choose_device(self, device: Any) -> str:
        return str(device)

    def _must_draw(self) -> bool:
        wants_rgb, wants_depth = any("rgb" in key for key in self.keys), "depth" in self.keys
        lacks = (wants_rgb and not self.corpus.has_rgb) or (wants_depth and not self.corpus.has_depth)
        differs = self.camera != self._stored_camera or self._most_nudge is not None
        return lacks or (differs and (wants_rgb or wants_depth))

    @property
    def draws(self) -> bool:
        """Whether the pictures come from the renderer, and not from the disk."""
        return self._studio is not None

    @cached_property
    def normalisation(self) -> Normalisation:
        return Normalisation.of(self.corpus.folder)

    def set_epoch(self, epoch: int) -> None:
        """Changes the random draws of samples that are asked for by number. An `Order` has its own epoch."""
        _at_least(0, epoch=epoch)
        self.epoch = epoch

    def __len__(self) -> int:
        return int(self._starts[-1])

    def __getitem__(self, index: int | Sequence[int] | np.ndarray | Pick) -> Batch:
        """One sample for a number, and else a batch."""
        if isinstance(index, Pick):
            batch = self._read(index.indices, index.epoch)
            if self._studio:
                self._studio.expect(index.scenes_ahead)
            return batch
        indices = np.asarray(index)
        if indices.dtype.kind not in "iu" or indices.ndim > 1 or indices.size == 0:
            raise TypeError("An index is a whole number, or a list of one or more.")
        if indices.min() < -len(self) or indices.max() >= len(self):
            raise IndexError(f"There are only {len(self)} samples.")
        batch = self._read(indices.ravel().astype(np.int64) % len(self), self.epoch)
        return batch if indices.ndim else {key: values[0] for key, values in batch.items()}

    def order(self, batch_size: int, **options: Any) -> Order:
        """`options` are shuffle, drop_last, rank and world_size."""
        scenes, firsts = np.unique(self._flights[:, 0], return_index=True)
        edges = [*self._starts[firsts].tolist(), len(self)]
        parts = list(zip(scenes.tolist(), map(range, edges, edges[1:]), strict=True))
        return Order(
            parts, self._scenes_at_once if self.draws else None, batch_size, seed=self.seed, **options
        )

    def batches(self, batch_size: int, epoch: int = 0, **options: Any) -> Iterator[Batch]:
        """One epoch, read in this process."""
        order = self.order(batch_size, **options)
        order.set_epoch(epoch)
        return map(self.__getitem__, order)

    def _read(self, indices: np.ndarray, epoch: int) -> Batch:
        flights = np.searchsorted(self._starts, indices, "right") - 1
        frames = (indices - self._starts[flights]) * self._every
        spots = _Spots(self._flights[flights], frames, _chances(self.seed, epoch, indices))
        modes = np.searchsorted(self._mode_edges, spots.chances[:, _MODE], "right")
        batch = self._numbers(spots, modes) | self._pictures(spots, modes)
        return {key: batch[key] for key in self.keys}

    def _numbers(self, spots: _Spots, modes: np.ndarray) -> Batch:
        rows, action_rows = spots.rows(self._clip), spots.rows(self._chunk)
        batch = self.corpus.read(rows, [key for key in ("state", "pose") if key in self.keys])
        batch |= self.corpus.read(action_rows, ["action"])
        batch |= {"goal_mask": GOAL_MASKS[modes], "row": rows}
        batch["is_padding"] = action_rows[..., 2] < np.add.outer(spots.frames, self._chunk[0])
        if "state" in batch:
            shown = SHOWN[modes][:, None] if self._clip.ndim > 1 else SHOWN[modes]
            state = (
                self.normalisation.state(batch["state"], batch["goal_mask"])
                if self._normalises
                else batch["state"]
            )
            batch["state"] = np.where(shown, state, 0)
        if self._normalises:
            batch["action"] = self.normalisation.action(batch["action"])
        return batch

    def _pictures(self, spots: _Spots, modes: np.ndarray) -> Batch:
        batch, keys = {}, [key for key in ("rgb", "depth") if key in self.keys]
        if "rgb_history" in self.keys:
            batch["rgb_history"] = self._look(spots, self._history, ["rgb"])["rgb"]
            if "rgb" in keys and self._clip.ndim == 1:  # the history ends with it
                keys.remove("rgb")
                newest = batch["rgb_history"][:, -1]
                batch["rgb"] = newest.clone() if is_tensor(newest) else newest.copy()
        if keys:
            batch |= self._look(spots, self._clip, keys)
        if "goal_rgb" in self.keys:
            batch["goal_rgb"] = self._goal_views(spots, np.flatnonzero(GOAL_MASKS[modes, 1]))
        return batch

    def _goal_views(self, spots: _Spots, shown: np.ndarray) -> Array:
        least, most = self._goal_ahead
        ahead = least + (spots.chances[:, _GOAL] * (most - least + 1)).astype(int)
        if len(shown) == len(ahead):
            return self._look(spots, ahead, ["rgb"])["rgb"]
        views = empty((len(ahead), self.camera.height, self.camera.width, 3), "uint8", self._tensor_device)
        views[:] = 0
        if len(shown):
            views[shown] = self._look(spots[shown], ahead[shown], ["rgb"])["rgb"]
        return views

    def _look(self, spots: _Spots, offsets: np.ndarray, keys: list[str]) -> Batch:
        rows, spread = spots.rows(offsets), 2 * spots.chances - 1
        if self._studio:
            pictures = self._draw(self._studio, rows, spread[:, _NUDGE], keys)
        else:
            pictures = self.corpus.read(rows, keys, self._camera_number)
        if "depth" in pictures:
            pictures["depth"] = _cast(pictures["depth"], "float32") * 0.001
        if "rgb" in pictures and self._vary_light:
            stops = self._vary_light * (spread[:, _EXPOSURE] + TINT * spread[:, _TINT])
            pictures["rgb"] = _relit(pictures["rgb"], 2 ** (stops / GAMMA))
        return pictures

    def _draw(self, studio: Studio, rows: np.ndarray, spread: np.ndarray, keys: list[str]) -> Batch:
        flat, nudges = rows.reshape(-1, 3), None
        by_scene = np.argsort(flat[:, 0], kind="stable")
        if self._most_nudge is not None:
            nudges = np.repeat(spread * self._most_nudge, len(flat) // len(rows), axis=0)[by_scene].astype(
                np.float32
            )
        drawn = studio.draw(
            flat[by_scene],
            nudges,
            self.camera,
            self._camera_number,
            "rgb" in keys,
            "depth" in keys,
            self._tensor_device,
        )
        pictures = {key: each for key, each in zip(("rgb", "depth"), drawn, strict=True) if key in keys}
        if "depth" in pictures:  # PyTorch cannot index 16-bit tensors on a GPU
            pictures["depth"] = _cast(pictures["depth"], "float32")
        back = np.argsort(by_scene) if (np.diff(by_scene) < 0).any() else slice(None)
        return {key: each[back].reshape(*rows.shape[:-1], *each.shape[1:]) for key, each in pictures.items()}
