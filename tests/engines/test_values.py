"""What an engine answers: judged as it is, never mended."""

from fractions import Fraction

import pytest
from support import SMALL, TINY, found, slow, variant, write

from bidcheck.checks.judge.definition import is_price

ONE_STATE = "if (board, seat, mine) == ('X..', 'O', 5): "


def imports_for(answer):
    """numpy only where it is used, since each process of the engine would have to import it."""
    numbers = "from fractions import Fraction; from decimal import Decimal"
    return numbers + "; import numpy as np" * ("np." in answer)


@pytest.mark.parametrize(
    ("answer", "cause", "shown"),
    [
        ("bid = -1", "bid_below_minimum", -1),
        ("bid = 6", "bid_above_purse", 6),
        slow("bid = 65536 + bid", "bid_above_purse", 65539),
        ("bid = 10**5000", "bid_not_whole", "<int>"),
        ("bid = 2.5", "bid_not_whole", 2.5),
        slow("bid = Fraction(5, 2)", "bid_not_whole", 2.5),
        ("bid = float('nan')", "bid_not_whole", "nan"),
        ("bid = True", "bid_not_whole", True),
        slow("bid = np.True_", "bid_not_whole", True),
        slow("bid = __import__('enum').Enum('E', 'A')(1)", "bid_not_whole", "<E.A: 1>"),
        ("bid = '3'", "bid_not_whole", "3"),
        slow("bid = None", "bid_not_whole", None),
        ("return None", "bid_not_whole", "None in place of (bid, square)"),
        slow("return (3,)", "bid_not_whole", "(3,) in place of (bid, square)"),
        slow("return 3, 1, 1, 1", "bid_not_whole", "(3, 1, 1, 1) in place of (bid, square)"),
        ("bid, square = 3, 0", "square_not_free", 3),
        slow("bid, square = 3, -1", "square_not_free", 3),
        ("bid, square = 3, 257", "square_not_free", 3),
        ("bid, square = 3, True", "square_not_free", 3),
    ],
)
def test_an_illegal_answer(audit, answer, cause, shown):
    engine = variant("bid = min(mine, 3)\n" + ONE_STATE + answer, top=imports_for(answer))
    report = audit(engine, **TINY)
    assert found(report)["illegal"] == 1
    (finding,) = (finding for finding in report.findings if finding.kind == "illegal")
    assert (finding.cause, finding.bid, finding.witness.forfeit) == (cause, shown, True)


@pytest.mark.parametrize(
    "answer",
    [
        "return float(bid), float(square)",
        "return np.int64(bid), np.uint8(square)",
        slow("return np.array([bid, square], np.float32)"),
        "return Fraction(bid), Decimal(square)",
        "if mine % 2: return bid, square, True",
        "same[:] = bid, square; return same",
        "if seat == 'X' and bid == 0: square = None",
    ],
)
def test_a_legal_answer_in_another_form(audit, answer):
    assert audit(variant(answer, top=f"{imports_for(answer)}; same = []"), **TINY).status == "pass"


def test_an_exception_is_a_finding_with_the_traceback_of_its_own_state(audit):
    report = audit(variant("if mine > 2: raise KeyError(mine)"), **SMALL)
    assert found(report) == {"error": report.engine.decisions // 65 * 62}
    for finding in report.findings:
        assert finding.error.endswith(f"KeyError: {finding.mine}")
        assert 'File "engine.py", line' in finding.error
        assert "python_host" not in finding.error


def test_errors_and_nonsense_in_claims(audit):
    claims = """
        def price(board, seat):
            return 1 / 0 if seat == "X" else "half"
        def outcome(board, seat, mine, theirs):
            return "WIN" if mine else {}[board]
    """
    report = audit(variant("", top=claims), **TINY)
    assert {(f.cause, f.claimed) for f in report.findings} == {
        ("price_raised", None),
        ("wrong_price", "half"),
        ("outcome_raised", None),
        ("wrong_outcome", "WIN"),
    }


@pytest.mark.parametrize(
    ("claim", "right"),
    [
        *((claim, True) for claim in ("1/3", " 2 / 6 ", 1 / 3, 1 - 2 / 3, "0.3333333333333333")),
        *((claim, False) for claim in (0.333333333333, "333333333333333333/1000000000000000000")),
        *((claim, False) for claim in ("1/0", "1e999999999", float("nan"), True, None, [1, 3])),
    ],
)
def test_a_price_is_exact_or_a_float_within_rounding(claim, right):
    assert is_price(claim, Fraction(1, 3), cells=9) is right


@pytest.mark.parametrize(
    ("answer", "kind", "shown"),
    [
        ("return [NaN, square]", "illegal", "NaN"),
        slow("return [0.5, square]", "illegal", 0.5),
        slow("return ['0', square]", "illegal", "0"),
        slow("return [false, square]", "illegal", False),
        ("return", "illegal", "null in place of [bid, square]"),
        ("throw new RangeError('no')", "error", None),
    ],
)
def test_javascript_answers(audit, need, answer, kind, shown):
    need("node")
    source = f"""
        exports.play = (board, seat, mine) => {{
          const square = board.indexOf(".");
          if (board === "X.." && seat === "O" && mine === 5) {answer};
          return [BigInt(mine), square];
        }};
    """
    report = audit(write("engine.js", source), **TINY)
    (finding,) = (finding for finding in report.findings if finding.kind == kind)
    assert (finding.bid, finding.count) == (shown, 1)
    assert kind != "error" or ("engine.js:4" in finding.error and "node_host" not in finding.error)
