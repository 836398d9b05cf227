"""Cameras, with OpenCV's lens models. docs/commands.md describes camera files."""

import ctypes as c
from dataclasses import asdict, dataclass
from typing import Any

from splatwing._library import StrPath, choice, constant, fallible, fill, function, struct, text, whole

CameraStruct = struct(
    "sw_camera",
    **dict.fromkeys(("width", "height", "lens"), c.c_int),
    **dict.fromkeys(("fx", "fy", "cx", "cy", "near"), c.c_float),
    distortion=c.c_float * 5,
    mount=c.c_float * 7,
)
_CAMERAS = constant("SW_MAX_CAMERAS")
Rig = struct(
    "sw_rig",
    count=c.c_int,
    camera=CameraStruct * _CAMERAS,
    name=c.c_char * constant("SW_CAMERA_NAME_SIZE") * _CAMERAS,
)
_LENSES = {choice("SW_LENS_", name): name for name in ("pinhole", "radial_tangential", "fisheye")}

_pinhole = function("sw_camera_pinhole", CameraStruct, c.c_int, c.c_int, c.c_float)
_fit = function("sw_camera_fit", None, c.POINTER(CameraStruct), c.c_int, c.c_int)
_check = fallible("sw_camera_check", c.c_bool, c.POINTER(CameraStruct))
_read_rig = fallible("sw_rig_read", c.c_bool, c.c_char_p, c.POINTER(Rig))


@dataclass(frozen=True)
class Camera:
    """Make one with `pinhole` or `read`, and change it with dataclasses.replace."""

    width: int  # px
    height: int
    fx: float
    fy: float
    cx: float  # px from the top left corner, so the first pixel's centre is at 0.5
    cy: float
    lens: str  # pinhole, radial_tangential or fisheye
    distortion: tuple[float, ...]  # (5)
    near: float  # m
    mount: tuple[float, ...]  # (7) its pose in the body frame

    def __post_init__(self) -> None:
        _check(self.to_struct())

    @staticmethod
    def pinhole(width: int = 256, height: int = 256, fov: float = 90) -> "Camera":
        """`fov` is horizontal, in degrees."""
        if not 0 < fov < 180:
            raise ValueError(f"The field of view is {fov} degrees; give one above 0 and below 180.")
        return Camera.from_struct(_pinhole(whole("width", width), whole("height", height), fov))

    @staticmethod
    def read(path: StrPath) -> "dict[str, Camera]":
        """A camera file's cameras, by name."""
        _read_rig(text(path), rig := Rig())
        return {rig.name[i].value.decode(): Camera.from_struct(rig.camera[i]) for i in range(rig.count)}

    def resized(self, width: int, height: int) -> "Camera":
        """The same view, stretched to another size."""
        if width < 1:
            raise ValueError(f"The width is {width}; give 1 or more.")
        _fit(camera := self.to_struct(), whole("width", width), whole("height", height))
        return Camera.from_struct(camera)

    @staticmethod
    def from_struct(own: Any) -> "Camera":
        optics = (own.width, own.height, own.fx, own.fy, own.cx, own.cy)
        return Camera(*optics, _LENSES[own.lens], tuple(own.distortion), own.near, tuple(own.mount))

    def to_struct(self) -> Any:
        return fill(CameraStruct(), **asdict(self) | {"lens": choice("SW_LENS_", self.lens)})
