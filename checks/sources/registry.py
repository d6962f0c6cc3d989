"""Which source answers for which settings."""

from __future__ import annotations

from contextlib import ExitStack
from functools import partial
from pkgutil import resolve_name
from typing import TYPE_CHECKING

from msgspec.structs import replace

from ..engines.command import command_of
from ..engines.engine import Engine
from ..engines.pool import Pool
from ..model.errors import Refusal
from ..model.terms import Scope
from ..settings.caller import Caller
from ..settings.model import LIVE_GAMES, Settings, check_state, refuse_if
from ..values.limits import check_dice_limits

if TYPE_CHECKING:
    from .engine import EngineSource
    from .source import Source

# By name, so that a run imports only its own source, and does so while its engine starts.
BY_SCOPE: dict[Scope, str] = {
    "all": "sweep:Sweep",
    "boundary": "sweep:Sweep",
    "games": "own_games:OwnGames",
    "live": "live:LiveGames",
}


def source_for(scope: Scope) -> type[EngineSource]:
    return resolve_name(f"{__package__}.{BY_SCOPE[scope]}")


def open_source(
    settings: Settings, caller: Caller, stack: ExitStack, scope_is_chosen: bool = True
) -> Source:
    """Read the table, or start the engine and greet it. Closing the stack ends the engine."""
    if settings.is_table:
        from .table import TableFile

        return TableFile(settings, caller)
    try:
        command = command_of(settings, caller.start, caller.python_path, caller.code)
    except Refusal:
        check_state(settings)  # a wrong call comes before a missing engine
        raise
    make = partial(Engine, command, settings.rules, settings.seed, settings.timeout)
    pool = Pool(make, settings.jobs, caller.restarts // caller.workers)
    stack.callback(pool.close)
    if settings.cmd:  # our own hosts never forget to flush
        pool.first.notify = caller.notify
    pool.first.launch()
    if settings.gates_on_strength and not (scope_is_chosen or settings.limit):
        settings = replace(settings, scope="games")  # no other state counts towards a score
    source_for(settings.scope)  # import the source while the engine starts
    pool.first.start()
    if pool.first.shows_dice:
        check_dice_limits(pool.first.name, settings.rules)
        from .dice import ShownDice  # it needs numba

        return ShownDice(
            settings if scope_is_chosen else replace(settings, scope="games"), pool, caller
        )
    if pool.first.stateful and not scope_is_chosen:
        settings = replace(settings, scope="live")
    return source_for(settings.scope)(settings, pool, caller)


def check_options(source: Source) -> None:
    """Refuse those that do not go with the source, or with what its engine is."""
    settings, run = source.settings, source.coverage
    plays = "play" in source.ops or "bids" in source.ops
    needs_play = run.follows_games or run.games or run.stake is not None or run.token
    refuse_if(
        (settings.measures_strength and not plays, "strength needs `play`"),
        (
            (needs_play or settings.statistical) and not plays,
            "whole games, --stake, --token and --compare counts need `play`",
        ),
        (
            settings.games != LIVE_GAMES and not (run.games or settings.measures_strength),
            "--games goes with --scope live, or with strength",
        ),
        (run.limit and not plays, "--limit counts decisions, so it needs `play`"),
        (source.stateful and not run.games, "the engine keeps state, so its scope must be live"),
        *source.refusals(),
        (run.games and run.games < len(run.seats), "--games must be 2 or more for both seats"),
    )
    check_state(settings)
