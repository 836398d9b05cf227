"""Drawing a corpus's rows on demand, with a renderer for each scene that is in use."""

import contextlib
import ctypes as c
import os
import sys
import threading
import warnings
from collections.abc import Sequence
from typing import Any

import numpy as np

from splatwing._arrays import Array, address, current_stream, empty
from splatwing._library import (
    ArgumentError,
    Error,
    StrPath,
    Work,
    choice,
    fallible,
    function,
    interruptibly,
    own,
    struct,
    text,
)
from splatwing.camera import Camera, CameraStruct
from splatwing.corpus import Corpus
from splatwing.renderer import Frames, RendererDef, renderer_def
from splatwing.scene import cache_folder

_Places = struct(
    "sw_scene_places", sources=c.POINTER(c.c_char_p), source_count=c.c_size_t, cache_folder=c.c_char_p
)
_Redraw = struct(
    "sw_redraw_def",
    renderer=c.c_void_p,
    camera=CameraStruct,
    camera_number=c.c_int,
    nudges=c.c_void_p,
    threads=c.c_int,
)

_create_finder = fallible("sw_scene_finder_create", c.c_void_p, c.c_void_p, c.POINTER(_Places))
_destroy_finder = function("sw_scene_finder_destroy", None, c.c_void_p)
_find = fallible("sw_scene_find", c.c_void_p, c.c_void_p, c.c_size_t, Work)
_destroy_scene = function("sw_scene_destroy", None, c.c_void_p)
_create_renderer = fallible("sw_corpus_renderer", c.c_void_p, c.c_void_p, c.c_void_p, c.POINTER(RendererDef))
_destroy_renderer = function("sw_renderer_destroy", None, c.c_void_p)
_device = function("sw_renderer_device", c.c_int, c.c_void_p)
_draw = fallible(
    "sw_corpus_draw_rows", c.c_bool, c.c_void_p, c.c_void_p, c.c_size_t, c.POINTER(_Redraw), c.POINTER(Frames)
)


class Studio:
    def __init__(
        self,
        corpus: Corpus,
        sources: Sequence[StrPath],
        capacity: int,
        device: str,
        threads: int,
        gpu_memory: int,
    ) -> None:
        self._arguments = corpus, sources, capacity, device, threads, gpu_memory
        self._corpus, self._capacity = corpus, capacity
        self._settings = renderer_def(device, threads=threads, gpu_memory=gpu_memory)
        names = (c.c_char_p * len(sources))(*map(text, sources))
        self._places = _Places(sources=names, source_count=len(sources), cache_folder=cache_folder())
        self._renderers: dict[int, Any] = {}  # the least recently used first
        self._begin()

    def __reduce__(self) -> tuple[Any, ...]:
        return Studio, self._arguments

    def _begin(self) -> None:
        owner = self._corpus.pointer
        self._finder = own(_create_finder(owner, self._places), _destroy_finder, (owner, self._places))
        self._process, self._making, self._drawing = os.getpid(), threading.Lock(), threading.Lock()
        self._ahead: tuple[int, ...] = ()
        self._dropped: set[int] = set()

    def _go_on_after_fork(self) -> None:
        if self._settings.device == choice("SW_DEVICE_", "cuda") or any(
            map(_is_on_gpu, self._renderers.values())
        ):
            raise Error('A forked worker cannot draw on a GPU; use num_workers=0, or device="cpu".')
        self._settings.threads = self._settings.threads or 1  # the workers share the cores
        self._renderers = {}
        self._begin()

    def _renderer(self, scene: int) -> Any:
        def make(work: Any) -> Any:
            try:
                found = own(_find(self._finder, scene, work), _destroy_scene)
            except ArgumentError as failure:
                raise ArgumentError(str(failure).replace("after the corpus's folder", "in sources")) from None
            return own(_create_renderer(self._corpus.pointer, found, self._settings), _destroy_renderer)

        if (renderer := self._renderers.get(scene)) is None:
            with self._making:
                if (renderer := self._renderers.get(scene)) is None:
                    renderer = self._renderers[scene] = interruptibly(make, self._settings.threads)
        return renderer

    def _use(self, scene: int) -> Any:
        if scene in self._dropped and scene not in self._renderers:
            warnings.warn(
                "Scenes are being opened again and again; take batches from the dataset's own loader, or "
                "raise scenes_at_once.",
                stacklevel=2,
            )
        renderer = self._renderer(scene)
        self._renderers.pop(scene, None)
        self._renderers[scene] = renderer
        spare = [other for other in list(self._renderers) if other not in (scene, *self._ahead)]
        for other in spare[: max(len(self._renderers) - self._capacity, 0)]:
            self._renderers.pop(other, None)
            if not self._ahead:
                self._dropped.add(other)
        return renderer

    def expect(self, scenes: tuple[int, ...]) -> None:
        """Makes these scenes' renderers on another thread. A failure is met again when one is needed."""

        def prepare() -> None:
            with contextlib.suppress(RuntimeError, ValueError):
                for scene in scenes:
                    if self._ahead is scenes and threading.main_thread().is_alive():
                        self._renderer(scene)

        if scenes != self._ahead:
            self._ahead, self._dropped = scenes, set()
            threading.Thread(target=prepare).start()

    def draw(
        self,
        rows: np.ndarray,
        nudges: np.ndarray | None,
        camera: Camera,
        number: int,
        has_rgb: bool,
        has_depth: bool,
        device: Any,
    ) -> tuple[Array, Array]:
        """Colour and depth in mm, or None for either, on a torch.device or with None in NumPy."""
        if self._process != os.getpid():
            self._go_on_after_fork()
        shape = (len(rows), camera.height, camera.width)
        rgb = empty((*shape, 3), "uint8", device) if has_rgb else None
        depth = empty(shape, "uint16", device) if has_depth else None
        settings = _Redraw(camera=camera.to_struct(), camera_number=number, threads=self._settings.threads)
        starts = np.flatnonzero(np.diff(rows[:, 0], prepend=-1)).tolist()
        with self._drawing:
            for part in map(slice, starts, [*starts[1:], len(rows)]):
                settings.renderer = renderer = self._use(int(rows[part.start, 0]))
                settings.nudges = None if nudges is None else address(nudges[part])
                outputs = [None if array is None else array[part] for array in (rgb, depth)]
                self._draw_scene(renderer, rows[part], settings, outputs, getattr(device, "index", None))
        return rgb, depth

    def _draw_scene(
        self, renderer: Any, rows: np.ndarray, settings: Any, outputs: list[Array], gpu: int | None
    ) -> None:
        targets = outputs
        if gpu is not None and (self._corpus.is_perturbed or not _is_on_gpu(renderer)):
            torch, gpu = sys.modules["torch"], None
            targets = [None if each is None else torch.empty_like(each, device="cpu") for each in outputs]
        rgb, depth = (None if each is None else address(each) for each in targets)
        frames = Frames(rgb=rgb, depth_mm=depth, on_gpu=gpu is not None, stream=current_stream(gpu))
        _draw(self._corpus.pointer, address(rows), len(rows), settings, frames)
        for output, target in zip(outputs, targets, strict=True):
            if output is not target:
                output.copy_(target)


def _is_on_gpu(renderer: Any) -> bool:
    return bool(_device(renderer) == choice("SW_DEVICE_", "cuda"))
