"""`bidcheck replay`."""

from collections.abc import Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import Any

from msgspec.structs import replace

from ...solvers.rules import Rules
from ..ask.recipe import Ending, Recipe, ReplayResult, Script, may_not_recur, read_request
from ..cross.run import solve_and_check
from ..engines.in_process import is_label
from ..judge.log import Log
from ..model import files, referee
from ..model.errors import Refusal, refusing
from ..model.finding import Finding
from ..model.record import EXIT_CODES, SCHEMA, Report, Status
from ..report import finding_words
from ..report.blocks import finding_lines, witness_lines
from ..report.layout import fold, labelled, quoted_output, show
from ..settings.caller import Caller
from ..settings.lookup import merged, settings_for
from ..settings.model import Settings, check_state
from ..settings.parsing import parse
from ..settings.rules import as_options, flags_between
from ..sources.registry import open_source

_AVOIDED = "Played again, {} no longer comes to that state, and makes no mistake in the game."
_LED = _AVOIDED + " When it is taken through the stored game and asked there, its answer is "
_NO_PROOF = (
    " That does not show that it is mended, since the engine's faults depend on chance or earlier "
    "calls. Run the audit again."
)
# For each ending but a wrong answer: the status, and the sentence about the engine.
_VERDICTS: dict[Ending, tuple[Status, str]] = {
    "right": ("pass", "Asked again, {}'s answer is right."),
    "right_by_chance": (
        "incomplete",
        "Asked again, {} makes no mistake, but with other seeds it errs on that board." + _NO_PROOF,
    ),
    "not_judged": (
        "pass",
        "Asked again, the answer of {} is not judged: its safety depends on the tie rule.",
    ),
    "legal": ("pass", "Asked again, {}'s answer is legal."),
    "within_margin": ("pass", "Scored again, {} gives away no more than the margin from there."),
    "avoided": ("pass", _LED + "not wrong."),
    "wrong_if_led": ("incomplete", _LED + "still wrong. Run the audit again."),
    "cannot_be_led": (
        "incomplete",
        _AVOIDED + " It fails when it is told the stored auctions. Run the audit again.",
    ),
}


def run(
    words: Sequence[str], request: str | None, game: str | None, is_unsure: bool, **given: Any
) -> int:
    then, question = None, read_request(request)
    script = None if game is None else Script.read(game)
    if len(words) == 2:
        settings = settings_for(given)
        report = files.read_json(files.File.at(words[0]), "report", Report, SCHEMA)
        _check_same_rules(report.rules, settings, given)
        then, settings = _stored(report, words[1], settings)
        question, script = then.question, Script.of(then)
        is_unsure = is_unsure or may_not_recur(then)
    else:
        settings = parse(merged({}, given))  # a settings file may have changed since the audit
        if len(words) > 2 or bool(settings.engine) == bool(settings.cmd):
            raise Refusal("give a finding's id with --engine or --cmd, or a report and an id")
    check_state(settings)
    with ExitStack() as stack:
        settings = replace(settings, scope="live" if script else "all", jobs=1)
        source = open_source(settings, Caller(Path.cwd(), restarts=0), stack)
        log = Log(solve_and_check(settings.rules), source.coverage)
        replayed = source.replay(log, Recipe(words[-1], question, script))

    now, lines = replayed.now, labelled([("Engine", source.name)])
    if shown := then or now:
        lines += ["", *finding_lines(shown, counted=bool(then))]
        if shown.witness:
            lines += ["", *witness_lines(shown.seat, shown.witness, settings.rules)]
    status, verdict = _verdict(source.name, then, replayed)
    if is_unsure and status == "pass":
        status, verdict = "incomplete", verdict + _NO_PROOF
    lines += ["", *fold(verdict)]
    if then and now and now.error and now.error != then.error:
        lines += quoted_output(now.error)
    show(lines)
    return EXIT_CODES[status]


def _stored(report: Report, finding_id: str, settings: Settings) -> tuple[Finding, Settings]:
    """And the settings of its audit, but that an engine in the given ones takes its place."""
    then = next((finding for finding in report.findings if finding.id == finding_id), None)
    if then is None or report.engine is None:
        held = ", ".join(finding.id for finding in report.findings) or "none"
        raise Refusal(f"the report has no finding {finding_id}. Its findings: {held}")
    with refusing(f"the finding {finding_id} is damaged", referee.Foul):
        if then.witness:
            referee.verify(report.rules, then, then.witness)
    named = settings if settings.has_engine else report.engine
    if named is report.engine and is_label(named.engine or ""):
        raise Refusal(f"{named.engine} was an object in Python. Name its file with --engine")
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
        margin=report.plan.margin,
    )


def _verdict(name: str, then: Finding | None, replayed: ReplayResult) -> tuple[Status, str]:
    if (now := replayed.now) is None:
        status, sentence = _VERDICTS[replayed.ending]
        return status, sentence.format(name)
    verdict = f"Asked again, {name} is still wrong ({now.kind})"
    if then:
        same = (now.kind, finding_words.answer(now)) == (then.kind, finding_words.answer(then))
        verdict += (
            ", with the same answer"
            if same
            else f", with another answer. {finding_words.answer(now)}"
        )
    verdict = verdict.removesuffix(".") + "."
    if replayed.ending == "wrong_in_request":
        verdict += " It is right when this question comes alone: it is random or keeps state."
    return "fail", verdict


def _check_same_rules(rules: Rules, settings: Settings, given: dict[str, Any]) -> None:
    """Rule options are taken, so that one set of flags suits every command, but must fit."""
    typed = {name: getattr(settings, name) for name in as_options(rules) if given[name] is not None}
    if flags := flags_between(parse(as_options(rules) | typed).rules, rules):
        raise Refusal(f"the report was made under other rules: {' '.join(flags)}")
