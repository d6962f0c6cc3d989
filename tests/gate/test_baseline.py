import json
from pathlib import Path

import pytest
from support import (
    SHELF,
    SMALL,
    TINY,
    WEAK,
    S,
    flags,
    found,
    good_but,
    read_json,
    slow,
    variant,
    write,
)

from bidcheck.checks.api import BidcheckError
from bidcheck.checks.report import details, finding_words

STRICT = """
    known = seat == "O" and mine == ref.plan(board, seat).cost < ref.game.pot
    if known: bid, square = ref.defend(board, seat, mine)
"""
ONE_MORE = "    if (board, seat, mine) == ('XX....', 'X', 40): bid = 0\n"


@pytest.fixture(scope="module")
def first_baseline():
    return {}


@pytest.fixture
def gate(audit, first_baseline):
    """Audits a variant of the `>` engine against that engine's baseline."""

    def against_baseline(body=STRICT, **options):
        return audit(variant(body), baseline="b.json", **SMALL | options)

    if not first_baseline:
        assert against_baseline(update_baseline=True).exit_code == 0
        first_baseline["text"] = Path("b.json").read_text()
    write("b.json", first_baseline["text"])
    return against_baseline


def test_the_same_engine_passes_and_the_file_is_not_touched(gate):
    before = Path("b.json").stat()
    report = gate()
    assert (report.status, report.baseline.known) == ("pass", found(report)["win_lost"])
    assert finding_words.shown(report) == []
    assert Path("b.json").stat().st_mtime_ns == before.st_mtime_ns


def test_one_more_wrong_decision_fails_and_is_the_only_one_named(gate):
    report = gate(STRICT + ONE_MORE)
    assert (report.status, report.baseline.new, report.baseline.worse) == ("fail", 1, 0)
    assert [(f.id, f.baseline, f.count) for f in report.findings] == [("X-XX____-40-24", "new", 1)]


@pytest.mark.parametrize("decision", ["0, square", "-1, square", slow("1 / 0")])
def test_securing_less_in_a_known_state_fails(gate, decision):
    only_where_wrong = (
        f"known and (bid, square) != ref.attack(board, seat, mine): return {decision}"
    )
    report = gate(f"{STRICT}    if {only_where_wrong}")
    assert report.status == "fail"
    assert report.baseline.worse > 0


@pytest.mark.slow
def test_an_error_in_place_of_an_illegal_bid_is_no_worse(gate):
    gate("if mine == 5: bid = -1", update_baseline=True)
    assert gate("if mine == 5: 1 / 0").status == "pass"


@pytest.mark.slow
def test_a_fix_passes_is_told_and_is_held_after_an_update(gate):
    known = gate().baseline.known
    report = gate("")
    assert (report.status, report.baseline.fixed) == ("pass", known)
    assert "Fixed, for instance: play as O on" in str(details.all_of(report))
    gate("", update_baseline=True)
    assert read_json("b.json")["findings"] == {}
    assert gate().baseline.new == known


def test_an_update_changes_only_what_the_run_covered(gate):
    first = Path("b.json").read_text()
    gate("", seat="X", update_baseline=True)
    assert Path("b.json").read_text() == first
    gate("", scope="games", stake=3, update_baseline=True)
    assert gate("").baseline.fixed > 0


@pytest.mark.slow
def test_a_partial_scope_never_clears_an_opening_stake(gate):
    gate("bid = 0", update_baseline=True)
    opening = read_json("b.json")["opening"]
    gate("", scope="boundary", update_baseline=True)
    assert read_json("b.json")["opening"] == opening != {"X": "", "O": ""}


def test_an_incomplete_run_changes_nothing(gate):
    before = Path("b.json").read_text()
    report = gate("if board == '......': raise SystemExit", update_baseline=True)
    assert (report.exit_code, report.baseline.updated) == (3, False)
    assert Path("b.json").read_text() == before


def test_the_file_has_one_line_for_a_board_and_seat(gate):
    before = set(Path("b.json").read_text().splitlines())
    gate(STRICT + ONE_MORE, update_baseline=True)
    added = [line for line in Path("b.json").read_text().splitlines() if line not in before]
    assert added == [
        '  "opening": {"O": "15", "X": "61"},',
        '    "XX.... X": {"secures_draw": "40"},',
        '    "O": {"draw": "15"},',
        '    "X": {"draw": "61"}',
    ]


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda text: text[: len(text) // 2], "truncated or damaged"),
        (lambda text: "", "truncated or damaged"),
        (lambda text: text.replace('"schema": 3', '"schema": 9'), "format version 9"),
        (lambda text: text.replace('"pot": 64', '"pot": 128'), "other rules: --pot 128"),
        (lambda text: text.replace('"secures_draw": "', '"secures_draw": "99'), "not a range"),
        (
            lambda text: text.replace(
                '"findings": {', '"findings": {"XX.... X": {}, "XX.... X": {},'
            ),
            "twice.*git checkout",
        ),
        (
            lambda text: text.replace('  "opening"', '<<<<<<< ours\n  "opening"'),
            "marker on line 7.*git checkout",
        ),
        (lambda text: text.replace('"findings"', '"found"'), "not a bidcheck baseline"),
    ],
)
@pytest.mark.parametrize("update", [False, True])
def test_a_bad_baseline_is_refused_and_left_as_it_is(gate, change, message, update):
    text = change(Path("b.json").read_text())
    Path("b.json").write_text(text)
    with pytest.raises(BidcheckError, match=message):
        gate(update_baseline=update)
    assert Path("b.json").read_text() == text


def test_a_missing_baseline_is_refused(audit):
    with pytest.raises(BidcheckError, match="--update-baseline to make it"):
        audit(SHELF / "reference.py", baseline="b.json", **SMALL)


@pytest.mark.slow
@pytest.mark.parametrize("name", ["no_second_condition", "rounded_price", "reference"])
def test_claims_and_other_rules_are_kept_too(audit, name):
    options = {
        "baseline": "b.json",
        "board": "2x3",
        "pot": 9,
        "payment": "poorman",
        "ties": "advantage",
    }
    assert audit(SHELF / f"{name}.py", update_baseline=True, **options).baseline.new > 0
    assert audit(SHELF / f"{name}.py", **options).status == "pass"


def test_fail_on_picks_the_kinds_that_fail(audit):
    engine = SHELF / "no_defence.py"
    assert audit(engine, fail_on=("illegal", "win_lost"), **SMALL).status == "pass"
    assert audit(engine, fail_on=("draw_lost",), **SMALL).status == "fail"


@pytest.mark.slow
def test_fail_on_fixed_stops_a_baseline_from_going_stale(gate):
    assert gate(fail_on_fixed=True).status == "pass"
    stale = gate("", fail_on_fixed=True)
    assert stale.status == "fail"
    assert "--update-baseline" in stale.verdict
    assert gate("", fail_on_fixed=True, update_baseline=True).status == "pass"
    assert gate("", fail_on_fixed=True).status == "pass"


def test_an_update_says_what_it_accepted_and_warns_of_errors(gate):
    report = gate("1 / 0", update_baseline=True)
    errors = f"{report.engine.decisions:,} errors"
    assert errors in report.verdict
    assert f"Warning: the baseline now accepts {errors}" in str(details.notes(report))


@pytest.mark.slow
@pytest.mark.system
def test_two_updates_at_once_lose_nothing(bidcheck_process, folder):
    both_have_read = """
        import pathlib, sys, time
        def wait(seat):
            pathlib.Path(f"{seat}.asked").touch()
            while len(list(pathlib.Path().glob("*.asked"))) < 2: time.sleep(0.01)
    """
    engine = variant("if board == '...': wait(seat)\nbid = 0", top=both_have_read)
    words = ("audit", engine, *flags(TINY), "--baseline=b.json", "--update-baseline")
    running = [bidcheck_process(*words, f"--seat={seat}", wait=False) for seat in "XO"]
    assert all("is updated" in process.communicate()[0] for process in running)
    assert {name[-1] for name in read_json("b.json")["findings"]} == {"X", "O"}
    assert not list(folder.glob("*.lock"))


GAMES = S | {"scope": "games", "stake": 8, "baseline": "b.json"}


def weak_but(condition, decision):
    body = f"return ({decision}) if {condition} else (min(m, 1), b.index('.'))"
    return write("engine.py", f"def play(b, s, m, t): {body}")


def test_a_fault_where_the_baselines_games_never_came_is_told_apart(audit):
    audit(weak_but("b == '......'", "-1, 0"), update_baseline=True, **GAMES)
    report = audit(write("engine.py", WEAK), **GAMES)
    assert (report.status, report.baseline.new) == ("pass", 0)
    assert report.baseline.uncovered == sum(found(report).values()) - report.baseline.known > 600
    assert {f.baseline for f in finding_words.shown(report)} == {"uncovered"}


BLOCKS_ONLY = """
    if board == "......": return 1, 0
    if board == "X.....": return 1, 3
    if board == "X..X..": return 1, 1
    if board.count("X") == 3 and board[2] == ".": return theirs + 1, 5 if board[5] == "." else 4
    if board.count("X") > 3: return 0, board.index(".")
"""


def accept_an_illegal_bid_elsewhere(audit):
    """So that another is not the engine's first, which would fail by itself."""
    options = GAMES | {"stake": 0, "seat": "X", "update_baseline": True}
    audit(write("illegal.py", "def play(*state): return -1, 0"), **options)


@pytest.mark.slow
def test_such_a_fault_fails_if_the_engine_gets_less_from_its_start(audit):
    options = GAMES | {"stake": 16, "seat": "X"}  # a forced win, which these bids only draw
    audit(
        good_but(BLOCKS_ONLY),
        update_baseline=True,
        **options,
    )
    assert read_json("b.json")["results"] == {"X": {"draw": "16"}}
    accept_an_illegal_bid_elsewhere(audit)
    elsewhere = "if board == '......': return 1, 5\nif board == '.....X': return -1, 0"
    report = audit(good_but(elsewhere), **options)
    assert (report.status, report.baseline.gets_less["X"]) == ("fail", [16])
    assert (report.baseline.new, report.baseline.new_opening["X"]) == (0, [])
    assert report.findings[0].witness.result == "loss"


def opens_with(decision, first=""):
    """With all 16 coins: square 0 goes on to a draw, and square 5 to a forfeit. Both are safe."""
    return good_but(
        f"    {first}\n"
        f"    if (board, mine) == ('......', 16): return {decision}\n"
        f"    if board == '.....X': return -1, 0{BLOCKS_ONLY}"
    )


@pytest.mark.slow
@pytest.mark.parametrize("then", ["all", "games"])
@pytest.mark.parametrize("now", ["all", "games"])
def test_a_safe_change_fails_if_it_turns_a_drawn_start_into_a_lost_one(audit, then, now):
    options = GAMES | {"stake": 16, "seat": "X"}
    accept_an_illegal_bid_elsewhere(audit)
    audit(opens_with("1, 0"), update_baseline=True, **options | {"scope": then})
    assert not any(
        audit(opens_with("1, 0"), **options | {"scope": now}).baseline.gets_less.values()
    )
    report = audit(opens_with("1, 5"), **options | {"scope": now})
    result = report.baseline
    assert (report.status, result.gets_less["X"]) == ("fail", [16])
    assert (result.new, result.worse, result.new_opening["X"]) == (0, 0, [])
    assert finding_words.shown(report)[0].witness.result == "loss"


@pytest.mark.slow
@pytest.mark.parametrize(
    "part", [{"scope": "boundary"}, {"limit": 8000}, {"scope": "live", "games": 30}]
)
def test_a_partial_run_fails_on_a_worse_result_that_it_finds(audit, part):
    options = GAMES | {"stake": 16, "seat": "X", "scope": "all"}
    audit(opens_with("1, 0"), update_baseline=True, **options)
    assert audit("engine.py", **options | part).status == "pass"
    report = audit(opens_with("1, 5"), **options | part)
    assert (report.status, report.baseline.gets_less["X"]) == ("fail", [16])
    assert "gets less from 1 start" in report.verdict


@pytest.mark.slow
def test_the_verdict_tells_a_worse_result_beside_a_stake_that_is_newly_beaten(audit):
    options = S | {"baseline": "b.json"}
    right_as_o = "if seat == 'O': return good[board, seat, mine, theirs, token]"
    audit(opens_with("1, 0", right_as_o), update_baseline=True, **options)
    slip = "if (board, seat, mine) == ('......', 'O', 8): return -1, 0"
    report = audit(opens_with("1, 5", f"{slip}\n    {right_as_o}"), **options)
    assert (report.baseline.gets_less["X"], report.baseline.new_opening["O"]) == ([16], [8])
    assert "can be beaten at 1 more stake and gets less from 1 start" in report.verdict


@pytest.mark.slow
@pytest.mark.parametrize("scope", ["all", "games"])
def test_a_partial_update_accepts_the_worse_result_that_it_finds(audit, scope):
    options = GAMES | {"stake": 16, "seat": "X", "scope": scope}
    audit(opens_with("1, 0"), update_baseline=True, **options)
    engine = opens_with("-1, 0")
    assert audit(engine, **options).baseline.gets_less["X"] == [16]
    audit(engine, update_baseline=True, **options | {"scope": "boundary"})
    assert audit(engine, **options).status == "pass"


@pytest.mark.parametrize(
    "change", [{"stake": 9}, slow({"scope": "all", "stake": None}), slow({"seat": "O"})]
)
def test_nothing_is_excused_beyond_the_starts_that_the_baseline_has(audit, change):
    audit(weak_but("b == '......'", "-1, 0"), update_baseline=True, **GAMES | {"seat": "X"})
    report = audit(write("engine.py", WEAK), **GAMES | {"seat": "X"} | change)
    assert (report.status, report.baseline.new) == ("refused", 0)
    assert report.baseline.uncovered == sum(found(report).values()) - report.baseline.known > 200
    assert "made with --scope games --seat X --stake 8." in report.baseline.refused


def test_a_baseline_of_version_1_covers_every_state_even_after_an_update(audit):
    engine = weak_but("b == '......'", "-1, 0")
    audit(engine, update_baseline=True, **GAMES)
    old = {name: read_json("b.json")[name] for name in ("rules", "opening", "findings")}
    write("b.json", json.dumps(old | {"schema": 1}))
    audit(engine, update_baseline=True, **GAMES)
    assert [run["scope"] for run in read_json("b.json")["coverage"]] == ["all"]
    assert audit(write("engine.py", WEAK), **GAMES).baseline.new > 600
