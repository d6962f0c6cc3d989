"""Each name that an engine exports is asked, or is named as not judged."""

import sys
from textwrap import dedent

import pytest
from support import TINY, WEAK, found, slow, write

from bidcheck import BidcheckError

PLAY = "play(board, seat, mine) { return [Math.min(mine, 1), board.indexOf(this.free())]; }"
BOT = f"{PLAY}, free() {{ return '.'; }}"


@pytest.mark.parametrize(
    "source",
    [
        f"export default {{ {BOT} }}; export function price() {{ return 2; }}",
        f"export default new class {{ {BOT.replace('}, ', '} ')} }}; export const price = () => 2;",
        f"const bot = {{ {BOT} }}; export const play = bot.play.bind(bot);"
        "export default { price: () => 2, free: 1 };",
    ],
    ids=["object", "class", "the other way"],
)
def test_default_and_named_exports_are_both_asked(audit, need, source):
    need("node")
    report = audit(write("engine.mjs", source), **TINY)
    assert (report.engine.ops, report.engine.left_out) == (
        ["play", "price"],
        {"unknown_name": ["free"]},
    )
    assert "wrong_price" in found(report) and "error" not in found(report)


@pytest.mark.parametrize(
    ("name", "source"),
    [
        ("engine.cjs", "module.exports = () => [99, 0]; module.exports.price = () => 1;"),
        ("engine.mjs", "export default function play() {}; export const price = () => 1;"),
    ],
)
def test_a_default_export_that_is_a_function_is_named(audit, need, name, source):
    need("node")
    assert audit(write(name, source), **TINY).engine.left_out == {"similar_name": ["default"]}


def test_a_second_play_is_named(audit, need):
    need("node")
    report = audit(
        write("engine.mjs", f"export default {{ {BOT} }}; export function play() {{}}"), **TINY
    )
    assert report.engine.left_out["similar_name"] == ["play"]


def test_the_names_of_a_python_engine(audit):
    write("solver.py", "def get_price(board, seat): return 2")
    source = """
        import os
        from functools import cache
        from solver import get_price
        LINES, outcome, Stateful, RULES, _own = [], {}, True, "pot=3", 0
        def new_game(*start): pass
        def helper(): pass
    """
    with open(write("engine.py", source), "a") as file:  # noqa: PTH123
        file.write("\n" + WEAK)
    report = audit("engine.py", **TINY)
    assert report.engine.left_out == {
        "similar_name": ["get_price", "new_game", "outcome", "Stateful", "RULES"],
        "unknown_name": ["helper", "LINES"],
    }
    assert "get_price, new_game, outcome" in report.verdict and "helper" not in report.verdict


def test_an_engine_with_nothing_to_ask_is_told_what_it_has(audit):
    with pytest.raises(BidcheckError, match="`outcome`, only move"):
        audit(write("engine.py", WEAK.replace("play", "move")), **TINY)


@pytest.mark.parametrize("name", ["setup", "new_game"])
def test_a_python_hook_that_would_never_run_is_refused(audit, name):
    with pytest.raises(BidcheckError, match=f"`{name}` is async"):
        audit(write("engine.py", f"{WEAK}STATEFUL = True\nasync def {name}(*_): pass"), **TINY)
    with pytest.raises(BidcheckError, match=f"`{name}` is a generator"):
        audit(write("engine.py", f"{WEAK}STATEFUL = True\ndef {name}(*_): yield"), **TINY)


@pytest.mark.slow
def test_so_is_a_setup_that_wraps_one(audit):
    with pytest.raises(BidcheckError, match="`setup` returned a coroutine"):
        audit(write("e.py", f"{WEAK}async def run(): pass\ndef setup(_): return run()"), **TINY)


@pytest.mark.slow
def test_a_setup_may_replace_all_exports(audit, need):
    need("node")
    source = "const play = (b) => [0, b.indexOf('.')];"
    source += "module.exports = {play, setup() { module.exports = {play, price: () => 7}; }};"
    assert list(found(audit(write("e.cjs", source), board="1x3", pot=0))) == ["wrong_price"]


@pytest.mark.slow
def test_so_is_a_generator_in_javascript(audit, need):
    need("node")
    source = "exports.play = () => [0, 0]; exports.setup = function* () {};"
    with pytest.raises(BidcheckError, match="`setup` is a generator"):
        audit(write("engine.cjs", source), **TINY)


BARE = """
    import json, sys
    for number, line in enumerate(sys.stdin):
        asked = json.loads(line)
        size = len(asked.get("mine", ()))
        square = asked.get("board", ".").index(".")
        said = dict(id=asked.get("id"), bids=[0] * size, squares=[square] * size)
        if number == 0:
            said = dict(asked, ops=["play", "prices", "ponder"], statefull=True)
        if number == ERRS_AT:
            said = dict(id=asked["id"], error="once")
        print(json.dumps(said), flush=True)
"""


def test_the_unknown_ops_and_fields_of_a_greeting(audit):
    report = audit(cmd=f"{sys.executable} {write('e.py', BARE.replace('ERRS_AT', '-1'))}", **TINY)
    assert report.engine.left_out == {
        "similar_name": ["statefull", "prices"],
        "unknown_name": ["ponder"],
    }


def test_an_error_counts_even_if_each_purse_is_answered_when_asked_again(audit):
    report = audit(cmd=f"{sys.executable} {write('e.py', BARE.replace('ERRS_AT', '3'))}", **TINY)
    errors = [finding.error for finding in report.findings if finding.kind == "error"]
    in_a_request = "once\n(That was its reply for 9 purses. It answered each one alone.)"
    assert errors == ["once", in_a_request]  # each new process errs once, also on a lone question


LATE = {
    "engine.py": """
        def play(b, s, m, t): return 0, b.index('.')
        def {hook}(*_):
            global {name}, rules
            {name}, rules = lambda *_: (-1, 0), 1
    """,
    "engine.cjs": """
        exports.play = (b) => [0, b.indexOf('.')];
        exports.{hook} = () => {{ exports.{name} = () => [-1, 0]; exports.rules = 1; }};
    """,
}


@pytest.mark.parametrize("file", ["engine.py", slow("engine.cjs")])
@pytest.mark.parametrize(
    ("hook", "name", "kind"),
    [
        ("setup", "price", "wrong_price"),
        slow("setup", "play", "illegal"),
        slow("new_game", "play", "illegal"),
    ],
)
def test_a_function_that_a_hook_binds_is_the_one_judged(audit, need, file, hook, name, kind):
    if file.endswith("js"):
        need("node")
    stateful = "STATEFUL = True" if file.endswith("py") else "exports.STATEFUL = true"
    source = dedent(LATE[file]).format(hook=hook, name=name) + stateful * (hook != "setup")
    report = audit(write(file, source), board="1x3", pot=0)
    assert (list(found(report)), report.engine.left_out) == ([kind], {})


@pytest.mark.slow
@pytest.mark.parametrize("rules", ["new Map([['pot', 9]])", "() => ({pot: 9})", "'pot 9'"])
def test_rules_in_javascript_that_cannot_be_read_are_named(audit, need, rules):
    need("node")
    source = f"exports.play = (b) => [0, b.indexOf('.')]; exports.RULES = {rules};"
    assert "RULES" in audit(write("engine.cjs", source), board="1x3", pot=0).verdict
