"""An audit's stages, run side by side: the solvers are compared while the engine is asked."""

from collections.abc import Callable
from concurrent.futures import Future
from contextlib import ExitStack
from tempfile import TemporaryDirectory
from threading import Thread

import numpy as np

from ..cross.answers import Answers
from ..cross.apart import Crash, Results
from ..cross.run import cross_check, search
from ..engines.engine import Engine
from ..engines.source import source_of
from ..errors import EngineFault
from ..progress import progress
from ..report.record import INTERRUPTED, CrossCheck, Fault, Report
from ..settings.model import Settings
from ..survey.spool import Spool
from ..survey.survey import Survey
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
        checking: Future[tuple[CrossCheck, Answers | None]] = Future()

        def check() -> None:
            try:
                checking.set_result(cross_check(settings.rules, truth, others))
            except BaseException as error:
                checking.set_exception(error)
            for engine in (
                engines if checking.exception() or checking.result()[0].disagreements else ()
            ):
                engine.cancel()

        survey = Survey(truth, settings, spool)
        Thread(target=check, daemon=True).start()
        try:
            fault = _ask(survey, engines, show_progress)
        except Exception:  # unless the solvers disagree, which explains it and comes first
            if not (
                any(engine.cancelled for engine in engines) and checking.result()[0].disagreements
            ):
                raise
            fault = None
        report.cross_check, answers = checking.result()
        if answers and not report.cross_check.disagreements:
            report.fault = fault
            for engine in engines[1:]:
                engine.close()
            restarts = sum(engine.restarts for engine in engines[1:])
            if fault != Fault(INTERRUPTED):  # then no one wants to wait for the engine again
                engines[0].resume()
            conclude(report, answers, survey, engines[0], baseline, restarts)


def _ask(survey: Survey, engines: list[Engine], show_progress: bool) -> Fault | None:
    settings, truth = survey.settings, survey.truth
    boards = int(np.count_nonzero(truth.tree.is_open)) * len(settings.seats)
    total = boards * truth.purses.size * settings.repeat if settings.scope == "all" else None
    try:
        with progress("Asking", total, "decisions", show_progress) as advance:
            engines[0].start()
            survey.ask(engines, survey.blocks, advance)
    except EngineFault as fault:
        return fault_record(fault)
    except KeyboardInterrupt:
        return Fault(INTERRUPTED)
    return None
