"""Keeps the package working after a fork.

Go's runtime does not survive one, so a child that inherited the library hands its calls to a fresh process.
"""

import functools
import os
import pickle
import queue
import signal
import socket
import subprocess
import sys
import threading
from collections.abc import Callable
from typing import Any, ParamSpec, TypeVar, cast

from ._library import forked

P = ParamSpec("P")
T = TypeVar("T")


def forksafe(function: Callable[P, T]) -> Callable[P, T]:
    """Mark a module's function that uses the library. Its arguments and result must pickle."""

    @functools.wraps(function)
    def wrapper(*args: P.args, **kwargs: P.kwargs) -> T:
        if forked():
            return cast(T, _worker.run(functools.partial(wrapper, *args, **kwargs)))
        return function(*args, **kwargs)

    return wrapper


class _Worker:
    """A process that starts on first use, runs one job at a time, and ends when its socket closes."""

    def __init__(self) -> None:
        self._turn = threading.Lock()
        self._process: subprocess.Popen[bytes] | None = None

    def run(self, job: Callable[[], object]) -> object:
        with self._turn:
            if self._process is None:
                self._start()
            try:
                _send(self._socket, job)
                failed, value = _receive(self._socket)
            except (EOFError, ConnectionError):
                raise RuntimeError(f"the worker process of ascfast ended with status {self._stop()}") from None
            except BaseException:
                self._stop()
                raise
        if failed:
            raise value
        return value

    def _start(self) -> None:
        self._socket, theirs = socket.socketpair()
        self._socket.settimeout(None)
        program = f"import sys; sys.path[:] = sys.argv[1:]; from {__name__} import serve; serve()"
        with theirs:
            self._process = subprocess.Popen(
                [sys.executable, "-c", program, *map(str, sys.path)], stdin=theirs.fileno()
            )

    def _stop(self) -> int:
        assert self._process
        process, self._process = self._process, None
        self._socket.close()
        process.kill()
        return process.wait()

    def disown(self) -> None:
        """Leave the process to the parent, whose it is."""
        if self._process:
            self._socket.close()
            self._process.returncode = 0
        self._turn, self._process = threading.Lock(), None


_worker = _Worker()
os.register_at_fork(after_in_child=_worker.disown)


def _send(connection: socket.socket, value: object) -> None:
    with connection.makefile("wb") as stream:
        pickle.dump(value, stream, pickle.HIGHEST_PROTOCOL)


def _receive(connection: socket.socket) -> Any:
    # Each side waits for the other's answer, so the buffer never holds a part of the next message.
    with connection.makefile("rb") as stream:
        return pickle.load(stream)


def serve() -> None:
    """Run the jobs that come on standard input, which is a socket."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    connection = socket.socket(fileno=0)
    connection.settimeout(None)
    jobs: queue.SimpleQueue[Callable[[], object]] = queue.SimpleQueue()

    def answer(job: Callable[[], object]) -> None:
        try:
            outcome = False, job()
        except Exception as error:  # noqa: BLE001 (raised again in the calling process)
            outcome = True, error
        _send(connection, outcome)

    def work() -> None:
        try:
            while True:
                answer(jobs.get())
        finally:
            os._exit(1)

    threading.Thread(target=work).start()
    # This thread goes on reading, so that a fit does not outlive the process that asked for it.
    try:
        while True:
            jobs.put(_receive(connection))
    finally:
        os._exit(0)
