"""`bidcheck match`."""

from contextlib import ExitStack
from fractions import Fraction
from pathlib import Path
from typing import Any

from ..gate.match import Arena, run_match
from ..model.errors import Refusal
from ..model.files import STDOUT
from ..play.lineup import Entrant
from ..report import match_words
from ..report.blocks import match_lines
from ..report.layout import deliver, fold, labelled, show, table
from ..settings.caller import Caller
from ..settings.lookup import named_in_settings, values_for
from ..truth.boards import EMPTY_BOARD
from ..truth.coin_flips import no_line_chances
from .human import Human, play_at_the_terminal

CHALLENGERS = ("perfect+table", "perfect+random", "half+table", "random+table", "sixteen+table")
_OF_A_CHALLENGER = ("exact", "games", "sampling_error", "rates", "by_seat")


def run(names: tuple[str, ...], bid_or_square: bool, json_path: str | None, **given: Any) -> int:
    values = values_for(given | {"json": json_path})
    caller = Caller(Path.cwd(), shows_progress=True, in_use=named_in_settings())
    if len(names) != (0 if bid_or_square else 2):
        raise Refusal("give two engines, or --bid-or-square and none")
    if "human" in names and json_path:
        raise Refusal("a game at the terminal has no JSON")
    with ExitStack() as stack:
        if bid_or_square:
            _bid_or_square(Arena([], values, caller, stack))
        elif "human" in names:
            _one_game(Arena(list(map(Entrant, names)), values, caller, stack), names, values)
        else:
            match = run_match(names[0], names[1], values, caller)
            if json_path != STDOUT:
                show(labelled(match_words.conditions(match)) + match_lines(match))
    return 0


def _one_game(arena: Arena, names: tuple[str, ...], values: dict[str, Any]) -> None:
    if "stakes" not in values:
        half = arena.game.rules.pot // 2
        arena.conditions = arena.conditions._replace(coins=range(half, half + 1))
    players = [
        Human(arena.game) if name == "human" else arena.player(name, engine)
        for name, engine in zip(names, arena.engines, strict=True)
    ]
    play_at_the_terminal(arena.game, players, arena.conditions, "seed" in values)
    show(_folded([note for one in players for note in match_words.unmixed(one.why_unmixed)]))


def _bid_or_square(arena: Arena) -> None:
    fixed = arena.player("fixed")
    matches = {name: arena.play(arena.player(name), fixed) for name in CHALLENGERS}
    rows = [[*name.split("+"), *match_words.cells(one.rates)] for name, one in matches.items()]
    notes = [*map(match_words.method, matches.values())]
    notes += [note for one in matches.values() for note in match_words.unmixed(one.why_unmixed)]
    flips: dict[str, Fraction] = {}
    for squares in ("best", "random"):
        chances, whole = no_line_chances(arena.game.boards, "X", best_squares=squares == "best")
        flips[squares] = Fraction(int(chances[EMPTY_BOARD]), whole)
    first = matches[CHALLENGERS[0]]
    lines = [
        *labelled(match_words.conditions(first)),
        "",
        "Bid or square: each challenger against the fixed opponent",
        *table([["bid", "square", *match_words.HEADINGS], *rows], "<<>>>"),
        *_folded(notes),
        "",
        "Coin-flip turns, no money: the chance that X makes no line",
        *table(
            [[f"{name} squares", str(p), f"{float(p):.4f}"] for name, p in flips.items()], "<>>"
        ),
    ]
    record = {name: getattr(first, name) for name in ("schema", "rules", "coins")} | {
        "challengers": {
            name: {field: getattr(one, field) for field in _OF_A_CHALLENGER}
            for name, one in matches.items()
        },
        "coin_flips": {name: str(chance) for name, chance in flips.items()},
    }
    deliver(lines, record, arena.json_file)


def _folded(sentences: list[str]) -> list[str]:
    """Each different one once."""
    return [line for sentence in dict.fromkeys(sentences) for line in fold(sentence)]
