"""For one seat: what the engine gets from each start, and a finding for each group."""

from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache

from ...solvers.rules import Seat
from ..ask.questions import Questions
from ..ask.reach import Reach
from ..ask.scope import Block, Scope
from ..engines.engine import Engine
from ..judge.blocks import Judged
from ..judge.fast import results_against_best
from ..judge.store import Store
from ..judge.tally import Group, Tally
from ..model.record import Finding
from ..model.terms import Position
from ..model.text import excerpt
from ..truth.boards import EMPTY_BOARD
from ..truth.results import Array
from .describe import describe
from .games import Games, Path
from .recorded import Recorded, Unanswered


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
        self._judged = lru_cache(8)(self._read)
        self._groups = {group.key: group for group in tally.groups if group.seat == seat}
        self.recorded = Recorded(questions, engine, seat, self._on_board)

        against_best = game.with_luck(seat)
        if any(group.cause.op == "play" for group in self._groups.values()):
            answered = ((block.boards, store.get(block, seat).answers) for block in scope.blocks)
            against_best = results_against_best(game, seat, answered)
        self._games = Games(game, seat, self.recorded, against_best)
        self.gets: Array = against_best[EMPTY_BOARD]  # from each start

    def lost_game(self, starts: Array) -> tuple[Group, Finding] | None:
        """The fault that loses a whole game from the most even of the given starts."""
        path = None
        with suppress(Unanswered):
            path = self._games.to_first_fault(starts) if starts.any() else None
        if path is None:
            return None
        board, state = self._game.locate(path.end, self.seat)
        judged, row = self._on_board(board)
        keys = judged.keys.get("play")
        group = None if keys is None else self._groups.get(int(keys[row, state]))
        return group and (group, self._finding(group, path, True))  # none if it was out of scope

    def examples(self, skip: set[Group]) -> Iterator[tuple[Group, Finding]]:
        """Each group's earliest fault that the engine's own games reach, else its earliest."""
        wanted = {key: group for key, group in self._groups.items() if group not in skip}
        if not wanted:
            return
        reach = Reach(self._game, self.seat, self._scope.starts(self.seat), unknown_ties=False)
        earliest: dict[int, Position] = {}
        for block in reversed(self._scope.blocks):
            judged = self._judged(block.number)
            for op, keys in judged.keys.items():
                for key in [key for key, group in wanted.items() if group.cause.op == op]:
                    if not (faults := keys == key).any():
                        continue
                    earliest.setdefault(key, self._first(block, faults))
                    if op == "play" and (reached := faults & reach.on(block.boards)).any():
                        path = self._games.back_to_start(self._first(block, reached), reach)
                        yield wanted[key], self._finding(wanted.pop(key), path, True)
            if all(key in earliest and group.cause.op != "play" for key, group in wanted.items()):
                break
            for answers in judged.answers:
                reach.follow(block.boards, answers.decisions)
        for key, group in wanted.items():
            yield group, self._finding(group, Path(earliest[key], [], earliest[key]), False)

    def _read(self, block_number: int) -> Judged:
        return self._store.get(self._scope.blocks[block_number], self.seat)

    def _on_board(self, board: int) -> tuple[Judged, int]:
        block, row = self._scope.place_of(board)
        return self._judged(block.number), row

    def _first(self, block: Block, mask: Array) -> Position:
        row, state = divmod(int(mask.argmax()), mask.shape[1])
        return self._game.position(self.seat, int(block.boards[row]), state)

    def _finding(self, group: Group, path: Path, reachable: bool) -> Finding:
        op, (board, state) = group.cause.op, self._game.locate(path.end, self.seat)
        judged, row = self._on_board(board)
        worst = max(judged.rounds, key=lambda graded: graded.by_op[op].grades[row, state])
        finding = describe(self._game, op, self.seat, path.end, worst, row)
        assert finding is not None
        finding.count, finding.reachable = self._tally.groups[group], reachable
        if finding.kind == "error":
            finding.error = excerpt(self.recorded.error(op, board, state, worst.answers, row))
        if op == "play":
            with suppress(Unanswered):
                decision = worst.answers.decision(row, state)
                finding.witness = self._games.witness(finding, path, decision)
        return finding
