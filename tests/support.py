"""Paths, small games and generated rules for the tests."""

import json
import pickle
import re
import shutil
import signal
import subprocess
import sys
import time
from contextlib import nullcontext
from functools import cache
from itertools import product
from pathlib import Path
from textwrap import dedent
from types import SimpleNamespace

import pytest
from hypothesis import strategies as st

from bidcheck.checks.ask.answers import Batch
from bidcheck.checks.baselines.registry import open_baseline
from bidcheck.checks.cross.run import CrossChecker
from bidcheck.checks.judge.log import Log
from bidcheck.checks.library import Game
from bidcheck.checks.settings.parsing import parse
from bidcheck.checks.truth.processes import attempt, solve_by
from bidcheck.checks.truth.solutions import Solutions
from bidcheck.solvers.brute.selfplay import self_play
from bidcheck.solvers.brute.solve import solve
from bidcheck.solvers.rules import CHOICES, Rules

ROOT = Path(__file__).parent.parent
EXAMPLES = ROOT / "examples"
SHELF = ROOT / "tests" / "shelf"
PAGES = {path.name: path for path in [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]}
WINDOWS = sys.platform == "win32"
not_on_windows = pytest.mark.skipif(WINDOWS, reason="it needs what only POSIX has")
only_on_windows = pytest.mark.skipif(not WINDOWS, reason="it is about Windows")

# Two rows of three: whole prices, wins, draws and losses, in a hundredth of the decisions.
SMALL = {"board": "2x3", "pot": 64}
# One row, for tests that need some faults but no particular ones.
ROW = {"board": "1x4", "pot": 16}
TINY = {"board": "1x3", "pot": 8}


def flags(options, prefix="--"):
    return [f"{prefix}{name.replace('_', '-')}={value}" for name, value in options.items()]


def write(name, text):
    path = Path(name)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(dedent(text), encoding="utf-8")
    return name


def variant(body, name="engine.py", top=""):
    """An engine in the working directory: the reference's `bid, square`, then the given body."""
    shutil.copy(SHELF / "reference.py", ".")
    head = f"import reference as ref\nsetup = ref.setup\n{dedent(top)}\n"
    head += "def play(board, seat, mine, theirs):"
    lines = ["bid, square = ref.play(board, seat, mine, theirs)", *dedent(body).splitlines()]
    return write(name, "\n    ".join([head, *lines, "return bid, square\n"]))


def read_json(name):
    return json.loads(Path(name).read_text(encoding="utf-8"))


def found(report):
    return {kind: count for kind, count in report.engine.counts.items() if count}


def flat(text):
    """Terminal output without its line breaks."""
    return " ".join(text.split())


def doc_blocks(page):
    return re.findall(r"^```(.*?)\n(.*?)^```", PAGES[page].read_text(), re.DOTALL | re.MULTILINE)


def console_steps(text):
    """Each command, and a pattern for the output that is shown, where `...` is any text."""
    for step in text.split("$ ")[1:]:
        command, _, shown = step.partition("\n")
        parts = (re.escape(part.strip()) for part in flat(shown).split("..."))
        yield command, re.compile(".*".join(parts))


@st.composite
def boards_and_lines(draw, most_cells):
    cells = draw(st.integers(1, most_cells))
    line = st.sets(st.integers(0, cells - 1), min_size=min(2, cells), max_size=3)
    lines = draw(st.lists(line.map(sorted).map(tuple), max_size=5, unique=True))
    return {"rows": 1, "columns": cells, "lines": tuple(lines)}


@st.composite
def priced_games(draw):
    game = draw(boards_and_lines(6))
    pot = 2 ** game["columns"] * draw(st.integers(1, 3))
    return Rules(pot=pot, ties=draw(st.sampled_from("ox")), **game)


@st.composite
def rule_sets(draw, most_cells=5, largest_pot=7):
    return Rules(
        pot=draw(st.integers(0, largest_pot)),
        **{name: draw(st.sampled_from(choices)) for name, choices in CHOICES.items()},
        **draw(boards_and_lines(most_cells)),
    )


class SolversHere(nullcontext):
    """In place of `SolverProcesses`, without the cost of its processes."""

    def __init__(self, rules):
        self.rules, self.enter_result = rules, self

    def finish(self):
        return {name: attempt(solve_by, name, self.rules) for name in ("exact", "integer")}


def solved_here(rules):
    return CrossChecker(SolversHere(rules))


def solutions_here(rules):
    """Not yet compared."""
    brute = solve(rules)
    return Solutions(brute, self_play(brute), solve_by("integer", rules), *solve_by("exact", rules))


def solved_game(rules):
    solved = solved_here(rules)
    assert solved.cross_check().passed, solved.cross_check().examples[0]
    return solved.game


def javascript_variant(*changes):
    """The example JavaScript engine with edits: the quickest way through the real game."""
    source = (EXAMPLES / "engine.js").read_text()
    for right, wrong in changes:
        assert source.count(right) == 1
        source = source.replace(right, wrong)
    return write("engine.js", source)


WEAK = 'def play(b, s, m, t): return min(m, 1), b.index(".")\n'
HALF = 'def play(b, s, m, t): return m // 2, b.index(".")\n'
S = {"board": "2x3", "pot": 16}
# Lines for `half_but`. From stake 8, X comes to that state only by opening on square 5, and rarely.
TWO_OPENINGS = "if b == '......' and random.random() < 0.5: return m // 2, 5"
FORFEITS_AFTER_ONE = f"{TWO_OPENINGS}\n    if (b, m) == ('.O.O.X', 15): return 99, 0"


def half_but(line, name="new.py"):
    """An engine that bids half its purse for the first free square, after one line of its own."""
    return write(name, "import random\n" + HALF.replace(": return", f":\n    {line}\n    return"))


def good_but(body, name="engine.py", top="", **rules):
    """Perfect under S and some other rules, with a body that may return something else.

    It plays from a table, which spares each of its processes the solving.
    """
    Path("good.pickle").write_bytes(_perfect_table(tuple(sorted((S | rules).items()))))
    head = (
        f"import os, pickle, time\ngood = pickle.load(open('good.pickle', 'rb'))\n{dedent(top)}\n"
    )
    lines = [*dedent(body).splitlines(), "return good[board, seat, mine, theirs, token]\n"]
    head += "def play(board, seat, mine, theirs, token=False):"
    return write(name, "\n    ".join([head, *lines]))


@cache
def _perfect_table(options):
    game, questions = _game_and_questions(options)
    return pickle.dumps({question: game.play(*question) for question in questions})


def _game_and_questions(options):
    solved = solved_game(parse(dict(options)).rules)
    game, states = Game(solved), solved.states
    purses = zip(
        states.mine.tolist(), states.theirs.tolist(), (states.holds == 1).tolist(), strict=True
    )
    boards = filter(solved.boards.goes_on, solved.boards.names)
    return game, [(board, seat, *state) for board, seat, state in product(boards, "XO", purses)]


# Both seats pay, and from stakes 2 to 6 best play needs chance.
MIXED = {"board": "1x4", "pot": 8, "payment": "all-pay-richman"}
UNIFORM = "def bids(b, s, m, t): return [1] * (m + 1)\ndef place(b, s, m, t): return b.index('.')\n"


def best_dice_but(bids="", place="", name="dice.py", top="", **rules):
    """Best play under MIXED and some other rules, from a table. Each body may return otherwise."""
    Path("dice.pickle").write_bytes(_dice_table(tuple(sorted((MIXED | rules).items()))))
    lines = [f"import os, pickle, random\nbest = pickle.load(open('dice.pickle', 'rb'))\n{top}"]
    for at, (op, body) in enumerate({"bids": bids, "place": place}.items()):
        lines += [
            f"def {op}(board, seat, mine, theirs, token=False):",
            f"    due = best[board, seat, mine, theirs, token][{at}]",
            *(f"    {line}" for line in dedent(body).splitlines()),
            "    return due\n",
        ]
    return write(name, "\n".join(lines))


@cache
def _dice_table(options):
    game, questions = _game_and_questions(options)
    return pickle.dumps({one: (game.mix(*one), game.place(*one)) for one in questions})


def states_baseline(name, game, **options):
    """As a whole audit of an engine that answers every kind of question would open it."""
    settings, ops = parse(options), ["play", "outcome", "price"]
    source = SimpleNamespace(settings=settings, ops=ops, coverage=settings.coverage(ops), name="")
    baseline = open_baseline(name, Path.cwd(), source)
    baseline.mark(Log(game, source.coverage))
    return baseline


def grades_on(baseline, op, seat, board):
    game = baseline._log.game
    return baseline.grades([Batch(seat, op, game.boards.numbers[board], game.states.all, ())])


def slow(*values):
    """A case of a parametrized test that only `make test-all` runs."""
    return pytest.param(*values, marks=pytest.mark.slow)


_CTRL_C = """
import ctypes, sys
kernel = ctypes.windll.kernel32
kernel.FreeConsole()
assert kernel.AttachConsole(int(sys.argv[1]))
kernel.SetConsoleCtrlHandler(None, True)
kernel.GenerateConsoleCtrlEvent(0, 0)
"""


def press_ctrl_c(process):
    """On Windows it goes to a whole console. `shell` gives a running process one of its own."""
    if WINDOWS:
        subprocess.run([sys.executable, "-c", _CTRL_C, str(process.pid)], check=True)
    else:
        process.send_signal(signal.SIGINT)


def wait_until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)
