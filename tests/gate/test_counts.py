"""The gate for random engines."""

from fractions import Fraction
from math import comb

import numpy as np
import pytest
from support import SMALL, S, read_json, variant

from bidcheck import BidcheckError
from bidcheck.checks.baselines.counts import is_a_rise, least_that_fails
from bidcheck.checks.report import words

UNSEEDED = "import random; dice = random.Random()"


@pytest.fixture
def gate(audit):
    def slipping_in(share, slip="bid = 0", top=UNSEEDED, **options):
        engine = variant(f"if dice.random() < {share}: {slip}", top=top)
        return audit(engine, **SMALL | {"baseline": "b.json", "compare": "counts"} | options)

    return slipping_in


def test_slipping_in_25_percent_fails_against_20(gate):
    def seeded(seed):
        return {"top": "import random as dice", "seed": seed}

    assert gate(0.2, update_baseline=True, **seeded(1)).status == "pass"
    same = gate(0.2, **seeded(2))
    assert (same.status, "It would fail from" in str(words.facts(same))) == ("pass", True)
    worse = gate(0.25, **seeded(3))
    assert (worse.status, worse.findings[0].baseline) == ("fail", "worse")
    assert gate(0.1, **seeded(4)).status == "pass"
    assert gate(0.1, fail_on_fixed=True, **seeded(4)).status == "fail"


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


def test_a_seeded_simulation_keeps_to_the_stated_false_alarms():
    """Twelve comparisons a run, at rates from rare to nearly always."""
    runs, rates = 20_000, np.array([0.001, 0.01, 0.1, 0.2, 0.5, 0.95] * 2)
    units = np.repeat([1000, 5_000_000], 6)
    before, now = np.random.default_rng(0).binomial(units, rates, (2, runs, 12)).tolist()
    alarms = sum(
        any(map(is_a_rise, a, b, units.tolist())) for a, b in zip(before, now, strict=True)
    )
    assert alarms <= runs / 1000


@pytest.mark.parametrize("differing", [20, 21, 50, 333, 2000])
def test_the_exact_chance_of_a_false_alarm_in_the_worst_case(differing):
    ways = sum(
        comb(differing, now) for now in range(differing + 1) if is_a_rise(differing - now, now, 0)
    )
    assert 0 < Fraction(ways, 2**differing) < Fraction(1, 12_000)


def test_the_count_from_which_it_fails():
    assert [least_that_fails(kind, 0, 10**6) for kind in ("illegal", "win_lost")] == [1, 20]
