"""For one seat, after it was asked state by state: games are put together from its answers."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial

import numpy as np

from ...solvers.rules import OTHER, Seat
from ..ask.questions import Questions
from ..ask.reach import Reach
from ..ask.scope import Scope
from ..engines.engine import Engine
from ..judge.definition import FAULTY
from ..judge.fast import results_against_best
from ..judge.grading import Graded
from ..judge.store import Store
from ..judge.tally import Group, Tally
from ..model.errors import BidcheckError
from ..model.record import Finding, Start
from ..model.terms import RESULTS
from ..model.text import excerpt
from ..truth.auctions import Decisions
from ..truth.boards import EMPTY_BOARD
from ..truth.results import Array
from .examples import Example, SeatFaults
from .games import GamePath, Games
from .recorded import Recorded, Unanswered


class SeatProof(SeatFaults):
    def __init__(
        self,
        questions: Questions,
        scope: Scope,
        store: Store,
        tally: Tally,
        engine: Engine,
        seat: Seat,
    ) -> None:
        super().__init__(game := questions.game, scope, store, tally, seat)
        self._paths: dict[Group, Callable[[], GamePath]] = {}
        self.recorded = Recorded(questions, engine, seat, self._on_board)

        against_best = game.with_luck(seat)
        if any(group.cause.op == "play" for group in self._groups.values()):
            answered = ((block.boards, store.get(block, seat).answers) for block in scope.blocks)
            against_best = results_against_best(game, seat, answered)
        self._games = Games(game, seat, self.recorded, against_best)
        self.gets = against_best[EMPTY_BOARD]

    @property
    def failure(self) -> BidcheckError | None:
        return self.recorded.failure

    def real_games(self) -> Iterator[tuple[Start, bool]]:
        game, seat = self._game, self.seat
        for state in self._scope.real_starts(seat).tolist() if self._scope.names_a_stake else ():
            start = game.position(seat, EMPTY_BOARD, int(state))
            with suppress(Unanswered):
                played = self._games.against_the_best(start)
                due, other = (game.guarantee(start, s) for s in (seat, OTHER[seat]))
                unforeseen = RESULTS.index(played.result) < self.gets[state]
                yield Start(seat, RESULTS[due], RESULTS[other], played), bool(unforeseen)

    def examples(self, beaten: Array, gets_less: Array) -> list[Example]:
        """For each group, the most telling fault that can be found.

        That is one that loses a whole game from a given start; else the earliest that the engine's
        own games reach, with no other mistake before it if that can be; else the earliest.
        """
        found: dict[Group, Example] = {}
        real = np.isin(self._game.states.all, self._scope.real_starts(self.seat))
        starts = gets_less if gets_less.any() else beaten
        if lost := self._lost_game(starts & real if (starts & real).any() else starts):
            from_real_start = bool((starts & real).any())
            found[lost.group] = lost._replace(
                from_real_start=from_real_start, harshest=bool(gets_less.any())
            )
        for followed in (_without_faults, _as_given):
            wanted = [g for g in self._groups.values() if g not in found and g.cause.op == "play"]
            found |= {example.group: example for example in self._reached(wanted, followed)}
        return self._with_the_rest(found)

    def finding(self, example: Example) -> Finding:
        op, (board, state) = example.group.cause.op, self._game.locate(example.position, self.seat)
        judged, row = self._on_board(board)
        answers, _ = worst = judged.worst_round(op, row, state)
        finding = self._describe(example, worst, row)
        finding.question.alone = self.recorded.is_alike_alone(op, board, state, answers, row)
        if finding.kind == "error":
            finding.error = excerpt(self.recorded.error(op, board, state, answers, row))
        if op == "play":
            path = GamePath.at(example.position)
            if example.reachable:
                path = self._paths[example.group]()
            with suppress(Unanswered):
                self._games.prove(finding, path, answers.decision(row, state), example.harshest)
        return finding

    def _lost_game(self, starts: Array) -> Example | None:
        path = None
        with suppress(Unanswered):
            path = self._games.to_first_fault(starts) if starts.any() else None
        if path is None:
            return None
        group = self.group_at("play", path.end)  # none if it was out of scope
        if group:
            self._paths[group] = lambda: path
        return group and Example(group, path.end, reachable=True, loses_game=True)

    def _reached(
        self, groups: list[Group], followed: Callable[[Graded], Decisions]
    ) -> Iterator[Example]:
        reach = Reach(self._game, self.seat, self._scope.real_starts(self.seat), unknown_ties=False)
        for block in self._scope.first_layer_first:
            if not groups:
                return
            if not (arising := reach.on(block.boards)).any():
                continue
            judged = self._judged(block.number)
            keys = judged.keys["play"] * arising if "play" in judged.keys else arising * 0
            for group in [group for group in groups if (keys == group.key).any()]:
                groups.remove(group)
                position = self._first(block, keys == group.key)
                self._paths[group] = partial(self._games.back_to_start, position, reach, followed)
                yield Example(group, position, reachable=True, from_real_start=True)
            for graded in judged.rounds:
                reach.follow(block.boards, followed(graded))


def _as_given(graded: Graded) -> Decisions:
    return graded.answers.decisions


def _without_faults(graded: Graded) -> Decisions:
    """A game ends at an illegal bid, so it ends at each fault."""
    decisions = graded.answers.decisions
    return decisions._replace(
        bids=np.where(graded.by_op["play"].grades < FAULTY, decisions.bids, -1)
    )
