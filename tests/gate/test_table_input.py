"""Each line and column of a table is judged, named as not judged, or refused with its place."""

import csv
import io
import json
from itertools import product
from pathlib import Path

import numpy as np
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from support import ROW, SMALL, TINY, flags, flat, found, read_json, write

from bidcheck import BidcheckError
from bidcheck.checks.play.table import HEADER, as_csv, rows_of
from bidcheck.checks.settings.parsing import parse


@pytest.fixture
def judge(audit):
    return lambda text, rules=TINY, **more: audit(write("t.csv", text), **rules | more)


@pytest.fixture
def right_rows(cross_checked):
    def rows_under(rules):
        game = cross_checked(parse(rules).rules)[1]
        return list(rows_of(game, np.arange(game.boards.size)))

    return rows_under


NOTES = "board,x_price,note\n"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (NOTES + '...,7/8,"oops\nXX.,1,\nOO.,0,\n', "line 2 has a quote that does not close"),
        (NOTES + '...,7/8,"oops\nXX.,1,\nOO.,1,5"\n', "line 2 opens a quote .* as far as line 4"),
        (NOTES + '...,7/8,"oops\nXX.,1,"b"\n', "line 2 has a quote that does not close"),
        ('board,x_price,"note\nXX.,1,5"\n...,7/8,', "line 1 opens a quote"),
        ("board,x_price\n...,7/8\n#NAME?,1", "line 3 starts with '#NAME"),
        ("board,x_wins_from\n...,8\n#NAME?,", "line 3 .* looks like a row"),
        ("board,x_price\n...,7/8\n# XX.,1", "line 3 .* looks like a row"),
        ("board,x_price\n...,7/8\n# XX. 1/8", "line 3 .* looks like a row"),
        ("id,board,x_price\n1,...,7/8\n2,#NAME?,1", "line 3: the board has '#'"),
        ("prices XX.: 1/8\nboard,x_price\n...,7/8", "line 1 holds a board"),
        ("XX.,1\nboard,x_price\n...,7/8", "line 1 holds a board"),
        ('Title\n"x x -";1\nboard,x_price\n...,7/8', "line 2 holds a board"),
        ("board,x_price,x_win_from\n...,7/8,1", "'x_win_from'.* Did you mean x_wins_from"),
        ("board,xPrice\n...,7/8", "line 1 .*'xPrice'"),
        ("board,x_price,x_price.1\n...,7/8,1", "'x_price.1'"),
        ("board,x_price,o_price (%)\n...,7/8,1", "Did you mean o_price"),
        ("board,x_price,oprice (%)\n...,7/8,1", "Did you mean o_price"),
        ("board,x_price,is_irregular_board\n...,7/8,true", "Did you mean irregular"),
        ("board,x_price,PriceOfO\n...,7/8,1", "Did you mean o_price"),
        ("board,x_price,x_win_threshold\n...,7/8,\nXX.,0,1", "Did you mean x_wins_from"),
        ("board,note,x_price\n...,,7/8\nXX.,1", "line 3 has fewer cells"),
        ("board,x_wins_from\n...,7.5", "must be a whole number"),
        ("board,x_wins_from\n...,-1", "must be a whole number"),
        ("board;pot;x_wins_from\n...;1.000;876\n...;2.000;1751", "Write 1 or 1000"),
        ("board,irregular\n...,2", "must be 0 or 1"),
    ],
)
def test_what_looks_like_a_claim_is_never_skipped(judge, text, message):
    with pytest.raises(BidcheckError, match=message):
        judge(text)


def test_a_row_that_begins_with_a_number_sign_is_judged(judge):
    report = judge("id,board,x_price\n#1,...,7/8\n#2,XX.,1")
    assert [(cell.place, cell.due) for cell in report.engine.wrong_cells] == [("line 3", "1/2")]


def test_all_that_is_not_judged_is_named(bidcheck):
    text = """\
        Prices, by board
        ,board,x_price,o_price,note,
        1,....,13/16,13/16,"two
        lines"
        # a comment, of 2 cells
        ,board,x_price,o_price,note,
        2,XXX.,NA,1
    """
    rules = {"board": "1x4", "pot": 16, "seat": "X"}
    done = bidcheck("audit", write("t.csv", text), "--json=r.json", *flags(rules))
    assert (done.returncode, read_json("r.json")["engine"]["left_out"]) == (
        0,
        {
            "not_a_row": ["line 1", "line 5", "line 6"],
            "unknown_column": ["column 1", "note"],
            "other_seat": ["o_price"],
            "no_claim": ["line 7: x_price"],
        },
    )
    assert "2 columns that bidcheck does not know (column 1 and note)" in flat(done.stdout)
    assert "Not judged: 2 columns" in read_json("r.json")["verdict"]


def test_the_keys_of_json_are_accounted_for_too(audit):
    rows = [{"board": "...", "x_price": 0.875, "why": "so"}, {"board": "XX."}]
    report = audit(write("t.json", json.dumps(rows)), **TINY)
    assert report.engine.left_out == {"unknown_column": ["why"], "no_claim": ["object 2"]}
    with pytest.raises(BidcheckError, match=r"object 3 .* Did you mean o_price"):
        audit(write("t.json", json.dumps([*rows, {"board": "X..", "o_prize": 1}])), **TINY)


def test_boards_that_cannot_arise_are_listed_and_the_rest_judged(judge, right_rows):
    prices = {row[0]: row[2] for row in right_rows(SMALL)} | {"XX....": 1}
    boards = list(map("".join, product("XO.", repeat=6)))
    report = judge(as_csv(["board", "x_price"], [[b, prices.get(b, 0)] for b in boards]), SMALL)
    assert (found(report), report.engine.claims) == ({"wrong_price": 1}, len(prices))
    assert report.engine.left_out["cannot_arise"] == [
        f"line {at}: {board}" for at, board in enumerate(boards, 2) if board not in prices
    ]
    with pytest.raises(BidcheckError, match="no row with a board that can arise"):
        judge("board,x_price\nXXXOOO,1", SMALL)


def test_every_wrong_cell_is_in_the_json(judge):
    judge("board,x_wins_from,x_price,irregular\n...,7,1,0\nXX.,4,1/2,TRUE", json="r.json")
    assert [[*cell.values()][:-1] for cell in read_json("r.json")["engine"]["wrong_cells"]] == [
        ["X-___-price", "line 2", "x_price", "...", "1", "7/8"],
        ["X-___-wins_from", "line 2", "x_wins_from", "...", "7", "8"],
        ["X-XX_-wins_from", "line 3", "x_wins_from", "XX.", "4", "5"],
        ["X-XX_-irregular", "line 3", "irregular", "XX.", "TRUE", "0"],
    ]


@pytest.mark.parametrize(
    "text",
    [
        "board,x_wins_from\n...,8.0000\nXX.,5.000e+00\nOOO,NA",
        "board,x_wins_from\n...,8.000\nXX.,5.000\nOOO,nan",
        "board,pot,x_wins_from\n...,8.000,8.000\nXX.,8.000,5.000\nXXX,8.000,0.000",
        '"","board","token","X.wins.from"\n"1","...",NA,8\n"2","XX.",NA,5\n"3","OOO",NA,Inf',
        "# board,x_wins_from\n...,8.000000000000000000e+00\nXX.,+5\nOOO,<NA>",
        "x_wins_from,board\n8,...\n5,XX.\n#N/A,OOO",
        'board ,  "x_wins_from" \n"..."  ,  "8" \n"XX." ,  5\nOOO   ,  #N/A',
    ],
    ids=["floats", "three decimals", "and pots", "R", "numpy", "#N/A first", "aligned"],
)
def test_numbers_and_empty_cells_as_programs_write_them(judge, text):
    report = judge(text)
    assert (report.status, report.engine.claims) == ("pass", 3)


def test_what_excel_on_windows_puts_in_by_itself(audit):
    Path("t.csv").write_bytes("board;x_price;\u00e9\n\u2026;87,5\u00a0%;\u00e9".encode("cp1252"))
    assert audit("t.csv", **TINY).status == "pass"


def test_a_short_decimal_among_a_programs_long_ones_is_not_taken_for_rounded(judge):
    report = judge("board,x_price\n.........,0.5\n....X....,0.359375", {"pot": 4})
    assert [cell.claimed for cell in report.engine.wrong_cells] == ["0.5"]
    assert "too_few_digits" in [pattern.name for pattern in report.engine.patterns]
    by_hand = "board,x_price\n.........,0.52\n....X....,0.359\nX........,0.4"
    assert judge(by_hand, {"pot": 4}).status == "pass"


@pytest.mark.parametrize("form", ["{:.2f}", "{:.3g}", "{:.2g}", "{:.1%}", "{:.18e}", "{}", "trim"])
def test_a_rounded_table_passes_until_one_cell_has_fewer_digits(judge, right_rows, form):
    rules = SMALL | {"payment": "poorman", "pot": 3}
    write_number = (lambda x: f"{round(x, 3):g}") if form == "trim" else form.format
    rows = [
        [board, write_number(float(p)), write_number(float(p / (1 - p))) if p < 1 else "inf"]
        for board, _, p, *_ in right_rows(rules)
    ]
    assert judge(as_csv(["board", "x_price", "x_ratio"], rows), rules).status == "pass"
    rows[0][1] = f"{float(right_rows(rules)[0][2]):.1f}"
    assert found(judge(as_csv(["board", "x_price", "x_ratio"], rows), rules)) == {"wrong_price": 1}


def test_a_table_that_has_lost_rows_or_a_column_does_not_pass_its_baseline(judge):
    judge(
        whole := "board,x_price,o_price\n...,7/8,7/8\nXX.,1/2,1",
        baseline="b.json",
        update_baseline=True,
    )
    for less, lost in (
        (whole.rpartition("\n")[0], "1 cell under o_price and 1 cell under x_price"),
        (whole.replace("o_price", "other"), "2 cells under o_price"),
    ):
        report = judge(less, baseline="b.json")
        assert (report.status, f"it has lost {lost}" in report.verdict) == ("refused", True)
    judge(less, baseline="b.json", update_baseline=True)
    assert judge(less, baseline="b.json").status == "pass"


def falsified(cell, column, data):
    """A cell that says something else. A price is off by more than any rounding."""
    if column == "irregular":
        return 1 - cell
    if column.endswith("_from"):
        return data.draw(st.sampled_from([None, *range(18)]).filter(lambda other: other != cell))
    other = data.draw(st.fractions(0, 1, max_denominator=64).filter(lambda f: abs(f - cell) > 0.06))
    return data.draw(st.sampled_from([other, f"{float(other):.1f}", f"{float(other):.0%}"]))


@settings(max_examples=5 * settings().max_examples)
@given(st.data())
def test_a_table_that_says_something_false_never_passes_however_it_is_damaged(
    audit, right_rows, data
):
    """One false cell, and then one slip anywhere else: in a quote, a header or a row's start."""
    rows = data.draw(
        st.lists(st.sampled_from(right_rows(ROW)), min_size=2, max_size=5, unique_by=str)
    )
    table = [["id", *HEADER, "note"], *([n, *row, "a note"] for n, row in enumerate(rows))]
    row, column = data.draw(st.integers(1, len(rows))), data.draw(st.integers(3, len(HEADER)))
    table[row][column] = falsified(table[row][column], table[0][column], data)

    damage = data.draw(st.sampled_from(["none", "quotes", "header", "comment", "above", "board"]))
    if damage == "header":
        at = data.draw(st.integers(0, len(name := table[0][column]) - 1))
        table[0][column] = (
            name[:at] + data.draw(st.sampled_from(["", "q", "Q ", name[at] * 2])) + name[at + 1 :]
        )
        assume(table[0][column] != name)
    elif damage == "comment":
        table[row][0] = f"#{table[row][0]}"
    elif damage == "above":
        table.insert(0, table.pop(row))
    elif damage == "board":
        table[row][1] = data.draw(st.sampled_from(["#NAME?", "", "#" + table[row][1], "0"]))
    text, separator = io.StringIO(), data.draw(st.sampled_from(",;\t"))
    quoting = data.draw(st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]))
    csv.writer(text, delimiter=separator, quoting=quoting, lineterminator="\n").writerows(table)
    text = text.getvalue()
    for _ in range(data.draw(st.integers(1, 2)) if damage == "quotes" else 0):
        edges = [at for at, sign in enumerate(text) if sign in separator + '"\n']
        at = data.draw(st.sampled_from(edges)) + data.draw(st.integers(0, 1))
        text = (
            text[:at]
            + ('"' if text[at : at + 1] != '"' else "")
            + text[at + (text[at : at + 1] == '"') :]
        )
    Path("t.csv").write_text(text)
    try:
        assert audit("t.csv", **ROW).status == "fail"
    except BidcheckError as refusal:
        assert refusal.exit_code == 2
