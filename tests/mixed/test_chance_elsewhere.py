"""Where chance is needed: matches, engines with `play`, and tables."""

import json

import pytest
from support import HALF, MIXED, UNIFORM, best_dice_but, flags, flat, found, slow, write

from bidcheck import BidcheckError
from bidcheck.checks.library import Game
from bidcheck.checks.play.built_in import BUILT_IN
from bidcheck.checks.report.terminal import summary
from bidcheck.checks.settings.parsing import parse
from bidcheck.checks.values import limits

SIGMAS = 4


@pytest.fixture
def value(solved):
    def of_x(board, x, o, **options):
        rules = parse(MIXED | options).rules
        game = solved(**{name: getattr(rules, name) for name in rules.__struct_fields__})
        return float(Game(game).value(board, "X", x, o)[0])

    return of_x


@pytest.fixture
def score(bidcheck):
    def as_x(first, second, coins, games, **options):
        words = flags(MIXED | options | {"seat": "X", "stakes": coins, "games": games})
        record = json.loads(bidcheck("match", first, second, *words, "--json").stdout)
        return record["rates"]["win"] + record["rates"]["draw"] / 2, record["sampling_error"]

    return as_x


def test_perfect_mixes_and_so_no_longer_loses_every_game(score, value):
    got, error = score("perfect", "fixed", 4, 300)
    assert got >= value("....", 4, 4) - SIGMAS * error > 0.2


@pytest.mark.slow
@pytest.mark.parametrize("other", BUILT_IN)
def test_perfect_scores_at_least_the_value(score, other):
    got, error = score("perfect", other, 10, 1000, board="3x3", pot=20)
    assert got >= 0.2717954 - SIGMAS * error


@pytest.mark.slow
def test_ties_that_end_once_in_a_billion_bids_do_end(score):
    rules = {"board": "3x3", "pot": 20, "payment": "all-pay-poorman", "ties": "rebid"}
    assert score("perfect", "perfect", 12, 30, **rules)[0] == 1


@pytest.mark.slow
def test_an_engine_that_shows_its_dice_plays_matches(score, value):
    got, error = score(best_dice_but(), "perfect", 4, 1000)
    assert abs(got - value("....", 4, 4)) <= SIGMAS * error
    for broken in ("[1] * (m + 1)", "b.index('.')"):
        write("e.py", UNIFORM.replace(broken, "None").replace("[1] *", "[0] * m + [1] or"))
        assert score("e.py", "half+table", 8, 10)[0] == 0


@pytest.mark.slow
def test_where_a_toss_is_the_only_chance_the_rates_stay_exact(score):
    got, error = score(
        "perfect", "perfect", 9, 10, board="3x3", pot=20, ties="toss", payment="richman"
    )
    assert (got, error) == (11 / 64, 0)


@pytest.mark.usefixtures("no_numba")
def test_without_the_extra_a_match_and_an_audit_go_on_and_say_so(bidcheck, audit):
    engine = audit(write("e.py", HALF), stake=4, strength=True, **MIXED).engine
    assert "bidcheck[mixed]" in engine.starts[0].why_no_value == engine.strength.why_no_value
    done = bidcheck("match", "perfect", "fixed", *flags(MIXED))
    assert (done.returncode, "perfect played only for what is sure" in flat(done.stdout)) == (
        0,
        True,
    )


def test_the_summary_opens_with_the_value_where_the_start_needs_chance(audit, value):
    report = audit(write("e.py", HALF), stake=4, seat="X", **MIXED)
    text = flat(" ".join(summary(report)))
    opening = text.partition("Fix first")[0]
    assert "From stake 4 best play needs random bids." in opening
    assert f"Best play averages {value('....', 4, 4):.6f} as X," in opening
    assert "Against an opponent who sees each bid, the engine loses." in opening
    assert "replace `play` with two functions" in text
    assert "random bids" not in flat(" ".join(summary(audit("e.py", stake=8, **MIXED))))


def test_a_slow_value_waits_to_be_asked_for(audit, monkeypatch):
    monkeypatch.setattr(limits, "is_quick", lambda *_: False)
    options = MIXED | {"stake": 4, "seat": "X"}
    assert "--strength" in audit(write("e.py", HALF), **options).engine.starts[0].why_no_value
    engine = audit("e.py", strength=True, **options).engine
    assert engine.starts[0].value == engine.strength.value > engine.strength.best
    assert engine.strength.exploitability == pytest.approx(
        engine.strength.value - engine.strength.best
    )


def test_a_sample_is_never_called_exploitability(audit):
    write("e.py", "import random\n" + HALF.replace("m // 2", "random.randint(0, m)"))
    report = audit("e.py", strength=True, games=10, stake=4, **MIXED)
    assert (report.engine.strength.exact, report.engine.strength.exploitability) == (False, None)
    assert "exploitab" not in " ".join(summary(report))


def test_a_tables_values_are_judged(audit, bidcheck, value):
    rows = [
        f"....,4,4,{value('....', 4, 4):.5f}",
        f".X..,3,,{value('.X..', 3, 5):.5f}",
        "XXX.,0,8,1",
    ]
    rows.append(f"....,3,3,{value('....', 3, 3, pot=6):.5f}")
    table = "board,x_coins,o_coins,x_value\n" + "\n".join(rows)
    report = audit(write("t.csv", table), **MIXED)
    assert (report.exit_code, report.engine.claims, report.engine.counts["wrong_value"]) == (
        0,
        4,
        0,
    )
    report = audit(write("t.csv", f"{table}\n....,5,3,{value('....', 5, 3) + 2e-5:.5f}"), **MIXED)
    (finding,) = report.findings
    assert (found(report), finding.mine, finding.theirs) == ({"wrong_value": 1}, 5, 3)
    assert float(finding.due) == pytest.approx(value("....", 5, 3), abs=1e-7)
    assert bidcheck(*finding.replay[1:]).returncode == 1


@pytest.mark.parametrize(
    ("table", "message"),
    [
        ("board,x_value\n....,0.5", "x_value beside x_coins"),
        ("board,x_coins,x_value\n....,,0.5", "x_coins is ''"),
        ("board,x_coins,x_value\n....,9,0.5", "do not fit a pot of 8"),
        ("board,pot,x_coins,o_coins,x_value\n....,8,4,3,0.5", "do not fit a pot of 8"),
        ("board,x_coins,o_coin,x_value\n....,4,3,0.5", "Did you mean o_coins"),
        ("board,x_price,x_coins,x_vaule\n....,1,4,0.5", "Did you mean x_value"),
        slow(
            "board,x_coins,o_coins,x_value\n....,300,300,0.5", "line 2: values are worked out for"
        ),
    ],
)
def test_a_value_that_cannot_be_judged_is_refused(audit, table, message):
    with pytest.raises(BidcheckError, match=message):
        audit(write("t.csv", table), **MIXED)


def test_those_columns_alone_are_still_only_named(audit):
    for column in ("x_value", "value", "x_coins"):
        report = audit(write("t.csv", f"board,x_price,{column}\nXXX.,0,7"), **MIXED)
        assert (report.exit_code, report.engine.left_out) == (0, {"unknown_column": [column]})
