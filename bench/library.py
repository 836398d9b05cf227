"""As much of libsplatwing as the benchmarks need, through ctypes. tests/cli holds it to the headers."""

import ctypes as c
import os
from pathlib import Path
from typing import Any

import numpy as np

BUILD = Path(os.environ.get("SPLATWING_BUILD", Path(__file__).parents[1] / "build"))
SIDE = 256  # px, of the default camera
DEVICES = {"cpu": 1, "cuda": 2}
FILTERS = {"faithful": 0, "classic": 1}
SIMD = {"best": 0, "portable": 1, "avx2": 2, "avx512": 3}


class Error(c.Structure):
    _fields_ = [("status", c.c_int), ("message", c.c_char * 1024)]


class SplatsHead(c.Structure):
    """The first fields of sw_splats."""

    _fields_ = [
        ("count", c.c_size_t),
        ("backdrop_count", c.c_size_t),
        ("dropped", c.c_size_t),
        ("splat", c.POINTER(c.c_float)),
        ("sh_degree", c.c_int),
        ("sh", c.POINTER(c.c_uint16)),
    ]


class Camera(c.Structure):
    _fields_ = [("size", c.c_int * 2), ("rest", c.c_float * 18)]


class RendererDef(c.Structure):
    _fields_ = [
        ("device", c.c_int),
        ("filter", c.c_int),
        ("supersample", c.c_int),
        ("full_detail", c.c_bool),
        ("threads", c.c_int),
        ("simd", c.c_int),
        ("gpu", c.c_int),
        ("gpu_memory", c.c_size_t),
        ("objects", c.c_void_p),
        ("object_count", c.c_int),
    ]


class Frames(c.Structure):
    _fields_ = [
        ("rgb", c.c_void_p),
        ("depth", c.c_void_p),
        ("depth_mm", c.c_void_p),
        ("on_gpu", c.c_bool),
        ("stream", c.c_void_p),
    ]


library = c.CDLL(str(BUILD / "libsplatwing.so"))
library.sw_splats_read.restype = library.sw_splats_create.restype = c.POINTER(SplatsHead)
library.sw_camera_default.restype = Camera
library.sw_renderer_create.restype = c.c_void_p
library.sw_render.restype = c.c_bool


def call(function: Any, *arguments: Any) -> Any:
    error = Error()
    result = function(*arguments, c.byref(error))
    if not result:
        raise RuntimeError(error.message.decode())
    return result


class Splats:
    """`rows` has centre, sigma, rotation (x y z w), opacity and colour; `sh` is (count, terms, 3)."""

    def __init__(self, handle: Any) -> None:
        self.handle, head = handle, handle.contents
        self.rows = np.ctypeslib.as_array(head.splat, (head.count, 14))
        self.degree = head.sh_degree
        shape = (head.count, (self.degree + 1) ** 2 - 1, 3)
        self.sh = np.ctypeslib.as_array(head.sh, shape).view(np.float16) if self.degree else np.zeros(shape)

    def __del__(self) -> None:
        library.sw_splats_destroy(self.handle)

    @staticmethod
    def read(source: Path, level: int = 0) -> "Splats":
        return Splats(call(library.sw_splats_read, os.fsencode(source), level, None))

    def with_random_sh(self, degree: int) -> "Splats":
        copy = Splats(call(library.sw_splats_create, c.c_size_t(len(self.rows)), degree))
        copy.rows[:] = self.rows
        copy.sh[:] = 0.03 * np.random.default_rng(0).standard_normal(copy.sh.shape, np.float32)
        return copy


class Renderer:
    """Draws with the default camera."""

    def __init__(
        self,
        splats: Splats,
        device: str,
        filter: str = "faithful",
        supersample: int = 1,
        full_detail: bool = False,
        threads: int = 0,
        simd: str = "best",
    ) -> None:
        self.handle = c.c_void_p()
        settings = RendererDef(
            DEVICES[device], FILTERS[filter], supersample, full_detail, threads, SIMD[simd]
        )
        self.handle = c.c_void_p(call(library.sw_renderer_create, splats.handle, c.byref(settings)))
        self.camera = library.sw_camera_default()

    def __del__(self) -> None:
        library.sw_renderer_destroy(self.handle)

    def draw_to(self, poses: np.ndarray, frames: Frames) -> None:
        rows = np.ascontiguousarray(poses, np.float32)
        address, count = c.c_void_p(rows.ctypes.data), c.c_size_t(len(rows))
        call(library.sw_render, self.handle, c.byref(self.camera), address, count, c.byref(frames))

    def draw(self, poses: np.ndarray) -> np.ndarray:
        rgb = np.empty((len(poses), SIDE, SIDE, 3), np.uint8)
        self.draw_to(poses, Frames(rgb.ctypes.data))
        return rgb


def read_poses(path: Path) -> np.ndarray:
    return np.loadtxt(path, ndmin=2)[:, 1:]


def mean_psnr(frames: np.ndarray, expected: np.ndarray) -> float:
    squared_error = np.square(frames.astype(np.float32) - expected).mean(axis=(1, 2, 3))
    return float(np.mean(10 * np.log10(255**2 / np.maximum(squared_error, 1e-10))))
