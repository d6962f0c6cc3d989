"""`bidcheck compare` from end to end, for the command and the library."""

from collections.abc import Mapping, Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import Any

from ..cross.run import solve_and_check
from ..dice.asking import DiceAsker
from ..dice.weights import WeightLists
from ..engines.engine import Engine
from ..model.comparison import Comparison
from ..model.errors import EngineFailure, Refusal
from ..model.overwriting import output, save_json
from ..model.progress import progress
from ..model.text import one_line
from ..play.lineup import Entrant, entrant_of, files_of, player_of, start_engines, told_apart
from ..report import change_words
from ..settings.caller import Caller
from ..settings.model import Settings
from ..settings.options import COMPARE_OPTIONS, RULE_OPTIONS
from ..settings.parsing import check_names, parse
from ..strength.compare import ComparedScores, compare_players
from ..strength.measure import add_the_value
from ..values.limits import check_dice_limits
from ..values.values import Values
from .withdraw import withdraw_comparison


def run_comparison(
    old: object, new: object, given: Mapping[str, Any], caller: Caller
) -> Comparison:
    withdraw_comparison(given.get("json"), caller.start)
    check_names("compare", given, (*COMPARE_OPTIONS, *RULE_OPTIONS), also="json")
    values = dict(given)
    old_folder = parse({"folder": values.pop("old_folder", None)}).folder
    entrants = told_apart([entrant_of(old, old_folder), entrant_of(new)], ("old", "new"))
    typed = parse(values)
    if old_folder and (entrants[0].code is not None or Path(entrants[0].name).is_absolute()):
        raise Refusal("with --old-folder, give OLD as a path from that folder")
    json_file = output(typed.json, [*files_of(entrants, typed), *caller.in_use])
    with ExitStack() as stack:
        settings, engines = start_engines(entrants, values, stack)
        for engine in (one for one in engines if one and one.shows_dice):
            check_dice_limits(engine.name, settings.rules)
        compared = _compare(entrants, engines, settings, caller)

    comparison = Comparison(
        weaker=bool(compared.change.fell),
        **compared._asdict(),
        players=(one_line(entrants[0].label), one_line(entrants[1].label)),
        rules=settings.rules,
        seats=list(settings.seats),
        stake=settings.stake,
        token=settings.token,
        seed=settings.seed,
    )
    unused = engines[1].left_out if engines[1] else {}
    comparison.verdict = change_words.verdict_of(comparison, unused, _if_the_same(entrants[0]))
    if json_file:
        save_json(json_file, comparison)
    return comparison


def _compare(
    entrants: Sequence[Entrant],
    engines: Sequence[Engine | None],
    settings: Settings,
    caller: Caller,
) -> ComparedScores:
    game, pairs = solve_and_check(settings.rules), list(zip(entrants, engines, strict=True))
    seed, lists = settings.seed, WeightLists()
    old, new = (
        DiceAsker(game, engine, seed, lists)
        if engine and engine.shows_dice
        else player_of(game, one.name, engine, seed)
        for one, engine in pairs
    )
    try:
        with progress("Asking", None, "decisions", caller.shows_progress) as bar:
            old.advance = new.advance = bar
            if isinstance(old, DiceAsker) or isinstance(new, DiceAsker):
                from ..dice.compare import compare_with_dice  # it needs numba

                compared = compare_with_dice(game, old, new, settings)
            else:
                compared = compare_players(game, old, new, settings)
        for engine in filter(None, engines):
            engine.finish()
    except EngineFailure as failure:
        which = "old" if engines[0] and engines[0].has_failed else "new"
        raise EngineFailure(
            f"{failure} (the {which} one)", failure.quoted, failure.request
        ) from None
    values = Values(game, caller.shows_progress)
    shows_dice = compared.old.shows_dice or compared.new.shows_dice
    for strength in filter(None, (compared.old, compared.new, compared.perfect)):
        add_the_value(strength, values, settings, may_wait=shows_dice)
    return compared


def _if_the_same(old: Entrant) -> str:
    if old.folder:
        return change_words.SAME_IMPORTS
    return change_words.SAME_FOLDER if len(Path(old.name).parts) > 1 else ""
