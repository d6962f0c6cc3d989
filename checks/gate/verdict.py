"""From the spooled answers to the engine's part of the report, and its status."""

from functools import partial

from ...solvers.brute.table import Array
from ...solvers.rules import SEATS, Seat
from ..cross.answers import Answers
from ..engines.engine import Engine
from ..errors import EngineFault, Refusal
from ..judge.tally import DISTANCES, Group, Tally
from ..proof.findings import SeatProof
from ..proof.patterns import patterns
from ..proof.ranking import ranked
from ..report.record import BaselineResult, EngineResult, Fault, Finding, Report, Spread
from ..settings.model import Settings
from ..survey.survey import Survey
from ..text import visible
from ..threads import side_by_side
from .baseline import Baseline
from .changes import changes
from .opening import Opening

NOT_REPEATABLE = (
    "the engine gave other answers when it was asked again with the same seed, so one run "
    "cannot be compared with another. Draw its random numbers from the seed in each request, "
    "and keep no state between calls."
)


def fault_record(fault: EngineFault | Refusal) -> Fault:
    request = fault.request if isinstance(fault, EngineFault) else ""
    return Fault(visible(f"The engine failed: {fault}."), request, fault.quoted)


def fails(settings: Settings, group: Group) -> bool:
    return group.novelty != "known" and group.cause.kind in settings.fail_on


def conclude(
    report: Report,
    answers: Answers,
    survey: Survey,
    engine: Engine,
    baseline: Baseline | None,
    restarts: int,
) -> None:
    """`report.fault` tells whether the asking was cut short. `engine` answers what is left."""
    settings = survey.settings
    asked_again, repeatable = _ask_again(report, survey, engine)
    if baseline and not repeatable:
        report.baseline = BaselineResult(visible(baseline.path), refused=NOT_REPEATABLE)
        baseline = None

    tally = Tally(answers, survey.spool, baseline)
    tally.add(survey.blocks)
    if tally.decisions < (survey.planned or 1) and not report.fault:
        report.fault = Fault("Some of the planned questions have no answer.")
    prove = partial(SeatProof, answers, survey, tally, engine)
    proofs = list(side_by_side(prove, settings.seats))
    beaten: dict[Seat, Array] = {proof.seat: proof.beaten for proof in proofs}
    opening = Opening(survey, beaten, baseline, complete=not report.fault)
    report.findings = _findings(settings, proofs, opening, with_baseline=bool(baseline))
    for proof in proofs:
        if proof.recorded.fault and not report.fault:
            report.fault = fault_record(proof.recorded.fault)
    report.engine = _engine_result(
        survey, engine, tally, opening, asked_again, repeatable, restarts + engine.restarts
    )

    failed = any(
        fails(settings, group) or _opens_a_stake(settings, group, opening) for group in tally.groups
    )
    if baseline:
        report.baseline = changes(answers, baseline, tally, opening)
        if settings.update_baseline and not report.fault:
            baseline.save()
            report.baseline.updated, failed = True, False
    report.status = "incomplete" if report.fault else "fail" if failed else "pass"


def _opens_a_stake(settings: Settings, group: Group, opening: Opening) -> bool:
    """Known faults fail too, once they cost the game from a stake at which they did not."""
    counts = group.cause.op == "play" and group.cause.kind in settings.fail_on
    return counts and bool(opening.new[group.seat].any())


def _ask_again(report: Report, survey: Survey, engine: Engine) -> tuple[int, bool]:
    if not report.fault:
        try:
            return survey.ask_again(engine)
        except EngineFault as fault:
            report.fault = fault_record(fault)
    engine.restarts_left = 0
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
    survey: Survey,
    engine: Engine,
    tally: Tally,
    opening: Opening,
    asked_again: int,
    repeatable: bool,
    restarts: int,
) -> EngineResult:
    settings, rules = survey.settings, survey.truth.rules
    possible = len(SEATS) * survey.decisions_for_a_seat
    by_token: dict[Seat, dict[Seat, list[int]]] | None = None
    if rules.has_token:
        by_token = {token: opening.stakes(opening.beaten, token) for token in SEATS}
    return EngineResult(
        name=engine.name,
        engine=settings.engine and _storable(settings.engine),
        cmd=settings.cmd and _storable(settings.cmd),
        ops=engine.ops,
        decisions=tally.decisions,
        not_judged=tally.not_judged,
        possible=possible,
        share_judged=(tally.decisions - tally.not_judged) / possible,
        counts=tally.counts,
        opening=opening.stakes(opening.beaten),
        opening_by_token=by_token,
        opening_complete=opening.complete and rules.ties != "unknown",
        asked_again=asked_again,
        repeatable=repeatable,
        restarts=restarts,
        patterns=patterns(tally, rules, settings.seats),
        spread=Spread(list(DISTANCES), tally.spread.tolist()),
    )


def _storable(text: str) -> str:
    """Unchanged, so that `replay` can run it, but for bytes that are not text."""
    return text.encode(errors="backslashreplace").decode()
