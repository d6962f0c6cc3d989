"""Each answer that was heard counts, and an unchanged engine is never failed."""

import json
import signal
from itertools import product
from pathlib import Path
from textwrap import dedent

import msgspec
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support import ROW, TINY, WEAK, S, flat, found, good_but, read_json, slow, variant, write

from bidcheck import BidcheckError
from bidcheck.checks.ask.replies import Replies
from bidcheck.checks.baselines.states import StateBaseline
from bidcheck.checks.gate.outputs import Outputs
from bidcheck.checks.model.auction import free_squares
from bidcheck.checks.model.terms import Decision
from bidcheck.checks.proof.prover import Prover
from bidcheck.checks.report import details, finding_words
from bidcheck.checks.settings.parsing import parse
from bidcheck.checks.sources.sweep import Sweep

GAMES = S | {"scope": "games", "stake": 8, "baseline": "b.json"}


def weak_but(condition, decision):
    body = f"return ({decision}) if {condition} else (min(m, 1), b.index('.'))"
    return write("engine.py", f"def play(b, s, m, t): {body}")


@pytest.mark.slow
@pytest.mark.parametrize(
    ("then", "now", "kind"), [("m + 1, 0", "1 / 0", "error"), ("1 / 0", "m + 1, 0", "illegal")]
)
def test_a_first_forfeit_fails_where_the_baselines_games_never_came(audit, then, now, kind):
    audit(weak_but("b == '......'", then), update_baseline=True, **GAMES)
    for fail_on in (kind, "all"):
        report = audit(weak_but("b.count('.') == 3", now), fail_on=fail_on, **GAMES)
        assert (report.status, report.baseline.new) == ("fail", found(report)[kind])
        assert (report.findings[0].kind, report.findings[0].baseline) == (kind, "new")
    assert audit(weak_but("b.count('.') == 3", then), **GAMES).status == "pass"


@pytest.mark.slow
def test_a_first_error_in_place_of_an_illegal_bid_fails_if_only_errors_do(audit):
    options = TINY | {"baseline": "b.json", "fail_on": "error"}
    audit(weak_but("m == 5", "-1, 0"), update_baseline=True, **options)
    assert audit(weak_but("m == 5", "1 / 0"), **options).status == "fail"
    audit("engine.py", update_baseline=True, **options)
    assert {"forfeits": "5", "error": "5"}.items() <= read_json("b.json")["findings"][
        "... X"
    ].items()
    assert audit("engine.py", **options).status == "pass"


@pytest.mark.slow
@pytest.mark.parametrize("mended_first", [True, False])
def test_so_does_one_in_a_seat_that_has_or_had_errors_elsewhere(audit, mended_first):
    options = TINY | {"baseline": "b.json", "fail_on": "error"}
    both = weak_but("m == 5", "1 / (b != '...') and -1, 0")
    audit(both, update_baseline=True, **options)
    assert audit(both, **options).status == "pass"
    if mended_first:
        audit(weak_but("m == 5", "-1, 0"), update_baseline=True, scope="games", **options)
        assert '"error"' not in Path("b.json").read_text()
    report = audit(weak_but("m == 5", "1 / (b != 'O.X') and -1, 0"), **options)
    assert (report.status, report.baseline.worse, report.baseline.new) == ("fail", 2, 0)


def by_turns(*decisions):
    """At one stake it makes these decisions in turn, and so one in each round of --repeat."""
    choose = f"[{', '.join(f'lambda: ({one})' for one in decisions)}][next(turn[b, s])]()"
    top = (
        "import collections, itertools\nturn = collections.defaultdict(lambda: itertools.cycle({}))"
    )
    body = f"if (board, mine) == ('......', 8): return {choose}"
    return good_but(f"b, s = board, seat\n{body}", top=top.format(f"range({len(decisions)})"))


@pytest.mark.parametrize(
    ("decisions", "kind"),
    [
        (("-1, 0", "1 / 0"), "error"),
        slow(("1 / 0", "-1, 0"), "illegal"),
        slow(("-1, 0", "8, 0"), "draw_lost"),
    ],
)
def test_a_fault_that_fails_the_gate_is_not_hidden_by_another_in_its_state(audit, decisions, kind):
    report = audit(by_turns(*decisions), repeat=2, jobs=1, fail_on=kind, **S)
    assert (report.status, found(report), report.findings[0].kind) == ("fail", {kind: 2}, kind)


@pytest.mark.slow
@pytest.mark.parametrize("compare", ["states", "counts"])
def test_nor_is_it_against_a_baseline_which_stores_every_kind(audit, compare):
    options = TINY | {"repeat": 12, "baseline": "b.json", "compare": compare}

    def engine(otherwise):
        decision = f"(-1, 0) if __import__('random').random() < 0.8 else ({otherwise})"
        return weak_but("(b, m) == ('...', 5)", decision)

    audit(engine("-1, 0"), update_baseline=True, **options)
    assert audit(engine("1 / 0"), fail_on="error", **options).status == "fail"
    audit("engine.py", update_baseline=True, **options)
    for fail_on in ("error", "illegal", "all"):
        result = audit("engine.py", fail_on=fail_on, **options).baseline
        assert (result.fails, result.improved) == (False, 0)


def test_an_engine_that_had_no_fault_has_none_excused(audit):
    """From a lost start, a new opening bid leads to states that the baseline does not cover."""
    options = GAMES | {"stake": 2, "seat": "X"}
    audit(good_but(""), update_baseline=True, **options)
    report = audit(weak_but("b == '......'", "m, 5"), **options)
    assert (report.status, report.baseline.uncovered) == ("fail", 0)


LIMIT = S | {"limit": 10, "seat": "X"}


def in_witnesses_only(audit):
    """An engine whose illegal decisions lie beyond the limit, but on the way of its witnesses."""
    report = audit(write("engine.py", WEAK), **LIMIT)
    game = report.findings[0].witness
    board = game.board
    for held in game.auctions[:-1]:
        board = board[: held.square] + held.winner + board[held.square + 1 :]
    return weak_but(f"b == {board!r}", "-1, 0")


def test_a_first_forfeit_in_a_witness_is_a_finding(audit):
    report = audit(in_witnesses_only(audit), fail_on="illegal", **LIMIT)
    assert (report.status, report.findings[0].kind) == ("fail", "illegal")
    assert report.engine.decisions == LIMIT["limit"] + found(report)["illegal"]


@pytest.mark.slow
@pytest.mark.parametrize("compare", ["states", "counts"])
def test_no_baseline_excuses_it_until_an_update_has_heard_it_too(audit, compare):
    options = LIMIT | {"baseline": "b.json", "compare": compare}
    options["limit"] = 40 if compare == "counts" else LIMIT["limit"]
    audit(write("engine.py", WEAK), update_baseline=True, **options)
    write(
        "spy.py",
        "def play(b, s, m, t):\n print(b, m, file=open('asked', 'a'))\n return 0, b.index('.')",
    )
    audit("spy.py", **options | {"baseline": None, "fail_on": "error"})
    lines = Path("asked").read_text().splitlines()[: options["limit"]]
    planned = f"planned = {[(line.split()[0], int(line.split()[1])) for line in lines]}\n"
    write("engine.py", planned + Path(weak_but("(b, m) not in planned", "-1, 0")).read_text())
    assert audit("engine.py", **options).status in ("fail", "refused")
    assert "illegal" in audit("engine.py", update_baseline=True, **options).verdict
    assert audit("engine.py", **options).status == "pass"


@pytest.mark.slow
def test_other_late_faults_are_counted_apart(audit):
    report = audit(weak_but("True", "0, b.index('.')"), **S | {"limit": 300})
    assert (report.engine.decisions, report.engine.late_faults > 0) == (300, True)
    assert "more faults came up" in str(details.notes(report))


TIRES = "if next(calls) > 39: return 0, board.index('.')"
CALLS = "import itertools; calls = itertools.count(1)"


@pytest.mark.slow
def test_a_fault_that_needs_earlier_games_says_so_and_its_replay_plays_them(audit, bidcheck):
    report = audit(good_but(TIRES, top=CALLS), scope="live", games=50, json="r.json", **S)
    assert {finding.question.depends_on for finding in report.findings} == {"earlier_games"}
    assert "depends on earlier games" in finding_words.story(report.findings[0])[-1]
    commands = [report.findings[0].replay[1:], ["replay", "r.json", report.findings[-1].id]]
    assert [bidcheck(*command).returncode for command in commands] == [1, 1]
    good_but("")
    assert [bidcheck(*command).returncode for command in commands] == [0, 0]


@pytest.mark.slow
def test_a_fault_that_needs_no_earlier_game_says_nothing_of_them(audit):
    report = audit(write("engine.py", WEAK), scope="live", games=50, **ROW)
    assert {finding.question.depends_on for finding in report.findings} == {None}


def test_a_replay_does_not_clear_a_fault_that_needs_earlier_calls(audit, bidcheck):
    report = audit(good_but(TIRES.replace("39", "3000"), top=CALLS), json="r.json", **S)
    for command in (report.findings[0].replay[1:], ["replay", "r.json", report.findings[-1].id]):
        done = bidcheck(*command)
        assert (done.returncode, "not show that it is mended" in flat(done.stdout)) == (3, True)


@pytest.mark.slow
def test_nor_one_that_the_second_asking_did_not_meet(audit, bidcheck):
    engine = good_but("if next(calls) == 1500: return -1, 0", top=CALLS)
    report = audit(engine, limit=1800, **S)
    assert (report.engine.repeatable, found(report)) == (True, {"illegal": 1})
    assert bidcheck(*report.findings[0].replay[1:]).returncode == 3


@pytest.mark.slow
def test_nor_a_claim_that_is_wrong_only_after_a_game(audit, bidcheck):
    top = """
        import reference as ref
        setup, STATEFUL, seats = ref.setup, True, []
        def new_game(seat, mine, theirs): seats.append(seat)
        def price(board, seat): return ref.plan(board, (seats or [seat])[-1]).cost / ref.game.pot
    """
    report = audit(variant("", top=top), games=20, **ROW)
    assert set(found(report)) == {"wrong_price"}
    assert {bidcheck(*finding.replay[1:]).returncode for finding in report.findings} == {3}


def test_a_claim_that_raises_only_when_it_is_tried_alone_is_a_finding(audit):
    top = """
        STATEFUL, games = True, []
        def new_game(*start): games.append(start)
        def price(board, seat): return 2 * len(games) / len(games)
    """
    report = audit(good_but("", top=top, **ROW), games=4, **ROW)
    assert set(found(report)) == {"wrong_price", "error"}


@pytest.mark.slow
@pytest.mark.parametrize("scope", [{}, {"limit": 200}, {"scope": "live", "games": 60}], ids=str)
def test_a_replay_does_not_clear_a_random_fault_that_has_only_moved(audit, bidcheck, scope):
    body, top = "if random.random() < 0.05: return -1, 0", "import random"
    findings = audit(good_but(body, top=top, **ROW), **ROW | scope).findings
    good_but(f"random.random()\n{body}", top=top, **ROW)
    assert {bidcheck(*finding.replay[1:]).returncode for finding in findings} in ({3}, {1, 3})
    good_but("", **ROW)
    assert {bidcheck(*finding.replay[1:]).returncode for finding in findings} == {0}


UNKNOWN = S | {"ties": "unknown", "scope": "live", "games": 200, "stake": 15, "seat": "X"}
BIDS_NOTHING = "def play(b, s, m, t): return 0, b.index('.')"


@pytest.mark.slow
def test_live_games_also_come_to_states_after_a_lost_tie_of_unknown_rule(audit):
    assert audit(write("engine.py", BIDS_NOTHING), **UNKNOWN).status == "fail"
    perfect = audit(good_but("", ties="unknown"), **UNKNOWN | {"stake": None, "seat": "both"})
    assert (perfect.status, perfect.engine.games_below_guarantee) == ("pass", 0)


@pytest.mark.slow
def test_but_a_baseline_of_version_2_meets_the_games_that_it_was_made_with(audit):
    rules = msgspec.to_builtins(parse(UNKNOWN).rules)
    write("b.json", json.dumps({"schema": 2, "rules": rules, "opening": {"X": ""}, "findings": {}}))
    assert audit(write("engine.py", BIDS_NOTHING), baseline="b.json", **UNKNOWN).status == "pass"


@pytest.mark.slow
@pytest.mark.parametrize("ties", ["unknown", "rebid"])
def test_live_games_do_not_fail_an_unchanged_engine_on_how_ties_went(audit, ties):
    options = S | {"ties": ties, "baseline": "b.json"}
    audit(write("weak.py", WEAK), update_baseline=True, **options)
    assert audit("weak.py", scope="live", games=100, **options).status == "pass"


@pytest.mark.slow
def test_a_random_engine_under_other_seeds_is_refused_and_a_changed_one_fails(audit):
    options = ROW | {"baseline": "b.json"}
    body, top = "if random.random() < 0.1: return 0, board.index('.')", "import random"
    audit(good_but(body, top=top, **ROW), update_baseline=True, **options)
    assert audit("engine.py", **options).status == "pass"
    for other in ({"seed": 1}, {"scope": "boundary"}):
        assert "at seed 0 and repeat 1" in audit("engine.py", **options | other).baseline.refused
    far_worse = good_but(body.replace("0.1", "0.6"), top=top, **ROW)
    for engine in (far_worse, write("weak.py", WEAK)):
        assert audit(engine, seed=1, **options).status == "fail"


@pytest.mark.slow
@pytest.mark.parametrize("made", ["at import", "in each call"])
def test_numpys_default_generator_follows_the_seed(audit, made):
    dice = "dice" if made == "at import" else "default_rng()"
    top = (
        "from numpy.random import default_rng; dice = default_rng(); own = default_rng(7).random()"
    )
    body = f"assert round(own, 3) == 0.625\nif {dice}.random() < 0.2: return -1, 0"
    engine = good_but(body, top=top, **ROW)
    first, again, other = (audit(engine, seed=seed, **ROW) for seed in (1, 1, 2))
    assert (first.engine.repeatable, set(found(first))) == (True, {"illegal"})
    assert first.engine.groups == again.engine.groups != other.engine.groups


@pytest.mark.parametrize(
    "stage",
    [
        (Prover, "finding"),
        *map(slow, [(Sweep, "follow_up"), (StateBaseline, "mark"), (Outputs, "write")]),
    ],
    ids=lambda stage: stage[1],
)
def test_an_interrupt_at_any_stage_keeps_what_was_found(audit, monkeypatch, stage):
    def interrupted_once(*_):
        monkeypatch.setattr(*stage, method)
        signal.raise_signal(signal.SIGINT)

    options, method = ROW | {"baseline": "b.json", "json": "r.json"}, getattr(*stage)
    audit(good_but("", **ROW), update_baseline=True, **options)
    whole = audit(write("weak.py", WEAK), **options)
    monkeypatch.setattr(*stage, interrupted_once)
    with pytest.raises(KeyboardInterrupt):
        audit("weak.py", **options)
    report = read_json("r.json")
    assert (report["status"], report["engine"]["counts"]) == ("incomplete", whole.engine.counts)
    assert len(report["findings"]) == len(whole.findings)


# The two properties of a gate.

RULES = st.fixed_dictionaries(
    {
        "ties": st.sampled_from(["o", "unknown", "rebid", "advantage", "toss"]),
        "payment": st.sampled_from(["richman", "richman", "all-pay-richman"]),
    }
).map(ROW.__or__)
STAKES = st.none() | st.integers(0, ROW["pot"])
SCOPES = st.one_of(
    st.fixed_dictionaries(
        {"scope": st.sampled_from(["all", "boundary"]), "limit": st.none() | st.integers(1, 300)}
    ),
    st.just({"scope": "games"}),
    st.fixed_dictionaries({"scope": st.just("live"), "games": st.integers(2, 80)}),
)
ASKED = st.tuples(SCOPES, STAKES, st.sampled_from(["both", "X", "O"]), st.integers(0, 2)).map(
    lambda drawn: drawn[0] | dict(zip(("stake", "seat", "seed"), drawn[1:], strict=True))
)
COMPARE = st.sampled_from(["states", "counts"])
# Some faults of each kind, in places that follow from the state or from the seed.
FAULTY = """
    import random, zlib
    def play(board, seat, mine, theirs, token=False):
        luck = {luck}
        if luck < {forfeits}: return mine + 1 if mine % 2 else 1 / 0, 0
        if luck < {slips}: return min(mine, int(luck * 1000) % 5), board.rindex(".")
        return good[board, seat, mine, theirs, token]
"""
LUCK = ["zlib.crc32(repr((board, seat, mine)).encode()) / 2**32", "random.random()"]
FEWER = settings(max_examples=settings().max_examples // 2)


def exit_code(audit, engine, **options):
    try:
        return audit(engine, baseline="b.json", **options).exit_code
    except BidcheckError as error:
        return error.exit_code


def hopeless(game, forfeits):
    """It throws away all that a legal decision can, or else makes no legal one at all."""
    if forfeits:
        return write("hopeless.py", "def play(*state): return -1, 0")
    worst = {}
    for board, seat, state in product(
        filter(game.boards.goes_on, game.boards.names), "XO", game.states.all
    ):
        position = game.position(seat, game.boards.numbers[board], state)
        mine = position.purses(seat)[0]
        legal = product((0, mine, mine // 2), free_squares(board))
        unsafe = (one for one in legal if Replies(game, seat, position, Decision(*one)).is_fault)
        worst[board, seat, mine, position.token == seat] = next(unsafe, (0, board.index(".")))
    body = (
        "def play(board, seat, mine, theirs, token=False): return WORST[board, seat, mine, token]"
    )
    return write("hopeless.py", f"WORST = {worst}\n{body}")


@pytest.mark.slow
@FEWER
@given(RULES, ASKED, COMPARE, st.booleans())
def test_a_perfect_engine_replaced_by_a_hopeless_one_never_passes(
    audit, cross_checked, rules, asked, compare, forfeits
):
    Path("b.json").unlink(missing_ok=True)
    options = rules | asked | {"compare": compare}
    made = exit_code(audit, good_but("", **rules), update_baseline=True, **options)
    assert made == 0 or (compare, made) == ("counts", 2)
    engine = hopeless(cross_checked(parse(rules).rules)[1], forfeits)
    if exit_code(audit, engine, **options) == 0:  # then no question can have had a wrong answer
        assert not found(audit(engine, **options))


@pytest.mark.slow
@FEWER
@given(
    RULES,
    st.lists(ASKED, min_size=2, max_size=2),
    COMPARE,
    st.sampled_from(LUCK),
    st.sampled_from([0, 0.003, 0.05]),
    st.sampled_from([0, 0.05, 0.5]),
)
def test_an_unchanged_repeatable_engine_never_fails(
    audit, rules, asked, compare, luck, forfeits, slips
):
    """With the baseline's own options it passes. With others it passes, or the run is refused."""
    Path("b.json").unlink(missing_ok=True)
    engine = good_but("", **rules)
    faulty = dedent(FAULTY).format(luck=luck, forfeits=forfeits, slips=slips)
    write(engine, Path(engine).read_text() + faulty)
    then, now = (rules | one | {"compare": compare} for one in asked)
    if exit_code(audit, engine, update_baseline=True, **then) == 0:
        assert exit_code(audit, engine, **then) == 0
        may_forfeit_by_chance = compare == "counts" and forfeits  # as the report says
        assert exit_code(audit, engine, **now) in (0, 2) or may_forfeit_by_chance


SOLVER = "import bidcheck\ngame = bidcheck.solve(board='1x3', pot=8, ties='x')\n"


@pytest.mark.slow
def test_a_solver_that_gains_play_loses_the_finished_boards_only_by_an_update(audit):
    options = TINY | {"baseline": "b.json", "ties": "x", "fail_on": "error"}
    audit(write("e.py", SOLVER + "price = game.price"), update_baseline=True, **options)
    write("e.py", SOLVER + "price = game.price\ndef play(*state): return game.play(*state[:4])")
    with pytest.raises(BidcheckError, match="covers finished boards"):
        audit("e.py", **options)
    audit("e.py", update_baseline=True, limit=100, **options)
    report = audit("e.py", limit=100, **options)
    assert report.status == "pass"
    assert "fail this gate: error." in str(details.notes(report))


@pytest.mark.slow
def test_outcomes_that_the_unknown_tie_rule_decides_are_counted_in_the_verdict(audit):
    solver = write("e.py", SOLVER + "def outcome(b, s, m, t): return game.guarantee(b, s, m, t)")
    differ = found(audit(solver, ties="o", **TINY))["wrong_outcome"]
    report = audit(solver, ties="unknown", **TINY)
    assert (report.status, report.engine.loose_claims) == ("pass", differ)
    assert f"The tie rule decides {differ} of its outcomes" in report.verdict


@pytest.mark.slow
def test_a_row_in_two_spellings_does_not_stand_in_for_a_lost_one(audit):
    options, rows = TINY | {"baseline": "b.json"}, "board,pot,x_price\n...,8,7/8\n"
    audit(write("t.csv", rows + "XXX,8,0"), update_baseline=True, **options)
    assert audit(write("t.csv", rows + "...,,7/8"), **options).status == "refused"
