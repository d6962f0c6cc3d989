"""Whether an engine can be used, by what it says in its greeting."""

import msgspec

from ...solvers.rules import Rules
from ..model.errors import OtherRules, Refusal
from ..model.terms import DICE_OPS, Op
from ..model.text import excerpt, one_line
from ..settings.parsing import parse
from ..settings.rules import as_options, flags_between
from .command import Command
from .protocol import Hello, known_ops

OWN_ENVIRONMENT = "if it has an environment of its own, name that one's interpreter with --python."


def unloadable(command: Command, reason: str, output: str = "") -> Refusal:
    return Refusal(f"cannot load {one_line(command.label)}: {reason}".rstrip(), output)


def accepted_ops(hello: Hello, command: Command, rules: Rules, unused: list[str]) -> list[Op]:
    """The questions that it answers. Raises Refusal if it is of no use under these rules."""
    _check_declared_rules(hello, command, rules)
    if hello.error is not None:
        has_own_python = command.host == "python" and command.code is None
        hint = OWN_ENVIRONMENT * (has_own_python and "ModuleNotFoundError" in hello.error)
        raise unloadable(command, hint, excerpt(hello.error))
    if not (ops := known_ops(hello.ops)):
        others = f", only {', '.join(unused[:10])}" if unused else ""
        if any(op in unused for op in DICE_OPS):
            others += ". To show its dice it needs both `bids` and `place`"
        raise unloadable(command, f"it has no `play`, `price` or `outcome`{others}")
    if "bids" in ops and hello.stateful:
        raise unloadable(command, "an engine that shows its dice cannot keep state")
    return ops


def _check_declared_rules(hello: Hello, command: Command, rules: Rules) -> None:
    fields = msgspec.to_builtins(rules)
    if unknown := set(hello.rules or ()) - set(fields):
        names = one_line(", ".join(sorted(unknown)))
        raise unloadable(command, f"it declares rules that do not exist: {names}")
    fields |= hello.rules or {}
    fields["board"] = f"{fields.pop('rows')}x{fields.pop('columns')}"
    try:
        declared = parse(fields).rules
    except Refusal as refusal:
        reason = one_line(str(refusal), 400)
        raise unloadable(command, f"its declared rules are wrong: {reason}") from None
    named = {"board" if name in ("rows", "columns") else name for name in hello.rules or ()}
    options = {name: value for name, value in as_options(declared).items() if name in named}
    flags = flags_between(rules, declared)
    if flags := [flag for flag in flags if "pot" in named or not flag.startswith("--pot")]:
        message = f"{one_line(command.label)} was written for other rules. Pass {' '.join(flags)}"
        raise OtherRules(message, options, as_options(rules))
