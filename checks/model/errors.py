"""The ways in which a command stops early, each with its exit code."""


class BidcheckError(Exception):
    """The message names the cause and is fit to show as it is."""

    exit_code: int

    def __init__(self, message: str, quoted: str = "") -> None:
        super().__init__(message)
        self.quoted = quoted  # what the engine itself said
        if quoted:
            self.add_note(quoted)


class Refusal(BidcheckError):
    """The call or its input is wrong, or the engine cannot be loaded."""

    exit_code = 2


class EngineFailure(BidcheckError):
    """The engine died, hung or broke the protocol."""

    exit_code = 3

    def __init__(self, reason: str, quoted: str = "", request: str = "") -> None:
        super().__init__(reason, quoted)
        self.request = request


class OwnFault(BidcheckError):
    """bidcheck contradicts itself, so it has no verdict to give."""

    exit_code = 4
