"""The report as JUnit XML: a test case for each check, and for each kind of finding."""

from xml.etree.ElementTree import Element, SubElement, indent, tostring

import click

from ..model.record import Report
from ..model.terms import Kind, Op
from ..model.text import count
from . import blocks, finding_words, terminal, words
from .layout import command_line

_ASKED_BY: dict[Kind, list[Op]] = {
    "illegal": ["play", "bids"],
    "win_lost": ["play"],
    "draw_lost": ["play"],
    "error": ["play", "bids"],
    "wrong_price": ["price"],
    "wrong_outcome": ["outcome"],
    "exploitable": ["bids"],
    "wrong_value": ["value"],
}


def render(report: Report) -> str:
    """Each check has its own time. The other cases are judged in one pass, and split the rest."""
    suites = Element("testsuites", name="bidcheck", time=str(report.seconds))
    suite = SubElement(suites, "testsuite", name="bidcheck", time=str(report.seconds))
    engine, checks = report.engine, report.cross_check.checks
    rest = max(report.seconds - sum(check.seconds for check in checks), 0)
    share = rest / (1 + len(engine.counts if engine else ()))

    def case(
        group: str,
        name: str,
        outcome: str = "",
        message: str = "",
        text: str = "",
        seconds: float = share,
    ) -> None:
        element = SubElement(
            suite, "testcase", classname=f"bidcheck.{group}", name=name, time=f"{seconds:.3f}"
        )
        if outcome:
            SubElement(element, outcome, message=message).text = click.unstyle(text)

    for check in checks:
        examples = [e for e in report.cross_check.examples if e.check == check.name]
        text = "\n".join(f"{e.board} {words.disagreement(e)} {e.answers}" for e in examples)
        outcome = "skipped" if check.skipped else "failure" if check.failures else ""
        message = check.skipped or count(check.failures, "failure")
        case("cross_check", check.name, outcome, message, text, check.seconds)

    for kind in engine.counts if engine else ():
        assert engine is not None
        groups = (group for group in engine.groups if group.kind == kind)
        failing = sum(group.count for group in groups if report.plan.fails_on(kind, group.baseline))
        if failing and report.status != "pass":
            text = "\n\n".join(
                "\n".join([*blocks.finding_lines(f), command_line(f.replay)])
                for f in finding_words.shown(report)
                if f.kind == kind
            )
            case("engine", kind, "failure", count(failing, *words.KIND[kind]), text)
        elif report.fault:
            case("engine", kind, "skipped", "the audit did not finish")
        elif not set(_ASKED_BY[kind]) & set(engine.ops):
            case("engine", kind, "skipped", "not claimed")
        else:
            case("engine", kind)

    summary = click.unstyle("\n".join(terminal.summary(report)))
    outcome = {0: "", 1: "failure"}.get(report.exit_code, "error")
    case("gate", "verdict", outcome, report.verdict, summary)
    SubElement(suite, "system-out").text = summary

    for counted, tag in (("tests", "testcase"), ("failures", "failure"), ("errors", "error")):
        for element in (suites, suite):
            element.set(counted, str(len(suite.findall(f".//{tag}"))))
    suite.set("skipped", str(len(suite.findall(".//skipped"))))
    indent(suites)
    return f'<?xml version="1.0" encoding="UTF-8"?>\n{tostring(suites, encoding="unicode")}\n'
