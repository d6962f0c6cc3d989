"""Asks the engine the question of one finding again."""

from typing import NamedTuple

import numpy as np

from .. import runs
from ..cross.run import agreed
from ..engines.engine import Engine
from ..engines.source import source_of
from ..errors import Refusal
from ..proof import referee
from ..proof.describe import describe
from ..proof.recorded import Answer, Spot
from ..report.record import Finding, Report
from ..settings.limits import check_limits
from ..settings.model import Settings
from ..survey.questions import Questions
from ..text import excerpt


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
    rules = report.rules.as_rules()
    check_limits(rules)
    named = settings if settings.has_engine else report.engine
    source = source_of(named.engine, named.cmd)

    with Engine(source, rules, report.plan.seed, settings.timeout) as engine:
        engine.launch()
        answers = agreed(rules)
        truth, op = answers.truth, then.question.op
        try:
            state = truth.purses.number(then.mine, then.theirs, int(then.token == then.seat))
            spot = Spot(truth.tree.numbers[then.board], state)
            batch = np.flatnonzero(runs.mask_of(then.question.states, truth.purses.size))
            if state not in batch or not truth.tree.is_open[spot.board]:
                raise ValueError("its question does not fit the rules")
            if then.witness:
                referee.verify(rules, then, then.witness)
        except (KeyError, ValueError, referee.Foul) as error:
            raise Refusal(f"the finding {finding_id} is damaged: {error}") from None
        engine.start()
        if op not in engine.ops:
            raise Refusal(f"{engine.name} no longer has `{op}`")

        # A random engine, or one that keeps state, may need the whole request to go wrong again.
        questions = Questions(truth, report.plan.seed)
        for asked in ([state], batch):
            sheet = questions.ask_about(
                engine, op, then.question.round, then.seat, spot.board, asked
            )
            if now := describe(answers, op, then.seat, spot, Answer(sheet, 0)):
                if now.kind == "error":
                    now.error = excerpt(sheet.first_error(op, 0, state)[1])
                return Replayed(then, now, asked is batch)
    return Replayed(then, None, False)
