"""The file of a baseline of states, as docs/formats.md describes it.

Each string in it is runs of states or stakes.
"""

import re

import numpy as np

from ...solvers.rules import SEATS, Seat
from ..judge.definition import Grade
from ..model.coverage import Coverage
from ..model.errors import Refusal
from ..model.terms import FORFEITING, RESULTS, Kind, Op, Result, Scope, holders
from ..model.text import one_line
from ..proof.opening import NOT_KNOWN
from ..truth import runs
from ..truth.results import Array
from ..truth.states import States
from .baseline import BaselineFile

# Two more labels, `illegal` and `error`, say of which kind each of the `forfeits` is.
LABELS: dict[Op, dict[str, Grade]] = {
    "play": {
        "secures_draw": Grade.SECURES_DRAW,
        "secures_loss": Grade.SECURES_LOSS,
        "forfeits": Grade.FORFEITS,
    },
    "outcome": {"wrong_outcome": Grade.WRONG_CLAIM, "outcome_raised": Grade.FORFEITS},
    "price": {"wrong_price": Grade.WRONG_CLAIM, "price_raised": Grade.FORFEITS},
}


class StateFile(BaselineFile, kw_only=True):
    opening: dict[str, str]  # by start: the stakes from which the engine can be beaten
    findings: dict[str, dict[str, str]]  # by board and seat, and then by label
    results: dict[str, dict[Result, str]] = {}  # by start: the stakes with each result
    covered: dict[str, str] = {}  # by board and seat: the states that the engine's games met

    def by_stake(self, stakes: str) -> Array:
        return runs.mask_of(stakes, self.rules.pot + 1)

    def results_from(self, seat: Seat, token: Seat | None) -> Array:
        results = np.full(self.rules.pot + 1, NOT_KNOWN)
        for result, stakes in self.results.get(start_key(seat, token), {}).items():
            results[self.by_stake(stakes)] = RESULTS.index(result)
        return results

    def ops_with_findings(self) -> list[Op]:
        labels = {label for line in self.findings.values() for label in line}
        return [op for op in LABELS if labels & LABELS[op].keys()]

    def coverage_of_old(self) -> list[Coverage]:
        """In versions 1 and 2 a seat counts as covered in every state, unless it has results."""
        named = {start[0] for start in self.opening} | {line[-1] for line in self.findings}
        seats: dict[tuple[Scope, int | None], list[Seat]] = {}
        for seat in SEATS:
            stakes = {s for at, r in self.results.items() if at[0] == seat for s in r.values()}
            stake = int(one) if (one := " ".join(stakes)).isdigit() else None
            if seat in named or not named:
                seats.setdefault(("games" if stakes else "all", stake), []).append(seat)
        ops = self.ops_with_findings()
        return [Coverage(some, key[0], list(ops), stake=key[1]) for key, some in seats.items()]

    def check(self, name: str) -> None:
        """Refuses a file that is damaged."""
        rules, size = self.rules, States(self.rules).size
        starts = {start_key(seat, token) for seat in SEATS for token in holders(rules)}
        widths = {label: 1 if op == "price" else size for op in LABELS for label in LABELS[op]}
        widths |= dict.fromkeys(FORFEITING, size)
        by_start = [*self.opening.items()]
        by_start += [(start, some) for start, r in self.results.items() for some in r.values()]
        key = ""
        try:
            for key, some in by_start:
                if key not in starts:
                    raise ValueError("it is not a seat")
                self.by_stake(some)
            for key in self.findings | self.covered:
                if not re.fullmatch(rf"[XO.]{{{rules.cells}}} [XO]", key):
                    raise ValueError("it is not a board and a seat")
                runs.mask_of(self.covered.get(key, ""), size)
                for label, states in self.findings.get(key, {}).items():
                    if label not in widths:
                        raise ValueError(f"there is no label {label!r}")
                    if not runs.mask_of(states, widths[label]).any():
                        raise ValueError(f"{label} has no states")
        except ValueError as error:
            place = one_line(f"{key!r}: {error}")
            raise Refusal(f"the baseline {name} is damaged at {place}") from None


def start_key(seat: Seat, token: Seat | None) -> str:
    return f"{seat}, token with {token}" if token else seat  # a stored key: never reword it


def may_have(labels: dict[str, str], kind: Kind) -> bool:
    """Whether a line may have such a forfeit. One from version 1 or 2 may be of either kind."""
    (other,) = {*FORFEITING} - {kind}
    return kind in labels or labels.get("forfeits") != labels.get(other)
