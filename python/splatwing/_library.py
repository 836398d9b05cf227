"""Loading libsplatwing, and declaring its structs and functions. Calls release the GIL.

Sizes, offsets and constants come from the library itself (python/layout.c), so they cannot drift from the
headers.
"""

import ctypes as c
import itertools
import os
import weakref
from collections.abc import Callable
from pathlib import Path
from typing import Any

BUILD = Path(os.environ.get("SPLATWING_BUILD", Path(__file__).parents[2] / "build"))
PROGRAM = BUILD / "splatwing"

StrPath = str | os.PathLike[str]

try:
    _library = c.CDLL(str(BUILD / "libsplatwing.so"))
except OSError as failure:
    raise ImportError(f"{failure}; build Splatwing, or set SPLATWING_BUILD to its build folder.") from None


class Error(RuntimeError):
    """A failure, with a sentence for the user."""


class _Entry(c.Structure):
    _fields_ = [("name", c.c_char_p), ("value", c.c_size_t), ("size", c.c_size_t)]


_entries = c.pointer(_Entry.in_dll(_library, "sw_layout"))
_LAYOUT = {
    entry.name.decode(): entry
    for entry in itertools.takewhile(lambda entry: entry.name, (_entries[i] for i in itertools.count()))
}


def constant(name: str) -> int:
    return int(_LAYOUT[name].value)


def choice(prefix: str, name: str) -> int:
    """choice("SW_DEVICE_", "cpu") is SW_DEVICE_CPU."""
    if prefix + name.upper() not in _LAYOUT:
        known = [key.removeprefix(prefix).lower() for key in _LAYOUT if key.startswith(prefix)]
        raise ValueError(f"{name!r} is none of {', '.join(known)}.")
    return constant(prefix + name.upper())


def struct(c_name: str, /, **types: Any) -> Any:
    """A C struct in which only these fields have names. Its constructor must be given keywords."""
    fields, end = [], 0
    for name in sorted(types, key=lambda name: _LAYOUT[f"{c_name}.{name}"].value):
        entry = _LAYOUT[f"{c_name}.{name}"]
        fields += [(f"_before_{name}", c.c_byte * (entry.value - end)), (name, types[name])]
        end = entry.value + entry.size
    fields.append(("_rest", c.c_byte * (_LAYOUT[c_name].size - end)))
    made = type(c_name, (c.Structure,), {"_fields_": [field for field in fields if c.sizeof(field[1])]})
    for name in types:
        field, entry = getattr(made, name), _LAYOUT[f"{c_name}.{name}"]
        if (field.offset, field.size) != (entry.value, entry.size):
            raise ImportError(f"{c_name}.{name} has another type in {BUILD}; build Splatwing again.")
    return made


_Failure = struct("sw_error", status=c.c_int, message=c.c_char * 1024)


def function(name: str, result: Any, *arguments: Any) -> Callable[..., Any]:
    return c.CFUNCTYPE(result, *arguments)((name, _library))


def fallible(name: str, result: Any, *arguments: Any) -> Callable[..., Any]:
    """A function whose last argument, left out here, is an sw_error. It raises Error."""
    raw = function(name, result, *arguments, c.POINTER(_Failure))

    def call(*values: Any) -> Any:
        failure = _Failure()
        if returned := raw(*values, failure):
            return returned
        raise Error(os.fsdecode(failure.message))

    return call


class Handle:
    """Owns a C object until it is closed, or else collected."""

    def __init__(self, pointer: Any, destroy: Callable[[Any], None]) -> None:
        self._pointer = pointer
        self.close = weakref.finalize(self, destroy, pointer)

    @property
    def pointer(self) -> Any:
        if not self.close.alive:
            raise ValueError(f"This {type(self).__name__} is closed.")
        return self._pointer


free = c.CFUNCTYPE(None, c.c_void_p)(("free", c.CDLL(None)))
