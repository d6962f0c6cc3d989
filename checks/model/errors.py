"""The ways in which a command stops early, each with its exit code."""

from collections.abc import Generator, Mapping
from contextlib import contextmanager
from typing import TYPE_CHECKING

if TYPE_CHECKING:  # so that --help need not import it
    from .terms import Asked


class BidcheckError(Exception):
    """The message names the cause and is fit to show as it is.

    Each argument after `message` needs a default: pytest's workers pickle errors, and pickle
    rebuilds one from its message before it restores the attributes.
    """

    exit_code: int
    asked: "Asked | None" = None

    def __init__(self, message: str, quoted: str = "", request: str = "") -> None:
        super().__init__(message)
        self.quoted, self.request = quoted, request  # what the engine said, and what it was asked
        if quoted:
            self.add_note(quoted)


class Refusal(BidcheckError):
    """The call or its input is wrong, or the engine cannot be loaded."""

    exit_code = 2


@contextmanager
def refusing(lead: str, *errors: type[Exception]) -> Generator[None]:
    """Turns those errors into a refusal: the `lead`, a colon, and the error's own words."""
    try:
        yield
    except errors as error:
        raise Refusal(f"{lead}: {getattr(error, 'strerror', None) or error}") from None


class EngineFailure(BidcheckError):
    """The engine died, hung or broke the protocol."""

    exit_code = 3


class InternalError(BidcheckError):
    """bidcheck contradicts itself, so it has no verdict to give."""

    exit_code = 4


class OtherRules(Refusal):
    """The engine was written for rules other than those that it was greeted with."""

    def __init__(
        self, message: str, declared: Mapping[str, object] = {}, sent: Mapping[str, object] = {}
    ) -> None:
        """`declared` has the engine's rules and `sent` the greeting's, each as options."""
        super().__init__(message)
        self.declared = dict(declared)
        self._differing = [name for name, value in declared.items() if value != sent.get(name)]

    def adopted(self, chosen: Mapping[str, object]) -> dict[str, object]:
        """The declared options, unless the user has `chosen` another value for one of them."""
        if any(chosen.get(name) is not None for name in self._differing):
            raise self
        return self.declared
