"""Pictures of a scene, many views in a call."""

import ctypes as c
import os
import threading
from typing import Any, TypedDict, Unpack

import numpy as np

from splatwing._arrays import Array, address, check_output, current_stream, empty, floats, is_tensor
from splatwing._library import Handle, choice, fallible, fill, function, struct
from splatwing.camera import Camera, CameraStruct
from splatwing.scene import Scene, Splats, SplatsPointer

Frames = struct(
    "sw_frames", rgb=c.c_void_p, depth=c.c_void_p, depth_mm=c.c_void_p, on_gpu=c.c_bool, stream=c.c_void_p
)
RendererDef = struct(
    "sw_renderer_def",
    **dict.fromkeys(("device", "filter", "supersample", "threads", "simd", "gpu"), c.c_int),
    full_detail=c.c_bool,
    gpu_memory=c.c_size_t,
)

_create = fallible("sw_renderer_create", c.c_void_p, SplatsPointer, c.POINTER(RendererDef))
_destroy = function("sw_renderer_destroy", None, c.c_void_p)
_device = function("sw_renderer_device", c.c_int, c.c_void_p)
_hardware = function("sw_renderer_hardware", c.c_char_p, c.c_void_p)
_render = fallible(
    "sw_render", c.c_bool, c.c_void_p, c.POINTER(CameraStruct), c.c_void_p, c.c_size_t, c.POINTER(Frames)
)


class RendererOptions(TypedDict, total=False):
    """As on the command line; see docs/commands.md."""

    filter: str  # faithful or classic
    supersample: int
    full_detail: bool
    threads: int
    simd: str
    gpu_memory: int  # MiB


def renderer_def(
    device: Any, filter: str = "faithful", simd: str = "best", gpu_memory: int = 0, **others: Any
) -> Any:
    """`device` is "auto", "cpu", "cuda", "cuda:N" or a torch.device."""
    kind, _, number = str(device).partition(":")
    names = {"device": kind, "filter": filter, "simd": simd}
    chosen = {key: choice(f"SW_{key.upper()}_", name) for key, name in names.items()}
    return fill(RendererDef(), **chosen, gpu=int(number or 0), gpu_memory=gpu_memory << 20, **others)


class Renderer(Handle):
    """Keeps its own copy of the splats. Calls from several threads take turns."""

    def __init__(
        self,
        scene: Scene | Splats,
        device: Any = "auto",
        camera: Camera | None = None,
        **options: Unpack[RendererOptions],
    ) -> None:
        if not isinstance(scene, Scene | Splats):
            raise TypeError(f"A Renderer draws a Scene or Splats, not a {type(scene).__name__}.")
        if isinstance(scene, Splats) and not np.isfinite(scene.rows).all():
            raise ValueError("The splats hold NaN or infinity.")
        owner, settings = scene.pointer, renderer_def(device, **options)
        super().__init__(
            _create(owner.contents.splats if isinstance(scene, Scene) else owner, settings), _destroy
        )
        self._gpu = settings.gpu if _device(self.pointer) == choice("SW_DEVICE_", "cuda") else None
        self.device = "cpu" if self._gpu is None else f"cuda:{self._gpu}"
        self.hardware = _hardware(self.pointer).decode()
        self.camera = camera or Camera.pinhole()
        self._lock = threading.Lock()
        # So many views go to C at once, and Ctrl-C is heard between them.
        self._stride = 16 * (settings.threads or os.cpu_count() or 1) if self._gpu is None else 4096

    @property
    def camera(self) -> Camera:
        return self._camera[0]

    @camera.setter
    def camera(self, camera: Camera) -> None:
        if not isinstance(camera, Camera):
            raise TypeError(f"The camera is a {type(camera).__name__}, not a Camera.")
        self._camera = camera, camera.to_struct()

    def draw(self, poses: Array, out: Array | None = None) -> Array:
        """(N, 7) body poses, x y z qx qy qz qw, to (N, height, width, 3) uint8.

        The result is `out`, or else an array of the poses' kind on their device. A CUDA tensor is drawn into
        directly, in the order of PyTorch's current stream.
        """
        return self._draw(poses, out, None, has_depth=False)[0]

    def draw_with_depth(
        self, poses: Array, out: Array | None = None, depth_out: Array | None = None
    ) -> tuple[Array, Array]:
        """Also (N, height, width) float32, in m; 0 where nothing is seen."""
        return self._draw(poses, out, depth_out, has_depth=True)

    def _draw(self, poses: Array, rgb: Array, depth: Array, has_depth: bool) -> tuple[Array, Array]:
        pointer, (camera, camera_struct) = self.pointer, self._camera
        rows = floats("the poses", poses, (None, 7))
        shape = (len(rows), camera.height, camera.width)
        model = rgb if rgb is not None else depth if depth is not None else poses
        device = model.device if is_tensor(model) else None
        rgb = empty((*shape, 3), "uint8", device) if rgb is None else rgb
        gpu = check_output("out", rgb, (*shape, 3), "uint8")
        if has_depth:
            depth = empty(shape, "float32", device) if depth is None else depth
            if check_output("depth_out", depth, shape, "float32") != gpu:
                raise ValueError("out and depth_out are on different devices.")
        if gpu not in (None, self._gpu):
            raise ValueError(f"The tensors are on cuda:{gpu}, and the renderer on {self.device}.")
        frames = Frames(on_gpu=gpu is not None, stream=current_stream(gpu))
        for first in range(0, len(rows), self._stride):
            part, pixels = rows[first : first + self._stride], first * camera.height * camera.width
            frames.rgb = address(rgb) + 3 * pixels
            frames.depth = address(depth) + 4 * pixels if has_depth else None
            with self._lock:
                _render(pointer, camera_struct, address(part), len(part), frames)
        return rgb, depth

    def draw_to(self, poses: Array, frames: Any) -> None:
        """For memory of other libraries. `frames` is a Frames, whose addresses are taken on trust."""
        rows = floats("the poses", poses, (None, 7))
        with self._lock:
            _render(self.pointer, self._camera[1], address(rows), len(rows), frames)
