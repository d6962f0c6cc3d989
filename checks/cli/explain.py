"""`bidcheck explain`."""

import re
from fractions import Fraction
from typing import Any

import msgspec

from ...solvers.rules import SEATS, Seat
from ..cross.run import agreed
from ..model.auction import fits_the_pot, free_squares
from ..model.boards import read_board
from ..model.errors import Refusal
from ..model.overwriting import output
from ..model.terms import Position
from ..model.text import count
from ..play.explain import Explanation, Overview, explain, overview_of
from ..report import finding_words as told
from ..report import words
from ..report.layout import beside, deliver, fold, hanging, labelled, table
from ..settings.lookup import settings_for


def run(
    rows: tuple[str, ...], o_coins: int | None, json_path: str | None, given: dict[str, Any]
) -> int:
    for row in rows:
        if re.match(r"--[xo]*[a-np-wyz]", row):
            raise Refusal(f"there is no option {row}. See --help.")
    settings = settings_for(given)
    rules, stake = settings.rules, settings.stake or 0
    board = read_board(" ".join(rows), rules)
    json_file = output(json_path)
    if settings.stake is None:
        if o_coins is not None:
            raise Refusal("--o-coins needs --stake")
        overview = overview_of(agreed(rules), board, settings.token)
        deliver(_overview_lines(overview), _as_json(overview), json_file)
        return 0
    rest = rules.pot - stake
    if o_coins is not None and not fits_the_pot(rules, stake, o_coins):
        raise Refusal(f"purses of {stake} and {o_coins} do not fit a pot of {rules.pot}")
    if rules.has_token and not settings.token:
        raise Refusal("these rules have a tie token: name its holder with --token X or --token O")
    position = Position(board, stake, rest if o_coins is None else o_coins, settings.token)
    explained = explain(agreed(rules), position)
    deliver(_lines(explained), _as_json(explained), json_file)
    return 0


def _as_json(record: object) -> str:
    return msgspec.json.format(msgspec.json.encode(record)).decode()


def _overview_lines(found: Overview) -> list[str]:
    rows = [
        [
            f"{one.seat}{f', token with {one.token}' if one.token else ''}",
            *("never" if n is None else str(n) for n in (one.draws_from, one.wins_from)),
        ]
        for one in found.thresholds
    ]
    irregular = any(one.irregular for one in found.thresholds)
    return [
        *labelled([("Rules", words.rules(found.rules))]),
        "",
        *beside(
            words.board_rows(found.board, found.rules.columns),
            ["The game is over."] * found.finished,
        ),
        *_price_lines(found.prices, found.rules.pot),
        "",
        *fold("The least coins of its own with which a seat can force each result:"),
        *table([["", "a draw", "a win"], *rows], "<>>"),
        *(fold("Here more coins can be worse.") if irregular else []),
    ]


def _price_lines(prices: dict[str, dict[Seat, str | None]], coins: int) -> list[str]:
    rows = [
        [solver, *(_price(by_seat[s], coins) for s in SEATS)] for solver, by_seat in prices.items()
    ]
    return [
        "",
        *fold(words.TERMS["price"]),
        *table([["solver", "X's price", "O's price"], *rows], "<<<"),
    ]


def _lines(state: Explanation) -> list[str]:
    token = f", and {state.token} holds the tie token" if state.token else ""
    story = [f"X has {count(state.stake, 'coin')} and O has {state.o_coins}{token}."]
    if state.finished:
        ending = {"win": "X has won", "draw": "it is a draw", "loss": "O has won"}
        story.append(f"The game is over: {ending[state.guarantees['X']]}.")
    else:
        story += [
            f"{seat} {words.CAN[state.guarantees[seat]]}{_with_luck(state, seat)}."
            for seat in SEATS
        ]
    if state.needs_chance:
        story.append("The guarantees do not meet: best play here needs chance.")

    lines = [
        *labelled([("Rules", words.rules(state.rules))]),
        "",
        *beside(words.board_rows(state.board, state.rules.columns), story),
        *_price_lines(state.prices, state.stake + state.o_coins),
    ]
    for seat in () if state.finished else SEATS:
        lost = " (every legal one, as it has nothing to lose)" * (state.guarantees[seat] == "loss")
        lines += ["", f"Safe bids for {seat}{lost}"]
        for square in free_squares(state.board):
            options = [
                words.spans(option.bids, "or") + told.tie_choice(option.spend)
                for option in state.safe[seat]
                if option.square == square
            ]
            lines += hanging(f"  square {square:<2}  ", "; ".join(options) or "none")
    if state.with_lucky_ties and not state.finished:
        lines += [
            "",
            *fold("The tie rule is unknown: these bids keep the guarantee however ties go."),
        ]
    return lines


def _with_luck(state: Explanation, seat: Seat) -> str:
    lucky = state.with_lucky_ties[seat] if state.with_lucky_ties else state.guarantees[seat]
    return f" (a {lucky}, if every tie goes its way)" if lucky != state.guarantees[seat] else ""


def _price(price: str | None, all_coins: int) -> str:
    if price is None:
        return "none under these rules"
    coins = Fraction(price) * all_coins
    return f"{price} ({coins} coins)" if coins.denominator == 1 else price
