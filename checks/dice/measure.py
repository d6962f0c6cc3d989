"""An engine that shows its dice, from its first question to its strength."""

from collections.abc import Sequence

from ..model.scores import Strength
from ..settings.model import Settings
from ..strength.measure import strength_of
from .asking import DiceAsker
from .scores import DiceScores
from .strategy import DiceStrategy


def scores_of(dice: DiceAsker, settings: Settings) -> list[DiceScores]:
    """By seat. A new process is asked again: about everything for a gate, and else a sample."""
    starts = dice.game.states.starts
    by_seat = [
        DiceStrategy(dice, seat, starts(seat, settings.stake, settings.token))
        for seat in settings.seats
    ]
    dice.engine.finish()
    for strategy in by_seat:
        strategy.check_again(in_full=settings.gates_on_strength)
    dice.engine.finish()
    return list(map(DiceScores, by_seat))


def dice_strength(by_seat: Sequence[DiceScores]) -> Strength:
    forfeits = any(scores.strategy.forfeits for scores in by_seat)
    strength = strength_of([scores.means() for scores in by_seat], forfeits)
    strength.shows_dice = True
    return strength
