"""Engines that show their dice: the audit, its findings, replay, the gate and `compare`."""

import shutil
import sys

import forked
import pytest
from support import (
    EXAMPLES,
    HALF,
    MIXED,
    UNIFORM,
    best_dice_but,
    flags,
    flat,
    found,
    read_json,
    slow,
    write,
)

from bidcheck import BidcheckError

START = MIXED | {"stake": 4, "seat": "X"}
A_TENTH_ON_ALL_IN = (
    "if set(board) == {'.'}: return [0.9 * w + 0.1 * (b == mine) for b, w in enumerate(due)]"
)
A_POOR_SQUARE = "if board == '....': return 0"


def test_best_play_passes(audit):
    report = audit(best_dice_but(), **MIXED)
    strength = report.engine.strength
    assert (report.exit_code, strength.exact, strength.shows_dice) == (0, True, True)
    assert (strength.value, strength.exploitability) == pytest.approx((0.5, 0), abs=1e-6)
    assert "by at most the margin of 0.001 as X and as O" in report.verdict
    assert "any legal mix" not in report.verdict


def test_a_pass_from_a_lost_start_says_that_any_legal_mix_would_pass(audit):
    report = audit(write("e.py", UNIFORM), **START | {"stake": 0})
    assert (report.exit_code, "any legal mix would pass" in report.verdict) == (0, True)


@pytest.mark.slow
@pytest.mark.parametrize(
    "rules",
    [
        {"payment": "all-pay-richman", "ties": "richer,x", "pot": 20, "stake": 10},
        {"payment": "all-pay-poorman", "ties": "rebid", "pot": 12, "board": "2x3"},
        {"payment": "all-pay-richman", "ties": "advantage", "pot": 12, "board": "2x3"},
        {"payment": "poorman", "ties": "toss", "min_bid": 1, "pot": 12, "board": "2x3"},
        {"ties": "advantage", "full_board": "richer", "pot": 12, "board": "2x3"},
        {"ties": "rebid", "pot": 12, "board": "2x3"},
    ],
    ids=str,
)
def test_the_example_passes_with_no_margin_at_all(audit, rules):
    assert audit(EXAMPLES / "dice.py", margin=0, **rules).exit_code == 0


@pytest.mark.slow
def test_the_example_fails_with_a_tenth_of_its_opening_weight_on_a_poor_bid(audit):
    shutil.copy(EXAMPLES / "dice.py", ".")
    source = "import dice\nfrom dice import place, setup\ndef bids(board, seat, mine, theirs):\n"
    source += (
        f"    due = dice.bids(board, seat, mine, theirs)\n    {A_TENTH_ON_ALL_IN}\n    return due"
    )
    report = audit(write("e.py", source), payment="all-pay-richman", pot=20, stake=10, seat="X")
    assert (report.exit_code, found(report)) == (1, {"exploitable": 1})
    assert report.findings[0].board == "." * 9


def test_a_poor_mix_is_shown_with_the_reply_that_exploits_it_and_is_replayed(bidcheck):
    done = bidcheck("audit", best_dice_but(A_TENTH_ON_ALL_IN), *flags(START), "--json=r.json")
    report = read_json("r.json")
    (finding,), strength = report["findings"], report["engine"]["strength"]
    exploit = finding["exploit"]
    assert (done.returncode, finding["kind"], finding["board"]) == (1, "exploitable", "....")
    assert exploit["weights"][4] - 0.9 * exploit["best_weights"][4] == pytest.approx(0.1)
    # All later play is the best, so that one mix loses all that is lost.
    assert exploit["worth"] - exploit["gets"] == pytest.approx(strength["exploitability"], abs=1e-6)
    assert f"O bids {exploit['reply']}, which holds it to {exploit['gets']:.6f}" in flat(
        done.stdout
    )
    assert bidcheck(*finding["replay"][1:]).returncode == 1
    assert bidcheck(*finding["replay"][1:], "--margin=0.5").returncode == 0
    best_dice_but()
    assert bidcheck("replay", "r.json", finding["id"]).returncode == 0
    write("dice.py", HALF)
    assert "no longer has `bids`" in bidcheck(*finding["replay"][1:]).stderr


def test_a_poor_square_is_shown_beside_the_best(audit):
    (finding,) = audit(best_dice_but(place=A_POOR_SQUARE), **START).findings
    assert (finding.question.op, finding.square) == ("place", 0)
    assert finding.exploit.best_square in (1, 2)


def test_each_start_is_held_to_the_margin_by_itself(audit):
    engine = best_dice_but(A_TENTH_ON_ALL_IN.replace("{'.'}", "{'.'} and (seat, mine) == ('O', 4)"))
    report = audit(engine, **MIXED)
    assert report.engine.exploitable_from == {"X": [], "O": [4]}
    loss = report.findings[0].exploit.value - report.findings[0].exploit.best
    assert report.engine.strength.exploitability < loss / 10
    assert audit(engine, margin=loss * 0.99, **MIXED).exit_code == 1
    assert audit(engine, margin=loss * 1.01, **MIXED).exit_code == 0


BAD_WEIGHTS = {
    "[-1] + [1] * mine": "weight_negative",
    "[float('nan')] + [1] * mine": "weight_not_finite",
    "[float('inf')] + [1] * mine": "weight_not_finite",
    "[10**400] + [1] * mine": "weight_not_finite",
    "[0.0] * (mine + 1)": "weights_all_zero",
    "[1] * (mine + 2)": "wrong_number_of_weights",
    "[]": "wrong_number_of_weights",
    "['1'] * (mine + 1)": "weight_not_a_number",
    "[True] * (mine + 1)": "weight_not_a_number",
    "{0: 1}": "weights_not_a_list",
    "None": "weights_not_a_list",
    "1 / 0": "bids_raised",
}


def test_bad_weights_are_findings_with_their_cause(audit):
    body = "\n".join(
        f"if (board, mine) == ('.....', {n}): return {w}" for n, w in enumerate(BAD_WEIGHTS)
    )
    source = UNIFORM.replace(
        "b, s, m, t): return [1] * (m",
        "board, s, mine, t):\n    " + body.replace("\n", "\n    ") + "\n    return [1] * (mine",
    )
    report = audit(write("e.py", source), board="1x5", pot=12, seat="X")
    causes = list(BAD_WEIGHTS.values())
    faults = {f.cause: (f.mine, f.count) for f in report.findings if f.kind != "exploitable"}
    assert faults == {cause: (causes.index(cause), causes.count(cause)) for cause in causes}
    assert report.engine.strength.forfeits


@pytest.mark.parametrize(
    "weights",
    [
        "[w * 1e308 for w in due]",
        slow("[w * 1e-300 for w in due]"),
        slow("[int(w * 2**100) for w in due]"),
        slow("tuple(map(__import__('fractions').Fraction, due))"),
        slow("__import__('numpy').array(due, 'float32')"),
        slow("SHARED.clear() or SHARED.extend(due) or SHARED"),
    ],
)
def test_weights_may_have_any_scale_and_type(audit, weights):
    assert audit(best_dice_but(f"return {weights}", top="SHARED = []"), **START).exit_code == 0


@pytest.mark.slow
def test_where_ties_are_bid_again_no_weight_is_too_light_to_count(audit):
    engine = best_dice_but(
        "return [w * 1e300 or 1e-300 for w in due]", ties="rebid", payment="richman"
    )
    assert audit(engine, **MIXED | {"ties": "rebid", "payment": "richman"}).exit_code == 1


@pytest.mark.parametrize(
    ("bodies", "rules", "cause"),
    [
        ({"bids": "if mine: return [1e-30, *due[1:]]"}, {"min_bid": 1}, "weight_below_minimum"),
        ({"place": "if board == '.X..': return 1"}, {}, "square_not_free"),
        slow({"place": "if board == '.X..': return 2.5"}, {}, "square_not_free"),
        slow({"place": "assert board != '.X..'"}, {}, "place_raised"),
    ],
)
def test_a_forfeit_fails_whatever_the_margin_and_is_replayed(bidcheck, bodies, rules, cause):
    words = flags(MIXED | rules | {"margin": 0.99, "json": "r.json"})
    assert bidcheck("audit", best_dice_but(**bodies, **rules), *words).returncode == 1
    finding = read_json("r.json")["findings"][0]
    assert (finding["cause"], bidcheck(*finding["replay"][1:]).returncode) == (cause, 1)
    best_dice_but(**rules)
    assert bidcheck(*finding["replay"][1:]).returncode == 0


@pytest.mark.parametrize(
    ("engine", "options", "message"),
    [
        (UNIFORM.partition("def place")[0], {}, "needs both `bids` and `place`"),
        (UNIFORM + "STATEFUL = True", {}, "cannot keep state"),
        (UNIFORM, {"pot": 600}, "up to 512 coins"),
        slow(UNIFORM, {"ties": "unknown"}, "known tie rule"),
        slow(UNIFORM, {"ties": "advantage", "min_bid": 1}, "cannot concede a tie"),
        slow(UNIFORM, {"scope": "live"}, "leave out --scope"),
        slow(UNIFORM, {"limit": 9}, "takes no --limit"),
        (UNIFORM, {"baseline": "b.json", "update_baseline": True}, "--compare strength"),
        (
            "import random\n" + UNIFORM.replace("[1] * (m + 1)", "[random.random()] + [1] * m"),
            {},
            "another answer to `bids`",
        ),
        slow(
            "import random\n" + UNIFORM.replace("b.index", "random.choice([b.index, b.rindex])"),
            {},
            "another answer to `place`",
        ),
    ],
)
def test_what_cannot_be_scored_is_refused(audit, engine, options, message):
    with pytest.raises(BidcheckError, match=message):
        audit(write("e.py", engine), **MIXED | options)


def test_an_engine_that_dies_gives_no_verdict(audit):
    report = audit(best_dice_but(place="if board == '.X..': os._exit(1)"), **MIXED)
    assert (report.exit_code, report.engine) == (3, None)


def test_play_beside_the_dice_is_named_as_not_judged_and_helpers_are_no_dice(audit):
    report = audit(best_dice_but(top=HALF), **START)
    assert "Not judged: 1 function beside `bids` and `place` (play)." in report.verdict
    helpers = f"{HALF}def bids(purse): pass\ndef place(board, square): pass\n"
    assert audit(write("e.py", helpers), **MIXED).engine.ops == ["play"]


@pytest.mark.slow
def test_nor_are_helpers_in_javascript(audit, need):
    need("node")
    source = "module.exports = {play: (b) => [0, b.indexOf('.')], bids(purse) {}, place(b, at) {}}"
    assert audit(write("e.js", source), **MIXED).engine.ops == ["play"]


@pytest.mark.slow
def test_where_ties_are_bid_again_play_is_not_compared_with_dice(audit, bidcheck):
    rules, old, new = MIXED | {"ties": "rebid"}, write("old.py", HALF), write("new.py", UNIFORM)
    gate = rules | {"compare": "strength", "baseline": "b.json"}
    assert audit(old, update_baseline=True, **gate).exit_code == 0
    assert (
        audit(new, **gate).exit_code == bidcheck("compare", old, new, *flags(rules)).returncode == 2
    )


JAVASCRIPT = """
exports.bids = (board, seat, mine) => new Float64Array(mine + 1).fill(1);
exports.place = async (board) => board.indexOf(".");
"""
BARE = """
import json, sys
for line in sys.stdin:
    asked = json.loads(line)
    said = {"protocol": 1, "ops": ["bids", "place"]}
    if asked["op"] == "bids":
        said = {"id": asked["id"], "weights": [[1] * (mine + 1) for mine in asked["mine"]]}
    if asked["op"] == "place":
        said = {"id": asked["id"], "squares": [asked["board"].index(".")] * len(asked["mine"])}
    print(json.dumps(said), flush=True)
"""


def test_javascript_and_the_protocol_score_as_python_does(audit, need):
    need("node")
    due = audit(write("e.py", UNIFORM), **START).engine.strength
    assert audit(write("e.js", JAVASCRIPT), **START).engine.strength == due
    assert audit(cmd=f"{sys.executable} {write('bare.py', BARE)}", **START).engine.strength == due


@pytest.mark.slow
@pytest.mark.parametrize("name", ["e.js", "bare.py"])
def test_not_a_number_is_a_finding_there_too(audit, need, name):
    need("node")
    write("e.js", JAVASCRIPT.replace("fill(1)", "fill(NaN)"))
    write("bare.py", BARE.replace("[[1] *", "[[float('nan')] *"))
    named = {"engine": name} if name == "e.js" else {"cmd": f"{sys.executable} {name}"}
    assert audit(**named, **START).findings[0].cause == "weight_not_finite"


@pytest.mark.slow
def test_the_gate_holds_the_margin_against_the_best_opponent_too(audit):
    gate = START | {"compare": "strength", "baseline": "b.json"}
    assert audit(write("half.py", HALF), update_baseline=True, **gate).exit_code == 0
    report = audit(best_dice_but(), update_baseline=True, **gate)
    assert "best" in report.baseline.strength_change.rose
    worse = best_dice_but(A_TENTH_ON_ALL_IN)
    assert audit(worse, **gate).baseline.strength_change.fell[0] == "best"
    report = audit(worse, margin=0.1, **gate)
    assert (report.exit_code, "best opponent moved by -0.0" in report.verdict) == (0, True)
    assert audit("half.py", **gate).exit_code == 1


@pytest.mark.slow
def test_sampled_scores_are_not_compared_with_those_of_dice(audit, bidcheck):
    gate = START | {"compare": "strength", "baseline": "b.json"}
    write("r.py", "import random\n" + HALF.replace("m // 2", "random.randint(0, m)"))
    assert audit("r.py", update_baseline=True, **gate).exit_code == 0
    assert audit(best_dice_but(), **gate).exit_code == 2
    done = bidcheck("compare", "r.py", "dice.py", *flags(START))
    assert (done.returncode, "can only be sampled" in flat(done.stderr)) == (2, True)


@pytest.mark.parametrize(
    ("bodies", "says"),
    [
        ({"bids": A_TENTH_ON_ALL_IN}, "New: it bids"),
        slow({"place": A_POOR_SQUARE}, "New: it takes square 0."),
    ],
)
def test_compare_shows_the_changed_decision(bidcheck, bodies, says):
    old, new = best_dice_but(name="old.py"), best_dice_but(**bodies)
    done = bidcheck("compare", old, new, *flags(START), "--json=c.json")
    record = read_json("c.json")
    assert (done.returncode, record["changed_mix"]["board"]) == (1, "....")
    assert says in flat(done.stdout)
    assert record["old"]["exploitability"] < 1e-6 < record["new"]["exploitability"]
    assert bidcheck("compare", new, old, *flags(START)).returncode == 0


@pytest.mark.slow
def test_compare_takes_an_engine_with_play_on_either_side(bidcheck):
    plays, mixes = write("half.py", HALF), best_dice_but()
    assert "is stronger" in flat(bidcheck("compare", plays, mixes, *flags(START)).stdout)
    done = bidcheck("compare", mixes, plays, *flags(START))
    assert (done.returncode, "New: it bids always 2, for square 0." in flat(done.stdout)) == (
        1,
        True,
    )


@pytest.mark.slow
def test_pytest_gates_it_and_every_report_shows_the_finding(folder):
    reports = {"json": "r.json", "html": "r.html", "markdown": "r.md", "junit": "r.xml"}
    given = flags(START | reports | {"engine": best_dice_but(A_TENTH_ON_ALL_IN)}, "--bidcheck-")
    assert forked.run("pytest", "-n2", *given).returncode == 1
    assert all("exploitable" in (folder / name).read_text() for name in reports.values())
    best_dice_but()
    assert forked.run("pytest", *given).returncode == 0
