"""`bidcheck match` from end to end, for the command and the library."""

from collections.abc import Mapping, Sequence
from contextlib import ExitStack
from typing import Annotated, Any

import msgspec

from ..cross.run import solve_and_check
from ..dice.asking import DiceAsker
from ..dice.player import DicePlayer
from ..engines.engine import Engine
from ..model.errors import EngineFailure
from ..model.files import File
from ..model.match import Match
from ..model.overwriting import output, save_json
from ..play.lineup import Entrant, entrant_of, files_of, player_of, start_engines, told_apart
from ..play.match import Conditions, play_match
from ..play.mixing import MixingPlayer
from ..play.players import Player
from ..settings.caller import Caller
from ..settings.options import MATCH_OPTIONS, RULE_OPTIONS
from ..settings.parsing import check_names, parse, parse_value, read_range
from ..values.values import Values

GAMES = 2000
_Games = Annotated[int, msgspec.Meta(ge=2, le=10**7)]


class Arena:
    """The solved game, the conditions of a match, and its engines. Closing the stack ends those."""

    def __init__(
        self,
        entrants: Sequence[Entrant],
        given: Mapping[str, Any],
        caller: Caller,
        stack: ExitStack,
    ) -> None:
        values = {name: value for name, value in given.items() if value is not None}
        games = parse_value("games", values.pop("games", GAMES), _Games)
        sample = parse_value("sample", values.pop("sample", False), bool)
        stakes, typed = values.pop("stakes", None), parse(values)
        self.json_file: File | None = output(
            typed.json, [*files_of(entrants, typed), *caller.in_use]
        )
        settings, self.engines = start_engines(entrants, values, stack)
        pot = settings.rules.pot
        usual = range(pot // 4, pot - pot // 4 + 1)
        coins = usual if stakes is None else read_range("--stakes", _as_typed(stakes), pot)
        self.conditions = Conditions(
            coins, settings.token, games, settings.seed, sample, settings.seats
        )
        self.game = solve_and_check(settings.rules)
        self._values = Values(self.game, caller.shows_progress)

    def player(self, name: str, engine: Engine | None = None) -> Player:
        game, conditions = self.game, self.conditions
        if engine and engine.shows_dice:
            return DicePlayer(DiceAsker(game, engine, conditions.seed))
        if not engine and name.startswith("perfect"):
            starts = [start for seat in conditions.seats for start in conditions.starts(game, seat)]
            return MixingPlayer(self._values, name, starts)
        return player_of(game, name, engine, conditions.seed)

    def play(self, first: Player, second: Player) -> Match:
        engines = [engine for engine in self.engines if engine]
        try:
            match = play_match(self.game, first, second, self.conditions)
            for engine in engines:
                engine.finish_telling()
        except EngineFailure as failure:
            who = next((engine.name for engine in engines if engine.has_failed), "an engine")
            reason = f"{who} failed: {failure}"
            raise EngineFailure(reason, failure.quoted, failure.request) from None
        return match


def _as_typed(stakes: Any) -> str:
    """The library also takes a number, a range, or the two ends."""
    match stakes:
        case range(step=1):
            return f"{stakes.start}-{stakes.stop - 1}"
        case (low, high) if not isinstance(stakes, range):
            return f"{low}-{high}"
        case _:
            return str(stakes)


def run_match(first: object, second: object, given: Mapping[str, Any], caller: Caller) -> Match:
    check_names("match", given, (*MATCH_OPTIONS, *RULE_OPTIONS), also="json")
    entrants = told_apart([entrant_of(first), entrant_of(second)], ("first", "second"))
    with ExitStack() as stack:
        arena = Arena(entrants, given, caller, stack)
        match = arena.play(*map(arena.player, (one.name for one in entrants), arena.engines))
    if arena.json_file:
        save_json(arena.json_file, match)
    return match
