"""Checking arrays before C sees their addresses. PyTorch is used only if the caller has imported it."""

import ctypes as c
import math
import sys
from typing import Any

import numpy as np

Array = Any  # a NumPy array or a PyTorch tensor


def is_tensor(value: object) -> bool:
    return type(value) is not np.ndarray and isinstance(
        value, getattr(sys.modules.get("torch"), "Tensor", ())
    )


def check_shape(name: str, found: tuple[int, ...], wanted: tuple[int | None, ...]) -> None:
    """None stands for any size."""
    if found != wanted and (
        len(found) != len(wanted) or any(b not in (a, None) for a, b in zip(found, wanted, strict=True))
    ):
        raise ValueError(f"The shape of {name} is {tuple(found)}, not {str(wanted).replace('None', 'N')}.")


def floats(name: str, value: Any, shape: tuple[int | None, ...] | None) -> np.ndarray:
    """Real numbers as contiguous float32 on the host, copied only if they must be."""
    if is_tensor(value):
        value = (value.float() if value.is_floating_point() else value).detach().cpu().numpy()
    array = np.asarray(value)
    if array.dtype.kind not in "fiu":
        raise TypeError(f"The type of {name} is {array.dtype}; give real numbers.")
    if shape is not None:
        check_shape(name, array.shape, shape)
    return np.asarray(array, np.float32, order="C")


def empty(shape: tuple[int, ...], dtype: str, device: Any) -> Array:
    """A tensor on `device`, or with None a NumPy array."""
    if device is None:
        return np.empty(shape, dtype)
    torch = sys.modules["torch"]
    return torch.empty(shape, dtype=getattr(torch, dtype), device=device)


def address(array: Array) -> int:
    return int(array.ctypes.data if isinstance(array, np.ndarray) else array.data_ptr())


def check_output(name: str, array: Array, shape: tuple[int, ...], dtype: str) -> int | None:
    """Returns the number of the GPU that the array is on, or None for the host."""
    if is_tensor(array):
        is_plain = array.layout == sys.modules["torch"].strided and array.is_contiguous()
        if array.device.type not in ("cpu", "cuda"):
            raise ValueError(f"{name} is on {array.device}; give a tensor on the CPU or a CUDA device.")
    elif isinstance(array, np.ndarray):
        is_plain = array.flags.c_contiguous and array.flags.writeable and array.flags.aligned
    else:
        raise TypeError(f"{name} is a {type(array).__name__}; give a NumPy array or a PyTorch tensor.")
    if array.dtype != (getattr(sys.modules["torch"], dtype) if is_tensor(array) else dtype):
        raise TypeError(f"The type of {name} is {array.dtype}, not {dtype}.")
    check_shape(name, array.shape, shape)
    if not is_plain:
        raise ValueError(f"{name} must be contiguous and writeable.")
    return array.device.index if is_tensor(array) and array.is_cuda else None


def current_stream(gpu: int | None) -> int | None:
    return None if gpu is None else int(sys.modules["torch"].cuda.current_stream(gpu).cuda_stream)


def view(owner: Any, start: int | None, shape: tuple[int, ...], dtype: Any) -> np.ndarray:
    """The library's memory, which `owner` keeps alive for as long as the array."""
    if not start:
        return np.zeros(shape, dtype)
    memory: Any = (c.c_byte * (math.prod(shape) * np.dtype(dtype).itemsize)).from_address(start)
    memory.owner = owner
    return np.frombuffer(memory, dtype).reshape(shape)
