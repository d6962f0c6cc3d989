"""An engine that is a Python object of the caller's. Our host serves it from a thread."""

import ctypes
import inspect
import random
from collections.abc import Generator
from contextlib import contextmanager
from queue import SimpleQueue
from threading import Thread
from types import SimpleNamespace

import numpy as np

from ..model.errors import Refusal
from ..model.text import excerpt, listed, one_line
from ..model.threads import next_in
from .connection import END, GRACE_SECONDS, Connection, Ended, Silence
from .hosts import python_host

NEEDED_TO_PLAY = ("RULES", "STATEFUL", "setup")


def label_of(code: object) -> str:
    """Its name in reports. The brackets tell it from a file, a module's name or a built-in one."""
    if inspect.ismodule(code):
        return f"{code.__name__} (module)"
    return one_line(f"{getattr(code, '__name__', type(code).__name__)}()")


def is_label(name: str) -> bool:
    return name.endswith(("()", " (module)"))


def engine_of(code: object) -> object:
    """An object with an engine's names. A lone function is its `play`."""
    if inspect.isclass(code):
        raise Refusal(f"{code.__name__} is a class. Give an object of it: {code.__name__}()")
    if any(hasattr(code, op) for op in (*python_host.OPS, *python_host.DICE)):
        return code
    if callable(code):
        owner = getattr(code, "__self__", code)
        if lost := [name for name in NEEDED_TO_PLAY if hasattr(owner, name)]:
            raise Refusal(
                f"{label_of(code)} by itself would be judged without its {listed(lost)}. "
                "Give an object that has `play` and those too."
            )
        return SimpleNamespace(play=code)
    raise Refusal(
        f"an engine is a file's name, a function, or an object or module with `play`, and "
        f"{one_line(repr(code), 60)} is none of those"
    )


@contextmanager
def callers_random_numbers() -> Generator[None]:
    """The host seeds `random` and `numpy.random` for each request. This puts them back."""
    own, numpys = random.getstate(), np.random.get_state(legacy=False)
    try:
        yield
    finally:
        random.setstate(own)
        np.random.set_state(numpys)


class HostThread(Connection):
    def __init__(self, engine: object) -> None:
        self._requests, self._replies = SimpleQueue[bytes](), SimpleQueue[bytes]()
        self._thread = Thread(target=self._serve, args=[engine], daemon=True)
        self._is_killed = False

    def send(self, lines: bytes) -> None:
        for line in lines.splitlines():
            self._requests.put(line)

    def receive(self, seconds: float) -> bytes:
        if not self._thread.ident:  # only now, or two engines would share the seed of `setup`
            self._thread.start()
        line = next_in(self._replies, seconds)
        if line is None:
            raise Silence.after(seconds)
        if line == END:
            self._replies.put(END)  # for the next call too
            raise Ended("it exited")
        return line

    def kill(self) -> None:
        self._is_killed = True
        self._requests.put(END)
        self._replies.put(END)

    def close(self) -> None:
        """A call that never returns would spin until Python ends, so it gets an exception."""
        self.kill()
        if self._thread.is_alive():
            self._thread.join(GRACE_SECONDS)
        if self._thread.is_alive():
            thread = ctypes.c_ulong(self._thread.ident or 0)
            ctypes.pythonapi.PyThreadState_SetAsyncExc(thread, ctypes.py_object(SystemExit))

    def _serve(self, engine: object) -> None:
        requests = iter(lambda: END if self._is_killed else self._requests.get(), END)
        try:
            python_host.serve(requests, self._replies.put, lambda: engine)
        except BaseException as error:  # such as SystemExit
            self.stderr_tail = excerpt(python_host.own_traceback(error)).encode()
        finally:
            self._replies.put(END)
