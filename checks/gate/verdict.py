"""From the spooled answers to the engine's part of the report, and its status."""

from collections import Counter

import numpy as np

from ...solvers.brute.table import Array
from ...solvers.rules import SEATS, Seat
from ..cross.answers import Answers
from ..engines.engine import Engine
from ..errors import EngineFault, Refusal
from ..judge.tally import DISTANCES, Group, Tally
from ..proof.findings import SeatProof
from ..proof.patterns import patterns
from ..report.record import BaselineResult, EngineResult, Fault, Finding, Op, Report, Spread
from ..settings.model import KINDS, Settings
from ..survey.survey import Survey
from ..text import visible
from ..threads import side_by_side
from .baseline import Baseline
from .opening import Opening

MOST_FINDINGS = 12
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
    settings, truth = survey.settings, answers.truth
    asked_again, repeatable = 0, True
    if not report.fault:
        try:
            asked_again, repeatable = survey.ask_again(engine)
        except EngineFault as fault:
            report.fault = fault_record(fault)
    if report.fault:
        engine.restarts_left = 0
    if baseline and not repeatable:
        report.baseline = BaselineResult(visible(baseline.path), refused=NOT_REPEATABLE)
        baseline = None

    tally = Tally(answers, survey.spool, baseline)
    tally.add(survey.blocks)
    proofs: dict[Seat, SeatProof] = {
        seat: SeatProof(answers, survey, tally, engine, seat) for seat in settings.seats
    }
    beaten: dict[Seat, Array] = dict(
        zip(proofs, side_by_side(SeatProof.beaten, proofs.values()), strict=True)
    )
    opening = Opening(survey, beaten, baseline, complete=not report.fault)
    report.findings = _findings(settings, proofs, opening, with_baseline=bool(baseline))
    for proof in proofs.values():
        if proof.recorded.fault and not report.fault:
            report.fault = fault_record(proof.recorded.fault)

    for_a_seat = int(np.count_nonzero(truth.tree.is_open)) * truth.purses.size
    due = for_a_seat * len(settings.seats) if settings.scope == "all" else 1
    if tally.decisions < due and not report.fault:
        report.fault = Fault("Some of the planned questions have no answer.")
    report.engine = EngineResult(
        name=engine.name,
        engine=settings.engine and _storable(settings.engine),
        cmd=settings.cmd and _storable(settings.cmd),
        ops=engine.ops,
        decisions=tally.decisions,
        not_judged=tally.not_judged,
        possible=2 * for_a_seat,
        share_judged=(tally.decisions - tally.not_judged) / (2 * for_a_seat),
        counts=tally.counts,
        opening=opening.stakes(beaten),
        opening_by_token=(
            {token: opening.stakes(beaten, token) for token in SEATS}
            if truth.rules.has_token
            else None
        ),
        opening_complete=opening.complete and truth.rules.ties != "unknown",
        asked_again=asked_again,
        repeatable=repeatable,
        restarts=restarts + engine.restarts,
        patterns=patterns(tally, truth.rules, settings.seats),
        spread=Spread(list(DISTANCES), tally.spread.tolist()),
    )

    failed = any(fails(settings, group) for group in tally.groups) or any(
        opening.new[group.seat].any()
        and group.cause.op == "play"
        and group.cause.kind in settings.fail_on
        for group in tally.groups
    )
    if baseline:
        report.baseline = _compared(answers, baseline, tally, opening)
        if settings.update_baseline and not report.fault:
            baseline.save()
            report.baseline.updated, failed = True, False
    report.status = "incomplete" if report.fault else "fail" if failed else "pass"


def _findings(
    settings: Settings, proofs: dict[Seat, SeatProof], opening: Opening, *, with_baseline: bool
) -> list[Finding]:
    """What fails first; then faults that lose whole games, reachable ones, and early ones."""
    lost = dict(
        filter(None, (proof.lost_game(opening.new[seat]) for seat, proof in proofs.items()))
    )
    found = dict(lost)
    for proof in proofs.values():
        found.update(proof.examples(skip=set(lost)))

    def rank(group: Group) -> tuple[object, ...]:
        finding = found[group]
        return (
            not fails(settings, group),
            group not in lost,
            not finding.reachable,
            KINDS.index(finding.kind),
            -finding.board.count("."),
            finding.id,
        )

    ranked = sorted(found, key=rank)
    first_of_kind = {group.cause.kind: group for group in reversed(ranked)}.values()
    anything_new = any(group.novelty != "known" for group in ranked)
    others = [
        g for g in ranked if g not in first_of_kind and (g.novelty != "known" or not anything_new)
    ]
    kept = {*first_of_kind, *others[: MOST_FINDINGS - len(first_of_kind)]}
    for group in kept if with_baseline else ():
        found[group].baseline = group.novelty
    return [found[group] for group in ranked if group in kept]


def _compared(
    answers: Answers, baseline: Baseline, tally: Tally, opening: Opening
) -> BaselineResult:
    def where(op: Op, seat: Seat, board: int, state: int) -> str:
        truth = answers.truth
        purses = f" with {truth.purses.mine[state]} coins against {truth.purses.theirs[state]}"
        return f"{op} as {seat} on {truth.tree.names[board]}{purses * (op != 'price')}"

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


def _storable(text: str) -> str:
    """Unchanged, so that `replay` can run it, but for bytes that are not text."""
    return text.encode(errors="backslashreplace").decode()
