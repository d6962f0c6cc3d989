"""`bidcheck replay`."""

from typing import Any

from ...solvers.rules import Rules
from ..gate.replay import replay
from ..model import files
from ..model.errors import Refusal
from ..model.record import SCHEMA, Report
from ..report import finding_words as told
from ..report.layout import fold, quoted_output, show
from ..report.terminal import finding_lines, witness_lines
from ..settings.lookup import settings_for
from ..settings.model import Settings, parse
from ..settings.rules import as_options, flags_between


def run(path: str, finding_id: str, given: dict[str, Any]) -> int:
    settings = settings_for(given)
    report = files.read_json(files.File.at(path), "report", Report, SCHEMA)
    _check_same_rules(report.rules, settings, given)
    then, now, only_in_batch = replay(report, finding_id, settings)

    lines = finding_lines(then, report.rules)
    if then.witness:
        lines += ["", *witness_lines(then, then.witness, report.rules)]
    if now is None:
        verdict = "Asked again, the engine's answer is right."
    else:
        same = (now.kind, told.answer(now)) == (then.kind, told.answer(then))
        verdict = f"Asked again, it is still wrong ({now.kind}), " + (
            "with the same answer." if same else f"with another answer. {told.answer(now)}"
        )
        if only_in_batch:
            verdict += " It is right when this question comes alone: it is random or keeps state."
    changed_error = (
        quoted_output(now.error) if now and now.error and now.error != then.error else []
    )
    show([*lines, "", *fold(verdict), *changed_error])
    return 0 if now is None else 1


def _check_same_rules(rules: Rules, settings: Settings, given: dict[str, Any]) -> None:
    """Rule options are taken, so that one set of flags suits every command, but must fit."""
    typed = {name: getattr(settings, name) for name in as_options(rules) if given[name] is not None}
    if flags := flags_between(parse(as_options(rules) | typed).rules, rules):
        raise Refusal(f"the report was made under other rules: {' '.join(flags)}")
