"""`bidcheck init`."""

from typing import Any

from msgspec.structs import asdict

from ...solvers.rules import Rules
from ..engines.starter import write_starter
from ..report.layout import fold, show
from ..report.record import RulesRecord
from ..settings.lookup import settings_for


def run(language: str, given: dict[str, Any]) -> int:
    usual, rules = RulesRecord.of(Rules()), RulesRecord.of(settings_for(given, audit=False).rules)
    declared = {
        name: value for name, value in asdict(rules).items() if value != getattr(usual, name)
    }
    name = write_starter(language, declared)
    show(fold(" ".join([f"Wrote {name}. Next: bidcheck audit {name}", *usual.flags_for(rules)])))
    return 0
