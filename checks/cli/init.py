"""`bidcheck init`."""

from typing import Any

from msgspec.structs import asdict

from ...solvers.rules import Rules
from ..engines.starter import write_starter
from ..report.layout import show
from ..settings.lookup import settings_for


def run(language: str, given: dict[str, Any]) -> int:
    rules = settings_for(given).rules
    usual = asdict(Rules())
    declared = {name: value for name, value in asdict(rules).items() if value != usual[name]}
    name, commands = write_starter(language, declared)
    show([f"Wrote {name}. Next: {' && '.join(commands)}"])
    return 0
