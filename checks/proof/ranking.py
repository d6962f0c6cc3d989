"""Which findings a report holds, and in what order."""

from ..judge.tally import Group
from ..model.record import Finding, Plan
from ..model.terms import KINDS

MOST_FINDINGS = 12


def ranked(found: dict[Group, Finding], lose_games: set[Group], plan: Plan) -> list[Group]:
    """What fails first; then faults that lose whole games, reachable ones, and early ones.

    Every kind has a place. Beyond that, known faults have none while anything is new.
    """

    def rank(group: Group) -> tuple[object, ...]:
        finding = found[group]
        return (
            not plan.fails_on(finding.kind, finding.baseline),
            group not in lose_games,
            not finding.reachable,
            KINDS.index(finding.kind),
            -finding.board.count("."),
            finding.id,
        )

    groups = sorted(found, key=rank)
    firsts = set({group.cause.kind: group for group in reversed(groups)}.values())
    fresh = [group for group in groups if group.novelty != "known"]
    others = [group for group in fresh or groups if group not in firsts]
    kept = firsts | set(others[: MOST_FINDINGS - len(firsts)])
    return [group for group in groups if group in kept]
