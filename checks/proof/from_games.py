"""For an engine that played live games: each finding's witness is a game that was really played."""

import numpy as np

from ...solvers.rules import Seat
from ..ask.answers import Answer
from ..ask.live import Played
from ..judge.tally import Group
from ..model.record import Finding, Witness
from ..model.terms import Position
from ..truth.results import Array
from ..truth.runs import spell
from .describe import attach_witness
from .prover import Example, Faults, Prover


class FromGames(Prover):
    def __init__(self, faults: Faults, seat: Seat) -> None:
        super().__init__(faults, seat)
        self._played = [one for one in self._log.games if one.seat == seat]
        self.gets = self.gets.copy()
        for one in self._played:
            start = one.answers[0].state
            self.gets[start] = min(self.gets[start], one.result)
        # Each is a game and the number of a turn. Those that show most come first.
        mistakes = [(one, at) for one in self._played for at in one.history.mistakes]
        self._mistakes = sorted(mistakes, key=lambda mistake: self._rank(*mistake))

    def worst_game(self, start: Position) -> Witness | None:
        from_there = [one for one in self._played if one.history.positions[0] == start]
        worst = min(from_there, key=lambda one: (one.result, len(one.answers)), default=None)
        return worst and worst.history.witness(self.seat)

    def examples(self, newly_beaten: Array, gets_less: Array) -> list[Example]:
        found: dict[Group, Example] = {}
        for one, at in self._mistakes:
            position = one.history.positions[at]
            group = self.group_at("play", position)
            if group and group not in found and self._is_the_worst(one, at):
                loses = self._loses_the_game(one, at)
                found[group] = Example(group, position, True, loses, from_real_start=True)
        return self._and_the_first_of_other_groups(found)

    def finding(self, example: Example) -> Finding:
        worst = self.worst_at(example.group.cause.op, example.position)
        if worst is None or example.group.cause.op != "play":
            return super().finding(example)
        one, at = next(
            (one, at)
            for one, at in self._mistakes
            if one.history.positions[at] == example.position and self._is_the_worst(one, at)
        )
        finding = self._describe(example, worst._replace(answer=one.answers[at]))
        finding.question.game, finding.question.states = one.number, self._met(one.answers[at])
        witness = one.history.witness(self.seat, at)
        attach_witness(self._game, finding, witness, one.answers[-1].decision)
        return finding

    def _rank(self, one: Played, at: int) -> tuple[bool, int, int]:
        """A mistake that loses its game comes first; then games with few mistakes and few turns."""
        return not self._loses_the_game(one, at), len(one.history.mistakes), len(one.answers)

    def _loses_the_game(self, one: Played, at: int) -> bool:
        due = self._game.guarantee(one.history.positions[0], self.seat)
        return at == one.history.mistakes[0] and one.result < due

    def _is_the_worst(self, one: Played, at: int) -> bool:
        """A state is counted by its worst answer, so only such an answer stands for its group."""
        answer, worst = one.answers[at], self.worst_at("play", one.history.positions[at])
        return worst is not None and any(
            marked.answer.codes == answer.codes and marked[1:] == worst[1:]
            for marked in self._log.at(self.seat, "play", answer.batch.board, answer.state)
        )

    def _met(self, answer: Answer) -> str:
        """The states of its board, with the same token, that got as many different answers."""
        states, batches = (
            self._game.states,
            self._log.on_board(self.seat, "play", answer.batch.board),
        )
        given = [Answer(batch, 0) for batch in batches]
        earlier = [one.codes for one in given if one.state == answer.state].index(answer.codes)
        met = np.bincount([one.state for one in given], minlength=states.size) > earlier
        return spell(met & (states.holds == states.holds[answer.state]))
