"""The options of one call, and the running of that call so that Ctrl-C can end it."""

import ctypes
import json
import threading
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cache
from typing import TYPE_CHECKING, Any

from ._columns import Kind
from ._library import Handle, call, library
from ._matrix import Array

if TYPE_CHECKING:
    from concurrent.futures import Executor

_Progress = ctypes.CFUNCTYPE(None, ctypes.c_void_p, ctypes.c_char_p, ctypes.c_int64, ctypes.c_int64)
_Trace = ctypes.CFUNCTYPE(None, ctypes.c_void_p, ctypes.c_int64, ctypes.c_int64, ctypes.c_double)


@dataclass
class Options:
    """Values under the names of the command's flags. None stands for a default."""

    values: dict[str, object] = field(default_factory=dict)
    names: Sequence[str] | None = None
    kinds: Sequence[Kind] | None = None
    fills: Array | None = None
    classes: Array | None = None
    verbose: bool = False

    def handle(self) -> Handle:
        return _OptionsHandle(self)


class _OptionsHandle(Handle):
    def __init__(self, options: Options) -> None:
        super().__init__("options")
        call("options_new", self.out)
        for name, value in {"spelling": "python", **options.values}.items():
            if value is not None:
                call(
                    "options_set",
                    self,
                    name.encode(),
                    (str(value).lower() if isinstance(value, bool) else str(value)).encode(),
                )
        if options.names is not None:
            names = (ctypes.c_char_p * len(options.names))(*(name.encode() for name in options.names))
            call("options_set_names", self, names, ctypes.c_int64(len(names)))
        if options.kinds:
            call("options_set_kinds", self, json.dumps(options.kinds).encode())
        if options.fills is not None:
            call("options_set_fills", self, options.fills.ctypes, ctypes.c_int64(len(options.fills)))
        if options.classes is not None:
            call("options_set_classes", self, options.classes.ctypes, ctypes.c_int64(len(options.classes)))
        if options.verbose:
            narrator = _Narrator(str(options.values.get("assign") or "kmeans"))
            self._progress, self._trace = _Progress(narrator.progress), _Trace(narrator.trace)
            call("options_set_progress", self, self._progress, None)
            call("options_set_trace", self, self._trace, None)


class _Narrator:
    """Prints the engine's events as they come."""

    def __init__(self, assign: str) -> None:
        self._stage = b""
        self._lines = {
            b"read": "Reading the data",
            b"anchors": "Choosing anchors",
            b"graph": "Building the graph",
            b"eigen": "Computing eigenvectors",
            b"kmeans": f"Computing label assignment using {'cluster_qr' if assign == 'qr' else assign}",
            b"lae": "Labelling the rows",
        }

    def progress(self, _user: int, stage: bytes, _done: int, _total: int) -> None:
        if stage != self._stage:
            self._stage = stage
            print(self._lines.get(stage, stage.decode()), flush=True)

    def trace(self, _user: int, run: int, step: int, inertia: float) -> None:
        event = f"Iteration {step}" if step else "Initialization complete"
        print(f"{event}, inertia {inertia:.6g} (run {run + 1})", flush=True)


@cache
def _runner() -> "Executor":
    # This module cannot be imported once Python is shutting down.
    from concurrent.futures import ThreadPoolExecutor

    return ThreadPoolExecutor(1, "ascfast")


def call_interruptibly(options: Handle, name: str, *arguments: Any) -> None:
    """Make a long call, which a signal handler's exception cancels. Options serve one call.

    Python runs handlers only on the main thread and between its own instructions, so the call goes to another
    thread. That thread holds the arguments: give it arrays, through `Matrix` or `ndarray.ctypes`, not addresses.
    """
    main = threading.main_thread()
    # Inside `atexit` the main thread counts as ended, and no other takes work.
    if threading.current_thread() is not main or not main.is_alive():
        return call(name, *arguments)
    try:
        _runner().submit(call, name, *arguments).result()
    except BaseException:
        library().ascfast_cancel(options)
        raise
