"""From all that was judged to the engine's part of the report."""

from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from functools import partial

from ...solvers.rules import SEATS, Seat
from ..judge.tally import DISTANCES, Group, Tally
from ..model.errors import EngineFailure
from ..model.record import BaselineResult, EngineResult, Failure, Finding, Report, Spread
from ..model.terms import Op, Position
from ..model.text import visible
from ..proof.findings import SeatProof
from ..proof.patterns import patterns
from ..proof.ranking import ranked
from ..settings.model import Settings
from .baseline import Baseline
from .examination import Examination
from .opening import Opening

NOT_REPEATABLE = (
    "the engine gave other answers when it was asked again with the same seed, so one run "
    "cannot be compared with another. Draw its random numbers from the seed in each request, "
    "and keep no state between calls."
)


def fails(settings: Settings, group: Group) -> bool:
    return group.novelty != "known" and group.cause.kind in settings.fail_on


def conclude(report: Report, exam: Examination) -> None:
    """`report.fault` tells whether the asking was cut short."""
    settings, scope = exam.settings, exam.scope
    asked_again, repeatable = _ask_again(report, exam)
    if exam.baseline and not repeatable:
        report.baseline = BaselineResult(visible(exam.baseline.path), refused=NOT_REPEATABLE)
        exam.drop_baseline()

    tally, baseline = exam.tally, exam.baseline
    if tally.decisions < (scope.planned or 1) and not report.fault:
        report.fault = Failure("Some of the planned questions have no answer.")
    prove = partial(SeatProof, exam.questions, scope, exam.store, tally, exam.pool.first)
    with ThreadPoolExecutor(len(SEATS)) as threads:  # numpy and zlib let go of the interpreter
        proofs = list(threads.map(prove, settings.seats))
    complete = not report.fault and settings.scope != "boundary"
    opening = Opening(exam.game, scope, {p.seat: p.beaten for p in proofs}, baseline, complete)
    report.findings = _findings(settings, proofs, opening, with_baseline=bool(baseline))
    for proof in proofs:
        if proof.recorded.failure and not report.fault:
            report.fault = Failure.of(proof.recorded.failure)
    report.engine = _engine_result(exam, tally, opening, asked_again, repeatable)

    failed = any(
        fails(settings, group) or _opens_a_stake(settings, group, opening) for group in tally.groups
    )
    if baseline:
        report.baseline = _changes(baseline, tally, opening)
        if settings.update_baseline and not report.fault:
            _update(baseline, exam)
            report.baseline.updated, failed = True, False
    report.status = "fail" if failed else "pass"


def _opens_a_stake(settings: Settings, group: Group, opening: Opening) -> bool:
    """Known faults fail too, once they cost the game from a stake at which they did not."""
    counts = group.cause.op == "play" and group.cause.kind in settings.fail_on
    return counts and bool(opening.new[group.seat].any())


def _ask_again(report: Report, exam: Examination) -> tuple[int, bool]:
    if not report.fault:
        try:
            return exam.ask_again()
        except EngineFailure as failure:
            report.fault = Failure.of(failure)
    exam.pool.failures.allow_no_more()
    return 0, True


def _findings(
    settings: Settings, proofs: list[SeatProof], opening: Opening, *, with_baseline: bool
) -> list[Finding]:
    lost = dict(filter(None, (proof.lost_game(opening.new[proof.seat]) for proof in proofs)))
    found = dict(lost)
    for proof in proofs:
        found.update(proof.examples(skip=set(lost)))
    for group in found if with_baseline else ():
        found[group].baseline = group.novelty
    return [found[group] for group in ranked(found, set(lost), partial(fails, settings))]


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
        engine=settings.engine and _storable(settings.engine),
        cmd=settings.cmd and _storable(settings.cmd),
        ops=exam.pool.first.ops,
        decisions=tally.decisions,
        not_judged=tally.not_judged,
        possible=possible,
        share_judged=(tally.decisions - tally.not_judged) / possible,
        counts=tally.counts,
        opening=opening.stakes(opening.beaten),
        opening_by_token=by_token,
        opening_complete=opening.complete and not rules.ties_unknown,
        asked_again=asked_again,
        repeatable=repeatable,
        restarts=exam.pool.failures.restarts,
        patterns=patterns(tally, rules, settings.seats),
        spread=Spread(list(DISTANCES), tally.spread.tolist()),
    )


def _storable(text: str) -> str:
    """Unchanged, so that `replay` can run it, but for bytes that are not text."""
    return text.encode(errors="backslashreplace").decode()


def _changes(baseline: Baseline, tally: Tally, opening: Opening) -> BaselineResult:
    def where(op: Op, seat: Seat, position: Position) -> str:
        purses = " with {} coins against {}".format(*position.purses(seat))
        return f"{op} as {seat} on {position.board}{purses * (op != 'price')}"

    counts: Counter[str] = Counter()
    for group, count in tally.groups.items():
        counts[group.novelty] += count
    return BaselineResult(
        visible(baseline.path),
        new=counts["new"],
        worse=counts["worse"],
        known=counts["known"],
        fixed=tally.fixed,
        improved=tally.improved,
        new_opening=opening.stakes(opening.new),
        fixed_opening=opening.stakes(opening.fixed),
        fixed_examples=[where(*example) for example in reversed(tally.fixed_examples)],
    )


def _update(baseline: Baseline, exam: Examination) -> None:
    for block in exam.scope.blocks:
        names = exam.game.boards.names_of(block.boards)
        for seat in exam.scope.seats:
            for op, (grades, _) in exam.store.get(block, seat).worst.items():
                baseline.note(op, seat, names, grades)
    baseline.save()
