"""From all that was judged to the engine's part of the report."""

from collections import Counter
from concurrent.futures import ThreadPoolExecutor

from ...solvers.rules import SEATS, Seat
from ..judge.tally import DISTANCES, Tally
from ..model.errors import BidcheckError, EngineFailure
from ..model.record import (
    BaselineResult,
    EngineResult,
    Failure,
    GroupCount,
    Report,
    Spread,
    Start,
)
from ..model.referee import positions
from ..model.terms import Op, Position
from ..model.text import storable, visible
from ..proof.examples import SeatFaults
from ..proof.patterns import patterns
from ..proof.ranking import findings
from ..proof.roots import root_patterns
from .baseline import Baseline
from .counts import Counts
from .examination import Examination
from .opening import Opening

NOT_REPEATABLE = (
    "the engine gave other answers when it was asked again with the same seed, so one run "
    "cannot be compared with another. Draw its random numbers from the seed in each request, "
    "and keep no state between calls. Or gate it by how often it errs, with --compare counts."
)


def conclude(report: Report, exam: Examination, counts: Counts | None) -> None:
    """`report.fault` tells whether the asking was cut short."""
    settings, scope = exam.settings, exam.scope
    with ThreadPoolExecutor(1) as meanwhile:  # the second asking seldom changes anything
        revision, early = exam.store.revision, meanwhile.submit(_proofs, exam)
        asked_again, repeatable = _ask_again(report, exam)
    if exam.baseline and not repeatable:
        report.baseline = BaselineResult(visible(exam.baseline.file.name), refused=NOT_REPEATABLE)
        exam.drop_baseline()
    answered = exam.tally.decisions if scope.plays else exam.tally.claims
    if answered < (scope.planned or 1) and not report.fault:
        report.fault = Failure("Some of the planned questions have no answer.")

    proofs = early.result() if exam.store.revision == revision else _proofs(exam)
    starts, unforeseen = _real_games(proofs)
    if unforeseen:  # a fault outside the scope. It is judged too, so that it cannot pass.
        _ask_along(exam, starts)
        starts, _ = _real_games(proofs := _proofs(exam))
    tally, baseline = exam.tally, exam.baseline
    complete = not report.fault and scope.covers_whole_games
    opening = Opening(exam.game, scope, {s: p.gets for s, p in proofs.items()}, baseline, complete)
    examples = [e for s, p in proofs.items() for e in p.examples(opening.new[s], opening.less[s])]
    report.findings = findings(proofs, examples, report.plan, with_baseline=bool(baseline))
    exam.pool.close()
    _note_failure(report, exam, *(proof.failure for proof in proofs.values()))
    report.engine = _engine_result(exam, tally, opening, asked_again, repeatable)
    report.engine.starts = starts
    if not scope.plays:
        wrong = [claim for proof in proofs.values() for claim in proof.wrong_claims()]
        report.engine.patterns = root_patterns(exam.game, wrong) or report.engine.patterns

    if counts and not report.fault:
        counts.compare(report, {seat: exam.counted(seat) for seat in settings.seats})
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


def _proofs(exam: Examination) -> dict[Seat, SeatFaults]:
    """From the answers so far. It asks the engine nothing."""
    with ThreadPoolExecutor(len(SEATS)) as threads:  # numpy and zlib let go of the interpreter
        return {proof.seat: proof for proof in threads.map(exam.proof, exam.scope.seats)}


def _real_games(proofs: dict[Seat, SeatFaults]) -> tuple[list[Start], bool]:
    """From the starts that the user named. And whether any went worse than was known."""
    games = [game for proof in proofs.values() for game in proof.real_games()]
    return [start for start, _ in games], any(unforeseen for _, unforeseen in games)


def _ask_along(exam: Examination, starts: list[Start]) -> None:
    for start in starts:
        passed = positions(exam.game.rules, start.game)
        for position in passed if start.game.forfeit else passed[:-1]:
            exam.ask_also(start.seat, position)


def _engine_result(
    exam: Examination, tally: Tally, opening: Opening, asked_again: int, repeatable: bool
) -> EngineResult:
    settings, rules = exam.settings, exam.game.rules
    possible = len(SEATS) * exam.scope.decisions_for_a_seat
    on_a_board = sum(1 if op == "price" else exam.game.states.size for op in exam.pool.first.ops)
    every_claim = len(SEATS) * exam.game.boards.size * on_a_board
    live = settings.scope == "live"
    by_token: dict[Seat, dict[Seat, list[int]]] | None = None
    if rules.has_token:
        by_token = {token: opening.stakes(opening.beaten, token) for token in SEATS}
    return EngineResult(
        name=exam.pool.first.name,
        engine=settings.engine and storable(settings.engine),
        cmd=settings.cmd and storable(settings.cmd),
        folder=settings.folder and storable(settings.folder),
        python=settings.python and storable(settings.python),
        ops=exam.pool.first.ops,
        decisions=tally.decisions,
        not_judged=tally.not_judged,
        at_stake=tally.at_stake,
        possible=possible,
        share_judged=(tally.decisions - tally.not_judged) / possible
        if exam.scope.plays
        else tally.claims / every_claim,
        claims=tally.claims,
        boards=None if exam.scope.plays else tally.boards // len(settings.seats),
        counts=tally.counts,
        groups=[
            GroupCount(seat, *cause, novelty if exam.baseline else None, count)
            for (seat, cause, novelty), count in sorted(tally.groups.items())
        ],
        opening=opening.stakes(opening.beaten),
        loses_from=opening.stakes(opening.lost),
        opening_by_token=by_token,
        opening_complete=opening.complete and not rules.ties_unknown,
        games=len(exam.played) if live else None,
        games_below_guarantee=sum(game.below_guarantee for game in exam.played) if live else None,
        asked_again=asked_again,
        repeatable=repeatable,
        restarts=exam.pool.failures.restarts,
        patterns=patterns(tally, rules, settings.seats),
        spread=Spread(list(DISTANCES), tally.spread.tolist()),
    )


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
        fixed_examples=[where(*example) for example in tally.fixed_examples],
    )


def _update(baseline: Baseline, exam: Examination, opening: Opening) -> None:
    with baseline.updating() as latest:
        for block in exam.scope.blocks:
            names = exam.game.boards.names_of(block.boards)
            for seat in exam.scope.seats:
                for op, (grades, _) in exam.store.get(block, seat).worst.items():
                    latest.note(op, seat, names, grades)
        opening.note_in(latest)
