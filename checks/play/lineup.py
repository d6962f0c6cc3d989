"""From the names that a user gives two players to the players, with their engines running."""

import os
from collections.abc import Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import Any, NamedTuple, cast

from msgspec.structs import replace

from ..engines.command import command_of
from ..engines.engine import Engine
from ..engines.failures import Failures
from ..engines.in_process import engine_of, label_of
from ..model.errors import OtherRules, Refusal
from ..model.overwriting import InUse
from ..settings.lookup import engine_files
from ..settings.model import Settings, check_state
from ..settings.parsing import parse
from ..settings.rules import check_limits
from ..truth.game import SolvedGame
from .built_in import BUILT_IN, BuiltInPlayer
from .engine_player import EnginePlayer
from .players import ScoredPlayer

NO_ENGINE = (*BUILT_IN, "human")


class Entrant(NamedTuple):
    name: str
    folder: str | None = None  # where it is found and runs, if that is not here
    code: object = None  # the engine itself, if it is a Python object of the caller's

    @property
    def label(self) -> str:
        return f"{self.name} in {self.folder}" if self.folder else self.name

    def as_engine(self, settings: Settings) -> Settings:
        named = {"cmd": self.name[4:]} if self.name.startswith("cmd:") else {"engine": self.name}
        return replace(settings, folder=self.folder, **named)


def entrant_of(player: object, folder: str | None = None) -> Entrant:
    if not isinstance(player, str | os.PathLike):
        return Entrant(label_of(player), folder, engine_of(player))
    if player in ("", "human"):
        raise Refusal(f"a player is an engine or is built in, and {player!r} is neither")
    return Entrant(os.fspath(cast("os.PathLike[str]", player)), folder)


def told_apart(entrants: Sequence[Entrant], roles: Sequence[str]) -> list[Entrant]:
    """Two Python objects may have one name, as lambdas do."""
    first, second = entrants
    if first.code is None or first.name != second.name:
        return [first, second]
    pairs = zip(entrants, roles, strict=True)
    return [one._replace(name=f"the {role} {one.name}") for one, role in pairs]


def files_of(entrants: Sequence[Entrant], settings: Settings) -> InUse:
    engines = (one.as_engine(settings) for one in entrants if one.name not in NO_ENGINE)
    return [file for engine in engines for file in engine_files(engine, Path.cwd())]


def start_engines(
    entrants: Sequence[Entrant], values: dict[str, Any], stack: ExitStack
) -> tuple[Settings, list[Engine | None]]:
    """The players that are engines, under their own rules wherever the user chose none."""
    settings = parse(values)
    check_limits(settings.rules)
    engines = [None if one.name in NO_ENGINE else _engine(one, settings) for one in entrants]
    try:
        for engine in filter(None, engines):
            stack.callback(engine.close)
            engine.launch()
        for engine in filter(None, engines):
            engine.start()
            if not ("play" in engine.ops or engine.shows_dice):
                raise Refusal(f"{engine.name} has no `play`, so it cannot play")
        _refuse_one_memory_for_two(entrants, engines)
    except OtherRules as other:
        stack.close()
        return start_engines(entrants, values | other.adopted(values), stack)
    return check_state(settings), engines


def player_of(game: SolvedGame, name: str, engine: Engine | None, seed: int) -> ScoredPlayer:
    return EnginePlayer(game, engine, seed) if engine else BuiltInPlayer(game, name)


def _refuse_one_memory_for_two(entrants: Sequence[Entrant], engines: list[Engine | None]) -> None:
    pairs = zip(entrants, engines, strict=True)
    memories = [id(one.code) for one, it in pairs if one.code is not None and it and it.stateful]
    if len(set(memories)) < len(memories):
        raise Refusal("a STATEFUL object cannot be both players, who would share its memory")


def _engine(entrant: Entrant, settings: Settings) -> Engine:
    try:
        command = command_of(entrant.as_engine(settings), Path.cwd(), code=entrant.code)
    except Refusal as refusal:
        hint = f'Here that is "cmd:COMMAND". Built in: {", ".join(BUILT_IN)}.'
        raise Refusal(f"{refusal} {hint}" if "--cmd" in str(refusal) else str(refusal)) from None
    return Engine(command, settings.rules, settings.seed, settings.timeout, Failures(0))
