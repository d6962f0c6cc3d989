"""Asks the engine the question of one finding again."""

from pathlib import Path
from typing import NamedTuple

import numpy as np
from msgspec.structs import replace

from ..ask.questions import Questions
from ..cross.run import agreed
from ..engines.engine import Engine
from ..engines.source import source_of
from ..judge.grading import grade
from ..model import referee
from ..model.errors import Refusal
from ..model.record import Finding, Report
from ..model.text import excerpt
from ..proof.describe import describe
from ..settings.model import Settings
from ..settings.rules import check_limits
from ..truth import runs


class Replayed(NamedTuple):
    then: Finding
    now: Finding | None  # None if the answer is right now
    only_in_batch: bool  # the engine is right when it is asked this question alone


def replay(report: Report, finding_id: str, settings: Settings) -> Replayed:
    """An engine in the settings takes the place of the report's."""
    then = next((finding for finding in report.findings if finding.id == finding_id), None)
    if then is None or report.engine is None:
        held = ", ".join(finding.id for finding in report.findings) or "none"
        raise Refusal(f"the report has no finding {finding_id}. Its findings: {held}")
    rules = report.rules
    check_limits(rules)
    if not settings.has_engine:
        audited = report.engine
        settings = replace(
            settings,
            engine=audited.engine,
            cmd=audited.cmd,
            folder=settings.folder or audited.folder,
            python=settings.python or audited.python,
        )
    source = source_of(settings, Path.cwd())

    with Engine(source, rules, report.plan.seed, settings.timeout) as engine:
        engine.launch()
        game, op, seat = agreed(rules), then.question.op, then.seat
        try:
            board, state = game.locate(then.position, seat)
            batch = np.flatnonzero(runs.mask_of(then.question.states, game.states.size))
            if state not in batch or not game.boards.is_open[board]:
                raise ValueError("its question does not fit the rules")
            if then.witness:
                referee.verify(rules, then, then.witness)
        except (KeyError, ValueError, referee.Foul) as error:
            raise Refusal(f"the finding {finding_id} is damaged: {error}") from None
        engine.start()
        if op not in engine.ops:
            raise Refusal(f"{engine.name} no longer has `{op}`")

        # A random engine, or one that keeps state, may need the whole request to go wrong again.
        questions = Questions(game, report.plan.seed)
        for asked in ([state], batch):
            answers = questions.ask_about(engine, op, then.question.round, seat, board, asked)
            graded = grade(game, seat, np.array([board]), answers)
            if now := describe(game, op, seat, game.position(seat, board, state), graded, 0):
                if now.kind == "error":
                    now.error = excerpt(answers.first_error(op, 0, state)[1])
                return Replayed(then, now, asked is batch)
    return Replayed(then, None, False)
