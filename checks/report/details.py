"""The labelled lines at the foot of a report: the rules, what was judged, and notes."""

from collections.abc import Iterator

from ..model.cross_check import CrossCheck
from ..model.record import Report
from ..model.terms import FORFEITING
from ..model.text import backed_up, count, listed
from . import words
from .subjects import Subject, subject_of

Line = tuple[str, str]  # a label, and some sentences


def all_of(report: Report) -> list[Line]:
    lines = of_the_audit(report) + [("Next", text) for text in advice(report)]
    return lines + truth(report) + ([] if report.plan.engine else empty_board(report))


def of_the_audit(report: Report) -> list[Line]:
    lines = [("Baseline", text) for text in (report.baseline.summary if report.baseline else ())]
    return lines + coverage(report) + [("Note", text) for text in notes(report)]


def truth(report: Report) -> list[Line]:
    """The rules, and how their solution was checked."""
    lines = [("Rules", words.rules_line(report.rules))]
    if report.cross_check.checks:
        lines.append(("Cross-check", _cross_check(report.cross_check)))
    return lines


def _cross_check(cross: CrossCheck) -> str:
    if cross.crashes:
        return "A solver could not run, so nothing was compared."
    if cross.disagreements:
        return f"{count(cross.disagreements, 'disagreement')} in {cross.states:,} game states."
    deciders = sum(solver.decides_states for solver in cross.solvers)
    agree, states = f"The {len(cross.solvers)} solvers agree", f"all {cross.states:,} game states"
    if deciders == len(cross.solvers):
        return f"{agree} on {states}."
    return f"{agree}. {deciders} of them decide {states}."


def empty_board(report: Report) -> list[Line]:
    lines: list[Line] = []
    for token, bands in words.by_token(report.cross_check.bands).items():
        text = f"With the token held by {token}: " * bool(token)
        text += words.perfect_play(bands, report.rules)
        if drawn := len(words.stakes_by_result(bands, report.rules).get("a draw", ())):
            text += f" The draws are {count(drawn, 'stake')}, {drawn / (report.rules.pot + 1):.1%}."
        lines.append(("Empty board", text))
    return lines


def coverage(report: Report) -> list[Line]:
    if not (subject := subject_of(report)):
        return []
    engine, plan = subject.engine, report.plan
    claims = [f"{op}s" for op in engine.ops if op != "play"] * ("play" in engine.ops)
    from_starts = report.coverage and report.coverage.follows_games
    scope = f"scope {report.scope}" + " (what its own games reach)" * (report.scope == "games")
    parts = [
        subject.judged(),
        *([f"and its claimed {listed(claims)}"] if claims else []),
        *([scope] if report.scope != "all" and not engine.shows_dice else []),
        *([f"limit {plan.limit:,}"] if plan.limit else []),
        *([f"from stake {plan.stake}"] if from_starts and plan.stake is not None else []),
        *([f"token with {plan.token}"] if from_starts and plan.token else []),
        *([f"as {plan.seats[0]} only"] if len(plan.seats) == 1 else []),
        *([f"each asked {plan.repeat} times"] if plan.repeat > 1 else []),
    ]
    lines = [("Judged", f"{', '.join(parts)}.")]
    if unjudged := [words.left_out(reason, names) for reason, names in engine.left_out.items()]:
        only_helpers = set(engine.left_out) == {"unknown_name"}
        lines.append(("Also has" if only_helpers else "Not judged", f"{'; '.join(unjudged)}."))
    if report.baseline and engine.groups:  # then the verdict is about the change
        lines.append(("In all", f"It has {subject.faults()}."))
    return lines


def patterns(report: Report) -> list[str]:
    """They describe all faults, and so would mislead if a baseline hides some."""
    baseline = report.baseline
    if not report.engine or (baseline and not baseline.refused and baseline.known):
        return []
    return [pattern.text for pattern in report.engine.patterns]


def advice(report: Report) -> list[str]:
    subject = subject_of(report)
    return list(subject.advice()) if subject else []


def notes(report: Report) -> list[str]:
    subject = subject_of(report)
    return [
        *_of_the_rules(report),
        *(_of_the_gate(report, subject) if subject else ()),
        *(_of_the_run(report, subject) if subject else ()),
        *(subject.notes() if subject else ()),
        *(backed_up(name, copy) for name, copy in report.backups.items()),
    ]


def _of_the_rules(report: Report) -> Iterator[str]:
    if declared := [name.replace("_", "-") for name in report.plan.declared]:
        yield f"The engine declares its {listed(declared)}."
    if report.rules.ties_unknown:
        yield (
            "The tie rule is unknown, so a slip of one coin can be missed. For a coin toss use "
            "--ties toss, and if ties are bid again --ties rebid."
        )
        if report.engine and report.engine.decisions:
            yield (
                "A bid that is listed as safe holds however ties go. Not judged, as their safety "
                f"depends on the tie rule: {count(report.engine.not_judged, 'decision')}."
            )
    if (states := report.cross_check.needs_chance) and not report.plan.engine:
        yield f"In {count(states, 'state')} best play needs random bids, or the luck of a toss."


def _of_the_gate(report: Report, subject: Subject) -> Iterator[str]:
    plan, counts, baseline = report.plan, subject.engine.counts, report.baseline
    if plan.scores_decide:
        yield "Only the scores decide this gate. The findings show what could be mended."
        return
    if not set(plan.fail_on) >= set(counts):
        yield f"The kinds that fail this gate: {', '.join(plan.fail_on)}."
    grave = [count(counts[kind], *words.KIND[kind]) for kind in FORFEITING[::-1] if counts[kind]]
    if grave and baseline and baseline.updated:
        later = "fails only on many more" if baseline.unit else "will not fail on these again"
        yield (
            f"Warning: the baseline now accepts {listed(grave)}. In a real game such a decision "
            f"forfeits, and the gate {later}."
        )


def _of_the_run(report: Report, subject: Subject) -> Iterator[str]:
    engine = subject.engine
    if not engine.repeatable and report.plan.compare != "counts":
        yield (
            "The engine is not repeatable: a sample that was asked again with the same seed got "
            "other answers. Another run may find other faults."
        )
    if engine.late_faults:
        yield (
            f"{count(engine.late_faults, 'more fault')} came up when the findings were asked "
            "again and their games played out. Those are not in the counts."
        )
    if engine.restarts:
        yield f"The engine failed and was restarted {count(engine.restarts, 'time')}."
