"""The exact solver: the derived recurrence on every board, in fractions."""

from bisect import bisect_left
from fractions import Fraction

from ..rules import OTHER, SEATS, Payment, Rules, Seat
from .auction import settle
from .boards import Layer, layers, spell
from .solution import Solution, Valuation

LINE_MADE, NO_LINE = Fraction(0), Fraction(1)


def solve(rules: Rules) -> Solution:
    deepest_first = layers(rules)[::-1]
    boards = spell([board for layer in deepest_first for board in layer.boards], rules.cells)
    solution = Solution(boards, {}, {})
    payments: set[Payment] = {"richman", "poorman", rules.payment}  # the checks need the first two
    for seat in SEATS:
        for payment in payments:
            solution.valuations[payment, seat] = value(deepest_first, seat, Rules(payment=payment))
        if rules.priced:
            quotes, place_of = solution.valuations["richman", seat]
            least = [least_purse(rules, seat, price) for price, _ in quotes]
            solution.least_purses[seat] = [least[place] for place in place_of]
    return solution


def value(deepest_first: list[Layer], seat: Seat, paying: Rules) -> Valuation:
    quotes = [(LINE_MADE, Fraction(0)), (NO_LINE, Fraction(0))]
    place_of: list[int] = []
    below: list[int] = []
    for layer in deepest_first:
        # Fractions compare slowly, so those of the layer below are sorted once and ranked.
        prices = sorted({quotes[place][0] for place in set(below)})
        ranks = {place: bisect_left(prices, quotes[place][0]) for place in set(below)}
        rank = [ranks[place] for place in below].__getitem__
        spans = [
            (min(map(rank, own)), max(map(rank, other)))
            for own, other in zip(layer.moves[seat], layer.moves[OTHER[seat]], strict=True)
        ]
        places = {span: len(quotes) + at for at, span in enumerate(set(spans))}
        bank, both_pay = int(paying.to_bank), paying.both_pay
        quotes += [settle(bank, both_pay, prices[low], prices[high]) for low, high in places]
        below = [places[span] for span in spans]
        below += [0 if made else 1 for made in layer.has_line[seat]]
        place_of += below
    return Valuation(quotes, place_of)


def least_purse(rules: Rules, seat: Seat, price: Fraction) -> int:
    """The fewest coins that force the line, or pot + 1 if none do."""

    def forces(purse: int) -> bool:
        share = Fraction(purse, rules.pot)
        on_a_tie = seat == rules.ties.upper() and share == price != NO_LINE
        return price == LINE_MADE or share > price or on_a_tie

    return bisect_left(range(rules.pot + 1), True, key=forces)
