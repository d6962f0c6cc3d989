"""The records of a player's strength, and of a change in it."""

from typing import Annotated, Literal

from msgspec import Meta, Struct

DECIMALS = 9  # of a score: enough to tell any two exact ones against the best opponent apart
Score = Annotated[float, Meta(ge=0, le=1)]
Criterion = Literal["best", "overall", "forfeits"]  # by which a player can be weaker than another


class Strength(Struct, omit_defaults=True, forbid_unknown_fields=True):
    """The expected score against each opponent, over the starts that were asked, and their mean."""

    exact: bool
    best: Score
    careless: Score
    random: Score
    overall: Score
    forfeits: bool  # whether it has an illegal decision or an error in its own games
    games: Annotated[int, Meta(ge=1)] | None = None  # against each opponent, if it is sampled
    error: float | None = None  # then one standard deviation of a score, at most
    why_sampled: str | None = None
    shows_dice: bool = False
    needs_chance: bool = False  # whether best play needs chance from any of the starts
    value: Score | None = None  # the mean over the starts
    exploitability: float | None = None  # `value` less `best`
    why_no_value: str | None = None


class StrengthChange(Struct):
    fell: list[Criterion]  # with any, the player is weaker
    rose: list[Criterion]
    allowed: dict[Criterion, float]  # how far each score may move and not count
    detectable_fall: float | None  # a true fall of `overall` that a sample shows 19 times in 20
