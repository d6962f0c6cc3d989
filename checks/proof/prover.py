"""From one seat's groups of faults to an example of each, and from an example to a finding."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from ...solvers.rules import OTHER, Seat
from ..ask.answers import Answer
from ..judge.log import Log
from ..judge.tally import Group
from ..model.finding import Finding, Start, Witness
from ..model.history import History
from ..model.terms import DRAW, RESULTS, WIN, Op, Position
from ..truth.boards import EMPTY_BOARD
from ..truth.results import Array
from .describe import describe
from .roots import root_of


class Example(NamedTuple):
    """One fault of a group. Its witness is worked out only if it comes to be shown."""

    group: Group
    position: Position
    reachable: bool = False  # from the empty board, in the engine's own games
    loses_game: bool = False
    from_real_start: bool = False
    harshest: bool = False  # whether its witness must show the least that the engine gets
    way_there: Callable[[], History] | None = None  # the game as far as the position


class Prover:
    """All that a solver's claims need. Decisions need games too, which the subclasses find."""

    def __init__(self, log: Log, seat: Seat) -> None:
        self._log, self._game, self.tally = log, log.game, log.tally(seat)
        self.seat: Seat = seat
        self.deepest_first = not log.plays  # a solver's errors spread from the end of the game
        # By state of the empty board: the worst result found, or else that of perfect play.
        self.gets: Array = log.game.with_luck[seat][EMPTY_BOARD].copy()

    def real_games(self) -> Iterator[Start]:
        """The worst game from each start with the stake that the user named."""
        game, seat = self._game, self.seat
        for state in () if self._log.coverage.stake is None else self._log.real_starts(seat):
            start = game.position(seat, EMPTY_BOARD, int(state))
            if worst := self._worst_game(start):
                own, other = game.guarantee(start, seat), game.guarantee(start, OTHER[seat])
                yield Start(seat, RESULTS[own], RESULTS[other], worst)

    def examples(self) -> list[Example]:
        """One for each group: a fault in a game if there is one, and else the first."""
        found = self._examples_in_games()
        marks = self._game.boards.marks.item
        firsts = sorted(self.tally.firsts, key=lambda f: (-marks(f[0]) * self.deepest_first, f))
        for board, state, group in firsts:
            found.setdefault(group, Example(group, self._game.position(self.seat, board, state)))
        return list(found.values())

    def finding(self, example: Example) -> Finding:
        op, group, position = example.group.cause.op, example.group, example.position
        worst = self.worst_at(op, position)
        assert worst is not None
        finding = describe(self._game, position, worst)
        finding.count, finding.baseline = self.tally.groups[group], group.novelty
        finding.reachable, finding.loses_game = example.reachable, example.loses_game
        self._add_evidence(finding, example, worst)
        return finding

    def worst_at(self, op: Op, position: Position) -> Answer | None:
        """The answer by which the state counts, if it was asked."""
        every = self._log.at(self.seat, op, *self._game.locate(position, self.seat))
        return max(every, key=lambda answer: answer.rank, default=None)

    def group_at(self, op: Op, position: Position) -> Group | None:
        worst = self.worst_at(op, position)
        return Group.of(self.seat, worst.group) if worst and worst.group else None

    def _add_evidence(self, finding: Finding, example: Example, worst: Answer) -> None:
        """For a solver's claim, the boards that decide its value. The subclasses add a game."""
        goal = WIN if "win" in (finding.claimed, finding.due) else DRAW
        finding.root = root_of(self._game, worst.batch.op, example.position, self.seat, goal)

    def _worst_game(self, start: Position) -> Witness | None:
        return None

    def _examples_in_games(self) -> dict[Group, Example]:
        return {}
