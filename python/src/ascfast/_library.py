"""Loads libascfast and calls it: statuses become exceptions, and handles free themselves."""

import ctypes
import os
import sys
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any

_EXCEPTIONS = {1: ValueError, 2: ValueError, 3: ValueError, 4: OSError}
_loaded_by: int | None = None


class _Error(ctypes.Structure):
    _fields_ = [("row", ctypes.c_int64), ("column", ctypes.c_int64), ("message", ctypes.c_char * 1024)]


class DataError(ValueError):
    """A fault at a place in the rows. A row or column of -1 is none."""

    def __init__(self, message: str, row: int = -1, column: int = -1) -> None:
        super().__init__(message)
        self.row, self.column, self.cause = row, column, message.partition(": ")[2]


@cache
def library() -> ctypes.CDLL:
    global _loaded_by
    name = "libascfast.dylib" if sys.platform == "darwin" else "libascfast.so"
    # An editable install keeps the library apart from the source.
    folders = [Path(__file__).parent, *(Path(entry, "ascfast") for entry in sys.path)]
    bundled = next((folder / name for folder in folders if (folder / name).exists()), folders[0] / name)
    path = os.environ.get("ASCFAST_LIBRARY") or bundled
    _loaded_by = _loaded_by or os.getpid()
    try:
        return ctypes.CDLL(str(path))
    except OSError as error:
        raise ImportError(f"{error}; install the wheel, or point ASCFAST_LIBRARY at what `make lib` built") from None


def forked() -> bool:
    """Tell whether this process inherited the library, which then cannot run here."""
    return _loaded_by is not None and _loaded_by != os.getpid()


def call(name: str, *arguments: Any) -> None:
    """Call ascfast_<name>, adding its last argument. Every other is a ctypes value, bytes, a Handle or None."""
    error = _Error()
    if status := getattr(library(), "ascfast_" + name)(*arguments, ctypes.byref(error)):
        if error.row >= 0 or error.column >= 0:
            raise DataError(error.message.decode(), error.row, error.column)
        raise _EXCEPTIONS.get(status, RuntimeError)(error.message.decode())


def fetch(name: str, *arguments: Any) -> bytes:
    """Call a function whose output goes to (buffer, size)."""
    size = ctypes.c_size_t()
    call(name, *arguments, None, ctypes.byref(size))
    buffer = ctypes.create_string_buffer(size.value)
    call(name, *arguments, buffer, ctypes.byref(size))
    return buffer.raw


class Handle:
    """Owns a pointer to an ascfast_<kind>. Pass `out` to the call that makes it, and itself to the others."""

    def __init__(self, kind: str) -> None:
        self._as_parameter_ = ctypes.c_void_p()
        self.out = ctypes.byref(self._as_parameter_)
        self._free: Callable[[ctypes.c_void_p], object] = getattr(library(), f"ascfast_{kind}_free")

    def __bool__(self) -> bool:
        return bool(self._as_parameter_)

    def __del__(self) -> None:
        if self:
            self._free(self._as_parameter_)
