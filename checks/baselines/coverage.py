"""How what one run asked stands to what another did."""

from collections.abc import Iterable

from ...solvers.rules import Seat
from ..model.record import Coverage


def is_everything(run: Coverage) -> bool:
    """Whether it asks its seats about every state."""
    return run.scope == "all" and not run.limit


def includes(held: Coverage, run: Coverage, seats: Iterable[Seat]) -> bool:
    """Whether the first asks those seats all that the second does, by their options alone."""
    if not set(seats) <= set(held.seats):
        return False
    if is_everything(held):
        return True
    if held.scope != run.scope:
        return False
    if held.follows_games:
        return held.stake in (None, run.stake) and held.token in (None, run.token)
    if (held.stake, held.token) != (run.stake, run.token):
        return False
    # A smaller sample is the beginning of a larger one, if the seed and the seats are the same.
    size, run_size = held.limit or held.games, run.limit or run.games
    same_order = (held.seed, held.seats) == (run.seed, run.seats)
    return size is None or (same_order and run_size is not None and run_size <= size)


def options_of(run: Coverage) -> dict[str, object]:
    """The options that decide what is asked. None is one that is not set."""
    return {
        "scope": run.scope,
        "seat": run.seats[0] if len(run.seats) == 1 else "both",
        "stake": run.stake,
        "token": run.token,
        "limit": run.limit,
        "games": run.games,
        "seed": run.seed if run.limit or run.games else None,
    }


def as_flags(run: Coverage) -> str:
    return " ".join(f"--{name} {v}" for name, v in options_of(run).items() if v is not None)
