"""An audit's stages, run side by side: the solvers are compared while the engine is asked."""

from collections.abc import Callable
from contextlib import ExitStack
from tempfile import TemporaryDirectory

from ..cross.answers import Answers
from ..cross.apart import Crash, Results
from ..cross.run import cross_check, search
from ..engines.engine import Engine
from ..engines.source import source_of
from ..errors import EngineFault, Refusal
from ..progress import progress
from ..report.record import INTERRUPTED, CrossCheck, Fault, Report
from ..settings.model import Settings
from ..survey.spool import Spool
from ..survey.survey import Survey
from ..threads import in_background
from .baseline import Baseline
from .verdict import conclude, fault_record


def engine_of(settings: Settings) -> Engine:
    source = source_of(settings.engine, settings.cmd)
    return Engine(source, settings.rules, settings.seed, settings.timeout)


def audit_engine(
    report: Report, settings: Settings, others: Callable[[], Results], show_progress: bool
) -> None:
    baseline = Baseline.of(settings)
    with ExitStack() as stack:
        spool = Spool(stack.enter_context(TemporaryDirectory(prefix="bidcheck-")))
        engines = [stack.enter_context(engine_of(settings)) for _ in range(settings.processes)]
        for engine in engines:
            engine.launch()
        truth = search(settings.rules)
        if isinstance(truth, Crash):
            report.cross_check, _ = cross_check(settings.rules, truth, others)
            return

        def check() -> tuple[CrossCheck, Answers | None]:
            record, answers = cross_check(settings.rules, truth, others)
            for engine in engines if record.disagreements else ():
                engine.cancel()
            return record, answers

        checking = in_background(check)
        survey = Survey(truth, settings, spool)
        stopped_by = _ask(survey, engines, show_progress)
        report.cross_check, answers = checking.result()
        if report.cross_check.disagreements or answers is None:
            return

        if isinstance(stopped_by, KeyboardInterrupt):
            report.fault = Fault(INTERRUPTED)
        elif isinstance(stopped_by, EngineFault):
            report.fault = fault_record(stopped_by)
            engines[0].resume()  # to play out the witnesses
        elif stopped_by:
            raise stopped_by
        for engine in engines[1:]:
            engine.close()
        restarts = sum(engine.restarts for engine in engines[1:])
        conclude(report, answers, survey, engines[0], baseline, restarts)


def _ask(survey: Survey, engines: list[Engine], show_progress: bool) -> BaseException | None:
    """What stopped it, if anything. That has to wait, since a wrong solver could be the cause."""
    total = survey.planned and survey.planned * survey.settings.repeat
    try:
        with progress("Asking", total, "decisions", show_progress) as advance:
            engines[0].start()
            survey.ask(engines, survey.blocks, advance)
    except Refusal:
        raise
    except (Exception, KeyboardInterrupt) as stop:
        return stop
    return None
