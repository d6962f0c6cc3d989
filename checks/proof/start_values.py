"""The value of each named start that needs chance."""

from ..model.record import DECIMALS, EngineResult
from ..model.referee import positions
from ..settings.model import Settings
from ..values.limits import is_quick
from ..values.values import Values

DECISIONS_IN_A_MINUTE = 100_000_000  # an audit of more is slow already
TAKES_A_WHILE = "it takes a while, so add --strength to ask for it"


def add_values(result: EngineResult, values: Values, settings: Settings) -> None:
    """A value that nobody asked for must not make a quick audit slow."""
    rules = values.game.rules
    may_wait = settings.measures_strength or result.decisions > DECISIONS_IN_A_MINUTE
    for start in result.starts:
        position = positions(rules, start.game)[0]
        start.needs_chance = values.game.needs_chance(position)
        if not start.needs_chance:
            continue
        start.why_no_value = values.why_not([position])
        if not (start.why_no_value or may_wait or is_quick(rules, rules.pot)):
            start.why_no_value = TAKES_A_WHILE
        if not start.why_no_value:
            start.value = float(round(values.bounds(position, start.seat).middle, DECIMALS))
