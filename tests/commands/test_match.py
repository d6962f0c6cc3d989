import json
from fractions import Fraction
from itertools import product

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import SHELF, SMALL, WEAK, flags, flat, rule_sets, solved_game, variant, write

from bidcheck.checks.judge.definition import PlainJudge
from bidcheck.checks.model import auction as plain
from bidcheck.checks.model.terms import WIN, Decision
from bidcheck.checks.play import exact
from bidcheck.checks.play.built_in import BuiltInPlayer
from bidcheck.checks.play.match import Conditions, play_match
from bidcheck.checks.play.perfect import Perfect


def within_three_sigma(sampled, chance, games):
    """With sigma = sqrt(1/4n), and squared so that it is exact."""
    return (Fraction(sampled) - Fraction(chance)) ** 2 <= Fraction(9, 4 * games)


def match(game, first, second, coins, games=None):
    terms = Conditions(coins, None, games or 2, seed=1, always_sample=bool(games))
    return play_match(game, BuiltInPlayer(game, first), BuiltInPlayer(game, second), terms)


@pytest.mark.parametrize(
    ("challenger", "day_68", "exact_percent"),
    [
        ("perfect+table", "100", "100"),
        ("perfect+random", "80.2", "79.352"),
        ("half+table", "66.7", "70.039"),
        ("random+table", "56.0", "53.147"),
        ("sixteen+table", "2.0", "1.751"),
    ],
)
def test_bid_or_square(solved, challenger, day_68, exact_percent):
    rates = match(solved(), challenger, "fixed", range(128, 385)).rates
    assert round(100 * rates["win"], 3) == float(exact_percent)
    assert within_three_sigma(Fraction(day_68) / 100, rates["win"], 600)


@pytest.mark.slow
@pytest.mark.parametrize(
    "options",
    [
        {},
        {"ties": "advantage"},
        {"ties": "unknown", "min_bid": 1},
        {"ties": "rebid"},
        {"ties": "richer,rebid", "payment": "all-pay-richman"},
        {"ties": "last-winner", "payment": "all-pay-poorman"},
        {"payment": "poorman", "ties": "alternate", "full_board": "richer"},
    ],
    ids=str,
)
@pytest.mark.parametrize(
    "players", [("random+random", "random+random"), ("random+table", "perfect")], ids=str
)
def test_exact_rates_are_what_the_referee_samples(solved, options, players):
    game = solved(rows=2, columns=3, pot=6, **options)
    size = 200 if options == {"ties": "rebid"} and "perfect" in players else 1000  # long games
    due, sample = (match(game, *players, range(2, 6), games).rates for games in (None, size))
    seated = {seat: BuiltInPlayer(game, name) for seat, name in zip("XO", players, strict=True)}
    starts = Conditions(range(2, 6), None, 2, seed=1).starts(game, "X")
    assert sum(exact.exact_rates(game, seated, "X", starts, lambda _: None).values()) == 1
    assert all(within_three_sigma(sample[end], due[end], size) for end in due)


def test_one_auction_by_counting_pairs_of_bids(solved):
    game = solved(rows=1, columns=1, lines=((0,),), pot=5)
    rates = match(game, "random+table", "random+table", range(3, 4)).by_seat
    wins = sum(mine > theirs for mine in range(4) for theirs in range(3))
    assert (rates["X"]["win"], rates["O"]["win"]) == (Fraction(wins, 12), Fraction(wins + 3, 12))


def test_too_many_lines_are_sampled_and_the_reason_given(solved, monkeypatch):
    monkeypatch.setattr(exact, "MOST_STATES_IN_A_LAYER", 3)
    rates = match(solved(rows=2, columns=3, pot=6), "random+random", "fixed", range(7))
    assert "too many lines" in rates.why_sampled


@pytest.fixture
def rates(bidcheck):
    return lambda *words: json.loads(bidcheck("match", *words, *flags(SMALL), "--json").stdout)


def test_a_deterministic_engine_gets_exact_rates(rates):
    engine, built_in = rates(SHELF / "reference.py", "half+random"), rates("perfect", "half+random")
    assert engine["exact"]
    assert engine["by_seat"] == built_in["by_seat"]


@pytest.mark.slow
def test_a_random_engine_is_sampled_from_the_seed(rates):
    words = (variant("bid = random.randint(0, mine)", top="import random"), "fixed", "--games=400")
    sample, due = rates(*words), rates("random+table", "fixed")
    assert (sample["exact"], sample["games"], sample["sampling_error"]) == (False, 400, 0.025)
    assert within_three_sigma(Fraction(sample["rates"]["win"]), Fraction(due["rates"]["win"]), 400)
    assert rates(*words) == sample


@pytest.mark.parametrize(
    ("body", "words", "code", "text"),
    [
        ("bid = -1", "engine.py perfect", 0, "engine.py forfeits 100.000%"),
        ("raise SystemExit(4)", "engine.py perfect", 3, "exited with status 4"),
        ("", "half+best perfect", 2, "Built in: perfect, fixed"),
        ("", "perfect", 2, "give two engines"),
        ("", "perfect fixed --stakes 9-99", 2, "within 0-64"),
    ],
)
def test_matches_that_go_wrong(bidcheck, body, words, code, text):
    variant(body)
    done = bidcheck("match", *words.split(), *flags(SMALL))
    assert done.returncode == code
    assert text in flat(done.stdout + done.stderr)


def test_one_seat_and_one_stake(bidcheck, rates):
    both, as_o = rates("half+table", "fixed"), rates("half+table", "fixed", "--seat=O")
    assert as_o["by_seat"] == {"O": both["by_seat"]["O"]} == {"O": as_o["rates"]}
    assert rates("half+table", "fixed", "--seat=O", "--sample", "--games=50")["games"] == 50
    assert (
        "holds 5 coins." in bidcheck("match", "fixed", "fixed", "--stakes=5", *flags(SMALL)).stdout
    )


def test_the_perfect_player_beats_a_one_coin_bidder_from_a_lost_start(bidcheck):
    words = (write("weak.py", WEAK), "perfect", "--pot=200", "--stakes=110-110", "--json")
    assert json.loads(bidcheck("match", *words).stdout)["rates"]["loss"] == 1


@given(rule_sets(5, 12), st.sampled_from("XO"), st.randoms(use_true_random=True))
def test_the_perfect_player_is_safe_and_leaves_the_least_room(rules, seat, chance):
    game = solved_game(rules)
    board = chance.choice(chance.choice(game.boards.layers))
    decisions = Perfect(game).decisions(seat, board, game.states.all)

    def room(position, decision):
        """The replies that hold the seat to its guarantee, or None if the decision is not safe."""
        due = game.guarantee(position, seat)
        if PlainJudge(rules, game.guarantee).secures(position, seat, decision, lucky=False) < due:
            return None
        return sum(
            any(
                game.guarantee(plain.marked(paid, winner, square), seat) <= due
                for winner, paid in plain.ways(rules, position, seat, decision, reply)
                for square in ([decision.square] if winner == seat else free)
            )
            for reply in plain.legal_bids(rules, position.purses(seat)[1])
        )

    free = plain.free_squares(game.boards.names[board])
    for state in chance.choices(range(game.states.size), k=6):
        position = game.position(seat, board, state)
        left = room(position, Decision(*(part.item(state) for part in decisions)))
        assert left is not None
        if not rules.priced and game.guarantee(position, seat) < WIN:
            every = product(plain.legal_bids(rules, position.purses(seat)[0]), free, (True, False))
            rooms = {room(position, Decision(*decision)) for decision in every}
            assert left == min(rooms - {None})


def test_where_ties_are_bid_again_the_perfect_player_varies_its_bid_and_wins(solved):
    game = solved(pot=20, ties="rebid")
    rates = match(game, "perfect", "perfect", range(9, 13)).by_seat["X"]
    assert (rates["win"], rates["draw"]) == (Fraction(1, 4), Fraction(3, 4))
    assert match(game, "fixed", "fixed", range(10, 11)).rates["draw"] == 1
