"""`bidcheck compare`, and the decision that it blames."""

from pathlib import Path

import pytest
from support import (
    EXAMPLES,
    FORFEITS_AFTER_ONE,
    HALF,
    TWO_OPENINGS,
    WEAK,
    S,
    flags,
    flat,
    good_but,
    half_but,
    read_json,
    slow,
    write,
)

import bidcheck as library
from bidcheck.checks.model.referee import positions
from bidcheck.checks.report.change_words import what_changed
from bidcheck.checks.report.game_words import beginning


@pytest.fixture
def compare(folder, solved_once):
    return lambda old, new, **options: library.compare(old, new, **S | options)


@pytest.mark.slow
def test_off_by_one_is_weaker_than_the_example(compare):
    found = compare(
        EXAMPLES / "engine.py", EXAMPLES / "off_by_one.py", board="3x3", pot=512, seat="O"
    )
    assert (found.weaker, found.change.fell, found.old) == (True, ["best"], found.perfect)
    assert found.old.best - found.new.best == pytest.approx(0.5 / 513)
    assert (found.costliest.game.stake, found.costliest.game.result) == (246, "draw")


def test_the_command_gives_the_verdict_as_exit_code_text_and_json(bidcheck):
    old, new = good_but(""), write("weak.py", WEAK)
    done = bidcheck("compare", old, new, "--json=c.json", *flags(S))
    record = read_json("c.json")
    assert (done.returncode, record["schema"], record["weaker"]) == (1, 1, True)
    assert record["old"]["overall"] > record["new"]["overall"]
    assert f"FAIL {record['verdict']}" in flat(done.stdout) and "changed >" in done.stdout
    done = bidcheck("compare", new, old, "--json=c.json", *flags(S))
    assert (done.returncode, read_json("c.json")["costliest"]) == (0, None)
    assert "engine.py is stronger than weak.py" in flat(done.stdout)
    assert not Path("c.json.bak").exists()


@pytest.mark.slow
@pytest.mark.parametrize("wrong", ["--sead=3", "--stake=99", "--margin=-1"])
def test_a_refused_call_leaves_no_earlier_pass(bidcheck, wrong):
    words = ("compare", "fixed", "perfect", "--json=c.json", *flags(S))
    assert bidcheck(*words).returncode == 0
    assert bidcheck(*words, wrong).returncode == 2
    assert "weaker" not in read_json("c.json")


@pytest.mark.slow
def test_it_takes_the_starts_and_the_margin_of_the_gate_from_the_settings(bidcheck):
    write("bidcheck.toml", 'board = "2x3"\npot = 16\nseat = "O"\nstake = 8\nmargin = 0.25')
    bidcheck("compare", "perfect", "fixed", "--json=c.json")
    record = read_json("c.json")
    assert (record["seats"], record["stake"]) == (["O"], 8)
    assert record["change"]["allowed"]["overall"] == 0.25


@pytest.mark.parametrize(
    "rules", [{}, slow({"ties": "toss"}), slow({"ties": "rebid"}), slow({"ties": "advantage"})]
)
def test_the_blame_goes_to_the_change_that_costs_most_and_not_to_the_first(compare, rules):
    body = """
        if board == '......': return good[board, seat, mine, theirs, token][0], 4  # as good as 1
        if board == 'O...X.': return 0, 1
        if board == 'OOX.XO': return 0, 3  # a blunder that is rarely met
    """
    found = compare(good_but("", **rules), good_but(body, "new.py", **rules), seat="X", **rules)
    changed = found.costliest
    assert found.weaker
    assert (changed.board, changed.new.bid, changed.new.square) == ("O...X.", 0, 1)
    assert positions(found.rules, changed.game)[changed.game.at] == changed.position
    assert changed.game.auctions[changed.game.at].x_bid == 0


def test_a_first_forfeit_is_shown_even_where_it_costs_little(compare):
    new = half_but("if b == 'O....O': raise ValueError")
    found = compare(write("old.py", HALF), new, margin=0.5)
    assert (found.change.fell, found.costliest.board) == (["forfeits"], "O....O")
    assert found.costliest.new.forfeits and found.costliest.game.forfeit


@pytest.mark.slow
@pytest.mark.parametrize("memory", ["STATEFUL = True", "import random\nrandom.seed = lambda _: 0"])
def test_if_one_must_be_sampled_both_are_and_a_pair_of_games_shows_where(compare, memory):
    lapse = "1" if "STATEFUL" in memory else "random.random() < 0.9"
    new = good_but(f"if board == '......' and {lapse}: return mine, 0", "new.py", top=memory)
    found = compare(good_but(""), new, games=100, stake=10, seat="X")
    assert [one.games for one in (found.old, found.new, found.perfect)] == [100] * 3
    assert (found.weaker, found.new.exact, found.new.error) == (True, False, pytest.approx(0.05))
    assert (found.costliest.board, found.costliest.new.bid) == ("......", 10)


@pytest.mark.slow
def test_the_same_seeds_give_a_random_player_the_same_games(compare):
    found = compare("random+random", "random+random", games=40)
    assert found.old == found.new != compare("fixed", "random+random", games=40, seed=1).new


@pytest.mark.parametrize(
    ("new", "options", "says"),
    [
        ("human", {}, "is neither"),
        (3, {}, "is none of those"),
        ("absent.py", {}, "cannot find"),
        ("fixed", {"old_folder": 3}, "folder cannot be"),
        ("fixed", {"scope": "all"}, "no option 'scope'"),
        ("random+random", {"games": 3}, "10 or more"),
    ],
)
def test_refusals(compare, new, options, says):
    with pytest.raises(library.BidcheckError, match=says):
        compare("perfect", new, **options)


@pytest.mark.slow
def test_an_engine_that_dies_gives_no_verdict(bidcheck):
    dying = good_but("if board == 'O.....': os._exit(1)")
    for which, players in (("new", ("fixed", dying)), ("old", (dying, write("bot.py", HALF)))):
        done = bidcheck("compare", *players, *flags(S))
        assert (done.returncode, f"(the {which} one)" in flat(done.stderr)) == (3, True)


@pytest.mark.slow
def test_an_old_engine_in_another_checkout_runs_there(compare, monkeypatch):
    for checkout, share in (("old", 2), ("new", 99)):
        write(f"{checkout}/share.txt", str(share))
        write(f"{checkout}/bot.py", "N = int(open('share.txt').read())\n" + HALF.replace("2", "N"))
    monkeypatch.chdir("new")
    assert compare("bot.py", "bot.py", old_folder="../old").weaker
    assert "--old-folder" in compare("../old/bot.py", "bot.py").verdict
    monkeypatch.setenv("PYTHONPATH", str(Path.cwd()))
    for checkout in ("old", "new"):
        write(f"../{checkout}/inner/entry.py", "from bot import play")
    write("bot.py", HALF.replace("2", "99"))
    assert "PYTHONPATH" in compare("inner/entry.py", "inner/entry.py", old_folder="../old").verdict
    with pytest.raises(library.BidcheckError, match="a path from that folder"):
        compare(Path("bot.py").resolve(), "bot.py", old_folder="../old")


@pytest.mark.slow
def test_a_sample_that_misses_a_forfeit_does_not_say_that_it_is_gone(compare):
    old = half_but("if (b, m) == ('.....O', 15): m = 99", "old.py")
    new = write("new.py", Path(old).read_text() + "STATEFUL = True")
    found = compare(old, new, games=10, stake=8)
    assert (found.old.forfeits, found.new.forfeits, found.change.rose) == (True, False, [])


@pytest.mark.slow
def test_a_forfeit_that_both_have_is_blamed_on_the_change_that_leads_there(compare):
    crash = "if b == '.....X': raise ValueError"
    new = half_but(f"if b == '......': return m // 2, 5\n    {crash}")
    changed = compare(
        half_but(crash, "old.py"), new, seat="X", stake=0, margin=0.9, ties="x"
    ).costliest
    assert (changed.board, changed.new.square, changed.game.forfeit) == ("......", 5, True)


@pytest.mark.slow
def test_a_rare_forfeit_of_a_random_engine_is_found_and_shown(compare):
    dice = "m -= random.random() < 0.1 < m"
    new = half_but(f"if (b, m) == ('.....O', 15): return 99, 1\n    {dice}")
    found = compare(half_but(dice, "old.py"), new, games=10, stake=8)
    assert (found.new.exact, found.change.fell, found.costliest.new.bid) == (
        False,
        ["forfeits"],
        99,
    )


@pytest.mark.slow
@pytest.mark.parametrize(
    "memory",
    [
        "last, kept[0] = kept.get(0, ''), b\n"
        "    if last.count('.') - b.count('.') == 1 and 'X' not in b: m = 0",
        "m = kept.setdefault((b, s, m), random.randint(0, m))",
    ],
    ids=["of the last auction", "of its own dice"],
)
def test_a_memory_that_is_not_declared_is_seen(compare, memory):
    new = write("new.py", "kept = {}\n" + Path(half_but(memory)).read_text())
    assert not compare("fixed", new, games=10, stake=8).new.exact


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(4))
def test_a_rare_forfeit_after_one_of_two_random_openings_is_shown(compare, seed):
    old, new = half_but(TWO_OPENINGS, "old.py"), half_but(FORFEITS_AFTER_ONE)
    found = compare(old, new, seat="X", stake=8, games=60, seed=seed)
    assert (found.change.fell, found.costliest.new.bid) == (["forfeits"], 99)
    is_from_there = found.costliest.game.board == found.costliest.board
    assert ("this board" in beginning(found.costliest.game)) == is_from_there


@pytest.mark.slow
@pytest.mark.parametrize(("seed", "has_changed"), [(0, False), (1, True)])
def test_a_decision_that_both_make_is_not_called_changed(compare, seed, has_changed):
    old = half_but(FORFEITS_AFTER_ONE.removeprefix(TWO_OPENINGS).strip(), "old.py")
    found = compare(old, half_but(FORFEITS_AFTER_ONE), seat="X", stake=8, games=60, seed=seed)
    assert (found.costliest.old != found.costliest.new) == has_changed
    assert ("changed decision" in what_changed(found).title) == has_changed


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(8))
def test_every_reply_to_a_random_choice_of_the_games_is_tried(compare, seed):
    choice = "if b == '......' and random.random() < 0.2: return 1, 5"
    new = half_but(f"if (b, m) == ('.O...X', 16): return 99, 0\n    {choice}")
    found = compare(half_but(choice, "old.py"), new, seat="X", stake=8, games=10, seed=seed)
    assert (found.change.fell, found.costliest.game.forfeit) == (["forfeits"], True)
