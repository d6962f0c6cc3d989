"""A baseline of states: a line for each board and seat with a fault, and the starts that it costs.

docs/formats.md describes the file. Each string in it is runs of states or stakes.
"""

import re
from collections.abc import Callable, Iterator, Sequence
from functools import cache

import numpy as np

from ...solvers.rules import SEATS, Seat
from ..ask.answers import Batch
from ..judge.definition import FAULTY, Grade
from ..judge.grading import Graded
from ..judge.known import NOT_KNOWN, Known
from ..judge.log import Log
from ..judge.tally import Where
from ..model.errors import Refusal
from ..model.record import BaselineResult, Coverage
from ..model.terms import RESULTS, Op, Result, holders
from ..model.text import one_line
from ..proof.opening import Opening, stakes
from ..sources.registry import BY_SCOPE
from ..sources.source import Proof
from ..truth import runs
from ..truth.game import SolvedGame
from ..truth.results import Array
from ..truth.states import States as StateNumbers
from .baseline import SCHEMA, Held
from .by_answer import FIXED_EXAMPLES, ByAnswer
from .coverage import is_everything

LABELS: dict[Op, dict[str, Grade]] = {
    "play": {
        "secures_draw": Grade.SECURES_DRAW,
        "secures_loss": Grade.SECURES_LOSS,
        "forfeits": Grade.FORFEITS,
    },
    "outcome": {"wrong_outcome": Grade.WRONG_CLAIM, "outcome_raised": Grade.FORFEITS},
    "price": {"wrong_price": Grade.WRONG_CLAIM, "price_raised": Grade.FORFEITS},
}


class _States(Held, kw_only=True):
    opening: dict[str, str]  # by start: the stakes from which the engine can be beaten
    findings: dict[str, dict[str, str]]  # by board and seat, and then by label
    # From runs that followed the engine's own games: what it got, and the states that it met.
    results: dict[str, dict[Result, str]] = {}
    covered: dict[str, str] = {}


class States(ByAnswer[_States]):
    field = "findings"
    advice = "keeps states. Pass --compare states"
    shape = _States
    _game: SolvedGame

    def known(self, log: Log) -> Known | None:
        self._game, self._asked_before = log.game, cache(self._states_asked_before)
        return super().known(log)

    def grades(self, batches: Sequence[Batch]) -> Array:
        seat, op = batches[0].seat, batches[0].op
        covers_all, found = self._covers_all_of(seat), list[Array]()
        for batch in batches:
            row = np.full(self._game.states.size, Grade.RIGHT, np.uint8)
            if not covers_all:
                covered = self._covered(seat, batch.board)
                row *= covered.any() if op == "price" else covered
            found.append(self._with_findings(row, op, self._line(seat, batch.board))[batch.states])
        return np.concatenate(found)

    def beaten(self, seat: Seat, token: Seat | None) -> Array:
        return self._by_stake(self._held.opening.get(_start(seat, token), ""))

    def results(self, seat: Seat, token: Seat | None) -> Array | int:
        return self._held_results(seat, token) if self._excuses_uncovered(seat) else NOT_KNOWN

    def _excuses_uncovered(self, seat: Seat) -> bool:
        """A changed engine plays other games. If they are from starts whose results are held,
        those results say whether it got worse."""
        run = self._run
        stake = slice(None) if run.stake is None else run.stake
        return run.follows_games and all(
            np.all(self._held_results(seat, token)[stake] != NOT_KNOWN)
            for token in holders(self._held.rules, run.token)
        )

    def _add_details(self, result: BaselineResult, proof: Proof) -> set[Seat]:
        game, tally, openings = self._game, proof.faults.tally, proof.openings
        # A run that asks more can show a way to beat the engine that was always there.
        beyond = {
            s for s in openings if tally.beyond_baseline[s] and not self._excuses_uncovered(s)
        }
        compared = {seat: opening for seat, opening in openings.items() if seat not in beyond}
        result.new_opening = stakes(game, compared, lambda opening: opening.newly_beaten)
        result.fixed_opening = stakes(game, openings, lambda opening: opening.no_longer_beaten)
        result.gets_less = stakes(game, openings, lambda opening: opening.gets_less)
        result.ops = _ops_with_findings(self._held)

        def emptiest_first(where: Where) -> tuple[object, ...]:
            board = game.boards.names[where.board]
            return -board.count("."), board, where.seat, where.op

        for board, state, seat, op in sorted(tally.fixed_examples, key=emptiest_first)[
            :FIXED_EXAMPLES
        ]:
            position = game.position(seat, board, state)
            purses = (
                "" if op == "price" else " with {} coins against {}".format(*position.purses(seat))
            )
            result.fixed_examples.append(f"{op} as {seat} on {position.board}{purses}")
        return {seat for seat in beyond if openings[seat].newly_beaten.any()}

    def _accept(self, proof: Proof) -> None:
        held, log = self._held, proof.faults.log
        everything = [run for run in (*held.coverage, self._run) if is_everything(run)]
        for seat, opening in proof.openings.items():
            whole = any(seat in run.seats for run in everything)
            if whole:
                held.results = {start: r for start, r in held.results.items() if start[0] != seat}
                held.covered = {line: c for line, c in held.covered.items() if line[-1] != seat}
            keeps_games = self._run.follows_games and not whole
            for graded in log.read(log.pages(seat)):
                self._accept_page(graded, keeps_games)
            for token in holders(held.rules):
                self._accept_start(seat, token, opening, keeps_games)
        held.opening = dict(sorted(held.opening.items()))

    def _accept_page(self, graded: Graded, keeps_games: bool) -> None:
        held, answers, worst = self._held, graded.answers, graded.worst_rows()
        op, size = answers.op, self._game.states.size
        boards, firsts = np.unique(answers.boards[worst], return_index=True)
        by_board = (
            np.split(column[worst], firsts[1:]) for column in (answers.states, graded.grades)
        )
        for board, states, grades in zip(boards.tolist(), *by_board, strict=True):
            line = self._line(answers.seat, board)
            if line in held.findings or grades.max() >= FAULTY:
                row = self._with_findings(np.zeros(size, np.uint8), op, line)
                row[states] = grades
                spelt = {label: runs.spell(row == grade) for label, grade in LABELS[op].items()}
                labels = held.findings.pop(line, {}) | spelt
                if labels := {label: some for label, some in labels.items() if some}:
                    held.findings[line] = labels
            if keeps_games and op == "play":
                covered = runs.mask_of(held.covered.get(line, ""), size)
                covered[states] = True
                held.covered[line] = runs.spell(covered)

    def _accept_start(
        self, seat: Seat, token: Seat | None, now: Opening, keeps_games: bool
    ) -> None:
        by_stake, start = self._game.states.by_stake(seat, token), _start(seat, token)
        results = now.results[by_stake]
        not_cleared = self.beaten(seat, token) & (results == NOT_KNOWN)
        self._held.opening[start] = runs.spell(now.beaten[by_stake] | not_cleared)
        if keeps_games:
            results = np.where(results == NOT_KNOWN, self._held_results(seat, token), results)
            spelt = {name: runs.spell(results == at) for at, name in enumerate(RESULTS)}
            if any(spelt.values()):
                self._held.results[start] = {name: some for name, some in spelt.items() if some}

    def _with_findings(self, row: Array, op: Op, line: str) -> Array:
        for label, states in self._held.findings.get(line, {}).items():
            for span in runs.read(states, len(row)) if label in LABELS[op] else ():
                row[span] = LABELS[op][label]
        return row

    def _covered(self, seat: Seat, board: int) -> Array:
        """By state: whether some run that updated the baseline asked there."""
        line = self._held.covered.get(self._line(seat, board), "")
        covered = runs.mask_of(line, self._game.states.size)
        for seats, asked in self._asked_before():
            if seat in seats:
                covered[asked(seat, board)] = True
        return covered

    def _states_asked_before(self) -> list[tuple[list[Seat], Callable[[Seat, int], Array]]]:
        each = (
            (r.seats, BY_SCOPE[r.scope].states_asked(self._game, r)) for r in self._held.coverage
        )
        return [(seats, asked) for seats, asked in each if asked]

    def _held_results(self, seat: Seat, token: Seat | None) -> Array:
        results = np.full(self._held.rules.pot + 1, NOT_KNOWN)
        for result, some in self._held.results.get(_start(seat, token), {}).items():
            results[self._by_stake(some)] = RESULTS.index(result)
        return results

    def _by_stake(self, text: str) -> Array:
        return runs.mask_of(text, self._settings.rules.pot + 1)

    def _line(self, seat: Seat, board: int) -> str:
        return f"{self._game.boards.names[board]} {seat}"

    def _empty(self) -> _States:
        return _States(SCHEMA, self._settings.rules, opening={}, findings={})

    def _opened(self, held: _States) -> _States:
        rules, size = held.rules, StateNumbers(held.rules).size
        starts = {_start(seat, token) for seat in SEATS for token in holders(rules)}
        widths = {label: 1 if op == "price" else size for op in LABELS for label in LABELS[op]}
        by_start = [*held.opening.items()]
        by_start += [(start, some) for start, r in held.results.items() for some in r.values()]
        key = ""
        try:
            for key, some in by_start:
                if key not in starts:
                    raise ValueError("it is not a seat")
                self._by_stake(some)
            for key in held.findings | held.covered:
                if not re.fullmatch(rf"[XO.]{{{rules.cells}}} [XO]", key):
                    raise ValueError("it is not a board and a seat")
                runs.mask_of(held.covered.get(key, ""), size)
                for label, states in held.findings.get(key, {}).items():
                    if label not in widths:
                        raise ValueError(f"there is no label {label!r}")
                    runs.read(states, widths[label])
        except ValueError as error:
            place = one_line(f"{key!r}: {error}")
            raise Refusal(f"the baseline {self.file.name} is damaged at {place}") from None
        if held.schema < SCHEMA:
            held.coverage = list(self._coverage_of_old(held))
        return held

    def _coverage_of_old(self, held: _States) -> Iterator[Coverage]:
        """A seat is covered in every state, unless the file has the results of its games."""
        ops = _ops_with_findings(held)
        named = {start[0] for start in held.opening} | {line[-1] for line in held.findings}
        with_games = {start[0] for start in held.results}
        if seats := [seat for seat in SEATS if seat in (named or SEATS) and seat not in with_games]:
            yield Coverage(questions=ops, seats=seats, scope="all")
        for seat in SEATS:
            for token in holders(held.rules):
                spelt = held.results.get(_start(seat, token), {}).values()
                known = np.flatnonzero(self._by_stake(" ".join(filter(None, spelt)))).tolist()
                for stake in [None] if len(known) > held.rules.pot else known:
                    questions: list[Op] = ["play", *(op for op in ops if op != "play")]
                    yield Coverage(
                        questions=questions, seats=[seat], scope="games", stake=stake, token=token
                    )


def _start(seat: Seat, token: Seat | None) -> str:
    return f"{seat}, token with {token}" if token else seat


def _ops_with_findings(held: _States) -> list[Op]:
    labels = {label for line in held.findings.values() for label in line}
    return [op for op in LABELS if labels & LABELS[op].keys()]
