"""The order of an epoch's samples, and each rank's share of them.

An epoch is a row of groups, each shuffled within itself. A group is a few visits, and a visit is an even
sample of one scene. So the order takes little memory, and a renderer needs only a few scenes at a time.
"""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

VISIT = 16_384  # samples, at most
MOST_VISITS = 256  # in a group


@dataclass(frozen=True)
class Pick:
    """One batch, to be given to `Samples` as an index."""

    indices: np.ndarray
    epoch: int
    scenes_ahead: tuple[int, ...]  # that the next batches will need, soonest first


class Order:
    """Yields a `Pick` for each batch. Each pass is the next epoch. Every rank gets as many samples."""

    def __init__(
        self,
        scenes: Sequence[tuple[int, range]],
        scenes_at_once: int | None,
        batch_size: int,
        *,
        shuffle: bool = True,
        drop_last: bool = False,
        seed: int = 0,
        rank: int = 0,
        world_size: int = 1,
    ) -> None:
        if batch_size < 1:
            raise ValueError(f"The batch size is {batch_size}; give 1 or more.")
        if not 0 <= rank < world_size:
            raise ValueError(f"There is no rank {rank} of {world_size}; ranks count from 0.")
        self.epoch = 0
        self._batch_size, self._shuffle, self._seed = batch_size, shuffle, seed
        share = sum(len(samples) for _, samples in scenes) // world_size
        self._first, self._count = rank * share, share - share % batch_size * drop_last
        self._visits = [
            (scene, samples[i::parts])
            for scene, samples in scenes
            for parts in [math.ceil(len(samples) / VISIT) if shuffle else 1]
            for i in range(parts)
        ]
        if not shuffle:
            self._group_size = 1
        else:
            self._group_size = (
                scenes_at_once if scenes_at_once and len(scenes) > scenes_at_once else MOST_VISITS
            )

    def set_epoch(self, epoch: int) -> None:
        self.epoch = epoch

    def __len__(self) -> int:
        return math.ceil(self._count / self._batch_size)

    def _groups(self, epoch: int) -> list[tuple[list[tuple[int, range]], slice]]:
        """Those that this rank has a part in, and that part."""
        count = len(self._visits)
        places = (
            np.random.default_rng([self._seed, epoch]).permutation(count) if self._shuffle else range(count)
        )
        groups, before = [], 0
        for members in np.array_split(places, math.ceil(count / self._group_size)):
            visits = [self._visits[i] for i in members]
            size = sum(len(samples) for _, samples in visits)
            part = slice(max(self._first - before, 0), min(self._first + self._count - before, size))
            if part.start < part.stop:
                groups.append((visits, part))
            before += size
        return groups

    def __iter__(self) -> Iterator[Pick]:
        epoch, self.epoch = self.epoch, self.epoch + 1
        groups, waiting = self._groups(epoch), np.empty(0, np.int64)
        for number, (visits, part) in enumerate(groups):
            indices = np.concatenate([np.arange(each.start, each.stop, each.step) for _, each in visits])
            if self._shuffle:  # alike in the ranks that share the group
                np.random.default_rng([self._seed, epoch, 1 + int(indices[0])]).shuffle(indices)
            waiting = np.concatenate([waiting, indices[part]])
            ahead = tuple(
                dict.fromkeys(scene for group, _ in groups[number : number + 2] for scene, _ in group)
            )
            while len(waiting) >= (self._batch_size if number + 1 < len(groups) else 1):
                # In order, so that a scene's pictures lie together.
                yield Pick(np.sort(waiting[: self._batch_size]), epoch, ahead)
                waiting = waiting[self._batch_size :]
