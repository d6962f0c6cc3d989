"""What all of an engine's faults have in common, where that points at one mistake."""

from collections import Counter

from ...solvers.rules import Rules, Seat
from ..judge.tally import DISTANCES, Tally
from ..model.record import Pattern

# In a smaller pot most states are next to a threshold anyway.
LEAST_POT_FOR_A_BOUNDARY = 32


def patterns(tally: Tally, rules: Rules, seats: tuple[Seat, ...]) -> list[Pattern]:
    decisions = {group: count for group, count in tally.groups.items() if group.cause.op == "play"}
    total = sum(decisions.values())
    kinds = {group.cause.kind for group in decisions}
    causes: Counter[str] = Counter()
    for group, count in decisions.items():
        causes[group.cause.name] += count
    by_distance = dict(zip(DISTANCES, tally.spread.sum(axis=0).tolist(), strict=True))
    faulty_seats = {group.seat for group in tally.groups}

    found: list[Pattern] = []
    at_a_price = by_distance["exactly"] + by_distance["1 short"] == total > 1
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
