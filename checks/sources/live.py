"""The scope `live`: whole games, played in order by one process. Every decision is judged."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator

import numpy as np
from msgspec.structs import replace

from ...solvers.rules import Seat
from ..ask.answers import Batch
from ..ask.live import Live, Played
from ..ask.questions import Questions
from ..engines.pool import Pool
from ..judge.definition import FAULTY
from ..judge.log import Log
from ..model import referee
from ..model.errors import OwnFault, Refusal
from ..model.progress import Forecast, Watcher, progress
from ..model.record import EngineResult, Witness
from ..model.terms import WIN, Kind, Op, Position
from ..proof.from_games import FromGames
from ..proof.opening import Opening
from ..proof.prover import Faults, Prover
from ..settings.host import Shard
from ..settings.model import Settings, refuse_if
from ..truth.game import SolvedGame
from .engine import NEEDS_PLAY, Attempt, EngineSource
from .source import Recipe, Trials

GAMES_PLAYED_AGAIN = 40


class LiveGames(EngineSource):
    def __init__(self, settings: Settings, pool: Pool, watcher: Watcher) -> None:
        super().__init__(settings, pool, watcher)
        self.coverage.games = settings.games
        pool.failures.allow_no_more()  # a fresh process would not know the game so far

    def check(self) -> None:
        settings = self.settings
        refuse_if(
            ("play" not in self.ops, NEEDS_PLAY),
            (settings.limit, "--limit does not go with live games: lower --games"),
            (settings.repeat > 1, "--repeat does not go with --scope live: raise --games"),
            (settings.games < len(settings.seats), "--games must be 2 or more for both seats"),
        )

    def _ask(self, log: Log, shard: Shard) -> None:
        total, played = self.settings.games, list[Played]()
        try:
            with progress("Playing", total, "games", self._watcher.bar) as bar:
                advance = Forecast(self._watcher._replace(workers=1), total, "--games").watching(
                    bar
                )
                for one in self._games(log.game, total):
                    played.append(one)
                    advance(1)
        finally:
            new = _add_games(log, played)
        self._ask_for_claims(log, new)

    def _ask_again(self, log: Log) -> None:
        """The first games. Any that goes otherwise is judged too."""
        first = log.games[:GAMES_PLAYED_AGAIN]
        again = list(self._games(log.game, len(first)))
        changed = [
            new for old, new in zip(first, again, strict=True) if _course(old) != _course(new)
        ]
        if not self.settings.statistical:  # which must count each game once
            self._ask_for_claims(log, _add_games(log, changed))
        log.asked_again, log.repeatable = sum(len(one.answers) for one in again), not changed

    def _games(self, game: SolvedGame, count: int) -> Iterator[Played]:
        yield from Live(game, self.settings, self._engine).games(count)
        self._engine.finish_telling()

    def _ask_for_claims(self, log: Log, decisions: list[Batch]) -> None:
        """In the states of those decisions."""
        ops, questions = self.ops[1:], Questions(log.game, self.settings.seed)
        for seat in self.settings.seats if ops else ():
            states: dict[int, list[int]] = defaultdict(list)
            for batch in (batch for batch in decisions if batch.seat == seat):
                states[batch.board].append(batch.states.item())
            wanted = [(board, np.unique(some)) for board, some in sorted(states.items())]
            log.add(questions.ask(self._engine, seat, wanted, ops))

    def _prover(self, faults: Faults, seat: Seat) -> Prover:
        return FromGames(faults, seat)

    def _trials(self, log: Log, seat: Seat) -> Trials:
        """The decisions of one game hang together, so a game counts once for each kind of fault."""
        own = [one for one in log.games if one.seat == seat]
        kinds: Counter[Kind] = Counter()
        for one in own:
            kinds.update({_kind(log.game, one, at) for at in one.history.mistakes})
        for (_, cause, _), count in log.tally(seat=seat).groups.items():
            if cause.op != "play":  # claims belong to no game
                kinds[cause.kind] = min(kinds[cause.kind] + count, len(own))
        return Trials("game", len(own), dict(kinds))

    def _result(self, faults: Faults, openings: dict[Seat, Opening], whole: bool) -> EngineResult:
        game, games = faults.log.game, faults.log.games

        def best_held(one: Played) -> int:
            asked = one.history.positions[: len(one.answers)]
            return max(game.guarantee(position, one.seat) for position in asked)

        below = sum(one.result < best_held(one) for one in games)
        result = super()._result(faults, openings, whole)
        return replace(result, games=len(games), games_below_guarantee=below)

    def _attempts(
        self, game: SolvedGame, recipe: Recipe, op: Op, seat: Seat, position: Position
    ) -> Iterator[Attempt]:
        """The one game; and for an engine with a memory, all games up to it."""
        assert recipe.script is not None
        number, stake, token, auctions = recipe.script
        start = Position("." * game.rules.cells, stake, game.rules.pot - stake, token)
        try:
            referee.positions(game.rules, Witness(*start[:3], 0, "loss", auctions, token=token))
        except referee.Foul as foul:
            raise Refusal(f"the game is damaged, or is for other rules: {foul}") from None

        def logged(one: Played) -> Log:
            _add_games(log := self.new_log(game), [one])
            return log

        played = Live(game, self.settings, self._engine).play(number, seat, start, auctions)
        self._engine.finish_telling()
        passed, mistakes = played.history.positions, played.history.mistakes
        missed = position not in passed[: len(played.answers)]
        instead = passed[mistakes[0]] if missed and mistakes else position
        yield Attempt(logged(played), instead, not_reached=missed)
        if self._engine.stateful:
            self._engine.close()
            *_, played = self._games(game, number + 1)
            yield Attempt(logged(played), position, not_reached=missed)


def _add_games(log: Log, games: list[Played]) -> list[Batch]:
    """Log some games, and each different answer once. Returns the answers that were new."""
    earlier = _different_answers(log.games)
    log.games += games
    new = [batch for key, batch in _different_answers(games).items() if key not in earlier]
    log.add(new)
    # The opponent has judged each decision in its own way, so the two can be held to each other.
    by_the_opponent = {
        (one.seat, one.answers[at].batch.board, one.answers[at].state)
        for one in log.games
        for at in one.history.mistakes
    }
    by_the_judge = {
        (answers.seat, answers.boards.item(row), answers.states.item(row))
        for answers, grades, _ in log.read(p for p in log.pages(op="play") if p.tally.groups)
        for row in np.flatnonzero(grades >= FAULTY).tolist()
    }
    if by_the_judge != by_the_opponent:
        raise OwnFault("the judge and the opponent of the live games differ on a decision")
    return new


def _different_answers(games: Iterable[Played]) -> dict[tuple[object, ...], Batch]:
    answers = (answer for one in games for answer in one.answers)
    return {(a.batch.seat, a.batch.board, a.state, *a.codes): a.batch for a in answers}


def _kind(game: SolvedGame, one: Played, at: int) -> Kind:
    if not one.history.turns[at].auction:
        return "error" if one.answers[at].raised else "illegal"
    return "win_lost" if game.guarantee(one.history.positions[at], one.seat) == WIN else "draw_lost"


def _course(one: Played) -> list[object]:
    return [*one.history.positions[: len(one.answers)], *(a.decision for a in one.answers)]
