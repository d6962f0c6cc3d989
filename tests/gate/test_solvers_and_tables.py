"""A fourth solver: a module with no play, or a table."""

from fractions import Fraction
from pathlib import Path

import forked
import pytest
from support import SHELF, SMALL, TINY, flags, flat, found, read_json, write

from bidcheck import BidcheckError
from bidcheck.checks.proof.roots import STEPS
from bidcheck.checks.report import finding_words
from bidcheck.checks.tables import rows
from bidcheck.solvers.rules import CHOICES

SOLVER = """
    from fractions import Fraction
    from functools import cache

    LINES = [(0, 1, 2), (3, 4, 5), (6, 7, 8), (0, 3, 6), (1, 4, 7), (2, 5, 8), (0, 4, 8), (2, 4, 6)]

    def setup(rules):
        del LINES[2 if rules["rows"] == 2 else 8 :]

    @cache
    def price(board, seat):
        for a, b, c in LINES:
            if "." != board[a] == board[b] == board[c]:
                return Fraction(board[a] != seat)
        if "." not in board:
            return Fraction(1)
        free, other = [at for at, mark in enumerate(board) if mark == "."], "XO"[seat == "X"]
        low = min(price(board[:at] + seat + board[at + 1 :], seat) for at in free)
        high = max(price(board[:at] + other + board[at + 1 :], seat) for at in free)
        return (low + high) / 2
"""
# As a ratio of the two purses: (1 + low) / (1 + 1/high).
BY_RATIOS = """low, high = (float(p / (1 - p)) if p < 1 else float("inf") for p in (low, high))
        return 1 - 1 / (1 + (1 + low) / (1 + 1 / high))"""


def solver(right="", wrong=""):
    assert right in SOLVER
    return write("solver.py", SOLVER.replace(right, wrong))


@pytest.mark.slow
def test_the_stack_exchange_recurrence_passes_under_poorman(audit):
    report = audit(solver("return (low + high) / 2", BY_RATIOS), payment="poorman", pot=4)
    assert (report.status, report.engine.claims, report.engine.share_judged) == ("pass", 37_506, 1)
    assert "on 18,753 of 18,753 boards (100%)" in report.verdict


@pytest.mark.slow
def test_a_full_board_tested_before_a_line_is_traced_to_a_finished_board(audit, bidcheck):
    report = audit(solver("for a, b, c in LINES:", "for a, b, c in LINES * ('.' in board):"), pot=4)
    finding = report.findings[0]
    assert ("." in finding.board, finding.due, finding.claimed) == (False, "0", "1")
    assert [pattern.name for pattern in report.engine.patterns] == ["full_board_first"]
    assert bidcheck("replay", "X-_________-price", "--engine=solver.py", "--pot=4").returncode == 0
    assert bidcheck(*finding.replay[1:]).returncode == 1


@pytest.mark.parametrize(
    ("right", "wrong", "pattern"),
    [
        ("(0, 1, 2), ", "(3, 4, 5), ", "missing_line"),
        ("return Fraction(1)", "return Fraction(0)", "draw_as_win"),
        ("board[a] != seat", "board[a] == seat", "seats_swapped"),
        ("return (low + high) / 2", BY_RATIOS, "other_payment"),
    ],
    ids=lambda text: text[:15],
)
def test_the_roots_show_a_pattern(audit, right, wrong, pattern):
    assert [found.name for found in audit(solver(right, wrong), **SMALL).engine.patterns] == [
        pattern
    ]


def test_a_finding_is_the_root_with_the_values_after_it_and_the_step(audit):
    report = audit(
        solver("(low + high) / 2", "(low + high) / 2 + Fraction(board == 'XX.O..', 64)"), **SMALL
    )
    finding = report.findings[0]
    assert (finding.board, report.engine.patterns) == ("XX.O..", [])
    low, high, value = map(Fraction, (finding.root.low, finding.root.high, finding.root.value))
    assert (low + high) / 2 == value == Fraction(finding.due)
    assert f"So here it is (low + high) / 2 = {value}." in finding_words.story(finding)


@pytest.mark.parametrize("payment", CHOICES["payment"])
def test_the_step_that_is_shown_gives_the_exact_solvers_price(solved, payment):
    game, (formula, step) = solved(rows=2, columns=3, pot=3, payment=payment), STEPS[payment]
    for layer in game.boards.layers:
        for board, own, other in zip(
            layer, *(game.boards.moves(s, layer) for s in "XO"), strict=True
        ):
            low, high = min(game.price("X", b) for b in own), max(game.price("X", b) for b in other)
            assert step(low, high) == eval(formula) == game.price("X", board)


def test_outcomes_alone_that_are_one_coin_off(audit, bidcheck):
    source = (
        (SHELF / "reference.py")
        .read_text()
        .partition("def attack")[0]
        .replace("mine == cost < game.pot", "mine == cost == 0")
    )
    source += """
def outcome(board, seat, mine, theirs):
    for who, purse, result in (seat, mine, "win"), (OTHER[seat], theirs, "loss"):
        if can_win(board, who, purse) or not plan(board, who).cost:
            return result
    return "draw"
"""
    report = audit(write("solver.py", source), html="r.html", **SMALL)
    assert ([p.name for p in report.engine.patterns], set(found(report))) == (
        ["at_a_price"],
        {"wrong_outcome"},
    )
    assert bidcheck("audit", "solver.py", "--scope=live", *flags(SMALL)).returncode == 2
    assert bidcheck("match", "solver.py", "fixed", *flags(SMALL)).returncode == 2


@pytest.mark.parametrize("payment", CHOICES["payment"])
@pytest.mark.parametrize("ties", CHOICES["ties"])
def test_the_table_passes_its_own_audit(bidcheck, audit, ties, payment):
    rules = {"board": "1x4", "pot": 5, "ties": ties, "payment": payment}
    bidcheck("table", "--csv=t.csv", *flags(rules))
    report = audit("t.csv", **rules)
    assert (report.status, report.engine.share_judged) == ("pass", 1)


PLAIN = "board,x_price,o_ratio,x_wins_from\n...,7/8,7,8\nXX.,1/2,inf,5\nOOO,1,0,\n"


@pytest.mark.parametrize(
    ("name", "data"),
    [
        (
            "t.csv",
            PLAIN.replace(",", ";")
            .replace("7/8", "0,875")
            .replace("1/2", "50 %")
            .encode("utf-8-sig"),
        ),
        ("t.tsv", PLAIN.replace(",", "\t").replace("\n", "\r\n").encode("utf-16")),
        ("t.csv", PLAIN.encode("utf-16-le")),
        ("t.csv", PLAIN.encode("utf-16-be")),
        (
            "t.CSV",
            f"Caf\u00e9 prices, by board\n\n{PLAIN.upper().replace('_', ' ')}\n,,,\n".encode(
                "cp1252"
            ),
        ),
        (
            "t.csv",
            PLAIN.replace("XX.", "x x -")
            .replace("7/8", '"0,88"')
            .replace("from\n", "from,note\n")
            .encode(),
        ),
        (
            "t.json",
            b'[{"board": "...", "X price": 0.875, "o_ratio": 7.0, "x_wins_from": 8},'
            b' {"board": "XX.", "x_price": "4/8", "o_ratio": Infinity, "x_wins_from": 5},'
            b' {"board": "OOO", "x_price": 1, "o_ratio": 0, "x_wins_from": null}]',
        ),
    ],
    ids=["semicolons", "utf-16", "utf-16-le", "utf-16-be", "title", "typed", "json"],
)
def test_tables_as_people_save_them(audit, name, data):
    Path(name).write_bytes(data)
    report = audit(name, **TINY)
    assert (report.status, report.engine.claims, report.engine.boards) == ("pass", 9, 3)


@pytest.mark.parametrize("encoding", ["utf-16", "utf-16-le", "utf-16-be"])
@pytest.mark.parametrize(("price", "status"), [("7/8", "pass"), ("1/8", "fail")])
def test_half_an_emoji_in_a_note_does_not_spoil_a_table(audit, encoding, price, status):
    text = f"note,board,x_price\n\ud83d,...,{price}\n"
    Path("t.csv").write_bytes(text.encode(encoding, "surrogatepass"))
    report = audit("t.csv", **TINY)
    assert (report.status, report.engine.claims) == (status, 1)


@pytest.mark.parametrize("claim", ["0.87", "0.8", "0.8751", "87%", "1", "6/8", "0.874999999999"])
def test_a_decimal_is_judged_to_its_digits(audit, claim):
    right = claim == "0.87" or claim == "87%"  # 0.875 lies halfway, and may be rounded either way
    assert audit(write("t.csv", f"board,x_price\n...,{claim}"), **TINY).status == (
        "pass" if right else "fail"
    )


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("board,x_price\n...,0,875", "line 2 has more cells"),
        ("board;x_wins_from\n...;1.000", "line 2: x_wins_from is '1.000'"),
        ("board,x_price\n...,7", "line 2: x_price is 7, but is a share"),
        ("board,x_price\n...,8-Jul", "line 2: x_price is '8-Jul'"),
        ("board,x_price\n\n....,1", "line 3: the board has 4 cells"),
        ("board,x_price\n...,7/8\n---,3/4", "line 3: it conflicts with line 2"),
        ("board,x_price,X price\n...,1,1", "column x_price twice"),
        ("board,token,x_price\n...,X,1", "these rules have none"),
        ("board,pot,x_wins_from\n...,99999,1", "line 2: a pot of 99,999 is past"),
        ("board,x_price\n...,", "claims nothing"),
        ("board,value\n...,1", "no header"),
        ("x" * 300, "past the limit"),
    ],
)
def test_a_table_that_cannot_be_judged(audit, monkeypatch, text, message):
    monkeypatch.setattr(rows, "MOST_BYTES", 200)
    with pytest.raises(BidcheckError, match=message):
        audit(write("t.csv", text), **TINY)


def test_a_wrong_table_has_every_report_a_replay_and_a_baseline(bidcheck):
    write("t.csv", wrong := PLAIN.replace("inf,5", "inf,4").replace("7,8", "7,7"))
    words = (
        "audit",
        "t.csv",
        *flags(TINY),
        "--json=r.json",
        "--html=r.html",
        "--junit=r.xml",
        "--markdown=r.md",
    )
    done = bidcheck(*words)
    (finding,) = read_json("r.json")["findings"]
    assert (done.returncode, finding["board"], finding["count"]) == (1, "XX.", 2)
    assert 'Line 3 has "4" under x_wins_from. At pot 8, it should be 5.' in Path(
        "r.md"
    ).read_text().replace("\\", "")
    assert "> in place of >=" in flat(done.stdout)
    assert bidcheck(*finding["replay"][1:]).returncode == 1
    assert forked.run("pytest", *flags(TINY | {"engine": "t.csv"}, "--bidcheck-")).returncode == 1

    assert bidcheck(*words, "--baseline=b.json", "--update-baseline").returncode == 0
    assert bidcheck(*words, "--baseline=b.json").returncode == 0
    write("t.csv", wrong.replace("7/8", "3/4"))
    assert bidcheck(*words, "--baseline=b.json").returncode == 1
    write("t.csv", PLAIN)
    assert bidcheck(*finding["replay"][1:]).returncode == 0
    assert bidcheck(*words, "--baseline=b.json", "--fail-on-fixed").returncode == 1
    assert bidcheck("audit", "t.csv", "--json=t.csv").returncode == 2
