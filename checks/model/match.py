"""The record of `bidcheck match`. Its fields are that command's JSON."""

from ...solvers.rules import Rules, Seat
from .drawing import Drawn

Rates = dict[str, float]  # the first player's: win, draw, loss, own_forfeit and other_forfeit


class Match(Drawn, kw_only=True):
    schema: int = 1
    rules: Rules
    coins: tuple[int, int]  # the least and the most that the first player starts with
    players: tuple[str, str]
    exact: bool
    games: int | None  # if the rates are sampled
    sampling_error: float
    rates: Rates
    by_seat: dict[Seat, Rates]
    why_sampled: str | None = None
    why_unmixed: str | None = None  # why the perfect player drew no random bids where it should
