"""For one seat: what the engine gets from each start, and an example of each group of faults."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import lru_cache, partial
from typing import NamedTuple

import numpy as np

from ...solvers.rules import OTHER, Seat
from ..ask.questions import Questions
from ..ask.reach import Reach
from ..ask.scope import Block, Scope
from ..engines.engine import Engine
from ..judge.blocks import Judged
from ..judge.definition import FAULTY
from ..judge.fast import results_against_best
from ..judge.grading import Graded
from ..judge.store import Store
from ..judge.tally import Group, Tally
from ..model.record import Finding, Start
from ..model.terms import RESULTS, Op, Position
from ..model.text import excerpt
from ..truth.auctions import Decisions
from ..truth.boards import EMPTY_BOARD
from ..truth.results import Array
from .describe import describe
from .games import Games, Path
from .recorded import Recorded, Unanswered


class Example(NamedTuple):
    """One fault of a group. The way there is worked out only if it comes to be shown."""

    group: Group
    position: Position
    path: Callable[[], Path] | None = None  # from the empty board, in the engine's own games
    loses_game: bool = False
    from_real_start: bool = False
    harshest: bool = False  # whether its witness must show the least that the engine gets


class SeatProof:
    def __init__(
        self,
        questions: Questions,
        scope: Scope,
        store: Store,
        tally: Tally,
        engine: Engine,
        seat: Seat,
    ) -> None:
        game = self._game = questions.game
        self._scope, self._store, self._tally = scope, store, tally
        self.seat: Seat = seat
        self._judged = lru_cache(16)(self._read)
        self._groups = {group.key: group for group in tally.groups if group.seat == seat}
        self.recorded = Recorded(questions, engine, seat, self._on_board)

        against_best = game.with_luck(seat)
        if any(group.cause.op == "play" for group in self._groups.values()):
            answered = ((block.boards, store.get(block, seat).answers) for block in scope.blocks)
            against_best = results_against_best(game, seat, answered)
        self._games = Games(game, seat, self.recorded, against_best)
        self.gets: Array = against_best[EMPTY_BOARD]  # from each start

    def real_games(self) -> Iterator[tuple[Start, bool]]:
        """From each start that the user named. And whether it went worse than was known."""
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
        for block in reversed(self._scope.blocks):
            if len(found) == len(self._groups):
                break
            for keys in self._judged(block.number).keys.values():
                for key, group in self._groups.items():
                    if group not in found and (faults := keys == key).any():
                        found[group] = Example(group, self._first(block, faults))
        return list(found.values())

    def group_at(self, op: Op, position: Position) -> Group | None:
        board, state = self._game.locate(position, self.seat)
        judged, row = self._on_board(board)
        keys = judged.keys.get(op)
        return None if keys is None else self._groups.get(keys.item(row, state * (op != "price")))

    def count(self, group: Group) -> int:
        return self._tally.groups[group]

    def finding(self, example: Example) -> Finding:
        game, seat, position = self._game, self.seat, example.position
        op, (board, state) = example.group.cause.op, game.locate(position, seat)
        judged, row = self._on_board(board)
        worst = max(judged.rounds, key=lambda graded: graded.by_op[op].grades[row, state])
        finding = describe(game, op, seat, position, worst, row)
        assert finding is not None
        finding.count = self.count(example.group)
        finding.reachable, finding.loses_game = bool(example.path), example.loses_game
        finding.question.alone = self.recorded.is_alike_alone(op, board, state, worst.answers, row)
        if finding.kind == "error":
            finding.error = excerpt(self.recorded.error(op, board, state, worst.answers, row))
        if op == "play":
            path = example.path() if example.path else Path.at(position)
            with suppress(Unanswered):
                decision = worst.answers.decision(row, state)
                self._games.prove(finding, path, decision, example.harshest)
        return finding

    def _lost_game(self, starts: Array) -> Example | None:
        path = None
        with suppress(Unanswered):
            path = self._games.to_first_fault(starts) if starts.any() else None
        if path is None:
            return None
        group = self.group_at("play", path.end)  # none if it was out of scope
        return group and Example(group, path.end, lambda: path, loses_game=True)

    def _reached(
        self, groups: list[Group], followed: Callable[[Graded], Decisions]
    ) -> Iterator[Example]:
        reach = Reach(self._game, self.seat, self._scope.real_starts(self.seat), unknown_ties=False)
        for block in reversed(self._scope.blocks):
            if not groups:
                return
            if not (arising := reach.on(block.boards)).any():
                continue
            judged = self._judged(block.number)
            keys = judged.keys["play"] * arising if "play" in judged.keys else arising * 0
            for group in [group for group in groups if (keys == group.key).any()]:
                groups.remove(group)
                position = self._first(block, keys == group.key)
                path = partial(self._games.back_to_start, position, reach, followed)
                yield Example(group, position, path, from_real_start=True)
            for graded in judged.rounds:
                reach.follow(block.boards, followed(graded))

    def _read(self, block_number: int) -> Judged:
        return self._store.get(self._scope.blocks[block_number], self.seat)

    def _on_board(self, board: int) -> tuple[Judged, int]:
        block, row = self._scope.place_of(board)
        return self._judged(block.number), row

    def _first(self, block: Block, mask: Array) -> Position:
        row, state = divmod(int(mask.argmax()), mask.shape[1])
        return self._game.position(self.seat, int(block.boards[row]), state)


def _as_given(graded: Graded) -> Decisions:
    return graded.answers.decisions


def _without_faults(graded: Graded) -> Decisions:
    """A game ends at an illegal bid, so it ends at each fault."""
    decisions = graded.answers.decisions
    return decisions._replace(
        bids=np.where(graded.by_op["play"].grades < FAULTY, decisions.bids, -1)
    )
