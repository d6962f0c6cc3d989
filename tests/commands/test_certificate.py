import ast
import json
import sys
from pathlib import Path

import msgspec
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support import EXAMPLES, TINY, flags, write

from bidcheck.checks.certificate import check
from bidcheck.checks.certificate.write import CHECKER, certificate
from bidcheck.checks.model.progress import ignore
from bidcheck.checks.model.terms import Position
from bidcheck.solvers.rules import CHOICES, OTHER, Rules

options = {name: st.sampled_from(choices) for name, choices in CHOICES.items()}
small_rules = st.builds(
    Rules, pot=st.integers(0, 6), rows=st.just(1), columns=st.integers(3, 4), **options
)


def claims(document):
    """Each position, seat and result that a certificate has."""
    rules = check.Rules(**document["rules"])
    for board, by_seat in document["boards"].items():
        for seat, (table, _) in by_seat.items():
            for (mine, theirs, holds), (result, *_) in check.by_state(
                rules, document["tables"][table]
            ):
                token = (seat if holds else OTHER[seat]) if rules.holdings[1:] else None
                yield Position.seen_by(seat, board, mine, theirs, token), seat, result


@given(small_rules)
def test_the_checker_accepts_the_solved_game_under_any_rules(cross_checked, rules):
    record, game = cross_checked(rules)
    document = json.loads(certificate(game, ignore))
    lines = list(check.check(document))
    assert all(
        game.guarantee(position, seat) == result for position, seat, result in claims(document)
    )
    if not rules.ties_unknown:
        gap = (
            f"do not meet in {record.needs_chance:,} states"
            if record.needs_chance
            else "meet in every"
        )
        assert gap in lines[2]


def alter(document, data):
    pick, what = lambda some: data.draw(st.sampled_from(list(some))), data.draw(st.integers(0, 6))
    board, run = pick(document["boards"]), pick(pick(document["tables"]))
    entry = document["boards"][board][pick("XO")]
    if what == 0:
        run[1] = pick([-1, 0, 1, 2, 2, 2, 3])
    elif what == 1 and run[2:]:
        pick(run[2:])[pick(range(3))] += pick([-2, -1, 1, 2, 0.5])
    elif what == 2:
        entry[1][:1] = [pick(range(-1, 5))]
    elif what == 3:
        entry[0] = pick(range(-1, len(document["tables"])))
    elif what == 4:
        del document["boards"][board]
    elif what == 5:
        del run[pick([2, 3]) :]
    else:
        name = pick([*CHOICES, "pot"])
        document["rules"][name] = pick(CHOICES.get(name, range(7)))


@pytest.mark.slow
@settings(max_examples=5 * settings().max_examples)
@given(small_rules, st.data())
def test_the_checker_never_vouches_for_anything_false(solved, rules, data):
    document = json.loads(certificate(solved(**msgspec.to_builtins(rules)), ignore))
    for _ in range(data.draw(st.integers(1, 2))):
        alter(document, data)
    try:
        list(check.check(document))
    except (ValueError, LookupError, TypeError):
        return
    game = solved(**document["rules"])
    assert set(document["boards"]) == set(game.boards.names)
    assert all(
        game.guarantee(position, seat) >= result for position, seat, result in claims(document)
    )


def test_a_raised_guarantee_gives_exit_1_and_no_claim(bidcheck, shell):
    bidcheck("certify", "proof", *flags(TINY))
    document = json.loads(Path("proof/certificate.json").read_text())
    document["tables"][document["boards"]["..."]["X"][0]][1][1] = 2
    done = shell("python", "proof/check.py", write("bad.json", json.dumps(document)))
    assert (done.returncode, done.stdout) == (1, "")
    assert "X on ...: with" in done.stderr


@pytest.mark.slow
def test_the_checker_stands_alone_and_the_default_certificate_is_small(solved):
    nodes = list(ast.walk(ast.parse(CHECKER.read_text())))
    imported = [
        node.module for node in nodes if isinstance(node, ast.ImportFrom) and not node.level
    ]
    imported += [
        alias.name for node in nodes if isinstance(node, ast.Import) for alias in node.names
    ]
    assert {name.partition(".")[0] for name in imported} <= sys.stdlib_module_names
    assert len(certificate(solved(), ignore)) < 5_000_000


@pytest.mark.slow
@pytest.mark.parametrize(
    "rules", [{"ties": "rebid"}, {"ties": "advantage", "payment": "all-pay-poorman"}], ids=str
)
def test_the_example_plays_perfectly_from_it(bidcheck, audit, rules):
    assert bidcheck("certify", "proof", *flags({"board": "2x3", "pot": 9} | rules)).returncode == 0
    report = audit(EXAMPLES / "from_certificate.py")
    assert (report.status, report.engine.share_judged, report.rules.pot) == ("pass", 1, 9)


def test_it_replaces_its_own_checker_and_no_other(bidcheck):
    assert [bidcheck("certify", "proof", *flags(TINY)).returncode for _ in range(2)] == [0, 0]
    write("proof/check.py", "print('mine')")
    assert bidcheck("certify", "proof", *flags(TINY)).returncode == 2
    assert Path("proof/check.py").read_text() == "print('mine')"
