"""The commands and their options."""

import atexit
import gc
import os
import sys
from collections.abc import Callable
from importlib import import_module
from typing import Any, TypeVar

import click

from ..model.errors import BidcheckError, EngineFailure
from ..model.signals import endings_as_interrupts
from ..model.version import __version__
from ..settings.options import AUDIT_OPTIONS, COMPARE_OPTIONS, MATCH_OPTIONS, RULE_OPTIONS, Option

Command = TypeVar("Command", bound=Callable[..., Any])

json_option = click.option(
    "--json", "json_path", is_flag=False, flag_value="-", metavar="[FILE]", help="As JSON."
)


def options(*wanted: Option | str) -> Callable[[Command], Command]:
    """Add options to a command. A string stands for the audit's option of that name.

    Values stay as typed: `settings/model.py` checks them, wherever they come from.
    """
    by_name = {option.name: option for option in AUDIT_OPTIONS}
    listed = [one if isinstance(one, Option) else by_name[one] for one in wanted]

    def decorate(command: Command) -> Command:
        for name, metavar, help_text in reversed(listed):
            kind: dict[str, Any] = {"metavar": metavar} if metavar else {"is_flag": True}
            command = click.option(f"--{name}", help=help_text, default=None, **kind)(command)
        return command

    return decorate


@click.group(context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(__version__)
def bidcheck() -> None:
    """Solves bidding tic-tac-toe three ways, and holds any engine to the result.

    \b
    Exit codes: 0 pass, 1 findings, 2 wrong call or input,
    3 incomplete, 4 bidcheck is at fault.
    """


class LateCommand(click.Command):
    """Its work is `run` in the module of the same name, imported late so that --help is quick."""

    def invoke(self, ctx: click.Context) -> int:
        return import_module(f".{self.name}", __package__).run(**ctx.params)


bidcheck.command_class = LateCommand


@bidcheck.command()
@click.argument("engine", required=False)
@options(*AUDIT_OPTIONS, *RULE_OPTIONS)
def audit() -> None:
    """Cross-check the solvers, and judge an engine.

    ENGINE is a .py, .js, .mjs or .cjs file, a Python module, or a table (.csv, .tsv, .json).
    Options may also be set in bidcheck.toml, or under [tool.bidcheck] in pyproject.toml.
    """


@bidcheck.command()
@click.argument("old")
@click.argument("new")
@json_option
@options(*COMPARE_OPTIONS, *RULE_OPTIONS)
def compare() -> None:
    """Say whether a new engine is weaker or stronger than an old one.

    Each is a file or a module as for audit, "cmd:COMMAND", or a built-in player of match.
    It exits with 1 if NEW is weaker, and shows the changed decision that costs most.
    """


@bidcheck.command()
@click.argument("words", metavar="[REPORT] ID", nargs=-1, required=True)
@click.option("--request", metavar="ROUND:STATES", help="Also send this whole request.")
@click.option("--game", metavar="GAME", help="Play this live game again, as a report gives it.")
@click.option("--may-not-recur", "is_unsure", is_flag=True, help="A right answer proves nothing.")
@options(Option("engine", "ENGINE", "The engine to ask."), "stake", "token", "seat", "compare")
@options("margin", "cmd", "folder", "python", "seed", "timeout", *RULE_OPTIONS)
def replay() -> None:
    """Ask a finding's question again, and show its witness.

    Each finding comes with its command. Given a REPORT, it runs the engine that the report
    names, under the report's rules. It exits with 1 if the answer is still wrong, else with 0;
    but with 3 if the fault depends on chance or earlier calls, and so may only be hiding.
    """


@bidcheck.command(context_settings={"ignore_unknown_options": True})  # a board may start with -
@click.argument("rows", metavar="BOARD", nargs=-1, required=True)
@click.option("--stake", metavar="N", help="X's coins. Without them: the prices and thresholds.")
@click.option(
    "--o-coins",
    type=click.IntRange(0),
    metavar="N",
    help="O's coins, if the bank is paid. Default: the rest.",
)
@json_option
@options("token", *RULE_OPTIONS)
def explain() -> None:
    """Show the prices, guarantees and safe bids of a state, and any value and best mix.

    BOARD is row by row, such as X...O.... or x--/-o-/---
    """


@bidcheck.command()
@click.option("--csv", "path", default="-", metavar="FILE", help="Default: standard output.")
@click.option("--position", metavar="BOARD", help="Only this board's rows.")
@click.option("--pots", metavar="LOW-HIGH", help="Those rows at each of these pots.")
@options(*RULE_OPTIONS)
def table() -> None:
    """Export the solved game: prices and thresholds by board."""


@bidcheck.command()
@click.argument("folder")
@options(*RULE_OPTIONS)
def certify() -> None:
    """Write the solved game as a certificate, with a small checker.

    FOLDER gets certificate.json, and check.py, which needs nothing but Python.
    """


@bidcheck.command()
@click.argument("names", metavar="[ENGINE ENGINE]", nargs=-1)
@click.option(
    "--bid-or-square",
    is_flag=True,
    help="Print the table of built-in players against fixed, and the coin flips.",
)
@json_option
@options(*MATCH_OPTIONS, *RULE_OPTIONS)
def match() -> None:
    """Win, draw and loss rates of two engines.

    \b
    ENGINE is a file or a module as for audit, "cmd:COMMAND", or built in:
      human (one game at the terminal), perfect, fixed, or BIDDER+SQUARE
      BIDDER  perfect, half, random or sixteen
      SQUARE  table or random
    """


@bidcheck.command()
@click.argument("language", type=click.Choice(["python", "js", "java", "rust", "c"]))
@options(*RULE_OPTIONS)
def init() -> None:
    """Write a starter engine in this folder."""


def main() -> None:
    _tune_the_process()
    _open_closed_streams()
    if sys.stdout.isatty():
        from ..model.system import allow_colour

        allow_colour()
    try:
        with endings_as_interrupts():
            _withdraw_reports(sys.argv[1:])
            # Pass the arguments, or click on Windows expands `%`, `$` and `*` in them again.
            sys.exit(bidcheck(sys.argv[1:], prog_name="bidcheck", standalone_mode=False))
    except click.exceptions.NoArgsIsHelpError as error:
        error.show()
        sys.exit(2)
    except click.ClickException as error:
        _stop(f"{error.format_message()} See --help.", 2)
    except (click.Abort, KeyboardInterrupt):
        _stop("interrupted", 3)
    except EngineFailure as fault:
        _stop(f"the engine failed: {fault}. The request: {fault.request}", 3, fault.quoted)
    except BidcheckError as error:
        _stop(str(error), error.exit_code, error.quoted)
    except MemoryError:
        _stop("the run could not go on: it ran out of memory", 3)
    except OSError as error:  # a full disk, or too many open files
        _stop(f"the run could not go on: {error}", 3)
    except Exception:  # Python's own exit code, 1, would blame the engine
        import traceback

        _stop("this is a fault in bidcheck itself:", 4, traceback.format_exc().rstrip())


def _withdraw_reports(words: list[str]) -> None:
    """Before the options are parsed, since an audit may end there, or at its own misspelt name."""
    if {"-h", "--help", "--version"} & set(words):
        return

    def withdraw() -> None:
        from pathlib import Path

        from ..model.text import nearest

        commands = (nearest(word, bidcheck.commands) for word in words)
        if (command := next(filter(None, commands), None)) == "audit":
            from ..gate.withdraw import withdraw_reports_of_a_call

            withdraw_reports_of_a_call(words, "--", Path.cwd())
        elif command == "compare":
            from ..gate.withdraw import outputs_named, withdraw_comparison

            withdraw_comparison(outputs_named(words, "--").get("json"), Path.cwd())

    try:
        withdraw()
    except KeyboardInterrupt:
        withdraw()
        raise


def _tune_the_process() -> None:
    """Only the command does this. As a library or a plugin, the process is not ours."""
    # Every core has a process of its own to run, and idle BLAS threads spin at start-up.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # Once glibc has freed so large a block it keeps smaller ones, and arrays need no fresh pages.
    bytes(8 << 20)
    gc.set_threshold(50_000)  # an audit keeps many small records, and makes few cycles
    atexit.register(gc.freeze)  # a process that is ending need not look for garbage


def _open_closed_streams() -> None:
    """After `>&-` the next file that is opened would become standard output."""
    for number, name in enumerate(("stdin", "stdout", "stderr")):
        if getattr(sys, name) is None:
            os.dup2(os.open(os.devnull, os.O_RDWR), number)
            setattr(sys, name, os.fdopen(number, "w" if number else "r"))


def _stop(message: str, code: int, quoted: str = "") -> None:
    from ..report.layout import error_lines, show

    show(error_lines(message, quoted), to_stderr=True)
    sys.exit(code)
