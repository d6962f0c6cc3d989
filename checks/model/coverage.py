"""What a run asked. Reports and baselines keep it, so that like is compared with like."""

from typing import Annotated

from msgspec import Meta, Struct

from ...solvers.rules import Seat
from .terms import Op, Scope


class Coverage(Struct, omit_defaults=True, forbid_unknown_fields=True):
    seats: Annotated[list[Seat], Meta(min_length=1)]
    scope: Scope
    questions: list[Op] = []
    seed: int | None = None  # an old baseline does not say
    stake: int | None = None
    token: Seat | None = None
    limit: Annotated[int, Meta(ge=1)] | None = None
    games: int | None = None  # live ones
    repeat: int = 1

    @property
    def is_everything(self) -> bool:
        return self.scope == "all" and not self.limit

    @property
    def follows_games(self) -> bool:
        """Whether it asked all that the engine's own games reach from its starts, and no more."""
        return self.scope == "games"

    @property
    def options(self) -> dict[str, object]:
        """Those that decide which states are asked. None is one that is not set."""
        seat, is_sample = "both" if self.seats[1:] else self.seats[0], self.limit or self.games
        named = {name: getattr(self, name) for name in ("stake", "token", "limit", "games")}
        return {"scope": self.scope, "seat": seat, **named, "seed": is_sample and self.seed}

    def draws_alike(self, other: "Coverage") -> bool:
        """Whether a random engine gets the same seeds in both. An old baseline is taken to."""

        def deciding(run: Coverage) -> list[object]:
            is_sample, from_starts = run.limit or run.games, run.games or run.follows_games
            starts = (run.stake, run.token) if from_starts else None
            return [run.scope, run.seed, run.repeat, run.limit, starts, is_sample and run.seats]

        return other.seed is None or deciding(self) == deciding(other)

    def includes(self, other: "Coverage", seats: list[Seat]) -> bool:
        """Whether it asks those seats all that the other does, by the options alone."""
        if not set(seats) <= set(self.seats):
            return False
        if self.is_everything or self.scope != other.scope:
            return self.is_everything
        if self.follows_games:
            return self.stake in (None, other.stake) and self.token in (None, other.token)
        # A smaller sample is the beginning of a larger one, if the seed and the seats are the same.
        size, others = self.limit or self.games, other.limit or other.games
        same_order = (self.seed, self.seats) == (other.seed, other.seats)
        same_starts = (self.stake, self.token) == (other.stake, other.token)
        return same_starts and (size is None or (same_order and 0 < (others or 0) <= size))
