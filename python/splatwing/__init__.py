"""Splatwing from Python: a thin layer over libsplatwing. See docs/python.md."""

import ctypes
import importlib.util

from splatwing._library import ArgumentError, Error, function
from splatwing.benchmark import Results, evaluate
from splatwing.camera import Camera
from splatwing.client import Needs, serve
from splatwing.corpus import CONTROL_RATE, Corpus, Trajectory
from splatwing.drones import Drones, Outcome
from splatwing.renderer import Renderer
from splatwing.scene import Scene, Splats
from splatwing.task import Flight, Route, Task

__version__: str = function("sw_version", ctypes.c_char_p)().decode()
__all__ = [
    "CONTROL_RATE",
    "ArgumentError",
    "Camera",
    "Corpus",
    "Drones",
    "Error",
    "Flight",
    "Needs",
    "Outcome",
    "Renderer",
    "Results",
    "Route",
    "Scene",
    "Splats",
    "Task",
    "Trajectory",
    "evaluate",
    "serve",
]

if importlib.util.find_spec("gymnasium"):
    from splatwing import envs

    envs.register()
