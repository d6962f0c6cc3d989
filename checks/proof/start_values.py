"""The value of each named start that needs chance."""

from ..model.finding import Start
from ..model.referee import positions
from ..model.scores import DECIMALS
from ..values.values import Values


def add_values(starts: list[Start], values: Values, may_wait: bool) -> None:
    for start in starts:
        position = positions(values.game.rules, start.game)[0]
        start.needs_chance = values.game.needs_chance(position)
        if start.needs_chance:
            start.why_no_value = values.why_not([position], may_wait)
        if start.needs_chance and not start.why_no_value:
            start.value = float(round(values.bounds(position, start.seat).middle, DECIMALS))
