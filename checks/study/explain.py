"""All that is known of one state."""

from msgspec import Struct

from ...solvers.brute.table import WIN
from ...solvers.rules import SEATS, Seat
from ..cross.agreement import price_by_search
from ..cross.answers import Answers
from ..judge.safe_bids import safe_bids
from ..proof.referee import Position
from ..report.record import RESULTS, Result, RulesRecord, SafeBids
from ..states import state_of

SCHEMA = 1


class Explanation(Struct, kw_only=True):
    schema: int = SCHEMA
    rules: RulesRecord
    board: str
    stake: int
    o_coins: int
    token: Seat | None
    finished: bool
    prices: dict[str, dict[Seat, str | None]]  # by solver; None where it has no price
    guarantees: dict[Seat, Result]
    with_lucky_ties: dict[Seat, Result] | None
    needs_chance: bool
    safe: dict[Seat, list[SafeBids]]


def explain(answers: Answers, position: Position) -> Explanation:
    truth, rules = answers.truth, answers.rules
    board = truth.tree.numbers[position.board]
    states: dict[Seat, int] = {seat: state_of(truth, seat, *position[1:]) for seat in SEATS}
    sure: dict[Seat, int] = {s: int(truth.guarantees(s)[board][states[s]]) for s in SEATS}
    lucky: dict[Seat, int] = {s: int(truth.with_luck(s)[board][states[s]]) for s in SEATS}
    finished = not truth.tree.is_open[board]
    richman = rules.payment == "richman"
    return Explanation(
        rules=RulesRecord.of(rules),
        board=position.board,
        stake=position.x_coins,
        o_coins=position.o_coins,
        token=position.token,
        finished=finished,
        prices={
            "integer": {
                s: str(answers.prices[s]["integer"][board]) if richman else None for s in SEATS
            },
            "exact": {s: str(answers.true_prices[s][board]) for s in SEATS},
            "brute": {
                s: str(price_by_search(answers, s, board)) if rules.priced else None for s in SEATS
            },
        },
        guarantees={seat: RESULTS[sure[seat]] for seat in SEATS},
        with_lucky_ties={s: RESULTS[lucky[s]] for s in SEATS} if rules.ties == "unknown" else None,
        needs_chance=sure["X"] + lucky["O"] < WIN,
        safe={s: [] if finished else safe_bids(truth, s, board, states[s]) for s in SEATS},
    )
