import ast
import os
import shutil
import sys

import pytest
from support import (
    EXAMPLES,
    ROOT,
    SHELF,
    SMALL,
    TINY,
    WINDOWS,
    S,
    flags,
    flat,
    found,
    not_on_windows,
    read_json,
    variant,
    write,
)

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
@pytest.mark.system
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
    [
        ("./absent", "cannot run ./absent"),
        ("'open", "cannot read"),
        (f"'{sys.executable}' -c exit(1)", "status 1"),
    ],
)
@pytest.mark.system
def test_a_command_that_cannot_be_run(audit, cmd, message):
    with pytest.raises(BidcheckError, match=message) as stop:
        audit(cmd=cmd, **TINY)
    assert stop.value.exit_code == 2


def test_without_node_the_message_says_so(audit, monkeypatch):
    monkeypatch.setitem(os.environ, "PATH", "")
    with pytest.raises(BidcheckError, match=r"needs Node\.js"):
        audit(EXAMPLES / "engine.js")


@pytest.mark.system
def test_an_engine_imports_its_neighbours_whatever_they_are_named(audit):
    names = ["solvers", "checks", "bidcheck", "json", "random", "numbers", "msgspec", "traceback"]
    for name in names:
        write(f"bot/{name}.py", "MINE = True\n")
    shutil.copy(SHELF / "reference.py", "bot")
    imports = "".join(f"import {name}; assert {name}.MINE\n" for name in names)
    write("bot/main.py", f"{imports}from reference import play, setup\n")
    assert audit("bot/main.py", **TINY).status == "pass"


@pytest.mark.system
def test_a_module_is_found_from_the_working_directory(audit):
    write("game/__init__.py", "")
    shutil.copy(SHELF / "reference.py", "game")
    write("game/bot.py", "from .reference import play, setup\nNAME = 'my bot'\n")
    report = audit("game.bot", **TINY)
    assert (report.status, report.engine.name) == ("pass", "my bot")


@pytest.mark.system
def test_an_engine_runs_elsewhere_in_the_callers_folder_and_may_print(audit, folder):
    top = f"import os, sys; assert os.getpid() != {os.getpid()}; open('ran', 'w'); sys.stdin.read()"
    engine = variant("print({'bid': bid}, end=''); os.write(1, b'{')", top=top)
    assert audit(engine, **TINY).status == "pass"
    assert (folder / "ran").exists()


def test_declared_rules_are_used_unless_the_user_chose_others(audit, bidcheck):
    engine = variant("", top='RULES = {"pot": 200, "ties": "alternate", "min_bid": 0}')
    with pytest.raises(BidcheckError, match=r"Pass --pot 200 --ties alternate$"):
        audit(engine, **TINY)
    assert bidcheck("audit", engine, "--board=1x3", "--ties=o").returncode == 2
    report = audit(engine, board="1x3", token="X", stake=7)
    assert (report.rules.pot, report.rules.ties) == (200, "alternate")
    assert "--pot=200" in report.findings[0].replay
    assert "200 coins" in bidcheck("match", engine, "fixed", "--board=1x3", "--token=X").stdout
    with pytest.raises(BidcheckError, match="do not exist: coins"):
        audit(variant("", top='RULES = {"coins": 100}'), **TINY)


@pytest.mark.slow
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
@pytest.mark.system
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
    done = bidcheck(*words)
    assert (done.returncode, "1x3, 8 coins" in done.stdout) == (1, True)


@pytest.mark.parametrize(
    "prelude",
    [
        'require("fs").writeSync(1, ".");',
        'require("readline").createInterface({ input: process.stdin }).on("close", process.exit);',
        "if (!module.parent) process.exit(9);",
        "if (require.main === module) process.exit(9);",
    ],
)
@pytest.mark.system
def test_javascript_has_streams_of_its_own_and_is_loaded_as_require_would(audit, need, prelude):
    need("node")
    source = (
        f"{prelude}\nexports.play = (b, s, mine) => {{ {prelude} return [mine, b.indexOf('.')]; }};"
    )
    report = audit(write("engine.js", source), board="1x2", pot=2)
    assert (report.status, report.engine.share_judged) == ("pass", 1)


@pytest.mark.slow
@pytest.mark.system
def test_a_long_response_does_not_wait_for_the_next(audit, need):
    need("node")
    source = """
        exports.play = (board, seat, mine) => {
          if (mine === 0 && board.split(".").length === 3 && seat === "X" && slow-- > 0) {
            Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 1200);
          }
          return [mine, board.indexOf(".")];
        };
        let slow = require("fs").existsSync("seen") ? 0 : 3;
        require("fs").writeFileSync("seen", "");
    """
    report = audit(write("engine.js", source), board="1x3", pot=16384, timeout=2.3)
    assert (report.fault, report.engine.restarts) == (None, 0)


@pytest.mark.system
def test_javascript_that_crashes_in_a_callback_does_not_pass(audit, need):
    need("node")
    source = (
        "exports.play = (b) => { Promise.reject(new Error('no')); return [0, b.indexOf('.')]; };"
    )
    assert audit(write("engine.js", source), board="1x2", pot=2).exit_code == 3


@pytest.mark.system
def test_an_engine_runs_in_its_own_environment_without_msgspec(audit, shell, folder):
    shell(sys.executable, "-m", "venv", "--without-pip", "own")
    (packages,) = folder.glob("own/**/site-packages")
    write(
        packages / "only_there.py", "import importlib.util as u; assert not u.find_spec('msgspec')"
    )
    engine = variant("if mine == 5: bid = float('nan')", top="import only_there")
    with pytest.raises(BidcheckError, match="--python"):
        audit(engine, **TINY)
    python = r"own\Scripts\python" if WINDOWS else "own/bin/python"
    assert set(found(audit(engine, python=python, **TINY))) == {"illegal"}


def test_an_interpreter_that_cannot_freeze_its_garbage_collector_will_do(audit, monkeypatch):
    write("like_pypy/sitecustomize.py", "import gc; del gc.freeze")
    monkeypatch.setenv("PYTHONPATH", "like_pypy")
    assert (
        audit(variant("", top="import gc; assert not hasattr(gc, 'freeze')"), **TINY).status
        == "pass"
    )


def test_the_python_host_is_python_3_9():
    source = (ROOT / "checks" / "engines" / "hosts" / "python_host.py").read_text()
    tree = ast.parse(source, feature_version=(3, 9))
    imported = {
        alias.name for node in tree.body if isinstance(node, ast.Import) for alias in node.names
    }
    assert {name.partition(".")[0] for name in imported} <= sys.stdlib_module_names


@pytest.mark.parametrize("marked", [True, False])
@pytest.mark.system
def test_a_file_inside_a_package_loads_with_its_relative_imports(audit, marked):
    for package in ("src/pkg", "src/pkg/bots") if marked else ():
        write(f"{package}/__init__.py", "")
    write(
        "src/pkg/bots/engine.py",
        "from ..reference import play\nfrom . import other\nsetup = other.setup",
    )
    write("src/pkg/bots/other.py", "from ..reference import setup")
    shutil.copy(SHELF / "reference.py", "src/pkg")
    assert audit("src/pkg/bots/engine.py", **TINY).status == "pass"


@pytest.mark.parametrize("method", [pytest.param("forkserver", marks=not_on_windows), "spawn"])
@pytest.mark.system
def test_an_engine_with_a_dot_in_its_name_may_have_a_process_pool(audit, method):
    top = f"""
        import multiprocessing
        def work(): return 7
        def setup(rules):
            ref.setup(rules)
            with multiprocessing.get_context("{method}").Pool(1) as pool:
                assert pool.apply_async(work).get(20) == 7
    """
    assert audit(variant("", "bot.v2.py", top), **TINY).status == "pass"


@pytest.mark.slow
def test_numpy_is_seeded_before_the_engine_imports_it(audit):
    top = "import numpy; WEIGHTS = numpy.random.rand(65)"
    engine = variant("bid = int(mine * WEIGHTS[mine])", top=top)
    first, again, other = (audit(engine, seed=seed, jobs=2, **SMALL) for seed in (1, 1, 2))
    assert first.engine.repeatable
    assert found(first) == found(again) != found(other)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("language", "program"), [("java", "javac"), ("rust", "rustc"), ("c", "cc")]
)
def test_a_starter_on_the_bare_protocol_plays_as_the_python_one(
    bidcheck, shell, need, audit, language, program
):
    need(program)
    rules = S | {"ties": "last-winner", "payment": "poorman"}
    told = bidcheck("init", language, *flags(rules)).stdout
    done = shell("sh", "-c", f"{told.partition('Next: ')[2].strip()} --json r.json")
    assert (done.returncode, done.stderr) == (1, "")
    bidcheck("init", "python")
    assert read_json("r.json")["engine"]["counts"] == audit("engine.py", **rules).engine.counts
