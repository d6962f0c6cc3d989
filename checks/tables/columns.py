"""The columns that a table may have, and their names as people and programs spell them."""

import re
from collections.abc import Collection
from functools import cache

from ...solvers.rules import Seat
from ..model.terms import Op
from ..model.text import nearest, one_line

SHARES = ("x_price", "o_price", "x_ratio", "o_ratio")
THRESHOLDS = ("x_draws_from", "x_wins_from")
VALUE, PURSES = "x_value", ("x_coins", "o_coins")
BOARD_CLAIMS = (*SHARES, *THRESHOLDS, "irregular")
CLAIMS = (*BOARD_CLAIMS, VALUE)
COLUMNS = ("board", "token", "pot", *PURSES, *CLAIMS)


def known_columns(names: Collection[str]) -> tuple[str, ...]:
    """A value is that of a state. With no purse, a column of that name must mean something else."""
    has_states = any(nearest(name, PURSES) for name in names)
    return COLUMNS if has_states else tuple(one for one in COLUMNS if one != VALUE)


def seat_of(column: str) -> Seat:
    return "O" if column[0] == "o" else "X"


def op_of(column: str) -> Op:
    return "price" if column in SHARES else "value" if column == VALUE else "outcome"


def name_of(typed: str) -> str:
    """numpy puts # before a header, and R puts a dot for each space."""
    return re.sub(r"[\s._-]+", "_", typed.strip().strip("\ufeff#\"' ").lower())


def nearest_claim(name: str, known: Collection[str] = BOARD_CLAIMS) -> str | None:
    """The column of claims that has that name, or nearly."""
    return nearest(name, [claim for claim in CLAIMS if claim in known])


@cache
def claim_within(typed: str, known: tuple[str, ...]) -> str | None:
    """The column of claims whose words are all in that name, such as `Price of O (%)`."""
    words = " ".join(re.findall(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])", typed)).lower()
    apart = re.sub(r"\b([xo])(?=price|ratio|draw|win)", r"\1 ", words)
    stems = {word.removesuffix("s") for word in apart.split()}
    by_words = ((c, {w.removesuffix("s") for w in c.split("_")} - {"from"}) for c in CLAIMS)
    return next((claim for claim, own in by_words if claim in known and own <= stems), None)


def misnamed(typed: str, claim: str, place: str) -> ValueError:
    return ValueError(
        f"{place} has the column '{one_line(typed.strip(), 40)}', which bidcheck cannot judge. "
        f"Did you mean {claim}? If not, give it a name that is less like that one."
    )


def read_header(typed: list[str], place: str) -> list[str]:
    """The name of each column. Raises ValueError on one that could hide a claim."""
    names = list(map(name_of, typed))
    known = known_columns(names)
    for name in known:
        if names.count(name) > 1:
            raise ValueError(f"{place} has the column {name} twice")
    for name, as_typed in zip(names, typed, strict=True):
        if name in COLUMNS:
            continue
        if meant := nearest_claim(name, known) or (VALUE in names and nearest(name, PURSES)):
            raise misnamed(as_typed, meant, place)
    return names
