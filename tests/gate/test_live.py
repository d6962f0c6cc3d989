"""Live games, and engines that keep state."""

import json
import sys

import forked
import pytest
from support import (
    SHELF,
    SMALL,
    TINY,
    S,
    flags,
    flat,
    found,
    good_but,
    read_json,
    slow,
    variant,
    write,
)

from bidcheck import BidcheckError

TRACKS = """
    STATEFUL = True
    known, history = {}, []

    def new_game(seat, mine, theirs):
        known.update(seat=seat, board="......", mine=mine, theirs=theirs)
        history.clear()

    def on_auction(auction):
        history.append(auction)
        if winner := auction["winner"]:
            paid = auction[winner.lower() + "_bid"] * (1 if winner == known["seat"] else -1)
            at, board = auction["square"], known["board"]
            known.update(mine=known["mine"] - paid, theirs=known["theirs"] + paid)
            known.update(board=board[:at] + winner + board[at + 1 :])
"""
FROM_MEMORY = 'board, seat, mine, theirs = map(known.get, ("board", "seat", "mine", "theirs"))\n'
AFTER_TWO_LOSSES = (
    "if [a['winner'] != seat for a in history[:2]] == [True, True]: return 0, board.index('.')"
)


@pytest.mark.parametrize("ties", [slow("o"), "rebid", slow("toss")])
def test_an_engine_that_knows_the_game_only_from_what_it_is_told_passes(audit, ties):
    report = audit(good_but(FROM_MEMORY, top=TRACKS, ties=ties), games=300, ties=ties, **S)
    assert (report.status, report.scope, report.engine.repeatable) == ("pass", "live", True)
    assert (report.engine.games, report.engine.games_below_guarantee) == (300, 0)
    assert "sample of 300 live games" in report.verdict and "no mistake" not in report.verdict


def test_it_is_told_in_matches_too_and_allows_no_other_scope(bidcheck):
    engine = good_but(FROM_MEMORY, top=TRACKS)
    rates = json.loads(
        bidcheck("match", engine, "perfect", "--games=40", "--json", *flags(S)).stdout
    )
    assert (rates["exact"], rates["rates"]["own_forfeit"]) == (False, 0)
    done = bidcheck("audit", engine, "--scope=all", *flags(S))
    assert (done.returncode, "must be live" in done.stderr) == (2, True)


def test_a_fault_after_a_certain_history_has_that_game_as_its_witness(audit, bidcheck):
    report = audit(
        good_but(FROM_MEMORY + AFTER_TWO_LOSSES, top=TRACKS), games=300, json="r.json", **S
    )
    finding = report.findings[0]
    assert report.status == "fail" and report.engine.games_below_guarantee > 0
    assert {auction.winner for auction in finding.witness.auctions[:2]} == set("XO") - {
        finding.seat
    }
    commands = [finding.replay[1:], ["replay", "r.json", finding.id]]
    assert [bidcheck(*words).returncode for words in commands] == [1, 1]
    good_but(FROM_MEMORY, top=TRACKS)
    assert [bidcheck(*words).returncode for words in commands] == [0, 0]


@pytest.mark.slow
@pytest.mark.parametrize("top", ["STATEFUL = True", ""])
def test_a_fault_that_the_game_now_avoids_is_not_taken_for_mended(audit, bidcheck, top):
    """From a lost start every legal decision is safe."""

    def engine(opening, is_faulty):
        first = f"if board == '......': return {opening}, 0"
        return good_but(f"{first}\nif {is_faulty}: return -1, 0", top=top)

    start = {"scope": "live", "games": 1, "seat": "X", "stake": 1}
    (finding,) = audit(engine(0, True), **S | start).findings
    for is_faulty, code in ((f"(board, mine) == {finding.board, finding.mine}", 3), (False, 0)):
        engine(1, is_faulty)
        done = bidcheck(*finding.replay[1:])
        assert (done.returncode, "no longer comes" in flat(done.stdout)) == (code, True)
        assert "chance" not in done.stdout


@pytest.mark.slow
def test_an_engine_may_object_to_being_led_and_a_claim_needs_no_game(audit, bidcheck):
    first, top = "if board == '......': return {}, 0\n", "STATEFUL = True\n"
    start = S | {"games": 1, "seat": "X", "stake": 1}
    (finding,) = audit(good_but(first.format(0) + "return -1, 0", top=top), **start).findings
    checks = "bids = []\ndef new_game(*_): bids.clear()\n"
    checks += "def on_auction(held): bids.append(held['x_bid']); assert bids[0] == 1"
    good_but(first.format(1), top=top + checks)
    done = bidcheck(*finding.replay[1:])
    assert (done.returncode, "told the stored auctions" in flat(done.stdout)) == (3, True)

    claims = top + "import random\ndef price(*_): return {} if random.random() < 0.5 else 1"
    lucky = "def play(b, s, m, t): return -1, 0\n" + claims
    findings = audit(write("e.py", lucky.format(0)), **start).findings
    (finding,) = (one for one in findings if one.kind == "wrong_price")
    for draws in range(4):
        price = f"[random.random() for _ in range({draws})].clear() or random.random()"
        right = f"def price(*_): return {finding.due!r} if ({price}) < 0.8 else 1"
        write("e.py", f"{lucky.format(0)}\n{right}")
        assert bidcheck(*finding.replay[1:]).returncode in (1, 3)


def test_a_fault_that_needs_earlier_games_is_replayed_with_them(audit, bidcheck):
    top = "STATEFUL = True\ngames = []\ndef new_game(*start): games.append(start)"
    report = audit(variant("if len(games) > 30: bid = -1", top=top), games=50, **TINY)
    assert bidcheck(*report.findings[0].replay[1:]).returncode == 1


@pytest.mark.parametrize(
    ("slip", "reason"),
    [
        ("os._exit(3)", "status 3"),
        slow("time.sleep(600)", "no reply"),
        ("1 / 0", "on_auction raised"),
    ],
)
def test_an_engine_that_fails_in_mid_game_gets_exit_3_and_no_restart(audit, slip, reason):
    top = f"""
        import os, time
        STATEFUL = True
        told = []
        def on_auction(auction):
            told.append(auction)
            if len(told) == 50: {slip}
    """
    report = audit(
        variant("if board == 'X..' and len(told) < 45: bid = -1", top=top), timeout=1.5, **TINY
    )
    assert (report.exit_code, report.engine.restarts, set(found(report))) == (3, 0, {"illegal"})
    assert reason in report.fault.reason and "on_auction" in report.fault.request


def test_a_garbled_response_on_the_bare_protocol(audit):
    script = """
        import json, sys
        for line in sys.stdin:
            asked = json.loads(line)
            said = dict(protocol=1, stateful=True, id=asked.get("id"), bids=[0], squares=[0])
            print("{oops" if asked["op"] == "on_auction" else json.dumps(said), flush=True)
    """
    report = audit(cmd=f"{sys.executable} {write('bare.py', script)}", **TINY)
    assert (report.exit_code, "is not JSON" in report.fault.reason) == (3, True)


def test_javascript_keeps_state_too(audit, need):
    need("node")
    source = """
        let board, purse, own;
        exports.STATEFUL = true;
        exports.new_game = (seat, mine) => { [board, purse, own] = [[..."..."], mine, seat]; };
        exports.on_auction = ({ x_bid, o_bid, winner, square }) => {
          board[square] = winner;
          purse += (winner === own ? -1 : 1) * Math.max(x_bid, o_bid);
        };
        exports.play = (b, seat, mine) =>
          [b === board.join("") && mine === purse ? 1 % (mine + 1) : -1, b.indexOf(".")];
    """
    report = audit(write("engine.js", source), games=50, **TINY)
    assert (report.engine.games, report.engine.counts["illegal"]) == (50, 0)


@pytest.mark.slow
def test_a_few_games_from_stake_246_catch_the_strict_engine(audit):
    report = audit(SHELF / "strict_for_o.py", scope="live", stake=246, seat="O", games=10)
    assert report.engine.opening["O"] == [246]
    assert report.engine.starts[0].game.result != "win"


@pytest.mark.slow
def test_under_pytest_the_report_is_the_commands(audit):
    options = SMALL | {"engine": SHELF / "no_second_condition.py", "scope": "live", "games": 60}
    forked.run("pytest", "-n1", *flags(options | {"json": "r.json", "pot": 21}, "--bidcheck-"))
    audit(**options | {"json": "c.json", "pot": 21})
    assert read_json("r.json") | {"seconds": 0} == read_json("c.json") | {"seconds": 0}
    assert read_json("r.json")["engine"]["games_below_guarantee"] > 0


@pytest.mark.parametrize("options", [{"games": 5}, {"scope": "live", "repeat": 2}], ids=str)
def test_options_that_do_not_fit_are_refused(audit, options):
    with pytest.raises(BidcheckError, match="--scope live"):
        audit(SHELF / "reference.py", **TINY | options)


LIVE = S | {"scope": "live", "baseline": "b.json"}


@pytest.mark.slow
def test_fewer_games_fix_nothing_since_a_fault_may_belong_to_a_later_one(audit):
    top = "STATEFUL = True\ngames = []\ndef new_game(*start): games.append(start)"
    engine = good_but("if len(games) > 50 and board == '......': return -1, 0", top=top)
    audit(engine, games=100, update_baseline=True, **LIVE)
    before = read_json("b.json")
    assert audit(engine, games=50, fail_on_fixed=True, **LIVE).status == "pass"
    audit(engine, games=50, update_baseline=True, **LIVE)
    assert read_json("b.json") == before
    assert audit(good_but("", top=top), games=100, fail_on_fixed=True, **LIVE).status == "fail"


@pytest.mark.slow
@pytest.mark.parametrize(("dice", "status"), [("random", "pass"), ("random.Random()", "refused")])
def test_claims_are_asked_again_too(audit, dice, status):
    top = f"import random\ndef outcome(*_): return {dice}.choice(['win', 'draw', 'loss'])"
    assert audit(good_but("", top=top), games=30, update_baseline=True, **LIVE).status == status
