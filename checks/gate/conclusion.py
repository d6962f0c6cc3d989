"""From all that was judged to the engine's part of the report."""

from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from functools import partial

from ...solvers.rules import SEATS, Seat
from ..judge.tally import DISTANCES, Tally
from ..model.errors import BidcheckError, EngineFailure
from ..model.record import (
    BaselineResult,
    EngineResult,
    Failure,
    Finding,
    GroupCount,
    Plan,
    Report,
    Spread,
)
from ..model.terms import Op, Position
from ..model.text import visible
from ..proof.findings import SeatProof
from ..proof.patterns import patterns
from ..proof.ranking import ranked
from .baseline import Baseline
from .examination import Examination
from .opening import Opening

NOT_REPEATABLE = (
    "the engine gave other answers when it was asked again with the same seed, so one run "
    "cannot be compared with another. Draw its random numbers from the seed in each request, "
    "and keep no state between calls."
)


def conclude(report: Report, exam: Examination) -> None:
    """`report.fault` tells whether the asking was cut short."""
    settings, scope = exam.settings, exam.scope
    asked_again, repeatable = _ask_again(report, exam)
    if exam.baseline and not repeatable:
        report.baseline = BaselineResult(visible(exam.baseline.file.name), refused=NOT_REPEATABLE)
        exam.drop_baseline()

    tally, baseline = exam.tally, exam.baseline
    if tally.decisions < (scope.planned or 1) and not report.fault:
        report.fault = Failure("Some of the planned questions have no answer.")
    prove = partial(SeatProof, exam.questions, scope, exam.store, tally, exam.pool.first)
    with ThreadPoolExecutor(len(SEATS)) as threads:  # numpy and zlib let go of the interpreter
        proofs = list(threads.map(prove, settings.seats))
    complete = not report.fault and settings.scope != "boundary"
    opening = Opening(exam.game, scope, {p.seat: p.gets for p in proofs}, baseline, complete)
    report.findings = _findings(report.plan, proofs, opening, with_baseline=bool(baseline))
    exam.pool.close()
    _note_failure(report, exam, *(proof.recorded.failure for proof in proofs))
    report.engine = _engine_result(exam, tally, opening, asked_again, repeatable)

    if baseline:
        report.baseline = _changes(baseline, tally, opening)
        if settings.update_baseline and not report.fault:
            _update(baseline, exam, opening)
            report.baseline.updated = True


def _note_failure(report: Report, exam: Examination, *others: BidcheckError | None) -> None:
    """An engine that failed even once does not pass, though a restart made up for it."""
    for failure in filter(None, (exam.pool.failures.first, *others)):
        report.fault = report.fault or Failure.of(failure)


def _ask_again(report: Report, exam: Examination) -> tuple[int, bool]:
    _note_failure(report, exam)
    exam.pool.failures.allow_no_more()  # from here on a restart would find nothing more
    try:
        return (0, True) if report.fault else exam.ask_again()
    except EngineFailure as failure:
        _note_failure(report, exam, failure)
        return 0, True


def _findings(
    plan: Plan, proofs: list[SeatProof], opening: Opening, *, with_baseline: bool
) -> list[Finding]:
    games = (
        proof.lost_game(opening.new[proof.seat] | opening.less[proof.seat]) for proof in proofs
    )
    lost = dict(filter(None, games))
    found = dict(lost)
    for proof in proofs:
        found.update(proof.examples(skip=set(lost)))
    for group in found if with_baseline else ():
        found[group].baseline = group.novelty
    return [found[group] for group in ranked(found, set(lost), plan)]


def _engine_result(
    exam: Examination, tally: Tally, opening: Opening, asked_again: int, repeatable: bool
) -> EngineResult:
    settings, rules = exam.settings, exam.game.rules
    possible = len(SEATS) * exam.scope.decisions_for_a_seat
    by_token: dict[Seat, dict[Seat, list[int]]] | None = None
    if rules.has_token:
        by_token = {token: opening.stakes(opening.beaten, token) for token in SEATS}
    return EngineResult(
        name=exam.pool.first.name,
        engine=_storable(settings.engine),
        cmd=_storable(settings.cmd),
        folder=_storable(settings.folder),
        python=_storable(settings.python),
        ops=exam.pool.first.ops,
        decisions=tally.decisions,
        not_judged=tally.not_judged,
        possible=possible,
        share_judged=(tally.decisions - tally.not_judged) / possible,
        counts=tally.counts,
        groups=[
            GroupCount(seat, *cause, novelty if exam.baseline else None, count)
            for (seat, cause, novelty), count in sorted(tally.groups.items())
        ],
        opening=opening.stakes(opening.beaten),
        opening_by_token=by_token,
        opening_complete=opening.complete and not rules.ties_unknown,
        asked_again=asked_again,
        repeatable=repeatable,
        restarts=exam.pool.failures.restarts,
        patterns=patterns(tally, rules, settings.seats),
        spread=Spread(list(DISTANCES), tally.spread.tolist()),
    )


def _storable(text: str | None) -> str | None:
    """Unchanged, so that `replay` can run it, but for bytes that are not text."""
    return text and text.encode(errors="backslashreplace").decode()


def _changes(baseline: Baseline, tally: Tally, opening: Opening) -> BaselineResult:
    def where(op: Op, seat: Seat, position: Position) -> str:
        purses = " with {} coins against {}".format(*position.purses(seat))
        return f"{op} as {seat} on {position.board}{purses * (op != 'price')}"

    counts: Counter[str] = Counter()
    for group, count in tally.groups.items():
        counts[group.novelty] += count
    return BaselineResult(
        visible(baseline.file.name),
        new=counts["new"],
        worse=counts["worse"],
        known=counts["known"],
        uncovered=counts["uncovered"],
        gets_less=opening.stakes(opening.less),
        ops=baseline.ops_with_findings(),
        fixed=tally.fixed,
        improved=tally.improved,
        new_opening=opening.stakes(opening.new),
        fixed_opening=opening.stakes(opening.fixed),
        fixed_examples=[where(*example) for example in reversed(tally.fixed_examples)],
    )


def _update(baseline: Baseline, exam: Examination, opening: Opening) -> None:
    with baseline.updating() as latest:
        for block in exam.scope.blocks:
            names = exam.game.boards.names_of(block.boards)
            for seat in exam.scope.seats:
                for op, (grades, _) in exam.store.get(block, seat).worst.items():
                    latest.note(op, seat, names, grades)
        opening.note_in(latest)
