"""The way to an engine: lines in, and lines out. No call waits past its deadline."""

from abc import ABC, abstractmethod

from ..model.errors import EngineFailure

GRACE_SECONDS = 1.0  # for an engine to end by itself
END = b""  # in a queue of lines: no more will come


class Silence(EngineFailure):
    """No reply came in time."""

    @staticmethod
    def after(seconds: float) -> "Silence":
        return Silence(f"it gave no reply within {seconds:g} s")


class Ended(EngineFailure):
    """The engine closed its output."""


class Connection(ABC):
    stderr_tail = b""  # complete once it is closed
    last_debug_line = b""

    @abstractmethod
    def send(self, lines: bytes) -> None: ...

    @abstractmethod
    def receive(self, seconds: float) -> bytes:
        """The next line of the protocol. Raises an EngineFailure if there is none."""

    @abstractmethod
    def kill(self) -> None:
        """Safe from any thread. Whoever is waiting for a reply sees the engine end."""

    @abstractmethod
    def close(self) -> None:
        """Give the engine a moment to end by itself, and then end it."""

    def replies_once_input_closes(self) -> bool:
        """Whether a reply was only waiting in a buffer, which the engine empties as it exits."""
        return False

    def died_unasked(self) -> Ended | None:
        return None
