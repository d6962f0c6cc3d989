"""What the library shows of a solved game."""

from ...solvers.rules import Rules, Seat
from .cross_check import Band
from .drawing import Drawn
from .finding import SafeBids
from .terms import Position, Result


class GameView(Drawn):
    rules: Rules
    boards: int
    bands: list[Band]


class StateView(Drawn):
    rules: Rules
    position: Position
    seat: Seat
    guarantee: Result
    safe: list[SafeBids]  # none if the game is over
