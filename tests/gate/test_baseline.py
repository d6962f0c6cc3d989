from pathlib import Path

import pytest
from support import SHELF, SMALL, found, read_json, variant, write

from bidcheck.checks.api import BidcheckError
from bidcheck.checks.report import finding_words, words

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


@pytest.mark.parametrize("decision", ["0, square", "-1, square", "1 / 0"])
def test_securing_less_in_a_known_state_fails(gate, decision):
    only_where_wrong = (
        f"known and (bid, square) != ref.attack(board, seat, mine): return {decision}"
    )
    report = gate(f"{STRICT}    if {only_where_wrong}")
    assert report.status == "fail"
    assert report.baseline.worse > 0


def test_an_error_in_place_of_an_illegal_bid_is_no_worse(gate):
    gate("if mine == 5: bid = -1", update_baseline=True)
    assert gate("if mine == 5: 1 / 0").status == "pass"


def test_a_fix_passes_is_told_and_is_held_after_an_update(gate):
    known = gate().baseline.known
    report = gate("")
    assert (report.status, report.baseline.fixed) == ("pass", known)
    assert "Fixed, for instance: play as O on" in str(words.facts(report))
    gate("", update_baseline=True)
    assert read_json("b.json")["findings"] == {}
    assert gate().baseline.new == known


def test_an_update_changes_only_what_the_run_covered(gate):
    first = Path("b.json").read_text()
    gate("", seat="X", update_baseline=True)
    assert Path("b.json").read_text() == first
    gate("", scope="games", stake=3, update_baseline=True)
    assert gate("").baseline.fixed > 0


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
    ]


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda text: text[: len(text) // 2], "truncated or damaged"),
        (lambda text: "", "truncated or damaged"),
        (lambda text: text.replace('"schema": 1', '"schema": 2'), "format version 2"),
        (lambda text: text.replace('"pot": 64', '"pot": 128'), "other rules: --pot 128"),
        (lambda text: text.replace('"secures_draw": "', '"secures_draw": "99'), "not a range"),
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
