"""Every option once, for the command line and for pytest. It imports nothing that is slow."""

from typing import NamedTuple


class Option(NamedTuple):
    name: str
    metavar: str | None  # None for a flag
    help: str

    @property
    def setting(self) -> str:
        return self.name.replace("-", "_")


RULE_OPTIONS = (
    Option("pot", "N", "All coins in play. Default: 512, or 200 if the bank is paid."),
    Option(
        "ties",
        "RULE",
        "Who wins equal bids: o (default), x, toss, rebid, richer[,RULE], last-loser, last-winner, "
        "advantage, alternate or unknown.",
    ),
    Option(
        "payment",
        "RULE",
        "The winner pays the loser (richman, default) or the bank (poorman), or both seats do "
        "(all-pay-richman, all-pay-poorman).",
    ),
    Option("min-bid", "0|1", "The lowest bid of a seat that has coins. Default: 0."),
    Option("full-board", "RULE", "A full board is a draw (default) or goes to the richer."),
    Option("board", "ROWSxCOLUMNS", "Up to 12 cells, three in a row. Default: 3x3."),
)

AUDIT_OPTIONS = (
    Option("cmd", "COMMAND", "Run a program that speaks the protocol."),
    Option("folder", "DIR", "Where the engine is found and runs. Default: here."),
    Option("python", "PATH", "The interpreter for a Python engine. Default: bidcheck's own."),
    Option("scope", "SCOPE", "What to ask: all (default), boundary, games or live."),
    Option("limit", "N", "Ask for at most N decisions, those most likely to be wrong first."),
    Option("games", "N", "How many live games, or games for each sampled score. Default: 2000."),
    Option("stake", "N", "X's coins at the start of the engine's real games."),
    Option("token", "X|O", "Who holds the tie token, where the rules have one."),
    Option("seat", "X|O|both", "The seats to audit. Default: both."),
    Option("repeat", "N", "Ask each question N times and judge every answer."),
    Option("seed", "N", "Makes a random engine repeatable. Default: 0."),
    Option("jobs", "N", "Engine processes. Default: one for each core."),
    Option("timeout", "SECONDS", "The longest wait for a reply or for progress. Default: 30."),
    Option("fail-on", "KINDS", "The kinds of finding that fail, with commas. Default: all."),
    Option("fail-on-fixed", None, "Fail if the baseline holds a finding that is fixed."),
    Option("baseline", "FILE", "Fail only on what is new or worse than this file."),
    Option("strength", None, "Also score the engine against three opponents."),
    Option("compare", "strength|states|counts", "What a baseline keeps. Default: states."),
    Option("margin", "M", "How far a score may fall, or a mix fall short. Default: 0.001."),
    Option("update-baseline", None, "Accept what this run finds into the baseline."),
    Option("json", "FILE", "Write the report as JSON (- for standard output)."),
    Option("html", "FILE", "Write it as one HTML page."),
    Option("markdown", "FILE", "Write it as Markdown, fit for a step summary."),
    Option("junit", "FILE", "Write it as JUnit XML."),
)

SHARED_WITH_COMPARE = ("seat", "stake", "token", "games", "seed", "margin", "python", "timeout")
COMPARE_OPTIONS = (
    Option("old-folder", "DIR", "Where OLD is found and runs, such as another checkout."),
    Option("games", "N", "Games against each opponent, if they are sampled. Default: 2000."),
    *(option for option in AUDIT_OPTIONS if option.name in {*SHARED_WITH_COMPARE} - {"games"}),
)
MATCH_OPTIONS = (
    Option(
        "stakes",
        "LOW-HIGH",
        "The first engine's coins. Default: a quarter to three quarters of the pot.",
    ),
    Option("games", "N", "The size of a sample. Default: 2000."),
    Option("sample", None, "Sample even where the rates could be exact."),
    Option("seat", "X|O", "The first engine's seat. Default: each half the time."),
    *(option for option in AUDIT_OPTIONS if option.name in ("token", "seed", "python", "timeout")),
)
