"""What all of an engine's faults have in common, where that points at one mistake."""

from collections import Counter

from ...solvers.rules import Rules, Seat
from ..judge.tally import DISTANCES, Tally
from ..model.record import Pattern
from .claims import wrong_claims
from .prover import Faults
from .roots import root_patterns

# In a smaller pot most states are next to a threshold anyway.
LEAST_POT_FOR_A_BOUNDARY = 32


def patterns(faults: Faults, seats: tuple[Seat, ...], *, plays: bool) -> list[Pattern]:
    log, _, tally = faults
    of_the_roots = [] if plays else root_patterns(log.game, list(wrong_claims(log)))
    return of_the_roots or _of_the_counts(tally, log.game.rules, seats)


def _of_the_counts(tally: Tally, rules: Rules, seats: tuple[Seat, ...]) -> list[Pattern]:
    decisions = {group: count for group, count in tally.groups.items() if group.cause.op == "play"}
    total = sum(decisions.values())
    kinds = {group.cause.kind for group in decisions}
    causes: Counter[str] = Counter()
    for group, count in decisions.items():
        causes[group.cause.name] += count
    near = [list(DISTANCES).index(name) for name in ("exactly", "1 short")]
    faulty_seats = {group.seat for group in tally.groups}

    found: list[Pattern] = []
    at_a_price = total > 1 and all(column in near for _, column in tally.spread)
    if at_a_price and kinds <= {"win_lost", "draw_lost"} and rules.pot >= LEAST_POT_FOR_A_BOUNDARY:
        text = (
            "Every faulty decision is at a threshold, where one coin changes the result. "
            "Look for > in place of >=, or the reverse, or for a bid that is one coin off."
        )
        found.append(Pattern("at_a_price", text))
    if kinds == {"draw_lost"} and total > 1:
        text = (
            "Every faulty decision is in a drawn state, which points to no defence: where the "
            "engine cannot force its own line, it must bid to stop the other's."
        )
        found.append(Pattern("no_defence", text))
    if above := causes["bid_above_purse"]:
        text = f"Bids are above the purse in {above:,} decisions. Cap each at the engine's coins."
        found.append(Pattern("above_the_purse", text))
    if len(faulty_seats) < len(seats) and tally.groups.total() > 1:
        text = f"Every finding is in one seat, {min(faulty_seats)}. Look at where the seats differ."
        found.append(Pattern("one_seat", text))
    return found
