"""The scope `live`: whole games, played in order by one process. Every decision is judged."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import product

import numpy as np

from ...solvers.rules import SEATS, Seat
from ..ask.answers import Answer, Batch
from ..ask.live import LiveRunner, PlayedGame
from ..ask.questions import Questions, StatesByBoard
from ..ask.recipe import Recipe, ReplayResult, Script
from ..engines.pool import Pool
from ..judge.definition import FAULTY
from ..judge.log import Log
from ..model import referee
from ..model.errors import EngineFailure, InternalError, Refusal, refusing
from ..model.finding import Finding
from ..model.progress import Forecast, progress
from ..model.terms import Op, Position
from ..proof.from_games import FromGames
from ..proof.prover import Prover
from ..settings.caller import Caller, Shard
from ..settings.model import Settings
from ..truth.game import SolvedGame
from .engine import EngineSource

GAMES_PLAYED_AGAIN = 40


class LiveGames(EngineSource):
    refuses = {
        "limit": "--limit does not go with live games: lower --games",
        "repeat": "--repeat does not go with --scope live: raise --games",
    }

    def __init__(self, settings: Settings, pool: Pool, caller: Caller) -> None:
        super().__init__(settings, pool, caller)
        self.coverage.games = settings.games
        self._played_alone: list[PlayedGame] = []
        pool.failures.allow_no_more()  # a fresh process would not know the game so far

    def _ask(self, log: Log, shard: Shard) -> None:
        total, played = self.settings.games, list[PlayedGame]()
        forecast = Forecast(self._caller.notify, total, "--games")
        try:
            with progress("Playing", total, "games", self._caller.shows_progress) as bar:
                advance = forecast.watching(bar)
                for one in self._games(log.game, total):
                    played.append(one)
                    advance(1)
        finally:
            new = _add_games(log, played)
        self._ask_for_claims(log, played, new)

    def _ask_again(self, log: Log) -> None:
        """The first games, and their claims. Whatever goes otherwise is judged too."""
        first = log.games[:GAMES_PLAYED_AGAIN]
        again = list(self._games(log.game, len(first)))
        changed = [one for one in again if _course(one) != _course(first[one.number])]
        log.asked_again, log.repeatable = sum(len(one.answers) for one in again), not changed
        new = _add_games(log, changed) if changed else []
        for claim in self._changed_claims(log, first):
            log.add([claim])
            log.repeatable = False
        self._ask_for_claims(log, changed, new)

    def _changed_claims(self, log: Log, games: list[PlayedGame]) -> Iterator[Batch]:
        """The requests for claims on the boards of the first games are sent once more."""
        questions = Questions(log.game, self.settings.seed)
        met: set[tuple[Seat, int]] = {
            (one.seat, a.batch.board) for one in games for a in one.answers
        }
        for op, (seat, board) in product(self.ops[1:], sorted(met)):
            for then in log.on_board(seat, op, board):
                if then.round < len(games):  # a later round is a later game's
                    wanted = [(board, then.states)]
                    (now,) = questions.ask(self._engine, seat, wanted, [op], then.round)
                    if not now.says_the_same(then):
                        yield now

    def _live(self, game: SolvedGame) -> LiveRunner:
        return LiveRunner(game, self.settings, self._engine, takes_ties=not self.asks_as_version_2)

    def _games(self, game: SolvedGame, count: int) -> Iterator[PlayedGame]:
        yield from self._live(game).games(count)
        self._engine.finish_telling()

    def _ask_for_claims(self, log: Log, games: list[PlayedGame], decisions: list[Batch]) -> None:
        """In the states of some games. `decisions` are those of theirs that were new."""
        ops, questions = self.ops[1:], Questions(log.game, self.settings.seed)
        # For a statistical test each game is asked its own claims, to keep the games independent.
        askings = map(_of_one_game, games) if self.settings.statistical else _by_seat(decisions)
        heard: list[Batch] = []
        try:
            for seat, wanted, round in askings if ops else ():
                heard += questions.ask(self._engine, seat, wanted, ops, round)
        finally:
            log.add(heard)

    def _prover(self, log: Log, seat: Seat) -> Prover:
        return FromGames(log, seat)

    def _try_alone(self, log: Log, findings: list[Finding]) -> None:
        """Each game by itself. Once one goes otherwise, each gets a process of its own."""
        has_a_memory = not log.repeatable
        for finding in () if log.failure else findings:
            script = Script.of(finding)
            if has_a_memory or not script:  # a claim is replayed with no game at all
                self._engine.close()
            if script and not self._errs_in_its_game(log, finding, script):
                has_a_memory = True
                finding.question.depends_on = (
                    "earlier_games" if log.repeatable else "chance_or_calls"
                )
            elif not (script or self._errs_again(log, finding)):
                finding.question.depends_on = "chance_or_calls"

    def _errs_in_its_game(self, log: Log, finding: Finding, script: Script) -> bool:
        self._played_alone.append(played := self._play_script(log, finding.seat, script))
        for answer in played.answers:
            self._late.hear(log, answer.batch)
        return finding.position in (played.history.positions[at] for at in played.history.mistakes)

    def _log_late(self, log: Log, faults: list[Answer]) -> None:
        """A decision is logged with its whole game, which is its witness."""

        def has_one(game: PlayedGame) -> bool:
            return any(answer.batch is fault.batch for answer in game.answers for fault in faults)

        super()._log_late(log, [fault for fault in faults if fault.batch.op != "play"])
        games = list(filter(has_one, self._played_alone))
        self._ask_for_claims(log, games, _add_games(log, games))

    def _play_script(self, log: Log, seat: Seat, script: Script) -> PlayedGame:
        start = Position.start(log.game.rules, "X", script.stake, script.token)
        played = self._live(log.game).play(script.number, seat, start, script.auctions)
        self._engine.finish_telling()
        return played

    def _attempts(
        self, log: Log, recipe: Recipe, op: Op, seat: Seat, position: Position
    ) -> Iterator[bool]:
        """The one game, and then all games up to it, since the fault may need those."""
        assert recipe.script is not None
        with refusing("the game is damaged, or is for other rules", referee.Foul):
            last = recipe.script.positions(log.game.rules)[-1]
        if (op, last) != ("play", position):
            raise Refusal(f"the game does not lead to the finding {recipe.id}")
        _add_games(log, [self._play_script(log, seat, recipe.script)])
        yield False
        self._engine.close()
        _add_games(log, list(self._games(log.game, recipe.script.number + 1))[-1:])
        yield False

    def _meet_again(
        self, log: Log, recipe: Recipe, op: Op, seat: Seat, position: Position
    ) -> ReplayResult:
        replayed, script = super()._meet_again(log, recipe, op, seat, position), recipe.script
        if replayed.ending != "avoided" or not script:
            return replayed
        try:
            with_its_memory = self._errs_if_led(log, seat, script)
            self._engine.close()
            errs = with_its_memory or self._errs_if_led(log, seat, script)
        except EngineFailure:  # it may rightly object to bids that it never made
            return ReplayResult("cannot_be_led")
        return ReplayResult("wrong_if_led") if errs else replayed

    def _errs_if_led(self, log: Log, seat: Seat, script: Script) -> bool:
        positions = script.positions(log.game.rules)
        last = self._live(log.game).lead(script.number, seat, positions, script.auctions)
        return log.graded([last.batch])[0].grade >= FAULTY


def _of_one_game(one: PlayedGame) -> tuple[Seat, StatesByBoard, int]:
    """The states of a game. Its number serves as the round, which gives it seeds of its own."""
    return one.seat, [(a.batch.board, a.batch.states) for a in one.answers], one.number


def _by_seat(decisions: list[Batch]) -> Iterator[tuple[Seat, StatesByBoard, int]]:
    """Each state of those decisions once, all in round 0."""
    for seat in SEATS:
        states: dict[int, list[int]] = defaultdict(list)
        for batch in (batch for batch in decisions if batch.seat == seat):
            states[batch.board].append(batch.states.item())
        yield seat, [(board, np.unique(some)) for board, some in sorted(states.items())], 0


def _add_games(log: Log, games: list[PlayedGame]) -> list[Batch]:
    """Log some games, and each different answer once. Returns the answers that were new."""
    earlier = _different_answers(log.games)
    new = [batch for key, batch in _different_answers(games).items() if key not in earlier]
    log.games += games
    log.add(new)
    # The opponent has judged each decision in its own way, so the two can be held to each other.
    by_the_opponent = {
        (one.seat, one.answers[at].batch.board, one.answers[at].state)
        for one in log.games
        for at in one.history.mistakes
    }
    by_the_judge = {
        (answers.seat, answers.boards.item(row), answers.states.item(row))
        for answers in log.read(p for p in log.pages(op="play") if p.tally.groups)
        for row in np.flatnonzero(answers.grades >= FAULTY).tolist()
    }
    if by_the_judge != by_the_opponent:
        raise InternalError("the judge and the opponent of the live games differ on a decision")
    return new


def _different_answers(games: Iterable[PlayedGame]) -> dict[tuple[object, ...], Batch]:
    answers = (answer for one in games for answer in one.answers)
    return {(a.batch.seat, a.batch.board, a.state, *a.codes): a.batch for a in answers}


def _course(one: PlayedGame) -> list[object]:
    return [*one.history.positions[: len(one.answers)], *(a.decision for a in one.answers)]
