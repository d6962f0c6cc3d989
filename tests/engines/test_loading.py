import os
import shutil

import pytest
from support import EXAMPLES, SHELF, SMALL, TINY, flags, flat, found, variant, write

from bidcheck.checks.api import BidcheckError

LEGAL = "(board, seat, mine) => [Math.floor(Math.random() * (mine + 1)), board.indexOf('.')]"


@pytest.mark.parametrize(
    ("name", "source", "message"),
    [
        ("absent.py", None, "cannot find the engine absent.py"),
        ("engine.py", "def play(:\n", "SyntaxError"),
        ("engine.py", "def move(): pass\n", "it has no `play`"),
        ("engine.py", "import absent_module\n", "No module named 'absent_module'"),
        ("engine.py", "raise SystemExit(0)\n", "SystemExit"),
        ("engine.mjs", "\nexport function play( {\n", "SyntaxError"),
        ("engine.js", "module.exports = {};\n", "it has no `play`"),
        ("absent.module", None, "No module named 'absent'"),
        ("Bot.java", "", "is not a .py"),
    ],
)
def test_an_engine_that_cannot_be_loaded(bidcheck, need, name, source, message):
    if name.endswith("js"):
        need("node")
    if source is not None:
        write(name, source)
    done = bidcheck("audit", name.replace("Bot", "./Bot"), *flags(TINY))
    assert (done.returncode, done.stdout) == (2, "")
    assert message in flat(done.stderr)
    assert done.stderr.count("bidcheck:") == 1
    assert "Traceback" not in done.stderr


@pytest.mark.parametrize(
    ("cmd", "message"),
    [("./absent", "cannot run ./absent"), ("'open", "cannot read"), ("false", "status 1")],
)
def test_a_command_that_cannot_be_run(audit, cmd, message):
    with pytest.raises(BidcheckError, match=message) as stop:
        audit(cmd=cmd, **TINY)
    assert stop.value.exit_code == 2


def test_without_node_the_message_says_so(audit, monkeypatch):
    monkeypatch.setitem(os.environ, "PATH", "")
    with pytest.raises(BidcheckError, match=r"needs Node\.js"):
        audit(EXAMPLES / "engine.js")


def test_an_engine_imports_its_neighbours_whatever_they_are_named(audit):
    names = ["solvers", "checks", "bidcheck", "json", "random", "numbers", "msgspec", "traceback"]
    for name in names:
        write(f"bot/{name}.py", "MINE = True\n")
    shutil.copy(SHELF / "reference.py", "bot")
    imports = "".join(f"import {name}; assert {name}.MINE\n" for name in names)
    write("bot/main.py", f"{imports}from reference import play, setup\n")
    assert audit("bot/main.py", **TINY).status == "pass"


def test_a_module_is_found_from_the_working_directory(audit):
    write("game/__init__.py", "")
    shutil.copy(SHELF / "reference.py", "game")
    write("game/bot.py", "from .reference import play, setup\nNAME = 'my bot'\n")
    report = audit("game.bot", **TINY)
    assert (report.status, report.engine.name) == ("pass", "my bot")


def test_an_engine_runs_elsewhere_in_the_callers_folder_and_may_print(audit, folder):
    top = f"import os, sys; assert os.getpid() != {os.getpid()}; open('ran', 'w'); sys.stdin.read()"
    engine = variant("print({'bid': bid}, end=''); os.write(1, b'{')", top=top)
    assert audit(engine, **TINY).status == "pass"
    assert (folder / "ran").exists()


def test_declared_rules_stop_an_audit_under_others_and_name_the_flags(audit):
    engine = variant("", top='RULES = {"pot": 200, "ties": "alternate", "min_bid": 0}')
    with pytest.raises(BidcheckError, match=r"Pass --pot 200 --ties alternate$"):
        audit(engine, **TINY)
    assert audit(engine, board="1x3", pot=200, ties="alternate").engine.decisions
    with pytest.raises(BidcheckError, match="do not exist: coins"):
        audit(variant("", top='RULES = {"coins": 100}'), **TINY)


@pytest.mark.parametrize(
    ("name", "source"),
    [
        ("engine.js", f"module.exports = {{ play: {LEGAL} }}; console.log({{ debug: 1 }});"),
        ("engine.mjs", f"export const play = {LEGAL}; setInterval(() => {{}}, 1000);"),
        ("engine.mjs", f"export default {{ play: async {LEGAL} }};"),
    ],
)
def test_javascript_modules_of_each_kind_are_seeded(audit, need, name, source):
    need("node")
    first, again, other = (audit(write(name, source), seed=seed, **SMALL) for seed in (1, 1, 2))
    assert first.engine.repeatable
    assert set(found(first)) == {"win_lost", "draw_lost"}
    assert found(first) == found(again) != found(other)


def test_javascript_gets_the_token_and_may_keep_it(audit, need):
    need("node")
    source = "exports.play = (b, s, mine, t, token) => [token ? 0 : -1, b.indexOf('.'), false];"
    report = audit(write("engine.js", source), ties="advantage", **TINY)
    assert found(report)["illegal"] == report.engine.decisions // 2
    assert {f.spend for f in report.findings if f.token == f.seat} == {False}


@pytest.mark.parametrize(
    ("language", "package"), [("python", "{}"), ("js", "{}"), ("js", '{"type": "module"}')]
)
def test_init_writes_a_legal_engine_and_overwrites_nothing(
    bidcheck, audit, need, folder, language, package
):
    name = {"python": "engine.py", "js": "engine.js"}[language]
    if language == "js":
        need("node")
    write("package.json", package)
    assert bidcheck("init", language).returncode == 0
    assert set(found(audit(name, **SMALL))) == {"win_lost", "draw_lost"}
    write(name, "mine")
    assert bidcheck("init", language).returncode == 2
    assert (folder / name).read_text() == "mine"


@pytest.mark.parametrize("language", ["python", "js"])
def test_init_declares_the_rules_that_it_is_given(bidcheck, need, language):
    if language == "js":
        need("node")
    told = bidcheck("init", language, "--board=1x3", "--ties=advantage", "--pot=8").stdout
    words = told.partition("Next: bidcheck")[2].split()
    assert bidcheck(*words).returncode == 1
    assert "Pass --ties advantage" in bidcheck(*words[:2], *flags(TINY)).stderr
