"""`--compare strength`: what fails it, what it says, and what it refuses."""

import json
from pathlib import Path

import pytest
from support import (
    EXAMPLES,
    FORFEITS_AFTER_ONE,
    HALF,
    TWO_OPENINGS,
    WEAK,
    S,
    flags,
    flat,
    good_but,
    half_but,
    press_ctrl_c,
    read_json,
    slow,
    wait_until,
    write,
)

from bidcheck import BidcheckError

GATE = {"compare": "strength", "baseline": "b.json"}
DICE = 'import random\ndef play(b, s, m, t): return random.randint(0, m), b.index(".")\n'


@pytest.fixture
def gate(audit):
    """The report on a new engine, against the baseline of an old one."""

    def against(old, new, rules=S, **options):
        assert audit(old, update_baseline=True, **GATE, **rules).status == "pass"
        return audit(new, **GATE, **rules | options)

    return against


@pytest.mark.slow
def test_a_change_that_loses_every_game_from_its_start_fails(gate):
    rules = {"pot": 20, "seat": "O", "stake": 10}
    source = (EXAMPLES / "any_rules.py").read_text()
    rash = source.replace(
        "    return game", '    if board == "." * 9: return mine, 4\n    return game'
    )
    report = gate(write("old.py", source), write("new.py", rash), rules)
    assert (report.status, report.engine.strength.best) == ("fail", 0)
    assert "bidcheck compare OLD NEW --pot 20 --seat O --stake 10" in report.verdict


@pytest.mark.slow
@pytest.mark.parametrize("asked", [{}, {"scope": "live", "games": 200}])
def test_a_better_opening_passes_though_it_comes_to_new_faults(gate, audit, asked):
    old = 'def play(b, s, m, t): return m // 4, b.index(".")\n'
    new = old.replace("return", 'return (6, 4) if b == "." * 9 else (').replace('(".")', '("."))')
    report = gate(
        write("old.py", old), write("new.py", new), {"pot": 40, "seat": "O", "stake": 21} | asked
    )
    assert (report.status, report.verdict) == (
        "pass",
        "new.py is stronger than its baseline: its overall score rose from 0.293948 to 0.298153. "
        "Run with --update-baseline to hold on to that.",
    )
    states = {"pot": 40, "seat": "O", "stake": 21, "scope": "games", "baseline": "states.json"}
    audit("old.py", update_baseline=True, **states)
    assert audit("new.py", **states).baseline.uncovered


@pytest.mark.slow
def test_the_baseline_is_a_few_lines_and_the_engine_is_asked_only_its_own_games(gate, audit):
    report = gate(write("bot.py", HALF), "bot.py", S | {"stake": 8})
    assert "is as strong as its baseline" in report.verdict
    assert len(Path("b.json").read_text().splitlines()) == 15
    assert report.engine.decisions == audit("bot.py", scope="games", stake=8, **S).engine.decisions


@pytest.mark.slow
def test_the_overall_score_may_fall_by_the_margin_and_no_more(gate, audit):
    rules = S | {"stake": 8}
    worse = write("new.py", HALF.replace("m // 2", "m // 2 * (b != 'O.....')"))
    report = gate(write("old.py", HALF), worse, rules, margin=0)
    fall = round(report.baseline.strength.overall - report.engine.strength.overall, 9)
    assert (report.status, report.baseline.strength_change.fell) == ("fail", ["overall"])
    assert audit(worse, margin=fall - 1e-9, **GATE, **rules).status == "fail"
    assert "within the margin" in audit(worse, margin=fall, **GATE, **rules).verdict


def test_any_fall_against_the_best_opponent_fails_whatever_the_margin(gate):
    new = good_but("if board == '......' and mine == 16: return 16, 0", "new.py")
    report = gate(good_but(""), new, margin=0.9)
    assert (report.status, report.baseline.strength_change.fell) == ("fail", ["best"])


@pytest.mark.slow
@pytest.mark.parametrize("forfeit", ["return -1, 0", "raise ValueError"])
def test_a_first_forfeit_fails_only_in_its_own_games(gate, audit, forfeit):
    def forfeiting(board):
        return half_but(f"if b == {board!r}: {forfeit}")

    rules = S | {"seat": "X", "margin": 0.5}
    report = gate(write("old.py", HALF), forfeiting("O....O"), rules)
    assert (report.status, report.baseline.strength_change.fell) == ("fail", ["forfeits"])
    assert audit(forfeiting(".....X"), scope="all", **GATE, **rules).status == "pass"
    assert gate(forfeiting("O....O"), "new.py", rules).status == "pass"


@pytest.mark.slow
def test_an_update_says_that_it_accepts_a_weaker_engine(gate, audit):
    report = gate(good_but(""), write("weak.py", WEAK), update_baseline=True)
    assert report.status == "pass"
    assert report.verdict.startswith("The baseline is updated: weak.py is weaker than before")
    assert audit("weak.py", **GATE, **S).status == "pass"


@pytest.mark.slow
def test_fail_on_fixed_holds_on_to_a_rise(gate):
    assert gate(write("weak.py", WEAK), good_but(""), fail_on_fixed=True).status == "fail"


@pytest.mark.slow
def test_faulty_claims_are_said_not_to_count(gate):
    report = gate(good_but(""), good_but("", "new.py", top="def price(board, seat): return 7"))
    assert report.status == "pass" and "No score counts its" in report.verdict


@pytest.mark.slow
@pytest.mark.parametrize(
    ("options", "says"),
    [
        ({"seat": "X"}, "made with --seat both"),
        ({"stake": 8}, "made with no --stake"),
        ({"fail_on": ["error"]}, "--fail-on does not go"),
        ({"compare": "states"}, "keeps scores"),
        ({"margin": -0.1}, "margin cannot be"),
        ({"margin": float("nan")}, "margin cannot be"),
    ],
)
def test_what_cannot_be_compared_is_refused(audit, options, says):
    audit(write("bot.py", HALF), update_baseline=True, **GATE, **S)
    with pytest.raises(BidcheckError, match=says):
        audit("bot.py", **GATE | S | options)


@pytest.mark.parametrize(
    "spoilt", [{"overall": 0.01}, slow({"exact": False}), slow({"best": -1}), slow({"bets": 0})]
)
def test_a_damaged_baseline_is_refused(audit, spoilt):
    audit(write("bot.py", HALF), update_baseline=True, **GATE, **S)
    stored = read_json("b.json")
    write("b.json", json.dumps(stored | {"strength": stored["strength"] | spoilt}))
    with pytest.raises(BidcheckError, match=r"damaged|not a bidcheck baseline"):
        audit("bot.py", **GATE, **S)


@pytest.mark.slow
def test_exact_scores_are_never_compared_with_sampled_ones(gate, audit):
    rules = S | {"games": 30}
    report = gate(write("half.py", HALF), write("dice.py", DICE), rules)
    assert (report.exit_code, report.baseline.strength_change) == (2, None)
    report = gate("dice.py", "half.py", rules)
    assert (report.engine.strength.games, report.baseline.strength.games) == (30, 30)
    with pytest.raises(BidcheckError, match="made with --games 30 and --seed 0"):
        audit("half.py", seed=1, **GATE, **S)
    assert "without a comparison" in audit("half.py", update_baseline=True, **GATE, **S).verdict
    assert read_json("b.json")["strength"]["exact"]


@pytest.mark.parametrize("how", ["random.random()", slow("os.urandom(1)[0] / 256")])
def test_dice_in_the_opening_alone_are_seen(audit, how):
    engine = good_but(f"if board == '......' and {how} < 0.5: return 0, 5", top="import random")
    assert not audit(engine, strength=True, games=10, stake=8, **S).engine.strength.exact


def test_an_engine_that_dies_while_it_is_scored_does_not_pass(audit):
    engine = good_but("if next(calls) > 300: os._exit(1)", top="calls = iter(range(999))")
    assert audit(engine, limit=5, **S).status == "pass"
    report = audit(engine, limit=5, update_baseline=True, **GATE, **S)
    assert (report.status, Path("b.json").exists()) == ("incomplete", False)


@pytest.mark.slow
@pytest.mark.parametrize("compare", ["states", "counts"])
def test_another_gate_points_here_if_a_change_fixed_more_than_it_broke(audit, compare):
    def verdict(old, new):
        options = S | {"compare": compare, "baseline": f"{old}.json"}
        audit(old, update_baseline=True, **options)
        report = audit(new, **options)
        assert report.status == "fail"
        return report.verdict

    mended = good_but("if board == '......': return -1, 0")
    assert "fixed more than it broke" in verdict(write("weak.py", WEAK), mended)
    assert "--compare strength" not in verdict(mended, "weak.py")


@pytest.mark.slow
def test_every_format_shows_the_scores_and_their_change(gate, bidcheck):
    report = gate(good_but(""), write("weak.py", WEAK))
    old, new = report.baseline.strength.overall, report.engine.strength.overall
    cells = [f"{old:.6f}", f"{new:.6f}", f"{new - old:+.6f}", f"{old:.6f}"]
    outputs = {"html": "r.html", "markdown": "r.md", "junit": "r.xml"}
    shown = bidcheck("audit", "weak.py", *flags(GATE | S | outputs)).stdout
    assert f"overall {' '.join(cells)}" in flat(shown)
    assert f"| overall | {' | '.join(cells)} |" in Path("r.md").read_text()
    assert "".join(f"<td>{cell}</td>" for cell in cells) in Path("r.html").read_text()
    assert Path("r.xml").read_text().count("<failure") == 1  # the verdict, and no finding


@pytest.mark.slow
def test_under_pytest(gate, shell):
    report = gate(good_but(""), write("weak.py", WEAK))
    words = ("pytest", "-n2", *flags(GATE | S, "--bidcheck-"))
    assert shell(*words, "--bidcheck-engine=engine.py").returncode == 0
    for scope in ((), ("--bidcheck-scope=all",)):
        done = shell(*words, "--bidcheck-engine=weak.py", *scope)
        assert done.returncode == 1 and report.verdict in flat(done.stdout)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("first", "options"),
    [("", {}), ("", {"scope": "boundary"}), ("STATEFUL = True\n", {"games": 30})],
)
def test_a_forfeit_that_the_sampled_games_miss_still_fails(audit, gate, first, options):
    rules, rare = S | {"games": 10, "stake": 8} | options, "if (b, m) == ('.....O', 15): m = 99"
    if first:  # only in the audit's live games, which come first
        first, rare = (
            f"{first}import os\n",
            "if not os.path.exists('met'): open('met', 'w'); m = 99",
        )
    write("old.py", first + Path(half_but("m -= random.random() < 0.1 < m")).read_text())
    write(
        "new.py", first + Path(half_but(f"m -= random.random() < 0.1 < m\n    {rare}")).read_text()
    )
    report = gate("old.py", "new.py", rules)
    assert report.engine.strength.overall == report.baseline.strength.overall
    assert (report.status, report.baseline.strength_change.fell) == ("fail", ["forfeits"])


def test_too_few_games_make_no_sampled_baseline(audit):
    with pytest.raises(BidcheckError, match="10 or more"):
        audit(write("dice.py", DICE), games=5, update_baseline=True, **GATE, **S)
    assert not Path("b.json").exists()


@pytest.mark.slow
def test_the_command_to_paste_fails_as_the_gate_did(gate, bidcheck):
    new = half_but("if (b, m) == ('O.....', 14): m = 0")
    report = gate(write("old.py", HALF), new, S | {"stake": 8}, margin=0)
    assert 0 < report.baseline.strength.overall - report.engine.strength.overall < 0.001
    words = (
        report.verdict.split("`")[1].removeprefix("bidcheck ").replace("OLD NEW", "old.py new.py")
    )
    assert bidcheck(*words.split()).returncode == 1


@pytest.mark.slow
def test_hooks_that_are_not_used_are_named_in_the_verdict(gate, bidcheck):
    new = write("new.py", HALF + "def on_auction(held): pass")
    assert "(on_auction)" in gate(write("old.py", HALF), new).verdict
    assert "(on_auction)" in bidcheck("compare", "old.py", new, *flags(S)).stdout


@pytest.mark.slow
@pytest.mark.system
def test_ctrl_c_while_an_engine_is_scored(bidcheck_process):
    engine = good_but(
        "if next(calls) > 300: open('late', 'w'); time.sleep(99)", top="calls = iter(range(999))"
    )
    words = ("audit", engine, "--limit=5", "--update-baseline", *flags(GATE | S))
    running = bidcheck_process(*words, wait=False)
    wait_until(Path("late").exists)
    press_ctrl_c(running)
    assert "Traceback" not in running.communicate(timeout=25)[1]
    assert (running.returncode, Path("b.json").exists()) == (3, False)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("when", "options"),
    [
        ("random.random() < 0.02", {"repeat": 300, "board": "1x3", "scope": "games"}),
        ("not os.path.exists('met') and open('met', 'w')", {"scope": "live", "games": 300}),
    ],
)
def test_a_forfeit_that_only_the_audit_met_is_not_lost_in_exact_scores(gate, when, options):
    new = half_but(f"import os\n    if b.lstrip('.') == 'O' and m == 15 and {when}: m = 99")
    report = gate(write("old.py", HALF), new, S | {"stake": 8, "games": 10} | options)
    assert report.engine.counts["illegal"] == 1
    assert (report.status, report.engine.strength.forfeits) == ("refused", True)


@pytest.mark.slow
@pytest.mark.parametrize("scope", ["games", "all", "boundary"])
@pytest.mark.parametrize("seed", range(4))
def test_a_rare_forfeit_after_one_of_two_random_openings_fails_with_any_seed(gate, seed, scope):
    rules = S | {"seat": "X", "stake": 8, "games": 60, "seed": seed}
    report = gate(
        half_but(TWO_OPENINGS, "old.py"), half_but(FORFEITS_AFTER_ONE), rules, scope=scope
    )
    assert (report.status, report.baseline.strength_change.fell) == ("fail", ["forfeits"])


@pytest.mark.slow
def test_the_command_to_see_where_overrules_the_settings_file(bidcheck):
    write("bidcheck.toml", 'board = "2x3"\npot = 16\nseat = "X"\nties = "x"\nmargin = 0.5\n')
    typed = ["--seat", "both", "--ties", "o", "--margin", "0.001", "--seed", "1", *flags(GATE)]
    bidcheck("audit", write("old.py", HALF), *typed, "--update-baseline")
    said = flat(bidcheck("audit", half_but("if s == 'O': m = 99"), *typed).stdout)
    options = said.rpartition("bidcheck compare OLD NEW")[2].partition("`")[0].split()
    assert " ".join(options) == "--ties o --seat both --seed 1 --margin 0.001"
    assert bidcheck("compare", "old.py", "new.py", *options).returncode == 1
