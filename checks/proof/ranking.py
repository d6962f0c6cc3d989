"""Which findings a report holds, and in what order. `report/overview.py` gives the reason."""

from ...solvers.rules import OTHER, Seat
from ..ask.recipe import finding_id
from ..judge.tally import Group
from ..model.finding import Finding
from ..model.record import Plan
from ..model.terms import FORFEITING, KINDS, Position, one_of_each
from .prover import Example, Prover

MOST_FINDINGS = 12


def findings(provers: dict[Seat, Prover], examples: list[Example], plan: Plan) -> list[Finding]:
    """Every kind has a place. Beyond that, known faults have none while anything else is there."""

    def rank(example: Example) -> tuple[object, ...]:
        seat, cause, novelty = example.group
        return (
            not plan.fails_on(cause.kind, novelty),
            novelty == "known" and not example.harshest,
            not (cause.kind in FORFEITING and cause.op == "play"),
            plan.stake is not None and not example.from_real_start,
            not example.loses_game,
            not example.reachable,
            example.position.board.count(".") * provers[seat].deepest_first,
            KINDS.index(cause.kind),
            -example.position.board.count("."),
            finding_id(cause.op, seat, example.position),
        )

    by_group: dict[Group, Example] = {}
    # Two groups make one finding if the first one's fault, with colours swapped, is in the second.
    mirror_groups: dict[Example, Group] = {}
    for example in sorted(examples, key=rank):
        seat, cause, novelty = group = example.group
        first = by_group.get(Group(OTHER[seat], cause, novelty))
        if first and provers[seat].group_at(cause.op, _swapped(first.position)) == group:
            mirror_groups[first] = group
        else:
            by_group[group] = example
    ranked = list(by_group.values())
    fresh = [example for example in ranked if example.group.novelty != "known"]
    kept = one_of_each(ranked, lambda e: e.group.cause.kind, fresh or ranked, MOST_FINDINGS)

    found: list[Finding] = []
    for example in kept:
        finding = provers[example.group.seat].finding(example)
        if twin := mirror_groups.get(example):
            finding.count += provers[twin.seat].tally.groups[twin]
            finding.mirror = finding_id(twin.cause.op, twin.seat, _swapped(example.position))
        found.append(finding)
    return found


def _swapped(position: Position) -> Position:
    board, x_coins, o_coins, token = position
    return Position(
        board.translate(str.maketrans("XO", "OX")), o_coins, x_coins, token and OTHER[token]
    )
