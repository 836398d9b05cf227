"""Splats, and pictures of them."""

import ctypes as c
import os
from typing import Any

import numpy as np

from splatwing._library import Handle, StrPath, choice, fallible, function, struct

CameraStruct = struct("sw_camera", width=c.c_int, height=c.c_int)
Frames = struct(
    "sw_frames", rgb=c.c_void_p, depth=c.c_void_p, depth_mm=c.c_void_p, on_gpu=c.c_bool, stream=c.c_void_p
)
_Splats = c.POINTER(
    struct(
        "sw_splats", count=c.c_size_t, splat=c.POINTER(c.c_float), sh_degree=c.c_int, sh=c.POINTER(c.c_uint16)
    )
)
_RendererDef = struct(
    "sw_renderer_def",
    device=c.c_int,
    filter=c.c_int,
    supersample=c.c_int,
    full_detail=c.c_bool,
    threads=c.c_int,
    simd=c.c_int,
)

_read_splats = fallible("sw_splats_read", _Splats, c.c_char_p, c.c_int, c.c_void_p)
_create_splats = fallible("sw_splats_create", _Splats, c.c_size_t, c.c_int)
_destroy_splats = function("sw_splats_destroy", None, _Splats)
_default_camera = function("sw_camera_default", CameraStruct)
_create_renderer = fallible("sw_renderer_create", c.c_void_p, _Splats, c.POINTER(_RendererDef))
_destroy_renderer = function("sw_renderer_destroy", None, c.c_void_p)
_render = fallible(
    "sw_render", c.c_bool, c.c_void_p, c.POINTER(CameraStruct), c.c_void_p, c.c_size_t, c.POINTER(Frames)
)


class Splats(Handle):
    """`rows` has centre, sigma, rotation (x y z w), opacity and colour; `sh` is (count, terms, 3).

    Both are views of the library's memory, and valid only as long as this object.
    """

    def __init__(self, pointer: Any) -> None:
        super().__init__(pointer, _destroy_splats)
        splats = pointer.contents
        self.rows = np.ctypeslib.as_array(splats.splat, (splats.count, 14))
        self.degree: int = splats.sh_degree
        shape = (splats.count, (self.degree + 1) ** 2 - 1, 3)
        self.sh = np.ctypeslib.as_array(splats.sh, shape).view(np.float16) if self.degree else np.zeros(shape)

    @staticmethod
    def read(source: StrPath, level: int = 0) -> "Splats":
        return Splats(_read_splats(os.fsencode(source), level, None))

    @staticmethod
    def create(count: int, sh_degree: int = 0) -> "Splats":
        return Splats(_create_splats(count, sh_degree))


class Renderer(Handle):
    """Draws with the default camera."""

    def __init__(
        self,
        splats: Splats,
        device: str = "auto",
        filter: str = "faithful",
        supersample: int = 1,
        full_detail: bool = False,
        threads: int = 0,
        simd: str = "best",
    ) -> None:
        settings = _RendererDef(
            device=choice("SW_DEVICE_", device),
            filter=choice("SW_FILTER_", filter),
            supersample=supersample,
            full_detail=full_detail,
            threads=threads,
            simd=choice("SW_SIMD_", simd),
        )
        super().__init__(_create_renderer(splats.pointer, settings), _destroy_renderer)
        self._camera = _default_camera()

    def draw_to(self, poses: np.ndarray, frames: Any) -> None:
        """`frames` is a Frames, whose addresses are taken on trust."""
        rows = np.ascontiguousarray(poses, np.float32)
        if rows.ndim != 2 or rows.shape[1] != 7:
            raise ValueError(f"The poses have shape {rows.shape}, not (N, 7).")
        _render(self.pointer, self._camera, rows.ctypes.data, len(rows), frames)

    def draw(self, poses: np.ndarray) -> np.ndarray:
        rgb = np.empty((len(poses), self._camera.height, self._camera.width, 3), np.uint8)
        self.draw_to(poses, Frames(rgb=rgb.ctypes.data))
        return rgb
