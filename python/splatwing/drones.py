"""A batch of drones, stepped in one call. The Gymnasium environments are thin layers over it."""

import ctypes as c
import enum
import importlib
import threading
from collections.abc import Mapping, Sequence
from typing import Any, Unpack

import numpy as np

from splatwing._arrays import Array, address, check_shape, current_stream, empty, floats
from splatwing._library import (
    Failure,
    Handle,
    Work,
    choice,
    constant,
    error_of,
    fallible,
    fill,
    free,
    function,
    interruptibly,
    own,
    struct,
    whole,
)
from splatwing.camera import Camera, CameraStruct
from splatwing.renderer import RendererDef, RendererOptions, renderer_def
from splatwing.scene import Scene, Scenes, listed
from splatwing.task import FlightOptions, Task

INPUTS = ("state", "goal_mask", "rgb", "depth", "goal_rgb")
_ROWS = {  # on the host, and always there
    "action": ((4,), "float32"),
    "state": ((13,), "float32"),
    "goal_mask": ((2,), "float32"),
    "pose": ((7,), "float32"),
    "reward": ((), "float32"),
    "terminated": ((), "bool"),
    "truncated": ((), "bool"),
    "succeeded": ((), "bool"),
    "outcome": ((), "int32"),
}
_PICTURES = {"rgb": ((3,), "uint8"), "depth": ((), "float32"), "goal_rgb": ((3,), "uint8")}

_Rewards = struct("sw_rewards", **dict.fromkeys(("progress", "success", "time", "crash"), c.c_float))
_Arrays = struct("sw_env_arrays", **dict.fromkeys([*_ROWS, "label", *_PICTURES], c.c_void_p), on_gpu=c.c_bool)
_Def = struct(
    "sw_env_def",
    **dict.fromkeys(("task_count", "drones", "mode", "pool", "repeat"), c.c_int),
    tasks=c.POINTER(c.c_void_p),
    autoreset=c.c_bool,
    rewards=_Rewards,
    camera=CameraStruct,
    renderer=RendererDef,
    arrays=_Arrays,
)
_ResetDef = struct("sw_env_reset_def", **dict.fromkeys(("mask", "seeds", "starts", "goals"), c.c_void_p))

_default_rewards = function("sw_rewards_default", _Rewards)
_create = fallible("sw_env_create", c.c_void_p, c.POINTER(_Def), Work)
_destroy = function("sw_env_destroy", None, c.c_void_p)
_reset = fallible("sw_env_reset", c.c_bool, c.c_void_p, c.POINTER(_ResetDef), c.c_void_p)
_step = function("sw_env_step", c.c_bool, c.c_void_p, c.c_void_p, c.POINTER(Failure))
_draw = fallible("sw_env_draw", c.c_bool, c.c_void_p, c.c_void_p)
_save = fallible("sw_env_save", c.c_void_p, c.c_void_p, c.POINTER(c.c_size_t))
_restore = fallible("sw_env_restore", c.c_bool, c.c_void_p, c.c_char_p, c.c_size_t, c.c_void_p)


class Outcome(enum.IntEnum):
    FLYING = constant("SW_FLYING")
    SUCCESS = constant("SW_SUCCESS")
    COLLISION = constant("SW_COLLISION")
    OUT_OF_BOUNDS = constant("SW_OUT_OF_BOUNDS")
    TIMEOUT = constant("SW_TIMEOUT")


class Options(FlightOptions, RendererOptions, total=False):
    pass


def _inputs_of(inputs: Sequence[str] | None, mode: str) -> tuple[str, ...]:
    if inputs is None:
        return ("state", "goal_mask", "rgb", "goal_rgb") if mode == "image" else ("state", "goal_mask", "rgb")
    if not inputs or not set(inputs) <= set(INPUTS):
        raise ValueError(f"The inputs are {inputs!r}; give a list of some of {', '.join(INPUTS)}.")
    return tuple(inputs)


def _tensor_device(device: Any, settings: Any) -> Any:
    """Settles "auto", since the pictures must be where the renderer is."""
    torch = importlib.import_module("torch")
    is_cuda = torch.cuda.is_available() if str(device) == "auto" else str(device).startswith("cuda")
    settings.device = choice("SW_DEVICE_", "cuda" if is_cuda else "cpu")
    if is_cuda and not torch.cuda.is_available():
        raise ValueError("PyTorch finds no GPU; use the CPU.")
    return torch.device(f"cuda:{settings.gpu}" if is_cuda else "cpu")


class Drones(Handle):
    """docs/python.md explains the settings. Every call overwrites `arrays`, which are not to be changed.

    With `tensors`, the pictures among them are PyTorch tensors on the renderer's device.
    """

    def __init__(
        self,
        scene: Scenes,
        count: int,
        *,
        mode: str = "point",
        inputs: Sequence[str] | None = None,
        camera: Camera | None = None,
        size: tuple[int, int] | None = None,
        expert: bool = False,
        rewards: Mapping[str, float] | None = None,
        repeat: int = 1,
        pool: int = 1024,
        autoreset: bool = True,
        device: Any = "auto",
        tensors: bool = False,
        **options: Unpack[Options],
    ) -> None:
        if not 1 <= whole("count", count) <= (most := constant("SW_MAX_DRONES")):
            raise ValueError(f"The number of drones is {count}; give 1 to {most}.")
        if not isinstance(camera, Camera | None):
            raise TypeError(f"The camera is a {type(camera).__name__}, not a Camera.")
        self.count, self.inputs = count, _inputs_of(inputs, mode)
        flight: dict[str, Any] = dict(options)
        drawing = {name: flight.pop(name) for name in RendererOptions.__annotations__ if name in flight}
        settings = fill(_Def(), drones=count, pool=pool, repeat=repeat, autoreset=autoreset)
        settings.mode = choice("SW_MODE_", mode)
        settings.rewards = fill(_default_rewards(), **rewards or {})
        settings.renderer = renderer_def(device, **drawing)
        self.tensor_device = _tensor_device(device, settings.renderer) if tensors else None
        self._gpu = self.tensor_device.index if self.tensor_device else None

        threads = settings.renderer.threads
        opened = (one if isinstance(one, Scene) else Scene(one, threads=threads) for one in listed(scene))
        tasks = [Task(one, threads=threads, **flight) for one in opened]
        if not tasks:
            raise ValueError("The list of scenes is empty.")
        self.action_limits, self.camera = tasks[0].action_limits, camera or tasks[0].camera
        if size is not None:
            self.camera = self.camera.resized(*size)
        self.arrays = self._make_arrays(expert)
        self._actions, self._failure = self.arrays["action"], c.pointer(Failure())
        self._lock = threading.Lock()

        pointers = [task.pointer for task in tasks]
        settings.tasks, settings.task_count = (c.c_void_p * len(tasks))(*pointers), len(tasks)
        settings.camera = self.camera.to_struct()
        places = {name: address(array) for name, array in self.arrays.items()}
        settings.arrays = _Arrays(**places, on_gpu=self._gpu is not None)
        needs, begin = (pointers, [*self.arrays.values()]), super().__init__
        interruptibly(lambda work: begin(_create(settings, work), _destroy, needs))

    def _make_arrays(self, has_labels: bool) -> dict[str, Array]:
        rows = _ROWS | ({"label": _ROWS["action"]} if has_labels else {})
        arrays = {name: np.zeros((self.count, *shape), dtype) for name, (shape, dtype) in rows.items()}
        for name in _PICTURES.keys() & self.inputs:
            channels, dtype = _PICTURES[name]
            shape = (self.count, self.camera.height, self.camera.width, *channels)
            arrays[name] = empty(shape, dtype, self.tensor_device)
            arrays[name][...] = 0
        return arrays

    def reset(
        self,
        seed: int | Sequence[int] | None = None,
        mask: Any = None,
        start: Array | None = None,
        goal: Array | None = None,
    ) -> None:
        """Begins new episodes, for all drones or where `mask` is true. One seed gives drone i that seed + i.

        `start`, (count, 7), and `goal`, (count, 3), choose this episode's ends.
        """
        given = {}
        if seed is not None:
            seeds = range(seed, seed + self.count) if isinstance(seed, int | np.integer) else seed
            given["seeds"] = np.array([whole("seed", one, c.c_uint64) for one in seeds], np.uint64)
            check_shape("the seeds", given["seeds"].shape, (self.count,))
        if mask is not None:
            given["mask"] = np.array(mask.tolist() if hasattr(mask, "tolist") else mask)
            check_shape("the mask", given["mask"].shape, (self.count,))
            if given["mask"].dtype != bool:
                raise TypeError(f"The type of the mask is {given['mask'].dtype}, not bool.")
        if start is not None:
            given["starts"] = floats("the starts", start, (self.count, 7))
        if goal is not None:
            given["goals"] = floats("the goals", goal, (self.count, 3))
        settings = _ResetDef(**{name: address(array) for name, array in given.items()})
        with self._lock:
            _reset(self.pointer, settings, current_stream(self._gpu))

    def step(self, actions: Array) -> None:
        """(count, 4): forward, left and up in m/s, and the yaw rate in rad/s."""
        place = self._actions
        # A step takes microseconds, so the usual case goes round the general checks.
        if (
            type(actions) is not np.ndarray
            or actions.dtype is not place.dtype
            or actions.shape != place.shape
        ):
            actions = floats("the actions", actions, place.shape)
        with self._lock:
            place[...] = actions
            if not _step(
                self.pointer, None if self._gpu is None else current_stream(self._gpu), self._failure
            ):
                raise error_of(self._failure.contents)

    def draw(self) -> np.ndarray:
        """Each drone's view, whatever the inputs."""
        rgb = np.empty((self.count, self.camera.height, self.camera.width, 3), np.uint8)
        with self._lock:
            _draw(self.pointer, address(rgb))
        return rgb

    def save_state(self) -> bytes:
        size = c.c_size_t()
        with self._lock:
            saved = own(_save(self.pointer, size), free)
        return bytes((c.c_char * size.value).from_address(saved.value))

    def restore_state(self, state: bytes) -> None:
        """Drones with the same settings then go on bit for bit, in any process."""
        if not isinstance(state, bytes):
            raise TypeError(f"The state is a {type(state).__name__}, not the bytes that save_state gave.")
        with self._lock:
            _restore(self.pointer, state, len(state), current_stream(self._gpu))
