"""Splats, and scenes to fly in with their distance fields."""

import ctypes as c
import os
import sys
from functools import partial
from pathlib import Path
from typing import Any, Self, TypedDict, Unpack

import numpy as np

from splatwing._arrays import Array, floats, is_tensor, view
from splatwing._library import (
    Handle,
    StrPath,
    Work,
    choice,
    constant,
    fallible,
    fill,
    free,
    function,
    interruptibly,
    own,
    struct,
    text,
    whole,
)

SplatsPointer = c.POINTER(
    struct("sw_splats", count=c.c_size_t, splat=c.c_void_p, sh_degree=c.c_int, sh=c.c_void_p)
)
_Grid = struct("sw_grid", origin=c.c_float * 3, voxel=c.c_float, size=c.c_int * 3)
_Field = c.POINTER(struct("sw_sdf", grid=_Grid, distance=c.c_void_p))
_Scene = c.POINTER(
    struct(
        "sw_scene",
        hash=c.c_uint64,
        splats=SplatsPointer,
        sdf=_Field,
        flyable=c.c_void_p,
        bounds=c.c_float * 6,
        navigable_area=c.c_float,
    )
)
_ImportDef = struct(
    "sw_import_def",
    **dict.fromkeys(("up", "level", "tilt"), c.c_int),
    **dict.fromkeys(("scale", "voxel", "ceiling_height", "camera_height"), c.c_float),
    **dict.fromkeys(("capture_poses", "mesh"), c.c_char * constant("SW_PATH_SIZE")),
    band=c.c_float * 2,
    bounds=c.c_float * 6,
)
_Sources = c.POINTER(struct("sw_sources", name=c.POINTER(c.c_char_p), count=c.c_size_t))

_read_splats = fallible("sw_splats_read", SplatsPointer, c.c_char_p, c.c_int, Work)
_create_splats = fallible("sw_splats_create", SplatsPointer, c.c_size_t, c.c_int)
_destroy_splats = function("sw_splats_destroy", None, SplatsPointer)
_parse_up = fallible("sw_up_parse", c.c_bool, c.c_char_p, c.POINTER(c.c_int))
_open = fallible("sw_scene_open", _Scene, c.c_char_p, c.POINTER(_ImportDef), c.c_char_p, Work)
_save = fallible("sw_scene_save", c.c_bool, _Scene, c.c_char_p)
_destroy = function("sw_scene_destroy", None, _Scene)
_sample = function("sw_sdf_sample", None, _Field, c.c_void_p, c.c_size_t, c.c_void_p, c.c_void_p)
_expand = fallible("sw_sources_expand", _Sources, c.POINTER(c.c_char_p), c.c_size_t)


class Splats(Handle):
    """A file's splats in its own coordinates, which need no room to fly."""

    def __init__(self, pointer: Any) -> None:
        super().__init__(pointer, _destroy_splats)
        self.degree: int = pointer.contents.sh_degree

    @staticmethod
    def read(source: StrPath, level: int = 0) -> "Splats":
        return interruptibly(lambda work: Splats(_read_splats(text(source), whole("level", level), work)))

    @staticmethod
    def create(count: int, sh_degree: int = 0) -> "Splats":
        """All zero, to be filled."""
        return Splats(_create_splats(whole("count", count, c.c_size_t), whole("sh_degree", sh_degree)))

    @property
    def rows(self) -> np.ndarray:
        """(count, 14): centre, sigma, rotation (x y z w), opacity and colour. It is not a copy."""
        owner = self.pointer
        return view(owner, owner.contents.splat, (owner.contents.count, 14), np.float32)

    @property
    def sh(self) -> np.ndarray:
        """(count, terms, 3), likewise."""
        owner = self.pointer
        return view(
            owner, owner.contents.sh, (owner.contents.count, (self.degree + 1) ** 2 - 1, 3), np.float16
        )


class ImportOptions(TypedDict, total=False):
    """The options of `splatwing import`; see docs/commands.md."""

    up: str
    tilt: str
    scale: float
    ceiling_height: float
    camera_height: float
    capture_poses: StrPath
    mesh: StrPath
    band: tuple[float, float]
    bounds: tuple[float, float, float, float, float, float]
    lod: int
    voxel: float


def _import_def(up: str | None = None, tilt: str = "auto", lod: int = 0, **others: Any) -> Any:
    axis = c.c_int()
    if up is not None:
        _parse_up(text(up), axis)
    return fill(_ImportDef(), up=axis.value, tilt=choice("SW_TILT_", tilt), level=lod, **others)


def cache_folder() -> bytes:
    return text(Path(os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache")) / "splatwing")


class Scene(Handle):
    """A capture, a prepared .h5 file or "builtin:NAME", in metres with z up. Threads may share one."""

    def __init__(self, source: StrPath, *, threads: int = 0, **options: Unpack[ImportOptions]) -> None:
        self.source, self.options = os.fspath(source), options
        arguments, begin = (text(source), _import_def(**options), cache_folder()), super().__init__
        interruptibly(lambda work: begin(_open(*arguments, work), _destroy), threads)
        scene = self.pointer.contents
        grid = scene.sdf.contents.grid
        self.hash = f"{scene.hash:016x}"
        self.bounds = np.array(scene.bounds, np.float32).reshape(2, 3)  # m, of the flyable space
        self.navigable_area: float = scene.navigable_area  # m^2
        self.origin = np.array(grid.origin, np.float32)  # m, the centre of the grids' first voxel
        self.voxel: float = grid.voxel  # m
        self._shape = tuple(reversed(grid.size))
        self._fields: dict[Any, Array] = {}  # by PyTorch device

    def __reduce__(self) -> tuple[Any, ...]:
        return partial(Scene, self.source, **self.options), ()

    def __deepcopy__(self, _: object) -> Self:
        return self

    def close(self) -> None:
        super().close()
        self._fields.clear()

    def save(self, path: StrPath) -> None:
        _save(self.pointer, text(path))

    def _grid(self, owner: Any, start: int, dtype: Any) -> np.ndarray:
        grid = view(owner, start, self._shape, dtype)
        grid.flags.writeable = False
        return grid

    @property
    def sdf(self) -> np.ndarray:
        """(z, y, x) signed distances in m. It is not a copy."""
        owner = self.pointer
        return self._grid(owner, owner.contents.sdf.contents.distance, np.float32)

    @property
    def flyable(self) -> np.ndarray:
        """(z, y, x): where a drone's centre may be."""
        owner = self.pointer
        return self._grid(owner, owner.contents.flyable, np.bool_)

    def distance(self, points: Array) -> Array:
        """(..., 3) points to (...) metres from the nearest solid; negative inside one.

        A tensor is sampled on its own device, and gradients flow through it.
        """
        return self._sample_tensor(points) if is_tensor(points) else self._sample(points, is_gradient=False)

    def gradient(self, points: Array) -> Array:
        """(..., 3) points to (..., 3) directions away from the nearest solid, each about 1 long."""
        if not is_tensor(points):
            return self._sample(points, is_gradient=True)
        torch = sys.modules["torch"]
        _check_points(points.shape)
        # As in C, a point beyond the grid has the gradient of the nearest one inside.
        corners = self.origin + self.voxel * np.array([[0.001] * 3, np.array(self._shape[::-1]) - 1.001])
        with torch.inference_mode(False), torch.enable_grad():
            low, high = torch.tensor(corners, dtype=torch.float32, device=points.device)
            leaf = points.detach().clamp(low, high).requires_grad_()
            return torch.autograd.grad(self._sample_tensor(leaf).sum(), leaf)[0]

    def _sample(self, points: Any, is_gradient: bool) -> np.ndarray:
        owner, rows = self.pointer, floats("the points", points, None)
        _check_points(rows.shape)
        result = np.empty(rows.shape if is_gradient else rows.shape[:-1], np.float32)
        places = (None, result.ctypes.data) if is_gradient else (result.ctypes.data, None)
        _sample(owner.contents.sdf, rows.ctypes.data, rows.size // 3, *places)
        return result

    def _sample_tensor(self, points: Array) -> Array:
        torch, sdf = sys.modules["torch"], self.sdf
        _check_points(points.shape)
        if points.is_complex() or points.dtype == torch.bool:
            raise TypeError(f"The type of the points is {points.dtype}; give real numbers.")
        if points.device not in self._fields:
            half = self.voxel * (np.array(sdf.shape[::-1], np.float32) - 1) / 2
            with torch.inference_mode(False):
                parts = (sdf[None, None], self.origin + half, half)
                self._fields[points.device] = [torch.tensor(part, device=points.device) for part in parts]
        field, centre, half = self._fields[points.device]
        places = ((points.float() - centre) / half).reshape(1, 1, 1, -1, 3)
        sampled = torch.nn.functional.grid_sample(field, places, padding_mode="border", align_corners=True)
        return sampled.reshape(points.shape[:-1])


def _check_points(shape: tuple[int, ...]) -> None:
    if shape[-1:] != (3,):
        raise ValueError(f"The shape of the points is {tuple(shape)}, not (..., 3).")


Scenes = Scene | StrPath | list[Any] | tuple[Any, ...]  # one, or several of either kind


def listed(scenes: Scenes) -> list[Scene | str]:
    """With a set, such as "builtin:train", replaced by its worlds."""
    found: list[Scene | str] = []
    for scene in scenes if isinstance(scenes, list | tuple) else [scenes]:
        if isinstance(scene, Scene):
            found.append(scene)
        else:
            sources = own(_expand(c.c_char_p(text(scene)), 1), free)
            found += map(os.fsdecode, sources.contents.name[: sources.contents.count])
    return found
