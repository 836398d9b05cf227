"""The flights and rows that are exported, as every format sees them."""

import os
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass

import numpy as np

from splatwing._library import Error
from splatwing.corpus import CONTROL_RATE, Corpus, Flight, Trajectory

CLIP_PIXELS = 1 << 21  # what a thread reads at a time
HELD_OUT = 10  # one episode in this many, where a format has splits

STATE_NAMES = ["vx", "vy", "vz", "wx", "wy", "wz", "goal_x", "goal_y", "goal_z", "qx", "qy", "qz", "qw"]
ACTION_NAMES = ["vx", "vy", "vz", "yaw_rate"]
POSE_NAMES = ["x", "y", "z", "qx", "qy", "qz", "qw"]


@dataclass(frozen=True)
class Episode:
    index: int
    scene: str
    trajectory: Trajectory
    rows: range  # of the trajectory
    flight: Flight  # with those rows alone
    succeeded: bool
    collided: bool
    is_held_out: bool

    def rewards(self) -> np.ndarray:
        """For each step from a row to the next: 1 for the last of a flight that ends at its goal."""
        return self.last_step(self.succeeded).astype(np.float32)

    def last_step(self, value: bool) -> np.ndarray:
        steps = np.zeros(len(self.rows) - 1, bool)
        steps[-1] = value
        return steps


@dataclass(frozen=True)
class Stream:
    """One camera's colour or depth."""

    name: str  # as in a shard: rgb, depth, rgb_down
    camera: int
    shape: tuple[int, ...]
    is_depth: bool


class Selection:
    def __init__(
        self,
        corpus: Corpus,
        scenes: Sequence[str],
        most: int | None,
        stride: int,
        progress: Callable[[int, int], None],
    ) -> None:
        if stride < 1 or CONTROL_RATE % stride:
            raise Error(f"The stride is {stride}, but must divide the corpus's {CONTROL_RATE} rows a second.")
        if unknown := [name for name in scenes if name not in corpus.scenes]:
            raise Error(f"{corpus.folder} has no scene {unknown[0]}; splatwing info lists its scenes.")
        self.corpus, self.stride, self.frame_rate = corpus, stride, CONTROL_RATE // stride
        self._progress = progress
        self._trajectories: list[Trajectory] = []
        taken: Counter[int] = Counter()
        for trajectory in corpus.trajectories:
            is_wanted = not scenes or corpus.scenes[trajectory.scene] in scenes
            if is_wanted and trajectory.frames > stride and (most is None or taken[trajectory.scene] < most):
                taken[trajectory.scene] += 1
                self._trajectories.append(trajectory)
        if not self._trajectories:
            raise Error(f"{corpus.folder} has no such flights of two frames or more.")
        self.frames = sum(len(range(0, each.frames, stride)) for each in self._trajectories)
        self.streams = []
        for number, camera in enumerate(corpus.cameras):
            ending, shape = f"_{camera.name}" if number else "", (camera.height, camera.width)
            self.streams += [Stream(f"rgb{ending}", number, (*shape, 3), False)] * corpus.has_rgb
            self.streams += [Stream(f"depth{ending}", number, shape, True)] * corpus.has_depth

    def __len__(self) -> int:
        return len(self._trajectories)

    def __iter__(self) -> Iterator[Episode]:
        period = min(HELD_OUT, max(len(self), 2))
        for index, trajectory in enumerate(self._trajectories):
            self._progress(index, len(self))
            whole = self.corpus.flight(trajectory)
            arrays = {name: rows[:: self.stride] for name, rows in vars(whole).items() if name != "goal"}
            collided = trajectory.least_clearance <= 0
            has_arrived = np.linalg.norm(whole.pose[-1, :3] - whole.goal) <= self.corpus.goal_radius
            yield Episode(
                index,
                self.corpus.scenes[trajectory.scene],
                trajectory,
                range(0, trajectory.frames, self.stride),
                Flight(whole.goal, **arrays),
                succeeded=bool(has_arrived) and not collided,
                collided=collided,
                is_held_out=index % period == period - 1,
            )

    def clips(self, episode: Episode, stream: Stream) -> Iterator[tuple[int, np.ndarray]]:
        """The episode's pictures in runs, each with the index of its first. Threads decode them ahead."""
        read = self.corpus.depth if stream.is_depth else self.corpus.rgb
        size, threads = 1 + CLIP_PIXELS // (stream.shape[0] * stream.shape[1]), len(os.sched_getaffinity(0))
        starts = range(0, len(episode.rows), size)

        def clip(first: int) -> tuple[int, np.ndarray]:
            return first, read(episode.trajectory, episode.rows[first : first + size], stream.camera)

        with ThreadPoolExecutor(threads) as pool:
            for wave in range(0, len(starts), threads):
                yield from pool.map(clip, starts[wave : wave + threads])
