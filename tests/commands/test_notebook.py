"""Engines in the caller's own process, matches from Python, and records that draw themselves."""

import importlib
import itertools
import pickle
import random
import re
import sys
import threading
from types import SimpleNamespace

import msgspec
import numpy as np
import pytest
from support import EXAMPLES, HALF, MIXED, TINY, S, flags, flat, found, read_json, wait_until, write

import bidcheck as library

pytestmark = pytest.mark.usefixtures("folder", "solved_once")


def half(board, seat, mine, theirs):
    return mine // 2, board.index(".")


def stingy(board, seat, mine, theirs):
    return 0, board.index(".")


def any_bid(board, seat, mine, theirs):
    return random.randint(0, mine), board.index(".")


async def waits(*state):
    return half(*state)


def quits(*state):
    sys.exit()


REMEMBERS = SimpleNamespace(STATEFUL=True, play=half)


class Bot:
    RULES = {"pot": 16, "rows": 2, "columns": 3}
    __slots__ = ()

    def play(self, *state):
        return half(*state)

    @property
    def costly(self):
        raise AssertionError("a property was run")


@pytest.mark.slow
def test_a_function_an_object_and_a_module_are_judged_as_the_file_is(monkeypatch):
    due = library.audit(write("half_bot.py", HALF), strength=True, **S)
    monkeypatch.syspath_prepend(".")
    engines = {
        "half()": half,
        "Bot()": Bot(),
        "half_bot (module)": importlib.import_module("half_bot"),
    }
    for name, engine in engines.items():
        report = library.audit(engine, strength=True, **({} if name == "Bot()" else S))
        assert (report.engine.name, report.status, found(report)) == (name, "fail", found(due))
        assert report.engine.strength == due.engine.strength
        assert [(f.id, f.replay) for f in report.findings] == [(f.id, []) for f in due.findings]


def test_a_perfect_closure_passes_and_one_slip_fails():
    game = library.solve(**S)
    assert library.audit(game.play, **S).status == "pass"
    slip = library.audit(lambda *s: (9, 0) if s == ("......", "X", 8, 8) else game.play(*s), **S)
    assert found(slip) == {"illegal": 1}


def test_a_random_function_is_seeded_and_the_callers_numbers_are_put_back():
    finders, before = [*sys.meta_path], (random.getstate(), np.random.get_state()[1].tolist())
    first, second = (library.audit(any_bid, **TINY) for _ in range(2))
    assert first.engine.repeatable and first.findings == second.findings
    assert before == (random.getstate(), np.random.get_state()[1].tolist())
    assert finders == sys.meta_path


def test_an_object_with_a_memory_plays_live_games_and_one_with_dice_is_scored():
    told = []
    bot = SimpleNamespace(STATEFUL=True, play=half, on_auction=told.append)
    assert library.audit(bot, games=4, **TINY).engine.games == 4 and told
    game = library.solve(**MIXED)
    assert library.audit(SimpleNamespace(bids=game.mix, place=game.place), **MIXED).status == "pass"


def test_a_function_that_raises_or_exits_does_not_pass():
    def exits(board, seat, mine, theirs):
        return sys.exit("enough") if mine == 3 else half(board, seat, mine, theirs)

    report = library.audit(lambda *state: 1 / 0, **TINY)
    assert report.status == "fail" and "ZeroDivisionError" in report.findings[0].error
    report = library.audit(exits, **TINY)
    assert report.status == "incomplete" and "SystemExit: enough" in report.fault.stderr
    assert report.fault.asked.purses == [(3, 5)]


@pytest.mark.slow
def test_a_function_that_hangs_is_stopped():
    def spins(board, seat, mine, theirs):
        for _ in itertools.count():
            pass

    threads = threading.active_count()
    assert "no reply within 0.2 s" in library.audit(spins, timeout=0.2, **TINY).fault.reason
    wait_until(lambda: threading.active_count() <= threads)


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: library.audit(Bot), r"is a class. Give an object of it: Bot\(\)"),
        (
            lambda: library.audit(Bot().play),
            r"play\(\) by itself would be judged without its RULES",
        ),
        (lambda: library.match(REMEMBERS, REMEMBERS), "cannot be both players"),
        (lambda: library.compare(REMEMBERS, REMEMBERS), "cannot be both players"),
        (lambda: library.audit(waits), "cannot load waits"),
        (lambda: library.match(half, quits, **TINY), r"quits\(\) failed: it exited"),
        (lambda: library.audit(7), "7 is none of those"),
        (lambda: library.audit(re), "is none of those"),
        (lambda: library.audit(half, jobs=2), "runs in this process"),
        (lambda: library.audit(half, cmd="cat"), "runs in this process"),
        (lambda: library.compare(half, half, old_folder="."), "give OLD as a path"),
        (lambda: library.match(half, "human"), "'human' is neither"),
        (lambda: library.match(half, half, stake=3), "match has no option 'stake'"),
        (
            lambda: library.match(half, half, games=1),
            "games cannot be 1: expected a whole number >= 2",
        ),
        (lambda: library.match(half, half, stakes=(9, 3)), "must be N or LOW-HIGH"),
    ],
)
def test_bad_input_names_its_cause(call, cause):
    with pytest.raises(library.BidcheckError, match=cause):
        call()


def test_a_match_has_the_fields_of_its_json(bidcheck):
    bidcheck(
        "match", write("half_bot.py", HALF), "fixed", "--stakes=6-9", "--json=m.json", *flags(S)
    )
    stored = read_json("m.json")
    for stakes in ("6-9", (6, 9), range(6, 10)):
        match = library.match(half, "fixed", stakes=stakes, **S)
        assert msgspec.json.decode(msgspec.json.encode(match)) == stored | {
            "players": ["half()", "fixed"]
        }
    assert match.exact and 0 < match.rates["draw"] < 1
    assert library.match(any_bid, half, stakes=8, games=np.int64(20), **S).games == 20


@pytest.mark.slow
def test_two_functions_of_one_name_are_told_apart():
    old, new = (lambda *state, f=f: f(*state) for f in (half, stingy))
    assert library.compare(old, new, **S).weaker and not library.compare(old, old, **S).weaker
    verdict = library.compare(old, new, **S).verdict
    assert verdict.startswith("the new <lambda>() is weaker than the old <lambda>()")


@pytest.mark.slow
def test_a_report_of_a_function_is_replayed_with_its_file(bidcheck):
    finding = library.audit(half, json="r.json", **S).findings[0].id
    assert "Name its file with --engine" in flat(bidcheck("replay", "r.json", finding).stderr)
    assert bidcheck("replay", "r.json", finding, "--engine", write("b.py", HALF)).returncode == 1


@pytest.mark.slow
def test_each_record_is_a_few_lines_and_draws_itself_with_an_engines_text_as_text():
    text = "<img src=x onerror=alert(1)> $x^2$ \x1b[31m"

    def play(board, seat, mine, theirs):
        if mine == 1:
            raise ValueError(text)
        return text if mine == 2 else mine, board.index(".")

    bot, game = SimpleNamespace(NAME=text, play=play), library.solve(**S)
    report = library.audit(bot, strength=True, **S)
    by_kind = {finding.kind: pickle.loads(pickle.dumps(finding)) for finding in report.findings}
    with_text = [report, by_kind["error"], by_kind["illegal"], library.match(bot, half, **S)]
    others = [library.compare(half, bot, **S), game, game.show("X..O..", "O", 9, 7)]
    for record in with_text + others:
        drawn = record._repr_html_()
        assert 1 <= len(repr(record).splitlines()) <= 12 and "\x1b" not in repr(record) + drawn
        assert drawn.startswith('<div class="bidcheck tex2jax_ignore mathjax_ignore">')
        assert "<img" not in drawn and "<script" not in drawn
        assert 'class="board"' in drawn or isinstance(record, library.Match)
    assert all("&lt;img src=x" in record._repr_html_() for record in with_text)
    assert "The game is over, and X wins." in repr(game.show("XXX...", "X", 9, 7))


@pytest.mark.slow
def test_the_example_notebook_runs():
    import nbclient
    import nbformat

    notebook = nbformat.reads((EXAMPLES / "tour.ipynb").read_text(), as_version=4)
    nbclient.execute(notebook, timeout=300)
    last = [cell.outputs[-1] for cell in notebook.cells if cell.cell_type == "code"]
    assert len(last) >= 5
    assert all('class="bidcheck' in output.data["text/html"] for output in last)
    assert "is stronger than" in "".join(output.data["text/plain"] for output in last)
