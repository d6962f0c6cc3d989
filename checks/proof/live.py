"""For one seat, after live games: each finding's witness is a game that was really played."""

from collections.abc import Iterator

from ...solvers.rules import OTHER, Seat
from ..ask.live import Played
from ..ask.scope import Scope
from ..judge.grading import Graded
from ..judge.store import Store
from ..judge.tally import Group, Tally
from ..model.record import Finding, Start
from ..model.terms import RESULTS
from ..truth.boards import EMPTY_BOARD
from ..truth.game import SolvedGame
from ..truth.results import Array
from .describe import attach_witness
from .examples import Example, SeatFaults


class LiveProof(SeatFaults):
    def __init__(
        self,
        game: SolvedGame,
        scope: Scope,
        store: Store,
        tally: Tally,
        played: list[Played],
        seat: Seat,
    ) -> None:
        super().__init__(game, scope, store, tally, seat)
        self._played = [one for one in played if one.seat == seat]
        self._shown_in: dict[Group, tuple[Played, int]] = {}
        self.gets = game.with_luck(seat)[EMPTY_BOARD].copy()
        for one in self._played:
            start = game.states.of(one.steps[0].position, seat)
            self.gets[start] = min(self.gets[start], one.result)

    def real_games(self) -> Iterator[tuple[Start, bool]]:
        """The worst of the games from each start that the user named."""
        game, seat = self._game, self.seat
        for state in self._scope.real_starts(seat).tolist() if self._scope.names_a_stake else ():
            start = game.position(seat, EMPTY_BOARD, int(state))
            if from_there := [one for one in self._played if one.steps[0].position == start]:
                worst = min(from_there, key=lambda one: (one.result, len(one.steps)))
                slips = [at for at, step in enumerate(worst.steps) if step.slips]
                due, other = (game.guarantee(start, s) for s in (seat, OTHER[seat]))
                witness = worst.witness(slips[0] if slips else -1)
                yield Start(seat, RESULTS[due], RESULTS[other], witness), False

    def examples(self, beaten: Array, gets_less: Array) -> list[Example]:
        """For each group a game that it loses from the start, with few slips and few auctions."""
        found: dict[Group, Example] = {}
        slips = [(one, at) for one in self._played for at, s in enumerate(one.steps) if s.slips]
        for one, at in sorted(slips, key=lambda slip: self._rank(*slip)):
            position, group = one.steps[at].position, self.group_at("play", one.steps[at].position)
            if group and group not in found and self._is_the_worst(one, at):
                self._shown_in[group] = one, at
                loses = not self._rank(one, at)[0]
                found[group] = Example(group, position, True, loses, from_real_start=True)
        return self._with_the_rest(found)

    def finding(self, example: Example) -> Finding:
        if example.group not in self._shown_in:
            return super().finding(example)
        one, at = self._shown_in[example.group]
        finding = self._describe(example, *self._graded(one, at))
        finding.question.game = one.number
        attach_witness(self._game, finding, one.witness(at), one.steps[-1].decision)
        return finding

    def _rank(self, one: Played, at: int) -> tuple[bool, int, int]:
        is_first = not any(step.slips for step in one.steps[:at])
        loses = is_first and one.result < self._game.guarantee(one.steps[0].position, self.seat)
        return not loses, sum(step.slips for step in one.steps), len(one.steps)

    def _graded(self, one: Played, at: int) -> tuple[Graded, int]:
        """The round that holds that decision, and its row."""
        position, response, _, _ = one.steps[at]
        board, state = self._game.locate(position, self.seat)
        judged, row = self._on_board(board)
        holding = (
            g for g in judged.rounds if g.answers.given("play", row, state)[:3] == response.codes()
        )
        return next(holding), row

    def _is_the_worst(self, one: Played, at: int) -> bool:
        """A state is counted by its worst answer, so only that one stands for its group."""
        graded, row = self._graded(one, at)
        board, state = self._game.locate(one.steps[at].position, self.seat)
        worst = self._on_board(board)[0].worst_round("play", row, state)
        parts = zip(graded.by_op["play"], worst.by_op["play"], strict=True)
        return all(own[row, state] == of_the_worst[row, state] for own, of_the_worst in parts)
