"""`bidcheck explain`: all that is known of one state, or of one board."""

import re
from fractions import Fraction
from typing import Any

import numpy as np

from ...solvers.rules import SEATS, Seat
from ..cross.run import solve_and_check
from ..judge.fast import safe_bids
from ..model.auction import fits_the_pot, free_squares
from ..model.boards import read_board
from ..model.errors import Refusal
from ..model.overwriting import output
from ..model.scores import DECIMALS
from ..model.terms import LOSS, RESULTS, Position, holders
from ..play.table import thresholds
from ..report import glossary, mix_words, words
from ..report.layout import TextAndJson, beside, deliver, fold, hanging, labelled, table
from ..settings.lookup import named_in_settings, settings_for
from ..truth.game import SolvedGame
from ..values.values import Values

SCHEMA = 1
BIDS_IN_A_ROW = 5
NO_HOLDER = "these rules have a tie token: name its holder with --token X or --token O"


def run(rows: tuple[str, ...], o_coins: int | None, json_path: str | None, **given: Any) -> int:
    for row in rows:
        if re.match(r"--[xo]*[a-np-wyz]", row):
            raise Refusal(f"there is no option {row}. See --help.")
    settings = settings_for(given)
    rules, stake = settings.rules, settings.stake or 0
    board = read_board(" ".join(rows), rules)
    json_file = output(json_path, named_in_settings())
    if settings.stake is None:
        if o_coins is not None:
            raise Refusal("--o-coins needs --stake")
        lines, record = of_a_board(solve_and_check(rules), board, settings.token)
    else:
        o_coins = rules.pot - stake if o_coins is None else o_coins
        if not fits_the_pot(rules, stake, o_coins):
            raise Refusal(f"purses of {stake} and {o_coins} do not fit a pot of {rules.pot}")
        if rules.has_token and not settings.token:
            raise Refusal(NO_HOLDER)
        lines, record = of_a_state(
            solve_and_check(rules), Position(board, stake, o_coins, settings.token)
        )
    head = {"schema": SCHEMA, "rules": rules, "board": board}
    deliver([*labelled([("Rules", words.rules_line(rules))]), "", *lines], head | record, json_file)
    return 0


def of_a_board(game: SolvedGame, board: str, token: Seat | None) -> TextAndJson:
    """The thresholds are in the seat's own coins, with all of the pot in the two purses."""
    finished, number = not game.boards.goes_on(board), np.array([game.boards.numbers[board]])
    rows, found = list[list[str]](), list[dict[str, Any]]()
    for seat in SEATS:
        for holder in holders(game.rules, token):
            draws, wins, irregular = thresholds(game, seat, holder, number)[0]
            least = {"draws_from": draws, "wins_from": wins}
            found.append({"seat": seat, "token": holder, **least, "irregular": irregular})
            who = seat + words.token_with(holder)
            rows.append([who, *("never" if n is None else str(n) for n in (draws, wins))])
    price_lines, prices = _prices(game, board, game.rules.pot)
    lines = [
        *beside(words.board_rows(board, game.rules.columns), ["The game is over."] * finished),
        *price_lines,
        "",
        *fold("The least coins of its own with which a seat can force each result:"),
        *table([["", "a draw", "a win"], *rows], "<>>"),
    ]
    if any(one["irregular"] for one in found):
        lines += fold("Here more coins can be worse.")
    return lines, {"finished": finished, "prices": prices, "thresholds": found}


def of_a_state(game: SolvedGame, position: Position) -> TextAndJson:
    (board, stake, o_coins, token), ties_unknown = position, game.rules.ties_unknown
    finished = not game.boards.goes_on(board)
    sure = {seat: game.guarantee(position, seat) for seat in SEATS}
    lucky = {seat: game.guarantee(position, seat, lucky=True) for seat in SEATS}
    safe = {seat: [] if finished else safe_bids(game, position, seat) for seat in SEATS}

    story = [words.purses("X", stake, o_coins, token)]
    if finished:
        ending = {"win": "X has won", "draw": "it is a draw", "loss": "O has won"}
        story.append(f"The game is over: {ending[RESULTS[sure['X']]]}.")
    for seat in () if finished else SEATS:
        with_luck = f" (a {RESULTS[lucky[seat]]}, if every tie goes its way)"
        can = words.CAN[RESULTS[sure[seat]]]
        story.append(f"{seat} {can}{with_luck if lucky[seat] != sure[seat] else ''}.")
    if needs_chance := game.needs_chance(position):
        story.append(f"Best play here {words.needs_chance(game.rules)}.")
    price_lines, prices = _prices(game, board, stake + o_coins)
    mix_lines, mixed = _mixed_play(game, position)
    lines = beside(words.board_rows(board, game.rules.columns), story) + mix_lines + price_lines
    for seat in () if finished else SEATS:
        lost = " (every legal one, as it has nothing to lose)" * (sure[seat] == LOSS)
        lines += ["", f"Safe bids for {seat}{lost}"]
        for square in free_squares(board):
            options = [
                words.spans(option.bids, "or") + words.tie_choice(option.spend)
                for option in safe[seat]
                if option.square == square
            ]
            lines += hanging(f"  square {square:<2}  ", "; ".join(options) or "none")
    if ties_unknown and not finished:
        note = "The tie rule is unknown: these bids keep the guarantee however ties go."
        lines += ["", *fold(note)]
    return lines, {
        "stake": stake,
        "o_coins": o_coins,
        "token": token,
        "finished": finished,
        "prices": prices,
        "guarantees": {seat: RESULTS[sure[seat]] for seat in SEATS},
        "with_lucky_ties": {seat: RESULTS[lucky[seat]] for seat in SEATS} if ties_unknown else None,
        "needs_chance": needs_chance,
        **mixed,
        "safe": safe,
    }


def _mixed_play(game: SolvedGame, position: Position) -> TextAndJson:
    """By seat. Where the guarantees meet, the value is theirs, and no mix is needed."""
    values = Values(game, shows_progress=True)
    if why := values.why_not([position]):
        lines = ["", *fold(f"The value is not worked out: {why}.")] * game.needs_chance(position)
        return lines, {"value": None, "bounds": None, "mix": None, "why_no_value": why}
    bounds = {seat: values.bounds(position, seat) for seat in SEATS}
    record = {
        "value": {seat: float(round(one.middle, DECIMALS)) for seat, one in bounds.items()},
        "bounds": {seat: list(map(str, one)) for seat, one in bounds.items()},
        "mix": None,
        "why_no_value": None,
    }
    if not game.needs_chance(position):
        return [], record
    mixes = {seat: values.mix(position, seat, may_concede=False).weights for seat in SEATS}
    both = " and ".join(f"{float(one.middle):.6f} for {seat}" for seat, one in bounds.items())
    lines = ["", *fold(f"The value is {both}, proved to within 0.000001. {glossary.VALUE}")]
    for seat, weights in mixes.items():
        cells = [f"{bid}: {mix_words.share(one)}" for bid, one in enumerate(weights) if one]
        cells += [""] * (-len(cells) % BIDS_IN_A_ROW)
        rows = [cells[at : at + BIDS_IN_A_ROW] for at in range(0, len(cells), BIDS_IN_A_ROW)]
        lines += ["", f"A best mix of bids for {seat}", *table(rows, ">" * BIDS_IN_A_ROW)]
    return lines, record | {"mix": mixes}


def _prices(game: SolvedGame, board: str, all_coins: int) -> TextAndJson:
    """By solver and seat. None from a solver that has no price under these rules."""
    prices: dict[str, dict[Seat, str | None]] = {}
    for seat in SEATS:
        for solver, price in game.price_by_solver(seat, game.boards.numbers[board]).items():
            prices.setdefault(solver, {})[seat] = None if price is None else str(price)
    rows = [[name, *(_price(p, all_coins) for p in both.values())] for name, both in prices.items()]
    heading = ["solver", "X's price", "O's price"]
    return ["", *fold(glossary.PRICE), *table([heading, *rows], "<<<")], prices


def _price(price: str | None, all_coins: int) -> str:
    if price is None:
        return "none under these rules"
    coins = Fraction(price) * all_coins
    return f"{price} ({coins} coins)" if coins.denominator == 1 else price
