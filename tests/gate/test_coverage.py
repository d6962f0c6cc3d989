"""A run is compared with its baseline on what both covered, and on nothing else."""

from pathlib import Path

import pytest
from support import ROW, WEAK, S, found, good_but, read_json, write

from bidcheck import BidcheckError
from bidcheck.checks.baselines.baseline import Baseline, BaselineFile
from bidcheck.checks.baselines.registry import BY_COMPARE
from bidcheck.checks.model.record import BaselineResult

PRICE = "def price(board, seat): return 0.5\n"
LIVE = {"scope": "live", "games": 60}


@pytest.fixture
def gate(audit):
    return lambda engine, **options: audit(engine, **ROW | {"baseline": "b.json"} | options)


def test_the_report_and_the_baseline_say_what_was_asked(gate):
    # On 2x3, the game from this stake also meets a state that is within the limit.
    options = {"limit": 300, "seed": 5, "seat": "O", "stake": 3, "json": "r.json"} | S
    gate(write("engine.py", WEAK + PRICE), update_baseline=True, **options)
    asked = {"questions": ["play", "price"], "seats": ["O"], "scope": "all"}
    asked |= {"seed": 5, "stake": 3, "limit": 300}
    assert (read_json("r.json")["coverage"], read_json("b.json")["coverage"]) == (asked, [asked])


@pytest.mark.slow
@pytest.mark.parametrize(
    ("options", "left", "gone"),
    [({}, PRICE, "play"), ({}, WEAK, "price"), (LIVE | {"compare": "counts"}, WEAK, "price")],
)
def test_a_kind_of_answer_that_is_gone_is_refused_until_an_update(gate, options, left, gone):
    gate(write("engine.py", WEAK + PRICE), update_baseline=True, **options)
    write("engine.py", left)
    with pytest.raises(BidcheckError, match=f"covers `{gone}`.*--update-baseline"):
        gate("engine.py", **options)
    gate("engine.py", update_baseline=True, **options)
    assert gate("engine.py", **options).status == "pass"


def test_a_gained_kind_of_answer_is_new_even_where_the_baselines_games_never_came(gate):
    options = {"scope": "games", "stake": 8}
    gate(write("engine.py", "def play(*_): return 99, 0"), update_baseline=True, **options)
    report = gate(write("engine.py", WEAK + PRICE), **options)
    assert (report.status, report.baseline.new) == ("fail", found(report)["wrong_price"])


@pytest.mark.slow
def test_a_narrow_update_covers_a_gained_kind_of_answer_only_as_far_as_it_asked(gate):
    gate(write("engine.py", WEAK), update_baseline=True)
    gate(write("engine.py", WEAK + PRICE), update_baseline=True, limit=50)
    assert [gate("engine.py", **now).status for now in ({"limit": 50}, {})] == ["pass", "refused"]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("other", "status"), [({"seat": "X"}, "fail"), ({"stake": 3}, "refused")], ids=str
)
def test_an_update_of_other_games_excuses_no_claim_that_was_gained(gate, other, status):
    options = {"scope": "games", "stake": 8, "seat": "O", "fail_on": ("wrong_price",)}
    forfeits = write("engine.py", "def play(*_): return 99, 0")
    gate(forfeits, update_baseline=True, **options | {"seat": "both"})
    right_at_first = "def price(b, s): return 0.3 if b != '....' else '13/16'"
    gate(write("engine.py", WEAK + right_at_first), update_baseline=True, **options | other)
    assert gate("engine.py", **options).status == status


@pytest.mark.slow
def test_games_are_kept_beside_a_full_run_that_asked_only_claims(gate):
    options = {"scope": "games", "stake": 8}
    gate(write("engine.py", PRICE), update_baseline=True)
    gate(write("engine.py", WEAK + PRICE), update_baseline=True, **options)
    last_mark = "def play(b, s, m, t): return min(m, 1) if b.count('.') > 1 else -1, b.index('.')\n"
    result = gate(write("engine.py", last_mark + PRICE), **options).baseline
    assert (result.new > 0, result.uncovered) == (True, 0)


@pytest.mark.slow
@pytest.mark.parametrize("stake", [8, 15])
def test_games_are_kept_beside_a_full_run_that_asked_no_claims(gate, stake):
    def claiming(at_first):
        price = f"def price(b, s): return 0.3 if b != '....' else {at_first}"
        return write("engine.py", WEAK + price)

    options = {"scope": "games", "stake": stake, "seat": "X"}
    gate(write("engine.py", WEAK), update_baseline=True)
    gate(claiming("'13/16'"), update_baseline=True, **options)
    assert gate("engine.py", **options).status == "pass"
    report = gate(claiming(0.3), **options)
    assert (report.status, report.baseline.new, report.baseline.uncovered) == ("fail", 1, 0)


def test_an_unchanged_engine_gets_no_less_in_a_full_run_than_in_its_games(gate):
    """Only the full run meets the fault, so only it works out what the engine gets from luck."""
    options = {"ties": "unknown", "seat": "X"}
    engine = good_but("if (board, mine) == ('X..X', 16): return -1, 0", **ROW, ties="unknown")
    assert found(gate(engine, scope="games", update_baseline=True, **options)) == {}
    report = gate(engine, **options)
    assert (report.status, report.baseline.gets_less["X"]) == ("refused", [])


def test_a_table_that_has_lost_a_kind_of_column_is_refused_but_one_seat_of_it_is_not(gate):
    gate(write("t.csv", "board,o_price,x_wins_from\n....,0,1"), update_baseline=True)
    assert gate("t.csv", seat="O").status == "pass"
    with pytest.raises(BidcheckError, match="covers `outcome`"):
        gate(write("t.csv", "board,o_price\n....,0"))


@pytest.mark.slow
@pytest.mark.parametrize(
    ("made", "now", "flags"),
    [
        ({"limit": 300}, {"limit": 300, "seat": "X"}, "all --seat both --limit 300 --seed 0"),
        ({"limit": 300}, {"limit": 300, "seed": 5}, "all --seat both --limit 300 --seed 0"),
        ({"limit": 300}, {"limit": 900}, "all --seat both --limit 300 --seed 0"),
        ({"seat": "X"}, {}, "all --seat X"),
        ({"scope": "boundary"}, {}, "boundary --seat both"),
        (LIVE, LIVE | {"seed": 1}, "live --seat both --games 60 --seed 0"),
        (LIVE, {}, "live --seat both --games 60 --seed 0"),
    ],
    ids=str,
)
def test_old_faults_beyond_the_baseline_are_neither_new_nor_passed(gate, made, now, flags):
    gate(write("engine.py", WEAK), update_baseline=True, **made)
    report = gate("engine.py", **now)
    assert (report.status, report.exit_code, report.baseline.new) == ("refused", 2, 0)
    assert report.baseline.uncovered + report.baseline.known == sum(found(report).values())
    assert f"made with --scope {flags}. " in report.baseline.refused
    assert gate("engine.py", update_baseline=True, **now).status == "pass"
    assert [gate("engine.py", **options).status for options in (made, now)] == ["pass", "pass"]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("made", "now"),
    [
        ({}, {"scope": "boundary", "seat": "O"}),
        ({}, LIVE),
        ({}, {"scope": "games", "stake": 8}),
        ({"limit": 300}, {"limit": 100}),
        ({"scope": "boundary"}, {"scope": "boundary", "limit": 100, "seed": 4}),
        (LIVE, LIVE | {"games": 20}),
    ],
    ids=str,
)
def test_a_run_that_asks_less_passes(gate, made, now):
    gate(write("engine.py", WEAK), update_baseline=True, **made)
    report = gate("engine.py", **now)
    assert report.status == "pass"
    assert report.baseline.known == sum(found(report).values()) > 0


def test_a_pass_says_what_was_not_compared(gate, audit):
    gate(good_but("", **ROW), seat="X", update_baseline=True)
    asked = audit("engine.py", seat="O", **ROW).engine.decisions
    part, report = (
        f"The baseline does not cover {asked:,} of the {asked:,} answers as O.",
        gate("engine.py"),
    )
    assert report.status == "pass"
    assert report.verdict.endswith(f" {part} That part was not compared, and has 0 faults.")
    engine = good_but("if seat == 'O': return 0, board.index('.')", **ROW)
    report = gate(engine, fail_on=("illegal",))
    assert report.status == "pass"
    assert report.verdict.endswith(
        f" {part} That part was not compared, and has {sum(found(report).values()):,} faults. "
        "None of that is of a kind that fails this gate."
    )


@pytest.mark.slow
def test_an_update_of_counts_compares_only_the_seats_that_were_asked_the_same(gate):
    def seats_compared(**options):
        report = gate(write("engine.py", WEAK), compare="counts", update_baseline=True, **options)
        return {change.seat for change in report.baseline.changes}

    assert seats_compared(scope="boundary") == set()
    assert seats_compared(seat="O") == set()
    assert seats_compared() == {"O"}
    assert seats_compared(limit=100) == set()


def test_a_new_kind_of_baseline_is_compared_only_on_the_same_questions(gate, monkeypatch):
    class File(BaselineFile, kw_only=True):
        total: int

    class Total(Baseline):
        shape, empty, advice = File, {"total": 0}, "keeps a total"

        def compare(self, report, log, openings):
            return BaselineResult(self._name, fails=log.tally().groups.total() > self._stored.total)

        def _accept(self, log, openings):
            self._stored.total = log.tally().groups.total()

    monkeypatch.setitem(BY_COMPARE, "states", Total)
    gate(good_but("", **ROW), scope="games", update_baseline=True)
    assert gate(write("engine.py", WEAK), scope="games").status == "fail"
    with pytest.raises(BidcheckError, match="counted other questions: stake not set"):
        gate("engine.py", scope="games", stake=8)


def test_a_run_that_asks_more_fails_on_just_the_faults_that_both_covered(gate, audit):
    gate(good_but("", **ROW), limit=300, update_baseline=True)
    assert gate("engine.py").status == "pass"
    within = sum(found(audit(write("engine.py", WEAK), limit=300, **ROW)).values())
    report = gate("engine.py")
    assert (report.status, report.baseline.new) == ("fail", within)
    assert report.baseline.uncovered == sum(found(report).values()) - within


@pytest.mark.slow
def test_more_live_games_fail_on_a_new_fault_in_the_first_ones(gate, audit):
    gate(good_but("", **ROW), update_baseline=True, **LIVE)
    within = sum(found(audit(write("engine.py", WEAK), **ROW | LIVE)).values())
    report = gate("engine.py", scope="live", games=90)
    assert (report.status, report.baseline.new) == ("fail", within)


@pytest.mark.slow
def test_the_coverage_lists_no_run_that_another_includes(gate):
    def after(**options):
        gate(write("engine.py", WEAK), update_baseline=True, **options)
        return [(run["scope"], run.get("limit")) for run in read_json("b.json")["coverage"]]

    assert after(limit=200) == after(limit=100) == [("all", 200)]
    assert after(scope="boundary") == [("all", 200), ("boundary", None)]
    assert after() == [("all", None)]


@pytest.mark.parametrize("coverage", ["[]", '[{"seats": [], "scope": "all"}]'])
def test_a_baseline_without_its_coverage_is_refused(gate, coverage):
    gate(write("engine.py", WEAK), update_baseline=True)
    head, _, rest = Path("b.json").read_text().partition('"coverage": ')
    write("b.json", f'{head}"coverage": {coverage}{rest[rest.index("  ],") + 3 :]}')
    with pytest.raises(BidcheckError, match="coverage"):
        gate("engine.py")
