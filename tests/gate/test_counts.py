"""The gate for random engines."""

import json
import re
from fractions import Fraction
from math import comb
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import ROW, SMALL, WEAK, S, good_but, read_json, slow, variant, write

from bidcheck import BidcheckError
from bidcheck.checks.baselines import count_tests
from bidcheck.checks.baselines.sign_test import chance_of_lead, is_a_rise, least_rise
from bidcheck.checks.report import details

UNSEEDED = "import random; dice = random.Random()"
DICE = "import random\ndef outcome(*_): return random.choice(['win', 'draw', 'loss'])"


@pytest.fixture
def gate(audit):
    def slipping_in(share, slip="bid = 0", top=UNSEEDED, **options):
        engine = variant(f"if dice.random() < {share}: {slip}", top=top)
        return audit(engine, **SMALL | {"baseline": "b.json", "compare": "counts"} | options)

    return slipping_in


@pytest.mark.slow
def test_slipping_in_25_percent_fails_against_20(gate):
    def seeded(seed):
        return {"top": "import random as dice", "seed": seed}

    assert gate(0.2, update_baseline=True, **seeded(1)).status == "pass"
    same = gate(0.2, **seeded(2))
    assert (same.status, "It would fail from" in str(details.all_of(same))) == ("pass", True)
    worse = gate(0.25, **seeded(3))
    assert (worse.status, worse.findings[0].baseline) == ("fail", "worse")
    assert gate(0.1, **seeded(4)).status == "pass"
    assert gate(0.1, fail_on_fixed=True, **seeded(4)).status == "fail"


@pytest.mark.slow
@pytest.mark.parametrize("scope", ["boundary", "live"])
def test_an_unseeded_engine_has_a_baseline_and_a_first_illegal_bid_fails(gate, scope):
    options = {"scope": scope} | ({"games": 200} if scope == "live" else {})
    assert gate(0.3, update_baseline=True, **options).status == "pass"
    assert gate(0.1, **options).status == "pass"
    once = "bid = bid if told or told.append(1) else -1"
    assert gate(1, once, f"{UNSEEDED}; told = []", **options).status == "fail"


def test_live_games_count_once_each(gate):
    gate(1, "bid = -1", scope="live", games=50, update_baseline=True)
    assert read_json("b.json")["counts"]["X"]["faults"] == {"illegal": 25}


@pytest.mark.slow
def test_other_questions_and_the_other_sort_of_baseline_are_refused(gate):
    refused = gate(0.5, compare="states", update_baseline=True, **S)
    assert "--compare counts" in refused.baseline.refused
    gate(0.5, update_baseline=True, seat="X", **S)
    for change, message in (
        ({"scope": "boundary", "seat": "X"}, "other questions: scope all"),
        ({}, "no counts for O"),
        ({"compare": "states"}, "Pass --compare counts"),
        ({"scope": "games"}, "the same questions"),
    ):
        with pytest.raises(BidcheckError, match=message):
            gate(0.5, **S | change)


COUNTS = {"baseline": "b.json", "compare": "counts"}
LIVE = S | COUNTS | {"scope": "live"}


@pytest.mark.parametrize("games", [slow(24), 36])
def test_a_few_games_tell_a_weak_engine_from_a_perfect_one(audit, games):
    assert audit(good_but(""), update_baseline=True, games=games, **LIVE).status == "pass"
    report = audit(write("weak.py", WEAK), games=games, **LIVE)
    assert (report.status, report.baseline.warning) == ("fail", "")


@pytest.mark.parametrize("few", [{"scope": "live", "games": 10}, slow({"limit": 15})], ids=str)
def test_too_few_make_no_baseline_and_the_number_that_is_named_does(audit, few):
    with pytest.raises(BidcheckError, match="was not written") as refusal:
        audit(good_but(""), update_baseline=True, **S | COUNTS | few)
    assert not Path("b.json").exists()
    option, number = re.search(r"--(\w+) (\d+) would do", str(refusal.value)).groups()
    enough = S | COUNTS | few | {option: int(number)}
    assert audit("engine.py", update_baseline=True, **enough).status == "pass"
    assert audit(write("weak.py", WEAK), **enough).status == "fail"


@pytest.mark.slow
def test_a_stored_baseline_of_too_few_games_says_so_and_passes_no_great_fall(audit):
    audit(good_but(""), update_baseline=True, games=36, **LIVE)
    text = Path("b.json").read_text()
    write("b.json", text.replace('"games": 36', '"games": 8').replace('"units": 18', '"units": 4'))
    same, weak = (audit(e, games=8, **LIVE) for e in ("engine.py", write("weak.py", WEAK)))
    assert (same.status, weak.status) == ("pass", "refused")
    assert "would pass even the worst engine" in same.verdict
    assert audit("weak.py", games=8, fail_on="illegal", **LIVE).status == "pass"
    assert audit("weak.py", games=8, update_baseline=True, **LIVE).status == "pass"


@pytest.mark.parametrize(
    ("body", "start"),
    [
        ("return min(mine, 1), board.index('.')", {}),
        slow("if board == '......': return 0, 1", {"seat": "X", "stake": 14}),
    ],
    ids=["weak", "a win made a draw"],
)
def test_a_baseline_with_a_fault_in_nearly_every_game_says_that_it_cannot_fail(audit, body, start):
    for update in (True, False):
        report = audit(good_but(body), update_baseline=update, games=36, **LIVE | start)
        assert "would pass even the worst engine, one that throws away" in report.verdict


@pytest.mark.parametrize(("slip", "kind"), [("-1", "illegal"), slow("0", "draw_lost")])
def test_an_answer_of_the_second_asking_counts(audit, slip, kind):
    body = f"""
        asked[board, seat, mine] += 1
        if board.count(".") == 1 and asked[board, seat, mine] == 2: return {slip}, board.index(".")
    """
    audit(good_but(""), update_baseline=True, **S | COUNTS)
    engine = good_but(body, top="import collections; asked = collections.Counter()")
    report = audit(engine, **S | COUNTS)
    assert (report.status, report.findings[0].kind) == ("fail", kind)


@pytest.mark.slow
def test_a_live_game_that_goes_otherwise_the_second_time_counts_once(audit):
    audit(good_but(""), update_baseline=True, games=36, **LIVE)
    top = "second = os.path.exists('started'); open('started', 'w')"
    report = audit(good_but("if second: return -1, 0", top=top), games=36, **LIVE)
    assert (report.status, report.engine.games) == ("fail", 36)
    assert [c.now for c in report.baseline.changes if c.kind == "illegal"] == [18, 18]


def claiming(share):
    top = f"""
        import random
        def outcome(board, seat, mine, theirs):
            if random.random() < {share}: return "none"
            if ref.can_win(board, seat, mine): return "win"
            return "loss" if ref.can_win(board, ref.OTHER[seat], theirs) else "draw"
    """
    return variant("", top=top)


@pytest.mark.slow
@pytest.mark.parametrize(("then", "now"), [(0.7, 1), (0.3, 0.7), (0, 0.05)])
def test_claims_that_are_wrong_more_often_fail_in_live_games(audit, then, now):
    options = LIVE | SMALL | {"games": 400}
    audit(claiming(then), update_baseline=True, **options)
    assert audit(claiming(then), seed=1, **options).status == "pass"
    assert audit(claiming(now), **options).status == "fail"


@pytest.mark.slow
def test_a_known_error_in_a_claim_does_not_hide_a_first_one_in_play(audit):
    raises = "def price(board, seat): 1 / 0"
    audit(good_but("", top=raises, **ROW), update_baseline=True, **ROW | COUNTS)
    once = "if (board, seat, mine) == ('....', 'X', 3): 1 / 0"
    report = audit(good_but(once, top=raises, **ROW), **ROW | COUNTS)
    assert (report.status, report.baseline.worse) == ("fail", 1)


@pytest.mark.slow
@pytest.mark.parametrize("fault", ["1 / 0", "'none'"])
def test_more_faulty_claims_fail_though_every_game_had_one(audit, fault):
    def faulty_if(condition):
        source = Path(claiming(0)).read_text().replace("random.random() < 0", condition)
        return write("engine.py", source.replace('"none"', fault))

    options = LIVE | SMALL | {"games": 200}
    audit(faulty_if("board == '......'"), update_baseline=True, **options)
    assert audit(faulty_if("board.count('.') != 2"), **options).status == "fail"


@pytest.mark.slow
def test_a_fault_in_a_kind_of_answer_that_was_gained_is_new(audit):
    audit(variant(""), update_baseline=True, **ROW | COUNTS)
    price = "price = lambda b, s: 0 if b == '....' else ref.plan(b, s).cost / ref.game.pot"
    assert audit(variant("", top=price), **ROW | COUNTS).status == "fail"
    audit("engine.py", update_baseline=True, **ROW | COUNTS)
    assert audit("engine.py", **ROW | COUNTS).status == "pass"


def test_the_promise_leaves_out_a_first_illegal_decision(audit):
    report = audit(good_but("", **ROW), update_baseline=True, **ROW | COUNTS)
    assert "and a run. That leaves out a first illegal decision" in report.baseline.summary[0]


@pytest.mark.slow
def test_a_negative_count_is_refused(audit):
    audit(good_but("", **ROW), update_baseline=True, **ROW | COUNTS)
    stored = read_json("b.json")
    stored["counts"]["X"]["faults"] = {"illegal": -1}
    with pytest.raises(BidcheckError, match="negative count"):
        audit("engine.py", **ROW | COUNTS | {"baseline": write("b.json", json.dumps(stored))})


@given(st.integers(1, 400), st.integers(0, 400))
def test_the_chance_of_a_lead_is_the_binomial_one(lead, tosses):
    ways = sum(comb(tosses, heads) for heads in range(tosses + 1) if 2 * heads - tosses >= lead)
    assert abs(chance_of_lead(lead, tosses) - Fraction(ways, 2**tosses)) < Fraction(1, 2**80)


@given(st.integers(0, 60), st.integers(0, 60))
def test_the_least_rise_is_the_first_that_fails(before, others):
    trials, risk = before + others, Fraction(1, 2000)
    fails = [now for now in range(trials + 1) if is_a_rise(before, now, trials, risk)]
    assert fails == list(range(least_rise(before, trials, risk), trials + 1))


def test_the_count_from_which_it_fails():
    assert [least_rise(0, 10**6, Fraction(1, n)) for n in (2000, 16_000)] == [11, 14]


def chances_of_counts(rates):
    chances = [Fraction(1)]
    for rate in rates:
        chances = [
            a * (1 - rate) + b * rate for a, b in zip([*chances, 0], [0, *chances], strict=True)
        ]
    return chances


@given(st.lists(st.fractions(0, 1, max_denominator=20), min_size=11, max_size=40))
def test_the_exact_chance_of_a_false_alarm_with_any_rate_in_each_trial(rates):
    risk, chances = Fraction(1, 2000), chances_of_counts(rates)
    alarm = sum(p * sum(chances[least_rise(n, len(rates), risk) :]) for n, p in enumerate(chances))
    assert alarm < risk


@pytest.mark.parametrize("games", [18, 200, slow(5_000_000)])
def test_a_seeded_simulation_of_whole_runs_keeps_to_the_stated_false_alarms(games):
    """Each seat throws wins and draws away in games of its own, as the gate would count them."""
    runs, dice = 20_000, np.random.default_rng(0)
    before, now = dice.multinomial(games, [0.3, 0.2, 0.5], (2, runs, 2))[..., :2]

    def rises(before, now, trials, risk):
        counts = np.unique(before) if games < 1000 else np.quantile(before, [0.5]).astype(int)
        margins = np.array([least_rise(int(n), trials, risk) - n for n in counts])
        return now - before >= margins[np.searchsorted(counts, before).clip(max=len(counts) - 1)]

    by_kind = rises(before, now, games, Fraction(1, 2000 * 4)).any(axis=(1, 2))
    together = rises(before.sum(axis=(1, 2)), now.sum(axis=(1, 2)), 2 * games, Fraction(1, 2000))
    assert np.count_nonzero(by_kind | together) <= runs / 1000


@pytest.mark.slow
@pytest.mark.parametrize("part", [{"scope": "live", "games": 60}, {}], ids=str)
def test_an_unchanged_random_engine_fails_as_seldom_as_the_gate_is_told(audit, monkeypatch, part):
    """Too many runs would be needed at one in 1,000, so the gate is given a risk of one in five."""
    monkeypatch.setattr(count_tests, "HALF_THE_RISK", Fraction(1, 10))
    options, runs = ROW | COUNTS | part, 30
    engine = good_but("if random.random() < 0.3: return 0, board.index('.')", top=DICE, **ROW)
    alarms = 0
    for run in range(runs):
        audit(engine, update_baseline=True, seed=2 * run, **options)
        alarms += audit(engine, seed=2 * run + 1, **options).status != "pass"
    assert alarms <= runs / 5


@pytest.mark.slow
@pytest.mark.parametrize("seat", ["both", "X"])
def test_the_one_unsafe_kind_that_fails_the_gate_is_pooled(audit, seat):
    options = S | {"scope": "live", "games": 100, "compare": "counts", "baseline": "b.json"}
    options |= {"seat": seat, "fail_on": "win_lost"}
    audit(engine := good_but(""), update_baseline=True, **options)
    result = audit(engine, **options)
    limits = [(one.seat, one.fails_from) for one in result.baseline.changes if "win" in one.kind]
    assert limits[-1] == (seat, 11) and len(limits) == (3 if seat == "both" else 1)
