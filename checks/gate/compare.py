"""`bidcheck compare` from end to end, for the command and the library."""

import json
import os
from collections.abc import Mapping
from contextlib import ExitStack
from typing import Any

import msgspec

from ..cross.run import agreed
from ..model.comparison import Comparison
from ..model.errors import Refusal
from ..model.overwriting import output, save
from ..model.progress import progress
from ..model.signals import require_posix
from ..model.text import one_line
from ..play.lineup import files_of, greet, player_of
from ..report import strength_words
from ..settings.caller import Caller
from ..settings.model import parse
from ..settings.options import RULE_OPTIONS
from ..strength.of_two import compare_players
from ..strength.yardstick import Yardstick
from .withdraw import withdraw_comparison

SHARED_WITH_THE_GATE = ("seat", "stake", "token", "margin", "games")
OPTIONS = (
    *SHARED_WITH_THE_GATE,
    "seed",
    "python",
    "timeout",
    "json",
    *(o.setting for o in RULE_OPTIONS),
)


def run_comparison(
    old: object, new: object, values: Mapping[str, Any], caller: Caller
) -> Comparison:
    require_posix()
    withdraw_comparison(values.get("json"), caller.start)
    names, typed = (_name(old), _name(new)), parse(values)
    for name in values.keys() - OPTIONS:
        raise Refusal(f"compare has no option {name!r}. Its options: {', '.join(OPTIONS)}")
    json_file = output(typed.json, [*files_of(names, typed), *caller.in_use])
    with ExitStack() as stack:
        settings, engines = greet(names, dict(values), stack)
        game = agreed(settings.rules)
        players = [
            player_of(game, *pair, settings.seed) for pair in zip(names, engines, strict=True)
        ]
        bar = stack.enter_context(progress("Asking", None, "decisions", caller.shows_progress))
        for player in players:
            player.advance = bar
        yardstick = Yardstick(game, settings)
        before, now, change, costliest = compare_players(game, players[0], players[1], settings)
        for player in players:
            player.finish()
    comparison = Comparison(
        weaker=bool(change.fell),
        old=before,
        new=now,
        perfect=yardstick.like(now),
        change=change,
        costliest=costliest,
        players=(one_line(names[0]), one_line(names[1])),
        rules=settings.rules,
        seats=list(settings.seats),
        stake=settings.stake,
        token=settings.token,
        seed=settings.seed,
    )
    old_name, new_name = comparison.players
    comparison.verdict = strength_words.verdict(new_name, old_name, before, now, change)
    if json_file:
        save(json_file, json.dumps(msgspec.to_builtins(comparison), indent=2) + "\n")
    return comparison


def _name(player: Any) -> str:
    if not isinstance(player, str | os.PathLike) or player in ("", "human"):
        raise Refusal(f"compare needs two engines or built-in players, and {player!r} is neither")
    return os.fspath(player)  # pyright: ignore[reportUnknownArgumentType, reportUnknownVariableType]
