"""Mixes of bids, and the scores that they lead to."""

from typing import NamedTuple

import numpy as np

from ..truth.results import Array


class Mix(NamedTuple):
    """By bid, from 0 to the purse."""

    weights: list[float]  # they add up to exactly 1
    spends: list[bool]  # whether the bid wins a tie, if the seat may choose


class Mixes(NamedTuple):
    """A mix for each of some states. The other arrays have an entry for each bid of each mix."""

    states: Array
    mix_of: Array  # the place of the bid's mix among the states, rising
    bids: Array
    weights: Array  # positive floats, at any scale
    spends: Array  # whether that bid wins a tie, if the seat may choose

    @staticmethod
    def of(states: Array, by_state_and_bid: Array) -> "Mixes":
        mix_of, bids = np.nonzero(is_made := by_state_and_bid > 0)
        weights = by_state_and_bid[is_made]
        return Mixes(states, mix_of, bids.astype(np.int32), weights, np.ones(len(bids), np.int8))


class LaterScores(NamedTuple):
    """The seat's scores by board and state, once the auction's winner has paid and placed."""

    won: Array
    lost: Array
