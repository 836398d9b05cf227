"""Serves a Python policy to `splatwing eval --policy shm:NAME`. docs/policies.md describes the shared block.

This file needs only NumPy and Python 3.8, and imports nothing of Splatwing's: copy it to any environment.
"""

from __future__ import annotations

import ctypes
import fcntl
import mmap
import os
import platform
import re
import struct
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

_VERSION = 1
_HEADER_BYTES = 4 << 20
_STATUS, _TO_POLICY, _TO_BENCHMARK, _NEEDS, _COUNTS, _SECONDS = 8, 64, 128, 192, 256, 264
_LAYOUT, _MESSAGE, _CORPUS = 320, 1024, 4096
_INPUTS = {"state": 1, "rgb": 2, "goal_rgb": 4, "depth": 8}
_ANSWERS = {"commands": 4, "waypoints": 3}  # floats in each
_BENCHMARK, _POLICY = 0, 1  # the byte that each side locks

_FUTEX = {"x86_64": 202, "aarch64": 98}
_FUTEX_WAIT, _FUTEX_WAKE_OP, _ADD_ONE = 0, 5, 1 << 28 | 1 << 12
_F_OFD_GETLK, _F_OFD_SETLK = 36, 37
_syscall = ctypes.CFUNCTYPE(*[ctypes.c_long] * 8)(("syscall", ctypes.CDLL(None)))
_NAP = (ctypes.c_long * 2)(0, 100_000_000)


@dataclass(frozen=True)
class Needs:
    """What a policy is shown, and how it answers. Zero gives a field's default; see docs/policies.md."""

    inputs: Sequence[str] = ("state", "rgb", "goal_rgb")  # and "depth"
    size: tuple[int, int] = (0, 0)  # width, height
    history: int = 0  # frames in rgb_history
    history_stride: int = 0  # control steps
    noise: int = 0  # floats
    memory: int = 0  # floats
    answer: str = "commands"  # or "waypoints"
    chunk: int = 1
    flown: int = 0
    interval: float = 0  # s
    rate: float = 0  # Hz
    max_batch: int = 0

    def pack(self) -> bytes:
        if not set(self.inputs) <= set(_INPUTS):
            raise ValueError(f"The inputs are {self.inputs!r}; give a list of some of {', '.join(_INPUTS)}.")
        if self.answer not in _ANSWERS:
            raise ValueError(f"The answer is {self.answer!r}; give 'commands' or 'waypoints'.")
        shown = (
            sum(_INPUTS[name] for name in set(self.inputs)),
            *self.size,
            self.history,
            self.history_stride,
        )
        answer = (list(_ANSWERS).index(self.answer), self.chunk, self.flown, self.interval, self.rate)
        return struct.pack("I9i2fi", *shown, self.noise, self.memory, *answer, self.max_batch)


def _lock(descriptor: int, command: int, side: int) -> int:
    request = struct.pack("hhqqi4x", fcntl.F_WRLCK, os.SEEK_SET, side, 1, 0)
    return int(struct.unpack_from("h", fcntl.fcntl(descriptor, command, request))[0])


def _has_benchmark(descriptor: int) -> bool:
    return _lock(descriptor, _F_OFD_GETLK, _BENCHMARK) != fcntl.F_UNLCK


def _open_if_ready(path: str) -> int | None:
    try:
        descriptor = os.open(path, os.O_RDWR)
    except (FileNotFoundError, PermissionError):
        return None
    is_ours = os.fstat(descriptor).st_uid == os.geteuid()
    if is_ours and _has_benchmark(descriptor) and any(os.pread(descriptor, 4, _STATUS)):
        return descriptor
    os.close(descriptor)
    return None


def _find(name: str, patience: float) -> int:
    if not re.fullmatch(r"[A-Za-z0-9_.-]{1,64}", name):
        raise ValueError(f"{name!r} cannot name a block; use 1 to 64 letters, digits, '-', '_' or '.'.")
    deadline = time.monotonic() + patience
    while (descriptor := _open_if_ready(f"/dev/shm/splatwing-{name}")) is None:
        if time.monotonic() > deadline:
            raise TimeoutError(f"No benchmark is waiting; start splatwing eval with --policy shm:{name}.")
        time.sleep(0.01)
    return descriptor


class Client:
    """Attaches to a benchmark, waiting `patience` seconds for it. `corpus` is the policy's corpus folder."""

    def __init__(
        self, name: str, needs: Needs, corpus: str | os.PathLike[str] | None = None, patience: float = 600
    ) -> None:
        packed, manifest = needs.pack(), Path(corpus, "manifest.json").read_bytes() if corpus else b""
        if len(manifest) >= _HEADER_BYTES - _CORPUS:
            raise ValueError("The corpus's manifest is over 4 MB; give eval --trained-on instead.")
        self._needs, self._answers, self._futex = needs, 0, _FUTEX[platform.machine()]
        self._slots: list[dict[str, np.ndarray]] = []
        self._file = open(_find(name, patience), "r+b", buffering=0)  # noqa: SIM115
        try:
            self._take_side(name)
        except BaseException:
            self._file.close()
            raise
        self._header = mmap.mmap(self._file.fileno(), _HEADER_BYTES)
        self._address = np.frombuffer(self._header, np.uint8).ctypes.data
        self._header[_NEEDS : _NEEDS + len(packed)] = packed
        self._header[_CORPUS : _CORPUS + len(manifest)] = manifest
        self._ring()

    def _take_side(self, name: str) -> None:
        (version,) = struct.unpack("I", os.pread(self._file.fileno(), 4, _STATUS))
        if version != _VERSION:
            raise ConnectionError(f"The benchmark has layout version {version}, and this client {_VERSION}.")
        try:
            _lock(self._file.fileno(), _F_OFD_SETLK, _POLICY)
        except BlockingIOError:
            raise ConnectionError(
                f"shm:{name} already has a policy; give each benchmark its own name."
            ) from None

    def _word(self, offset: int) -> int:
        return int(struct.unpack_from("I", self._header, offset)[0])

    def _ring(self) -> None:
        """The kernel does the adding, since Python has no atomic store."""
        bell = self._address + _TO_BENCHMARK
        _syscall(self._futex, bell, _FUTEX_WAKE_OP, 1, 0, bell, _ADD_ONE)

    def _await_question(self) -> bool:
        ctypes.c_uint32.from_address(self._address + _TO_POLICY + 4).value = 1  # this side always sleeps
        while True:
            rings = self._word(_TO_POLICY)  # first, since the ring that ends the run is no question
            is_asked = (rings - self._answers - 2) % 2**32 < 2**31
            is_alive = is_asked or _has_benchmark(self._file.fileno())
            if self._word(_STATUS + 4):
                return False
            if is_asked:
                return True
            if not is_alive:
                raise ConnectionError("The benchmark has died; run both programs again to resume.")
            _syscall(
                self._futex, self._address + _TO_POLICY, _FUTEX_WAIT, rings, ctypes.addressof(_NAP), 0, 0
            )

    def _map_slots(self) -> None:
        rows, width, height, size, *offsets = struct.unpack_from("3i27Q", self._header, _LAYOUT)
        block, needs, picture = mmap.mmap(self._file.fileno(), size), self._needs, (height, width, 3)
        columns: dict[str, tuple[str, tuple[int, ...]]] = {
            "lane": ("i4", ()),
            "reset": ("?", ()),
            "step": ("i4", ()),
            "seed": ("u8", ()),
            "goal_mask": ("f4", (2,)),
            "state": ("f4", (13,)),
            "rgb": ("u1", picture),
            "rgb_history": ("u1", (needs.history, *picture)),
            "goal_rgb": ("u1", picture),
            "depth": ("f4", (height, width)),
            "noise": ("f4", (needs.noise,)),
            "memory": ("f4", (needs.memory,)),
            "action": ("f4", (needs.chunk or 1, _ANSWERS[needs.answer])),
        }
        places = iter(offsets)
        for _ in range(2):
            self._slots.append({})
            for name, (dtype, shape) in columns.items():
                if offset := next(places):
                    self._slots[-1][name] = np.ndarray((rows, *shape), dtype, block, offset)

    def _answer(self, policy: Callable[[dict[str, np.ndarray]], Any]) -> None:
        slot, began = self._answers % 2, time.perf_counter()
        count, arrays = self._word(_COUNTS + 4 * slot), self._slots[slot]
        observation = {name: array[:count].copy() for name, array in arrays.items() if name != "action"}
        _put("answer", policy(observation), arrays["action"][:count])
        if "memory" in arrays:
            _put("memory", observation["memory"], arrays["memory"][:count])
        struct.pack_into("d", self._header, _SECONDS + 8 * slot, time.perf_counter() - began)
        self._answers += 1
        self._ring()

    def serve(self, policy: Callable[[dict[str, np.ndarray]], Any]) -> None:
        """Answers until the benchmark is over, and detaches. The policy's exceptions stop both sides."""
        try:
            while self._await_question():
                if not self._slots:
                    self._map_slots()
                self._answer(policy)
        except BaseException as failure:
            sentence = f"{type(failure).__name__}: {failure}".encode(errors="replace")
            struct.pack_into("1000s", self._header, _MESSAGE, sentence)
            ctypes.c_uint32.from_address(self._address + _STATUS + 8).value = self._answers + 1
            self._ring()
            raise
        finally:
            self._slots.clear()
            self._header.close()
            self._file.close()


def _put(name: str, value: Any, place: np.ndarray) -> None:
    if hasattr(value, "detach"):  # a PyTorch tensor
        value = value.detach().float().cpu()
    array = np.asarray(value)
    if array.dtype.kind not in "fiu":
        raise TypeError(
            f"The policy's {name} is a {type(value).__name__} of {array.dtype}; give real numbers."
        )
    if array.shape != place.shape and (*array.shape[:1], 1, *array.shape[1:]) != place.shape:
        raise ValueError(
            f"The policy's {name} has the wrong shape: {array.shape}, where {place.shape} is due."
        )
    place[...] = array.reshape(place.shape)


def serve(
    policy: Callable[[dict[str, np.ndarray]], Any],
    name: str,
    needs: Needs | None = None,
    corpus: str | os.PathLike[str] | None = None,
) -> None:
    """`policy` maps a dict of arrays, each with a row for every episode, to its answers.

    `needs` defaults to `policy.needs`, if it has that.
    """
    Client(name, needs or getattr(policy, "needs", None) or Needs(), corpus).serve(policy)
