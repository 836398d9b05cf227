"""A scene with its flight settings: episodes, planning, and the expert's flights."""

import ctypes as c
from dataclasses import dataclass
from typing import Any, TypedDict, Unpack

import numpy as np

from splatwing._arrays import Array, floats, view
from splatwing._library import (
    Handle,
    StrPath,
    Work,
    choice,
    fallible,
    fill,
    function,
    interruptibly,
    own,
    struct,
    whole,
)
from splatwing.camera import Camera, CameraStruct, Rig
from splatwing.scene import Scene


class _Point(c.Structure):
    _fields_ = [("values", c.c_float * 3)]


class _Pose(c.Structure):
    _fields_ = [("values", c.c_float * 7)]


_Rules = struct(
    "sw_rules", max_speed=c.c_float, max_yaw_rate=c.c_float, goal_radius=c.c_float, max_steps=c.c_int
)
TaskDef = struct("sw_task_def", purpose=c.c_int, rules=_Rules)
_Choices = struct(
    "sw_choices",
    **dict.fromkeys(("push", "min_length", "max_length", "speed", "wind", "gusts", "latency"), c.c_float),
    **dict.fromkeys(("state_noise", "vary_mass", "vary_drag"), c.c_float),
    disturb=c.c_bool,
    seed=c.c_uint64,
    vehicle=c.c_char_p,
    vary_camera=c.c_float * 2,
    obstacles=c.c_int,
)
_Episode = struct("sw_episode", start=c.c_float * 7, goal=c.c_float * 3, shortest_length=c.c_float)
_COLUMNS = {"time": (), "pose": (7,), "state": (13,), "action": (4,), "action_flown": (4,)}
FlightPointer = c.POINTER(
    struct("sw_flight", episode=_Episode, frames=c.c_size_t, **dict.fromkeys(_COLUMNS, c.c_void_p))
)
_Path = c.POINTER(struct("sw_path", count=c.c_size_t, points=c.c_void_p))

_default_def = function("sw_task_def_default", TaskDef)
_no_choices = function("sw_choices_none", _Choices)
_rig_of = function("sw_rig_of", Rig, CameraStruct)
_apply = fallible("sw_choices_apply", c.c_bool, c.POINTER(_Choices), c.POINTER(TaskDef), c.POINTER(Rig))
_create = fallible("sw_task_create", c.c_void_p, c.c_void_p, c.POINTER(TaskDef), Work)
_destroy = function("sw_task_destroy", None, c.c_void_p)
_draw_episode = fallible("sw_episode_draw", c.c_bool, c.c_void_p, c.c_uint64, c.POINTER(_Episode))
_make_episode = fallible("sw_episode_make", c.c_bool, c.c_void_p, _Pose, _Point, c.POINTER(_Episode))
_create_expert = fallible("sw_episode_expert", c.c_void_p, c.c_void_p, c.POINTER(_Episode))
_expert_path = function("sw_expert_path", _Path, c.c_void_p)
_destroy_expert = function("sw_expert_destroy", None, c.c_void_p)
_create_flight = fallible("sw_flight_create", FlightPointer, c.c_void_p, c.c_uint64)
_destroy_flight = function("sw_flight_destroy", None, FlightPointer)


class FlightOptions(TypedDict, total=False):
    """The flight options of `splatwing generate` and `eval`; see docs/commands.md."""

    seed: int
    min_length: float
    max_length: float
    max_steps: int
    speed: float
    vehicle: StrPath
    wind: float
    gusts: float
    latency: float
    state_noise: float
    vary_mass: float
    vary_drag: float
    vary_camera: tuple[float, float]
    obstacles: int
    disturb: bool
    push: float


@dataclass(frozen=True)
class Route:
    start: np.ndarray  # (7) a pose
    goal: np.ndarray  # (3)
    shortest_length: float  # m, at any angle through the flyable space
    path: np.ndarray  # (M, 3) the expert's, smoothed and clear of the walls


@dataclass(frozen=True)
class Flight:
    goal: np.ndarray  # (3)
    time: np.ndarray  # (T)
    pose: np.ndarray  # (T, 7)
    state: np.ndarray  # (T, 13)
    action: np.ndarray  # (T, 4)
    action_flown: np.ndarray  # (T, 4)


def take_flight(pointer: Any) -> Flight:
    """Copies an sw_flight, and destroys it."""
    owner = own(pointer, _destroy_flight)
    flight = owner.contents
    arrays = {
        name: view(owner, getattr(flight, name), (flight.frames, *columns), np.float32).copy()
        for name, columns in _COLUMNS.items()
    }
    return Flight(np.array(flight.episode.goal, np.float32), **arrays)


def _choices_of(options: dict[str, Any]) -> Any:
    choices = fill(_no_choices(), **options)
    for name, value in options.items():
        if name != "vehicle" and value is not None and not np.all(np.asarray(value) >= 0):
            raise ValueError(f"{name} is {value}; give 0 or more.")  # C would take it for "not given"
    return choices


class Task(Handle):
    """Threads may share one. The purpose (training, corpus or benchmark) chooses the stream of routes."""

    def __init__(
        self, scene: Scene, purpose: str = "training", *, threads: int = 0, **options: Unpack[FlightOptions]
    ) -> None:
        if not isinstance(scene, Scene):
            raise TypeError(f"A Task needs a Scene, not a {type(scene).__name__}.")
        settings = fill(_default_def(), purpose=choice("SW_PURPOSE_", purpose))
        rules = fill(settings.rules, max_steps=options.pop("max_steps", None))
        _apply(_choices_of(dict(options)), settings, rig := _rig_of(Camera.pinhole().to_struct()))
        owner, begin = scene.pointer, super().__init__
        interruptibly(lambda work: begin(_create(owner, settings, work), _destroy, owner), threads)
        self.scene = scene
        self.camera = Camera.from_struct(rig.camera[0])  # the vehicle's
        self.action_limits = np.array([rules.max_speed] * 3 + [rules.max_yaw_rate], np.float32)

    def route(self, number: int) -> Route:
        """A function of the purpose, seed, scene and number alone."""
        _draw_episode(self.pointer, whole("number", number, c.c_uint64), episode := _Episode())
        return self._route_of(episode)

    def plan(self, start: Array, goal: Array) -> Route:
        """Between two points. Raises Error if one is inside an obstacle or out of reach."""
        pose = _Pose((*floats("the start", start, (3,)), 0, 0, 0, 1))
        _make_episode(
            self.pointer, pose, _Point(tuple(floats("the goal", goal, (3,)))), episode := _Episode()
        )
        return self._route_of(episode)

    def fly(self, number: int) -> Flight:
        """The expert's flight, as `splatwing generate` records it."""
        return take_flight(_create_flight(self.pointer, whole("number", number, c.c_uint64)))

    def _route_of(self, episode: Any) -> Route:
        task = self.pointer
        expert = own(_create_expert(task, episode), _destroy_expert, task)
        path = _expert_path(expert).contents
        points = view(expert, path.points, (path.count, 3), np.float32).copy()
        ends = np.array(episode.start, np.float32), np.array(episode.goal, np.float32)
        return Route(*ends, episode.shortest_length, points)
