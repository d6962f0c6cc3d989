"""`bidcheck match`."""

from collections.abc import Callable, Iterable
from contextlib import ExitStack
from fractions import Fraction
from functools import partial
from typing import Any

from ..cross.run import agreed
from ..dice.asking import DiceAsker
from ..dice.player import DicePlayer
from ..engines.engine import Engine
from ..model.errors import Refusal
from ..model.overwriting import output
from ..model.text import count
from ..play.lineup import Entrant, files_of, player_of, start_engines
from ..play.match import Rates, Terms, play_match, sampling_error
from ..play.mixing import Mixing
from ..play.players import Player
from ..report import words
from ..report.layout import Shown, deliver, fold, labelled, show, table
from ..settings.lookup import named_in_settings, values_for
from ..settings.model import parse, read_range
from ..truth.boards import EMPTY_BOARD
from ..truth.coin_flips import no_line_chances
from ..truth.game import SolvedGame
from ..values.values import Values
from .human import Human, play_at_the_terminal

SCHEMA = 1
CHALLENGERS = ("perfect+table", "perfect+random", "half+table", "random+table", "sixteen+table")


def run(
    names: tuple[str, ...],
    stakes: str | None,
    games: int,
    sample: bool,
    bid_or_square: bool,
    json_path: str | None,
    **given: Any,
) -> int:
    values = values_for(given)
    if len(names) != (0 if bid_or_square else 2):
        raise Refusal("give two engines, or --bid-or-square and none")
    if "human" in names and json_path:
        raise Refusal("a game at the terminal has no JSON")
    entrants = list(map(Entrant, names))
    json_file = output(json_path, [*files_of(entrants, parse(values)), *named_in_settings()])
    with ExitStack() as stack:
        settings, engines = start_engines(entrants, values, stack)
        rules = settings.rules
        usual = range(rules.pot // 4, rules.pot - rules.pot // 4 + 1)
        if "human" in names:  # one game, from half of the pot
            usual = range(rules.pot // 2, rules.pot // 2 + 1)
        coins = usual if stakes is None else read_range("--stakes", stakes, rules.pot)
        terms = Terms(coins, settings.token, games, settings.seed, sample, settings.seats)
        game = agreed(rules)
        player = partial(_player, Values(game, shows_progress=True), terms)
        players = list(map(player, names, engines))
        if "human" in names:
            play_at_the_terminal(game, players, terms, "seed" in values)
            show(_unmixed(players))
            return 0
        lines, record = (
            _match(game, terms, *players) if players else _bid_or_square(game, terms, player)
        )
        for engine in filter(None, engines):
            engine.finish_telling()
    ends = (coins[0], coins[-1])
    held = count(coins[0], "coin")
    if len(coins) > 1:
        held = f"{words.spans([ends])} coins, each equally likely"
    head = {"schema": SCHEMA, "rules": rules, "coins": ends}
    facts = [("Rules", words.rules(rules)), ("Stakes", f"The first player holds {held}.")]
    deliver([*labelled(facts), *lines], head | record, json_file)
    return 0


def _player(values: Values, terms: Terms, name: str, engine: Engine | None = None) -> Player:
    game = values.game
    if engine and engine.shows_dice:
        return DicePlayer(DiceAsker(game, engine, terms.seed))
    if not engine and name.startswith("perfect"):
        return Mixing(values, name, [p for seat in terms.seats for p in terms.starts(game, seat)])
    return Human(game) if name == "human" else player_of(game, name, engine, terms.seed)


def _unmixed(players: Iterable[Player]) -> list[str]:
    reasons = {one.why_unmixed: None for one in players if isinstance(one, Mixing)}
    note = "Where best play needs chance, perfect played only for what is sure, since {}."
    return [line for reason in reasons if reason for line in fold(note.format(reason))]


def _percent(rate: Fraction) -> str:
    return f"{float(round(100 * rate, 3)):.3f}%"


def _win_draw_loss(by_end: dict[str, Fraction]) -> list[str]:
    return [_percent(by_end[end]) for end in ("win", "draw", "loss")]


def _as_json(rates: Rates) -> dict[str, Any]:
    return {
        "exact": rates.games is None,
        "games": rates.games,
        "sampling_error": sampling_error(rates.games) if rates.games else 0,
        "rates": rates.overall,
        "by_seat": rates.by_seat,
    }


def _how(rates: Rates) -> str:
    if not rates.games:
        return "Exact: every line of play is weighed by its chance."
    return (
        f"Sampled, {rates.why_sampled}: {rates.games:,} games. The sampling error (one sigma) "
        f"is at most {sampling_error(rates.games):.2%} overall and "
        f"{sampling_error(rates.games // len(rates.by_seat)):.2%} for one seat."
    )


def _match(game: SolvedGame, terms: Terms, first: Player, second: Player) -> Shown:
    rates = play_match(game, first, second, terms)
    by_row = {f"as {seat}": by_end for seat, by_end in rates.by_seat.items()}
    by_row["overall"] = rates.overall
    rows = [[name, *_win_draw_loss(row)] for name, row in by_row.items()]
    lines = [
        *labelled([("Match", f"{first.name} against {second.name}")]),
        "",
        *table([["", "wins", "draws", "loses"], *rows], "<>>>"),
        "",
        *fold(_how(rates)),
    ]
    for player, end in ((first, "own_forfeit"), (second, "other_forfeit")):
        if share := rates.overall[end]:
            lines += fold(
                f"{player.name} forfeits {_percent(share)} by an illegal decision or an error."
            )
    lines += _unmixed([first, second])
    return lines, {"players": [first.name, second.name], **_as_json(rates)}


def _bid_or_square(game: SolvedGame, terms: Terms, player: Callable[[str], Player]) -> Shown:
    fixed, challengers = player("fixed"), list(map(player, CHALLENGERS))
    results = {one.name: play_match(game, one, fixed, terms) for one in challengers}
    rows = [[*name.split("+"), *_win_draw_loss(rates.overall)] for name, rates in results.items()]
    flips: dict[str, Fraction] = {}
    for squares in ("best", "random"):
        chances, whole = no_line_chances(game.boards, "X", best_squares=squares == "best")
        flips[squares] = Fraction(int(chances[EMPTY_BOARD]), whole)
    flip_rows = [[f"{name} squares", str(p), f"{float(p):.4f}"] for name, p in flips.items()]
    lines = [
        "",
        "Bid or square: each challenger against the fixed opponent",
        *table([["bid", "square", "wins", "draws", "loses"], *rows], "<<>>>"),
        *(line for how in dict.fromkeys(map(_how, results.values())) for line in fold(how)),
        *_unmixed(challengers),
        "",
        "Coin-flip turns, no money: the chance that X makes no line",
        *table(flip_rows, "<>>"),
    ]
    return lines, {
        "challengers": {name: _as_json(rates) for name, rates in results.items()},
        "coin_flips": {name: str(chance) for name, chance in flips.items()},
    }
