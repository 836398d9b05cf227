"""Reading a corpus. docs/corpus.md gives the arrays' units and frames."""

import ctypes as c
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np

from splatwing._arrays import check_shape
from splatwing._library import Handle, StrPath, constant, fallible, function, struct, text
from splatwing.camera import Rig
from splatwing.task import Flight, FlightPointer, TaskDef, take_flight

CONTROL_RATE = constant("SW_CONTROL_RATE")  # Hz, a corpus's rows

_Perturbation = struct("sw_perturbation")
_Settings = struct(
    "sw_corpus_settings", task=TaskDef, rig=Rig, images=c.c_int, depth=c.c_bool, perturbation=_Perturbation
)
_Scene = struct(
    "sw_corpus_scene",
    name=c.c_char_p,
    shards=c.POINTER(struct("sw_shard", first=c.c_size_t, count=c.c_size_t)),
    shard_count=c.c_size_t,
    summaries=c.POINTER(struct("sw_flight_summary", frames=c.c_float, least_clearance=c.c_float)),
)
_Corpus = c.POINTER(struct("sw_corpus", settings=_Settings, scenes=c.POINTER(_Scene), scene_count=c.c_size_t))
_Columns = struct(
    "sw_columns", camera=c.c_int, **dict.fromkeys(("pose", "state", "action", "rgb", "depth_mm"), c.c_void_p)
)

_open = fallible("sw_corpus_open", _Corpus, c.c_char_p)
_destroy = function("sw_corpus_destroy", None, _Corpus)
_read_flight = fallible("sw_corpus_read_flight", FlightPointer, _Corpus, c.c_size_t, c.c_size_t)
_read_rows = fallible("sw_corpus_read_rows", c.c_bool, _Corpus, c.c_void_p, c.c_size_t, c.POINTER(_Columns))
_perturbs = function("sw_perturbs", c.c_bool, c.POINTER(_Perturbation))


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
        super().__init__(_open(text(folder)), _destroy)
        self.folder = folder
        corpus = self.pointer.contents
        settings, rig, rules = corpus.settings, corpus.settings.rig, corpus.settings.task.rules
        self.has_rgb: bool = settings.images != constant("SW_IMAGES_NONE")
        self.has_depth: bool = settings.depth
        self.is_perturbed: bool = _perturbs(settings.perturbation)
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

    def __reduce__(self) -> tuple[Any, ...]:
        return Corpus, (self.folder,)

    def flight(self, trajectory: Trajectory) -> Flight:
        return take_flight(_read_flight(self.pointer, trajectory.scene, trajectory.number))

    def rgb(self, trajectory: Trajectory, rows: range, camera: int = 0) -> np.ndarray:
        """(rows, height, width, 3) uint8."""
        return self.read(_rows_of(trajectory, rows), ["rgb"], camera)["rgb"]

    def depth(self, trajectory: Trajectory, rows: range, camera: int = 0) -> np.ndarray:
        """(rows, height, width) uint16, in mm."""
        return self.read(_rows_of(trajectory, rows), ["depth"], camera)["depth"]

    def read(self, rows: np.ndarray, keys: Iterable[str], camera: int = 0) -> dict[str, np.ndarray]:
        """Any of pose, state, action, rgb and depth in mm. `rows` is (..., 3): scene, trajectory, frame."""
        rows = np.asarray(rows).astype(np.int64, order="C", casting="same_kind", copy=False)
        check_shape("a row", rows.shape[-1:], (3,))
        size = (self.cameras[camera].height, self.cameras[camera].width)
        shapes = {"pose": (7,), "state": (13,), "action": (4,), "rgb": (*size, 3), "depth": size}
        kinds = {"rgb": np.uint8, "depth": np.uint16}
        arrays: dict[str, np.ndarray] = {
            key: np.empty((*rows.shape[:-1], *shapes[key]), kinds.get(key, np.float32)) for key in keys
        }
        places = {key.replace("depth", "depth_mm"): array.ctypes.data for key, array in arrays.items()}
        _read_rows(self.pointer, rows.ctypes.data, rows.size // 3, _Columns(camera=camera, **places))
        return arrays


def _rows_of(trajectory: Trajectory, frames: range) -> np.ndarray:
    return np.array([(trajectory.scene, trajectory.number, frame) for frame in frames], np.int64).reshape(
        -1, 3
    )
