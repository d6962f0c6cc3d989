"""From the names that a user gives two players to the players, with their engines running."""

from collections.abc import Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import Any

from msgspec.structs import replace

from ..engines.command import command_of
from ..engines.engine import Engine, Failures
from ..model.errors import OtherRules, Refusal
from ..model.overwriting import InUse
from ..settings.lookup import engine_files
from ..settings.model import Settings, check_state, parse
from ..settings.rules import check_limits
from ..truth.game import SolvedGame
from .players import BUILT_IN, BuiltIn, External, Rated

NO_ENGINE = (*BUILT_IN, "human")


def files_of(names: Sequence[str], settings: Settings) -> InUse:
    engines = (_as_engine(name, settings) for name in names if name not in NO_ENGINE)
    return [file for engine in engines for file in engine_files(engine, Path.cwd())]


def greet(
    names: Sequence[str], values: dict[str, Any], stack: ExitStack
) -> tuple[Settings, list[Engine | None]]:
    """The players that are engines, under their own rules wherever the user chose none."""
    settings = parse(values)
    check_limits(settings.rules)
    engines = [None if n in NO_ENGINE else _engine(n, settings) for n in names]
    try:
        for engine in filter(None, engines):
            stack.callback(engine.close)
            engine.launch()
        for engine in filter(None, engines):
            engine.start()
            if "play" not in engine.ops:
                raise Refusal(f"{engine.name} has no `play`, so it cannot play a match")
    except OtherRules as other:
        stack.close()
        return greet(names, values | other.adopted(values), stack)
    return check_state(settings), engines


def player_of(game: SolvedGame, name: str, engine: Engine | None, seed: int) -> Rated:
    return External(game, engine, seed) if engine else BuiltIn(game, name)


def _as_engine(name: str, settings: Settings) -> Settings:
    named = {"cmd": name[4:]} if name.startswith("cmd:") else {"engine": name}
    return replace(settings, **named)


def _engine(name: str, settings: Settings) -> Engine:
    try:
        source = command_of(_as_engine(name, settings), Path.cwd())
    except Refusal as refusal:
        hint = f'Here that is "cmd:COMMAND". Built in: {", ".join(BUILT_IN)}.'
        raise Refusal(f"{refusal} {hint}" if "--cmd" in str(refusal) else str(refusal)) from None
    return Engine(source, settings.rules, settings.seed, settings.timeout, Failures(0))
