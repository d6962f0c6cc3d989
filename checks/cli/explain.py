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

NO_HOLDER = "these rules have a tie token: name its holder with --token X or --token O"


def run(rows: tuple[str, ...], o_coins: int | None, json_path: str | None, **given: Any) -> int:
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
        found = overview_of(agreed(rules), board, settings.token)
        lines = _overview_lines(found)
    else:
        o_coins = rules.pot - stake if o_coins is None else o_coins
        if not fits_the_pot(rules, stake, o_coins):
            raise Refusal(f"purses of {stake} and {o_coins} do not fit a pot of {rules.pot}")
        if rules.has_token and not settings.token:
            raise Refusal(NO_HOLDER)
        found = explain(agreed(rules), Position(board, stake, o_coins, settings.token))
        lines = _lines(found)
    lines = [*labelled([("Rules", words.rules(rules))]), "", *lines]
    deliver(lines, msgspec.json.format(msgspec.json.encode(found)).decode(), json_file)
    return 0


def _overview_lines(found: Overview) -> list[str]:
    rows = [
        [
            f"{one.seat}{f', token with {one.token}' if one.token else ''}",
            *("never" if n is None else str(n) for n in (one.draws_from, one.wins_from)),
        ]
        for one in found.thresholds
    ]
    irregular = any(one.irregular for one in found.thresholds)
    picture = words.board_rows(found.board, found.rules.columns)
    return [
        *beside(picture, ["The game is over."] * found.finished),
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
        for seat in SEATS:
            sure, lucky = state.guarantees[seat], (state.with_lucky_ties or state.guarantees)[seat]
            with_luck = f" (a {lucky}, if every tie goes its way)" if lucky != sure else ""
            story.append(f"{seat} {words.CAN[sure]}{with_luck}.")
    if state.needs_chance:
        story.append("The guarantees do not meet: best play here needs chance.")

    lines = beside(words.board_rows(state.board, state.rules.columns), story)
    lines += _price_lines(state.prices, state.stake + state.o_coins)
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
        note = "The tie rule is unknown: these bids keep the guarantee however ties go."
        lines += ["", *fold(note)]
    return lines


def _price(price: str | None, all_coins: int) -> str:
    if price is None:
        return "none under these rules"
    coins = Fraction(price) * all_coins
    return f"{price} ({coins} coins)" if coins.denominator == 1 else price
