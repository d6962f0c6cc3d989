"""Where an engine died, hung or broke the protocol, in plain sentences."""

from ...solvers.rules import OTHER
from ..model.terms import Asked
from .words import purses

_TOLD = {
    "new_game": "was told that a game starts here",
    "on_auction": "was told of the auction that led here",
}
OUTPUT, REQUEST = "The last that it printed or raised:", "The request at fault:"
REPLAY = "It asks the engine this one question again."


def story(asked: Asked) -> list[str]:
    seat, lines = asked.seat, list[str]()
    if asked.pairs == 1:
        lines.append(purses(seat, *asked.purses[0], asked.token))
    elif asked.pairs:
        first, last = (f"{mine} against {theirs}" for mine, theirs in asked.purses)
        lines.append(
            f"One request had {asked.pairs:,} pairs of purses for {seat} against {OTHER[seat]}, "
            f"from {first} to {last}."
        )
    doing = _TOLD.get(asked.op, f'was asked "{asked.op}" here')
    return [*lines, f"The engine failed when it {doing}, as {seat}."]
