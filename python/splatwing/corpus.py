"""Reading a corpus. docs/corpus.md gives the arrays' units and frames."""

import ctypes as c
import os
from dataclasses import dataclass

import numpy as np

from splatwing._library import Handle, StrPath, constant, fallible, function, struct
from splatwing.camera import Rig
from splatwing.task import Flight, FlightPointer, TaskDef, take_flight

CONTROL_RATE = constant("SW_CONTROL_RATE")  # Hz, a corpus's rows

_Settings = struct("sw_corpus_settings", task=TaskDef, rig=Rig, images=c.c_int, depth=c.c_bool)
_Scene = struct(
    "sw_corpus_scene",
    name=c.c_char_p,
    shards=c.POINTER(struct("sw_shard", first=c.c_size_t, count=c.c_size_t)),
    shard_count=c.c_size_t,
    summaries=c.POINTER(struct("sw_flight_summary", frames=c.c_float, least_clearance=c.c_float)),
)
_Corpus = c.POINTER(struct("sw_corpus", settings=_Settings, scenes=c.POINTER(_Scene), scene_count=c.c_size_t))
_Clip = struct(
    "sw_clip", scene=c.c_size_t, trajectory=c.c_size_t, camera=c.c_int, first=c.c_size_t, count=c.c_size_t
)

_open = fallible("sw_corpus_open", _Corpus, c.c_char_p)
_destroy = function("sw_corpus_destroy", None, _Corpus)
_read_flight = fallible("sw_corpus_read_flight", FlightPointer, _Corpus, c.c_size_t, c.c_size_t)
_read_rgb = fallible("sw_corpus_read_rgb", c.c_bool, _Corpus, _Clip, c.c_void_p)
_read_depth = fallible("sw_corpus_read_depth", c.c_bool, _Corpus, _Clip, c.c_void_p)


@dataclass(frozen=True)
class Camera:
    name: str
    width: int
    height: int


@dataclass(frozen=True, slots=True)
class Trajectory:
    scene: int  # an index into Corpus.scenes
    number: int
    frames: int
    least_clearance: float  # m


class Corpus(Handle):
    """What a folder held when it was opened. Any number of threads may read it."""

    def __init__(self, folder: StrPath) -> None:
        super().__init__(_open(os.fsencode(folder)), _destroy)
        self.folder = folder
        corpus = self.pointer.contents
        settings, rig, rules = corpus.settings, corpus.settings.rig, corpus.settings.task.rules
        self.has_rgb: bool = settings.images != constant("SW_IMAGES_NONE")
        self.has_depth: bool = settings.depth
        self.cameras = [
            Camera(rig.name[i].value.decode(), rig.camera[i].width, rig.camera[i].height)
            for i in range(rig.count)
        ]
        self.action_limits = np.array([rules.max_speed] * 3 + [rules.max_yaw_rate], np.float32)
        self.goal_radius: float = rules.goal_radius
        self.scenes: list[str] = []
        self.trajectories: list[Trajectory] = []
        for index, scene in enumerate(corpus.scenes[: corpus.scene_count]):
            self.scenes.append(scene.name.decode())
            shards = scene.shards[: scene.shard_count]
            numbers = [shard.first + i for shard in shards for i in range(shard.count)]
            self.trajectories += [
                Trajectory(index, number, int(summary.frames), summary.least_clearance)
                for number, summary in zip(numbers, scene.summaries[: len(numbers)], strict=True)
            ]

    def flight(self, trajectory: Trajectory) -> Flight:
        return take_flight(_read_flight(self.pointer, trajectory.scene, trajectory.number))

    def rgb(self, trajectory: Trajectory, rows: range, camera: int = 0) -> np.ndarray:
        """(rows, height, width, 3) uint8."""
        return self._read(trajectory, rows, camera, is_depth=False)

    def depth(self, trajectory: Trajectory, rows: range, camera: int = 0) -> np.ndarray:
        """(rows, height, width) uint16, in mm."""
        return self._read(trajectory, rows, camera, is_depth=True)

    def _read(self, trajectory: Trajectory, rows: range, camera: int, is_depth: bool) -> np.ndarray:
        shape = (len(rows), self.cameras[camera].height, self.cameras[camera].width)
        pictures = np.empty(shape, np.uint16) if is_depth else np.empty((*shape, 3), np.uint8)
        count = max(len(rows), 1) if rows.step == 1 else 1
        for i in range(0, len(rows), count):
            clip = _Clip(
                scene=trajectory.scene,
                trajectory=trajectory.number,
                camera=camera,
                first=rows[i],
                count=count,
            )
            (_read_depth if is_depth else _read_rgb)(self.pointer, clip, pictures[i:].ctypes.data)
        return pictures
