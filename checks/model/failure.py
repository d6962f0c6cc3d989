"""Why a run is incomplete."""

from collections.abc import Generator
from contextlib import contextmanager
from typing import Protocol

from msgspec import Struct

from .errors import BidcheckError, EngineFailure
from .terms import Asked
from .text import visible


class Failure(Struct):
    reason: str
    request: str = ""
    stderr: str = ""
    asked: Asked | None = None  # that request, unless it is the greeting
    replay: list[str] = []  # the words of a command that asks it again

    @staticmethod
    def of(error: BidcheckError) -> "Failure":
        reason = visible(f"The engine failed: {error}.")
        return Failure(reason, error.request, error.quoted, error.asked)


INTERRUPTED = Failure("The run was interrupted.")


class CanFail(Protocol):
    failure: Failure | None


@contextmanager
def noting_failure(record: CanFail) -> Generator[None]:
    """What cuts a stage short goes into its record, and the audit goes on to its verdict."""
    try:
        yield
    except KeyboardInterrupt:
        record.failure = INTERRUPTED
    except EngineFailure as error:
        record.failure = record.failure or Failure.of(error)
