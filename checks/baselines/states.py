"""A baseline of states: each state with a fault, and the starts that the faults cost."""

from collections.abc import Sequence
from functools import cache, cached_property

import numpy as np

from ...solvers.rules import Seat
from ..ask.answers import Answer, Answers, Batch
from ..ask.selection import STATES_BY_SCOPE, Selection
from ..judge.causes import CAUSES, Cause
from ..judge.definition import FAULTY, Grade
from ..judge.log import Log
from ..judge.tally import cause_codes, is_of_kind
from ..model.coverage import Coverage
from ..model.record import BaselineResult
from ..model.terms import FORFEITING, RESULTS, Op, holders
from ..proof.opening import NOT_KNOWN, BySeat, Openings
from ..truth import runs
from ..truth.results import Array
from .fault_list import FIXED_EXAMPLES, FaultListBaseline
from .state_file import LABELS, StateFile, may_have, start_key


class StateBaseline(FaultListBaseline[StateFile]):
    shape, empty = StateFile, {"opening": dict[str, str](), "findings": dict[str, str]()}
    advice = "keeps states. Pass --compare states"

    def mark(self, log: Log) -> None:
        self._first_forfeits = cache(self._find_first_forfeits)
        self._faulty_seats = {line[-1] for line in self._stored.findings}
        super().mark(log)
        log.starts_before = {seat: self.starts(seat) for seat in self._run.seats if log.repeatable}

    def grades(self, batches: Sequence[Batch]) -> Array:
        seat, op = batches[0].seat, batches[0].op
        covers_the_plan = self._covers_all_of(seat, op)
        is_covered = [covers_the_plan and (not b.late or self._asked_the_same(b)) for b in batches]
        in_doubt = [batch for batch, sure in zip(batches, is_covered, strict=True) if not sure]
        covered = self._covered(seat, in_doubt) if in_doubt else {}
        return np.concatenate(
            [
                self._stored_grades(batch, np.True_ if sure else covered[batch.board])
                for batch, sure in zip(batches, is_covered, strict=True)
            ]
        )

    def _stored_grades(self, batch: Batch, covered: Array | np.bool_) -> Array:
        """`covered` says, by state, where the baseline has asked on the batch's board."""
        row = np.full(self._log.game.states.size, Grade.RIGHT, np.uint8)
        row *= covered.any() if batch.op == "price" else covered
        stored = self._stored.findings.get(self._line(batch.seat, batch.board), {})
        for label, states in stored.items():
            if label in LABELS[batch.op]:
                row[runs.mask_of(states, len(row))] = LABELS[batch.op][label]
        return row[batch.states]

    def has_accepted(self, seat: Seat, forfeit: Cause) -> bool:
        lines = [labels for line, labels in self._stored.findings.items() if line[-1] == seat]
        if forfeit.op == "play":
            return any(may_have(labels, forfeit.kind) for labels in lines)
        return any(forfeit.name in labels for labels in lines)

    def contradicts(self, answer: Answer) -> bool:
        # An old file counts as covering states that it may never have asked about.
        if self._is_of_version_2():
            return False
        batch = answer.batch
        stored = self._stored_grades(batch, self._covered(batch.seat, [batch])[batch.board])
        return Grade.UNASKED < stored.item(answer.place) < answer.grade

    def _asked_the_same(self, late: Batch) -> bool:
        """Whether an update had this run's very options, and so met the same questions."""
        runs, now = self._runs_with(late.op, late.seat), self._run
        same = (run.seed is None or run.options == now.options for run in runs)
        return self._settings.update_baseline or not runs or any(same)

    def _grades_to_compare(self, answers: Answers) -> Array:
        """The stored grades, changed in three cases so that a fault gets the right mark."""
        before, seat = self.grades(answers.batches), answers.seat
        faulty, causes = answers.grades >= FAULTY, cause_codes(answers)
        if self._plays_fewer_games(seat):
            before = np.minimum(before, answers.grades)
        # Faults where the baseline's games never came are excused for an engine that is being
        # mended. One that had no fault is not, and nor is a first illegal decision or error.
        if faulty.any() and self._compares_games(seat):
            is_first = np.isin(causes, self._first_forfeits(seat))
            is_first |= seat not in self._faulty_seats
            before[faulty & is_first & (before == Grade.UNASKED)] = Grade.RIGHT
        # An error in place of an illegal decision is no worse, unless only errors fail the gate.
        failing = [kind for kind in FORFEITING if kind in self._settings.fail_on]
        if answers.op == "play" and len(failing) == 1:
            had = {kind: self._has_label(answers, kind) for kind in FORFEITING}
            had_only_the_other = (had["illegal"] | had["error"]) & ~had[failing[0]]
            before[is_of_kind(answers.groups, failing) & had_only_the_other] = Grade.SECURES_LOSS
        return before

    def _plays_fewer_games(self, seat: Seat) -> bool:
        """Then nothing is fixed or improved: a known fault may belong to a later live game."""
        longer = (run for run in self._stored.coverage if (run.games or 0) > (self._run.games or 0))
        return any(run.includes(self._run, [seat]) for run in longer)

    def _has_label(self, answers: Answers, label: str) -> Array:
        """For each answer, whether the baseline lists its state under that label."""
        size, lines = self._log.game.states.size, self._stored.findings
        stored = ((b, lines.get(self._line(b.seat, b.board), {})) for b in answers.batches)
        return np.hstack([runs.mask_of(on.get(label, ""), size)[b.states] for b, on in stored])

    def _find_first_forfeits(self, seat: Seat) -> list[int]:
        """The codes of the causes that would be the seat's first illegal decision or error."""
        forfeits = {(cause.op, cause.kind): cause for cause in CAUSES if cause.kind in FORFEITING}
        accepted = [key for key, cause in forfeits.items() if self.has_accepted(seat, cause)]
        firsts = forfeits.keys() - accepted
        return [code for code, cause in enumerate(CAUSES, 1) if (cause.op, cause.kind) in firsts]

    def starts(self, seat: Seat) -> tuple[Array, Array]:
        states = self._log.game.states
        beaten, results = np.zeros(states.size, np.bool_), np.full(states.size, NOT_KNOWN)
        for token in holders(self._stored.rules):
            by_stake = states.by_stake(seat, token)
            beaten[by_stake] = self._stored.by_stake(
                self._stored.opening.get(start_key(seat, token), "")
            )
            results[by_stake] = self._stored.results_from(seat, token)
        return beaten, results

    def _compares_games(self, seat: Seat) -> bool:
        """Whether the baseline has a result for each start of this run, and its claims there."""
        with_play = self._runs_with("play", seat)
        for op in self._run.questions:
            with_op = self._runs_with(op, seat)
            # If the engine gained `price` or `outcome` between two updates, the baseline may hold
            # games from these starts in which that question was never asked.
            asked = any(run.includes(self._run, [seat]) for run in with_op)
            if with_op and with_op != with_play and not asked:
                return False
        stake = slice(None) if self._run.stake is None else self._run.stake
        return self._run.follows_games and all(
            np.all(self._stored.results_from(seat, token)[stake] != NOT_KNOWN)
            for token in holders(self._stored.rules, self._run.token)
        )

    def _add_details(self, result: BaselineResult, log: Log, openings: Openings) -> None:
        # A run that asks more can show a way to beat the engine that was always there.
        newly: BySeat = {s: at for s, at in openings.newly_beaten.items() if not self._asks_more(s)}
        result.new_opening, result.ops = openings.stakes(newly), self._stored.ops_with_findings()
        result.fixed_opening = openings.stakes(openings.no_longer_beaten)
        result.gets_less = openings.stakes(openings.gets_less)
        names, fixed = log.game.boards.names, log.tally().fixed_examples
        fixed.sort(key=lambda one: (-names[one[0]].count("."), names[one[0]], *one[2:]))
        for board, state, seat, op in fixed[:FIXED_EXAMPLES]:
            mine, theirs = log.game.position(seat, board, state).purses(seat)
            purses = "" if op == "price" else f" with {mine} coins against {theirs}"
            result.fixed_examples.append(f"{op} as {seat} on {names[board]}{purses}")

    def _accept(self, log: Log, openings: Openings) -> None:
        stored = self._stored
        for seat in self._run.seats:
            for answers in log.read(log.pages(seat)):
                self._accept_page(answers)
            for token in holders(stored.rules):
                self._accept_starts(openings, seat, token)
            # The states that games met are needed while any kind of answer is covered only in part.
            if all(self._has_every_state(op, seat) for op in self._run.questions):
                stored.covered = {line: c for line, c in stored.covered.items() if line[-1] != seat}

    def _has_every_state(self, op: Op, seat: Seat) -> bool:
        return any(run.is_everything for run in self._runs_with(op, seat))

    def _accept_starts(self, openings: Openings, seat: Seat, token: Seat | None) -> None:
        """Store the stakes from which the engine can be beaten, and its results from them.

        Without every game from a stake, a run can add that stake or lower its result, but not the
        reverse.
        """
        stored, start = self._stored, start_key(seat, token)
        by_stake = self._log.game.states.by_stake(seat, token)
        gets, beaten = openings.gets[seat][by_stake], openings.beaten[seat][by_stake]
        complete, before = openings.complete[seat][by_stake], self._stored.results_from(seat, token)
        results = np.select([complete, beaten], [gets, np.minimum(gets, before)], before)
        beaten |= self._stored.by_stake(stored.opening.get(start, "")) & ~complete
        if self._has_every_state("play", seat):  # an unbeaten engine gets its guarantee
            results[~beaten] = NOT_KNOWN
        stored.opening[start] = runs.spell(beaten)
        stored.results.pop(start, None)
        for code, result in enumerate(RESULTS):
            if stakes := runs.spell(results == code):
                stored.results.setdefault(start, {})[result] = stakes

    def _accept_page(self, answers: Answers) -> None:
        stored, worst, grades = self._stored, answers.worst_rows, answers.grades
        op, size, in_state = answers.op, self._log.game.states.size, answers.any_in_state
        if only_adds := self._plays_fewer_games(answers.seat):
            grades = np.maximum(grades, self.grades(answers.batches))
        # The highest grade is stored, and each kind of forfeit, whatever fails this run's gate.
        applies = {k: in_state(grades == g) & ~in_state(grades > g) for k, g in LABELS[op].items()}
        for kind in FORFEITING if op == "play" else ():
            applies[kind] = in_state(is_of_kind(answers.groups, [kind]))
            if only_adds:
                applies[kind] |= self._has_label(answers, kind)
        boards, firsts = np.unique(answers.boards[worst], return_index=True)
        columns = answers.states[worst], np.column_stack([*applies.values()])[worst]
        by_board = (np.split(column, firsts[1:]) for column in columns)
        for board, states, marks in zip(boards.tolist(), *by_board, strict=True):
            line = self._line(answers.seat, board)
            labels = stored.findings.pop(line, {})
            for label, now in zip(applies, marks.T, strict=True):
                if label in labels or now.any():
                    labels[label] = runs.edit(labels.get(label, ""), size, states, now)
            if labels := {label: some for label, some in labels.items() if some}:
                stored.findings[line] = labels
            if self._run.follows_games and op == "play":
                stored.covered[line] = runs.edit(stored.covered.get(line, ""), size, states, True)

    def _covered(self, seat: Seat, batches: Sequence[Batch]) -> dict[int, Array]:
        """For their boards, by state: whether some run that updated the baseline asked there."""
        lines = {b.board: self._stored.covered.get(self._line(seat, b.board), "") for b in batches}
        covered = {
            board: runs.mask_of(line, self._log.game.states.size) for board, line in lines.items()
        }
        earlier = self._runs_with(batches[0].op, seat)
        for selection in (selection for run, selection in self._selections if run in earlier):
            for board, states in selection.wanted(seat, np.array([*covered])):
                covered[board][states] = True
        # More live games begin with the same ones.
        shorter = (run.games or 0 for run in earlier if self._run.includes(run, [seat]))
        for one in self._log.games[: max(shorter, default=0)]:
            for answer in (a for a in one.answers if one.seat == seat and a.batch.board in covered):
                covered[answer.batch.board][answer.state] = True
        return covered

    @cached_property
    def _selections(self) -> list[tuple[Coverage, Selection]]:
        sweeps = (run for run in self._stored.coverage if run.scope in STATES_BY_SCOPE)
        return [(run, Selection(self._log.game, run)) for run in sweeps]

    def _line(self, seat: Seat, board: int) -> str:
        return f"{self._log.game.boards.names[board]} {seat}"

    def _opened(self, stored: StateFile) -> StateFile:
        stored.check(self._file.name)
        stored.coverage = stored.coverage or stored.coverage_of_old()
        return stored
