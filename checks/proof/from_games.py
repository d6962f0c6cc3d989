"""For an engine that played live games: each finding's witness is a game that was really played."""

import numpy as np

from ...solvers.rules import Seat
from ..ask.answers import Answer
from ..ask.live import PlayedGame
from ..judge.log import Log
from ..judge.tally import Group
from ..model.finding import Finding, Witness
from ..model.terms import Op, Position
from ..truth.runs import spell
from .prover import Example, Prover
from .witness import attach_witness, witness_of


class FromGames(Prover):
    def __init__(self, log: Log, seat: Seat) -> None:
        super().__init__(log, seat)
        self._played = [one for one in log.games if one.seat == seat]
        for one in filter(self._is_forced, self._played):
            self.gets[one.answers[0].state] = min(self.gets[one.answers[0].state], one.result)
        # For each faulty state, the game and the turn that show it best. The best come first.
        self._shown_in: dict[Position, tuple[PlayedGame, int, Answer]] = {}
        mistakes = [(one, at) for one in self._played for at in one.history.mistakes]
        for one, at in sorted(mistakes, key=lambda mistake: self._rank(*mistake)):
            position = one.history.positions[at]
            every = log.at(seat, "play", *self._game.locate(position, seat))
            given = next(
                (answer for answer in every if answer.codes == one.answers[at].codes), None
            )
            if given is None:  # the run was interrupted before this one was graded
                continue
            worst = max(every, key=lambda answer: answer.rank)  # by which the state counts
            if (given.grade, given.group) == (worst.grade, worst.group):
                self._shown_in.setdefault(position, (one, at, given))

    def worst_at(self, op: Op, position: Position) -> Answer | None:
        shown = self._shown_in.get(position) if op == "play" else None
        return shown[2] if shown else super().worst_at(op, position)

    def _add_evidence(self, finding: Finding, example: Example, worst: Answer) -> None:
        if finding.question.op == "play":
            one, at, _ = self._shown_in[example.position]
            finding.question.game, finding.question.states = one.number, self._met(one.answers[at])
            attach_witness(self._game, finding, one.history, at, one.answers[-1])

    def _worst_game(self, start: Position) -> Witness | None:
        from_there = [one for one in self._played if one.history.positions[0] == start]
        worst = min(from_there, key=lambda one: (one.result, len(one.answers)), default=None)
        return worst and witness_of(self._game, worst.history, self.seat, worst.answers[-1])

    def _examples_in_games(self) -> dict[Group, Example]:
        found: dict[Group, Example] = {}
        for position, (one, at, _) in self._shown_in.items():
            if group := self.group_at("play", position):
                loses = self._loses_the_game(one, at)
                found.setdefault(group, Example(group, position, True, loses, from_real_start=True))
        return found

    def _is_forced(self, one: PlayedGame) -> bool:
        """Whether the opponent of `against_best.py` could play this game too.

        That one cannot choose who wins a tie of unknown rule, and does not tie without end.
        """
        has_a_tie = any(auction.x_bid == auction.o_bid for auction in one.history.auctions)
        return not (one.history.turns[-1].endless or (has_a_tie and self._game.rules.ties_unknown))

    def _rank(self, one: PlayedGame, at: int) -> tuple[bool, int, int]:
        """A mistake that loses its game comes first; then games with few mistakes and few turns."""
        return not self._loses_the_game(one, at), len(one.history.mistakes), len(one.answers)

    def _loses_the_game(self, one: PlayedGame, at: int) -> bool:
        due = self._game.guarantee(one.history.positions[0], self.seat)
        return at == one.history.mistakes[0] and one.result < due

    def _met(self, answer: Answer) -> str:
        """The states that the report gives as its request. If this is the n-th different answer
        in its state, they are those of its board and token with n or more."""
        states, board = self._game.states, answer.batch.board
        given = [Answer(batch, 0) for batch in self._log.on_board(self.seat, "play", board)]
        earlier = [one.codes for one in given if one.state == answer.state].index(answer.codes)
        met = np.bincount([one.state for one in given], minlength=states.size) > earlier
        return spell(met & (states.holds == states.holds[answer.state]))
