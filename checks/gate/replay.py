"""Asks an engine the question of one finding again."""

import os
import re
from contextlib import suppress
from pathlib import Path

import numpy as np
from msgspec.structs import replace

from ...solvers.rules import OTHER, Rules, Seat
from ..ask.questions import Questions
from ..cross.run import agreed
from ..engines.engine import Engine
from ..engines.source import source_of
from ..judge.definition import Grade
from ..judge.grading import grade
from ..model import referee
from ..model.auction import fits_the_pot, result
from ..model.boards import read_board
from ..model.errors import Refusal
from ..model.record import Finding, Question, Report
from ..model.terms import Op, Position
from ..model.text import excerpt, one_line, storable
from ..proof.describe import describe
from ..proof.games import GamePath, Games
from ..proof.recorded import Recorded, Unanswered
from ..settings.model import Settings, parse
from ..settings.rules import as_options, flags_between
from ..truth import runs
from ..truth.game import SolvedGame
from ..truth.results import Array
from .replay_live import Replayed, Script, replay_game
from .table import Table

Asked = tuple[Op, Seat, Position]
_ID = re.compile(r"([XO])-([XO_]+)-(?:price|(\d{1,9})-(\d{1,9})(?:-([XO]))?(-outcome)?)", re.ASCII)


def command_for(finding: Finding, settings: Settings, start: Path, repeatable: bool) -> list[str]:
    """It needs no file but the engine, and no path outside the project that could be left out."""

    def within(path: str | None) -> str | None:
        inside = path and Path(path).is_relative_to(start) and not settings.folder
        return os.path.relpath(path, start) if path and inside else path

    question = finding.question
    options = {
        "engine": within(settings.engine),
        "cmd": settings.cmd,
        "folder": settings.folder,
        "python": within(settings.python),
        "seed": settings.seed,
        "timeout": settings.timeout != Settings().timeout and f"{settings.timeout:g}",
        "request": not (question.alone and repeatable) and f"{question.round}:{question.states}",
    }
    if script := Script.of(finding):
        options |= {"request": None, "game": script.spelt(), "token": settings.token}
        options |= {"stake": settings.stake is not None and str(settings.stake)}
        options |= {"seat": settings.seat != "both" and settings.seat}
        options |= {"compare": settings.compare != "states" and settings.compare}
    rules = [flag.replace(" ", "=") for flag in flags_between(Rules(), settings.rules)]
    named = [storable(f"--{name}={value}") for name, value in options.items() if value]
    return ["bidcheck", "replay", finding.id, *named, *rules]


def stored_finding(report: Report, finding_id: str, settings: Settings) -> tuple[Finding, Settings]:
    """And the settings of its audit, but that an engine in the given ones takes its place."""
    then = next((finding for finding in report.findings if finding.id == finding_id), None)
    if then is None or report.engine is None:
        held = ", ".join(finding.id for finding in report.findings) or "none"
        raise Refusal(f"the report has no finding {finding_id}. Its findings: {held}")
    try:
        if then.witness:
            referee.verify(report.rules, then, then.witness)
    except referee.Foul as foul:
        raise Refusal(f"the finding {finding_id} is damaged: {foul}") from None
    named = settings if settings.has_engine else report.engine
    return then, replace(
        parse(as_options(report.rules)),
        engine=named.engine,
        cmd=named.cmd,
        folder=settings.folder or named.folder,
        python=settings.python or named.python,
        seed=report.plan.seed,
        timeout=settings.timeout,
        seat=report.plan.seats[0] if len(report.plan.seats) == 1 else "both",
        stake=report.plan.stake,
        token=report.plan.token,
        compare=report.plan.compare,
    )


def read_request(text: str | None) -> Question | None:
    parts = re.fullmatch(r"([0-9]{1,9}):(.+)", text or "")
    if text is not None and not parts:
        raise Refusal(f"--request is {one_line(text, 40)!r}, but must be ROUND:STATES")
    return parts and Question("play", int(parts[1]), parts[2])


def replay(
    finding_id: str, request: Question | None, script: Script | None, settings: Settings
) -> Replayed:
    rules = settings.rules
    if settings.is_table:
        finding = Table(settings, Path.cwd()).finding(agreed(rules), finding_id)
        return Replayed(one_line(settings.engine or ""), finding)
    op, seat, position = _read_id(finding_id, rules)
    with Engine(source_of(settings, Path.cwd()), rules, settings.seed, settings.timeout) as engine:
        engine.launch()
        game = agreed(rules)
        if op == "price":
            position = game.position(seat, game.boards.numbers[position.board], 0)
        _, state = game.locate(position, seat)
        batches = [np.array([state])]
        if request:
            batches.append(_states_of(request, game))
            if state not in batches[-1]:
                raise Refusal(
                    f"the finding {finding_id} is damaged: its request does not hold its state"
                )
        engine.start()
        if op not in engine.ops:
            raise Refusal(f"{engine.name} no longer has `{op}`")
        if script:
            return replay_game(game, engine, seat, position, script, settings)
        if engine.stateful and op == "play":
            raise Refusal(f"{engine.name} keeps state, so only a whole game can be replayed")
        questions, round = Questions(game, settings.seed), request.round if request else 0
        return _ask_again(questions, engine, (op, seat, position), round, batches)


def _states_of(request: Question, game: SolvedGame) -> Array:
    try:
        return np.flatnonzero(runs.mask_of(request.states, game.states.size))
    except ValueError:
        return np.empty(0, np.intp)


def _ask_again(
    questions: Questions, engine: Engine, asked: Asked, round: int, batches: list[Array]
) -> Replayed:
    """In each batch of states in turn, until the answer is wrong."""
    game, (op, seat, position) = questions.game, asked
    board, state = game.locate(position, seat)
    not_judged = False
    for attempt, states in enumerate(batches):
        # A random engine, or one that keeps state, may need what came before to go wrong again.
        if attempt:
            engine.close()
            if seat == "O":
                questions.ask_about(engine, op, round, OTHER[seat], board, states)
        answers = questions.ask_about(engine, op, round, seat, board, states)
        graded = grade(game, seat, np.array([board]), answers)
        not_judged |= graded.by_op[op].grades.item(0, state) == Grade.NOT_JUDGED
        if now := describe(game, op, seat, position, graded, 0):
            if now.kind == "error":
                now.error = excerpt(answers.first_error(op, 0, state)[1])
            if op == "play":
                games = Games(game, seat, Recorded(questions, engine, seat), game.with_luck(seat))
                with suppress(Unanswered):
                    games.prove(now, GamePath.at(position), answers.decision(0, state), False)
            return Replayed(engine.name, now, only_in_request=bool(attempt))
    return Replayed(engine.name, None, not_judged)


def _read_id(finding_id: str, rules: Rules) -> Asked:
    parts = _ID.fullmatch(finding_id)
    if not parts:
        raise Refusal(
            f"{one_line(finding_id, 60)} is not a finding's id, such as O-____O____-184-328"
        )
    seat: Seat = "X" if parts[1] == "X" else "O"
    token: Seat | None = None if not parts[5] else "X" if parts[5] == "X" else "O"
    board, purses = read_board(parts[2], rules), (int(parts[3] or 0), int(parts[4] or rules.pot))
    position = Position.seen_by(seat, board, *purses, token)
    op: Op = "outcome" if parts[6] else "play" if parts[3] else "price"
    fits = fits_the_pot(rules, *purses) and (op == "price" or bool(token) == rules.has_token)
    if not fits or (op == "play" and result(rules, position, seat)):
        raise Refusal(f"{finding_id} is no question under these rules. Give those of its audit.")
    return op, seat, position
