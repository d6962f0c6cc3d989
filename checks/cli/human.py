"""A person at the terminal, as a player in a match."""

import sys
from collections.abc import Sequence
from random import Random

from ...solvers.rules import OTHER, Seat
from ..judge.definition import Grade, PlainJudge
from ..judge.fast import safe_bids
from ..model.auction import chooser, free_squares, legal_bids
from ..model.finding import Auction
from ..model.terms import LOSS, RESULTS, Decision, Position, holders
from ..model.text import count, listed, one_line
from ..play.match import Conditions
from ..play.players import Choice, Choices, MustSample, Player
from ..play.sampled import play_game
from ..report import finding_words, game_words, words
from ..report.layout import beside, fold, labelled, show
from ..truth.game import SolvedGame


class Human(Player):
    name = "human"
    _made: Decision  # the latest decision. If a person plays both seats, each has its own Human.

    def __init__(self, game: SolvedGame) -> None:
        self._game = game

    def choices(self, seat: Seat, board: int, states: list[int]) -> list[Choices]:
        raise MustSample("since a person plays")

    def choice(self, seat: Seat, board: int, state: int, round: int) -> Choices:
        game, rules = self._game, self._game.rules
        position = game.position(seat, board, state)
        mine, theirs = position.purses(seat)
        free, bids = free_squares(position.board), legal_bids(rules, mine)
        story = [
            f"You are {seat}, with {count(mine, 'coin')}. {OTHER[seat]} has {theirs}.",
            *([f"{position.token} holds the tie token."] if position.token else []),
            f"{seat} {words.CAN[RESULTS[game.guarantee(position, seat)]]}.",
        ]
        show(["", *beside(picture(position.board, rules.columns), story), ""])
        prompt = f"Your bid ({words.spans([(bids[0], mine)])}): "
        bid = int(_ask(prompt, bids, f"a whole number from {bids[0]} to {mine}"))
        prompt = "Your square, if you win: "
        square = int(_ask(prompt, free, f"a free square: {listed(free, 'or')}"))
        spend = True
        if chooser(rules, position.token) == seat:
            said = _ask("Spend the token on a tie? (y/n): ", ["y", "n", "yes", "no"], "y or n")
            spend = said.startswith("y")
        self._made = Decision(bid, square, spend)
        return (Choice(bid, bid, (square,), spend),)

    def repeats(self, seat: Seat, board: int, state: int) -> bool:
        return False

    def tell(self, seat: Seat, auction: Auction, before: Position, after: Position) -> None:
        bids = f"X bids {auction.x_bid} and O bids {auction.o_bid}."
        happened = game_words.what_happened(self._game.rules, auction, before, after)
        show(["", *fold(f"{bids} {happened}"), *fold(self._judgement(seat, before))])
        if not self._game.boards.goes_on(after.board):
            show(["", *beside(words.board_rows(after.board, self._game.rules.columns), [])])

    def _judgement(self, seat: Seat, position: Position) -> str:
        game = self._game
        due = game.guarantee(position, seat)
        grade = PlainJudge(game.rules, game.guarantee).grade(position, seat, self._made)
        safe = f"Safe: {finding_words.safe(safe_bids(game, position, seat))}."
        if grade == Grade.NOT_JUDGED:
            return f"Whether that was safe for {seat} depends on the tie rule. {safe}"
        if game.needs_chance(position):
            safe = f"Best play there is up to chance, and may use a bid that is not safe. {safe}"
        if grade != Grade.RIGHT:
            return f"That was not safe: a reply could take away {seat}'s {RESULTS[due]}. {safe}"
        if due == LOSS:
            mixes = " Best play there is up to chance." * game.needs_chance(position)
            return f"{seat} had nothing sure to lose.{mixes}"
        return f"That was safe for {seat}. {safe}"


def play_at_the_terminal(
    game: SolvedGame, players: list[Player], conditions: Conditions, seeded: bool
) -> None:
    """One game."""
    rules, seat, rng = game.rules, conditions.seats[0], Random(conditions.seed if seeded else None)
    mine = rng.choice(conditions.coins)
    start = Position.start(rules, seat, mine, rng.choice(holders(rules, conditions.token)))
    seated = dict(zip((seat, OTHER[seat]), players, strict=True))
    sides = f"X is {seated['X'].name} and O is {seated['O'].name}."
    how = f"{words.rules_line(rules)} Both seal a bid, and the higher one places its mark."
    show(labelled([("Rules", how), ("Players", sides)]))
    try:
        result, *forfeits = play_game(game, seated, "X", start, rng.randrange(1 << 30), rng)
    except EOFError:
        show(["", "You have left the game."])
        return
    ending = {"win": "X wins", "draw": "It is a draw", "loss": "O wins"}[result]
    show(["", ending + (" by forfeit: an illegal decision or an error." if forfeits else ".")])


def picture(board: str, columns: int) -> list[str]:
    """Free squares show their numbers."""
    width = len(str(len(board) - 1))
    cells = [f"{at if mark == '.' else mark:>{width}}" for at, mark in enumerate(board)]
    return words.board_rows(cells, columns)


def _ask(prompt: str, allowed: Sequence[object], wanted: str) -> str:
    while True:
        print(prompt, end="", flush=True)
        line = sys.stdin.buffer.readline().decode(errors="replace")
        typed = line.strip().lower()
        if not line or typed in ("q", "quit"):
            raise EOFError
        typed = typed.lstrip("0") or typed[:1]
        if typed in map(str, allowed):
            return typed
        show(fold(f"'{one_line(line.strip(), 20)}' is not {wanted}. Try again, or q to leave."))
