"""What the processes of one engine share: its first failure, and its restarts."""

from threading import Lock

from ..model.errors import EngineFailure


class Failures:
    def __init__(self, most_restarts: int) -> None:
        self._most_restarts, self._lock = most_restarts, Lock()
        self.restarts = 0
        self.first: EngineFailure | None = None

    def note(self, failure: EngineFailure | None) -> None:
        self.first = self.first or failure

    def may_restart(self, failure: EngineFailure) -> bool:
        with self._lock:
            self.note(failure)
            allowed = self.restarts < self._most_restarts
            self.restarts += allowed
            return allowed

    def allow_no_more(self) -> None:
        self._most_restarts = 0
