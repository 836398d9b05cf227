"""JPEG pictures and MP4 video."""

import ctypes as c
import os

import numpy as np

from splatwing._library import Handle, StrPath, fallible, free, function, struct

_VideoDef = struct(
    "sw_video_def", width=c.c_int, height=c.c_int, frame_rate=c.c_int, keyframe_interval=c.c_int
)

_encode = fallible("sw_jpeg_encode", c.c_void_p, c.c_void_p, c.c_int, c.c_int, c.c_int, c.POINTER(c.c_size_t))
_create = fallible("sw_video_create", c.c_void_p, c.c_char_p, c.POINTER(_VideoDef))
_write = fallible("sw_video_write", c.c_bool, c.c_void_p, c.c_void_p, c.c_size_t)
_finish = fallible("sw_video_finish", c.c_bool, c.c_void_p)
_destroy = function("sw_video_destroy", None, c.c_void_p)


def _pixels(rgb: np.ndarray, shape: tuple[int, ...]) -> np.ndarray:
    if rgb.dtype != np.uint8 or rgb.shape != shape:
        raise ValueError(f"The pixels are {rgb.dtype} {rgb.shape}, not uint8 {shape}.")
    return np.ascontiguousarray(rgb)


def encode_jpeg(rgb: np.ndarray, quality: int = 95) -> bytes:
    height, width = rgb.shape[:2]
    pixels, size = _pixels(rgb, (height, width, 3)), c.c_size_t()
    jpeg = _encode(pixels.ctypes.data, width, height, quality, size)
    try:
        return c.string_at(jpeg, size.value)
    finally:
        free(jpeg)


class Video(Handle):
    """H.264, through ffmpeg. The file gets its name only from `finish`."""

    def __init__(
        self, path: StrPath, width: int, height: int, frame_rate: int, keyframe_interval: int = 0
    ) -> None:
        settings = _VideoDef(
            width=width, height=height, frame_rate=frame_rate, keyframe_interval=keyframe_interval
        )
        super().__init__(_create(os.fsencode(path), settings), _destroy)
        self._shape = (height, width, 3)

    def write(self, rgb: np.ndarray) -> None:
        pixels = _pixels(rgb, (len(rgb), *self._shape))
        _write(self.pointer, pixels.ctypes.data, len(pixels))

    def finish(self) -> None:
        _finish(self.pointer)
        self.close()
