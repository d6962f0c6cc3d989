"""The report as JUnit XML: a test case for each check, and for each kind of finding."""

from xml.etree.ElementTree import Element, SubElement, indent, tostring

import click

from ..model.record import Report
from ..model.text import count
from . import finding_words as told
from . import terminal, words

_ASKED_BY = {"wrong_price": "price", "wrong_outcome": "outcome"}


def render(report: Report, path: str) -> str:
    suites = Element("testsuites", name="bidcheck", time=str(report.seconds))
    suite = SubElement(suites, "testsuite", name="bidcheck", time=str(report.seconds))

    def case(group: str, name: str, outcome: str = "", message: str = "", text: str = "") -> None:
        element = SubElement(suite, "testcase", classname=f"bidcheck.{group}", name=name)
        if outcome:
            SubElement(element, outcome, message=message).text = click.unstyle(text)

    for check in report.cross_check.checks:
        examples = [e for e in report.cross_check.examples if e.check == check.name]
        text = "\n".join(f"{e.board} {words.disagreement(e)} {e.answers}" for e in examples)
        outcome = "skipped" if check.skipped else "failure" if check.failures else ""
        case(
            "cross_check",
            check.name,
            outcome,
            check.skipped or count(check.failures, "failure"),
            text,
        )

    for kind, faults in report.engine.counts.items() if report.engine else ():
        findings = [f for f in report.findings if f.kind == kind and f.baseline != "known"]
        text = "\n\n".join(
            "\n".join([*terminal.finding_lines(f, report.rules), told.replay_command(f, path)])
            for f in findings
        )
        failed = report.status != "pass" and findings and kind in report.plan.fail_on
        asked = report.engine and _ASKED_BY.get(kind, "play") in report.engine.ops
        if failed:
            case("engine", kind, "failure", count(faults, *words.KIND[kind]), text)
        elif report.fault or not asked:
            case(
                "engine",
                kind,
                "skipped",
                "the audit did not finish" if report.fault else "not claimed",
            )
        else:
            case("engine", kind)

    summary = click.unstyle("\n".join(terminal.summary(report, path)))
    outcome = {0: "", 1: "failure"}.get(report.exit_code, "error")
    case("gate", "verdict", outcome, words.verdict(report), summary)
    SubElement(suite, "system-out").text = summary

    for counted, tag in (("tests", "testcase"), ("failures", "failure"), ("errors", "error")):
        for element in (suites, suite):
            element.set(counted, str(len(suite.findall(f".//{tag}"))))
    suite.set("skipped", str(len(suite.findall(".//skipped"))))
    indent(suites)
    return f'<?xml version="1.0" encoding="UTF-8"?>\n{tostring(suites, encoding="unicode")}\n'
