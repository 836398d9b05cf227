"""Loading libsplatwing, and declaring its structs and functions. Calls release the GIL.

Sizes, offsets and constants come from the library itself (python/layout.c), so they cannot drift from the
headers.
"""

import ctypes as c
import itertools
import operator
import os
import threading
import warnings
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any, Self, TypeVar

_PACKAGE = Path(__file__).parent
if (_PACKAGE / "lib").is_dir():
    PROGRAM, _LIBRARY = _PACKAGE / "bin/splatwing", _PACKAGE / "lib/libsplatwing.so.0"
else:  # in a checkout
    _BUILD = Path(os.environ.get("SPLATWING_BUILD", _PACKAGE.parents[1] / "build")).absolute()
    PROGRAM, _LIBRARY = _BUILD / "splatwing", _BUILD / "libsplatwing.so"

StrPath = str | os.PathLike[str]
_Result = TypeVar("_Result")

try:
    _library = c.CDLL(str(_LIBRARY))
except OSError as failure:
    raise ImportError(f"{failure}; build Splatwing, or set SPLATWING_BUILD to its build folder.") from None


class Error(RuntimeError):
    """A failure, with a sentence for the user."""


class ArgumentError(Error, ValueError):
    """A setting is out of range, or a call is out of turn."""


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
    if not isinstance(name, str) or prefix + name.upper() not in _LAYOUT:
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
            raise ImportError(f"{c_name}.{name} has another type in {_LIBRARY}; build Splatwing again.")
    return made


def whole(name: str, value: Any, kind: Any = c.c_int) -> int:
    """ctypes would wrap a number that does not fit."""
    if kind(operator.index(value)).value != value:
        raise ValueError(f"{name} is {value}, which is out of range.")
    return int(value)


def text(value: StrPath) -> bytes:
    """C would stop reading at a null."""
    if b"\0" in (encoded := os.fsencode(value)):
        raise ValueError(f"{value!r} holds a null character.")
    return encoded


def fill(target: Any, /, **values: Any) -> Any:
    """Sets a struct's fields from a user's values. None leaves one as it is."""
    kinds = dict(target._fields_)
    for name, value in values.items():
        if name not in kinds:
            known = ", ".join(key for key in kinds if key[0] != "_")
            raise TypeError(f"There is no option {name!r}; there are {known}.")
        kind = kinds[name]
        if value is None:
            continue
        if kind in (c.c_int, c.c_size_t, c.c_uint64):
            value = whole(name, value, kind)
        elif kind is c.c_char_p or getattr(kind, "_type_", None) is c.c_char:
            value = text(value)
        elif issubclass(kind, c.Array):
            if len(value) != len(kind()):
                raise ValueError(f"{name} takes {len(kind())} numbers, not {len(value)}.")
            value = kind(*value)
        setattr(target, name, value)
    return target


Failure = struct("sw_error", status=c.c_int, message=c.c_char * 1024)


def error_of(failure: Any) -> Error:
    is_usage = failure.status == constant("SW_BAD_ARGUMENT")
    return (ArgumentError if is_usage else Error)(os.fsdecode(failure.message))


def function(name: str, result: Any, *arguments: Any) -> Callable[..., Any]:
    return c.CFUNCTYPE(result, *arguments)((name, _library))


def fallible(name: str, result: Any, *arguments: Any) -> Callable[..., Any]:
    """A function whose last argument, left out here, is an sw_error. It raises Error."""
    raw = function(name, result, *arguments, c.POINTER(Failure))

    def call(*values: Any) -> Any:
        failure = Failure()
        if returned := raw(*values, failure):
            return returned
        raise error_of(failure)

    return call


_Progress = c.CFUNCTYPE(c.c_bool, c.c_void_p, c.c_char_p, c.c_size_t, c.c_size_t)
_Warn = c.CFUNCTYPE(None, c.c_void_p, c.c_char_p)
Work = c.POINTER(_Work := struct("sw_work", threads=c.c_int, progress=_Progress, warn=_Warn))


def interruptibly(job: Callable[[Any], _Result], threads: int = 0) -> _Result:
    """Runs job(an sw_work) on another thread, so that this one hears Ctrl-C and can cancel it.

    A signal handler that raised inside a callback would only be printed and ignored.
    """
    is_stopped, sentences = threading.Event(), list[bytes]()
    work = fill(
        _Work(),
        threads=threads,
        progress=_Progress(lambda *_: not is_stopped.is_set()),
        warn=_Warn(lambda _, sentence: sentences.append(sentence)),
    )
    with ThreadPoolExecutor(1) as pool:
        try:
            result = pool.submit(job, work).result()
        finally:
            is_stopped.set()
    for sentence in sentences:
        warnings.warn(os.fsdecode(sentence), stacklevel=3)
    return result


class _Address(c.c_void_p):
    pass


class _Owner:
    def __init__(self, pointer: Any, destroy: Callable[[Any], None], needs: Any) -> None:
        self.pointer, self.destroy, self.needs = pointer, destroy, needs

    def __del__(self) -> None:
        self.destroy(self.pointer)


def own(pointer: Any, destroy: Callable[[Any], None], needs: Any = None) -> Any:
    """A pointer whose object is destroyed with the last reference to it, and before what it `needs`."""
    owned: Any = _Address(pointer) if isinstance(pointer, int) else type(pointer).from_buffer_copy(pointer)
    owned.owner = _Owner(pointer, destroy, needs)
    return owned


class Handle:
    """Holds a C object. It outlives `close` while a running call, an array or another object uses it."""

    def __init__(self, pointer: Any, destroy: Callable[[Any], None], needs: Any = None) -> None:
        self._pointer = own(pointer, destroy, needs)

    @property
    def pointer(self) -> Any:
        if (pointer := self._pointer) is None:
            raise ValueError(f"This {type(self).__name__} is closed.")
        return pointer

    def close(self) -> None:
        self._pointer = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


free = c.CFUNCTYPE(None, c.c_void_p)(("free", c.CDLL(None)))
