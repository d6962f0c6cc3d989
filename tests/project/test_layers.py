"""The design, as docs/design.md gives it."""

import ast
import re
from importlib.util import resolve_name

import msgspec
import pytest
from hypothesis import given
from support import PAGES, ROOT, rule_sets

from bidcheck.solvers.rules import Rules

# Each imports only those before it.
LAYERS = [
    "model",
    "settings",
    "truth",
    "cross",
    "values",
    "engines",
    "ask",
    "judge",
    "proof",
    "tables",
    "play",
    "strength",
    "dice",
    "sources",
    "certificate",
]
LAYERS += ["report", "baselines", "gate", "cli", "pytest_gate"]
MODULES = sorted(p for p in (ROOT / "checks").glob("*/*.py"))


def imports(source, folder):
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            module = resolve_name(
                "." * node.level + (node.module or ""), f"bidcheck.checks.{folder}"
            )
            yield from (f"{module}.{alias.name}" for alias in node.names)


def forbidden(source, folder):
    allowed = [f"checks.{layer}." for layer in LAYERS[: LAYERS.index(folder) + 1]]
    if folder == "report":
        allowed = ["checks.model.", "checks.settings.", "checks.report."]
    allowed.append("solvers." if folder in ("truth", "cross", "values") else "solvers.rules.")
    ours = [name for name in imports(source, folder) if name.partition(".")[0] == "bidcheck"]
    return [name for name in ours if not f"{name}.".partition(".")[2].startswith(tuple(allowed))]


def test_the_folders_import_one_way_and_only_the_truth_and_its_check_see_a_solver():
    assert {path.parent.name for path in MODULES} == set(LAYERS)
    assert [(p.name, n) for p in MODULES for n in forbidden(p.read_text(), p.parent.name)] == []
    assert re.findall(r"^  (\w+)/ ", PAGES["design.md"].read_text(), re.MULTILINE)[5:] == LAYERS


@pytest.mark.parametrize(
    ("folder", "line"),
    [
        ("model", "from ..truth.game import SolvedGame"),
        ("judge", "def late():\n    from ..gate import audit"),
        ("judge", "from ...solvers.brute.table import WIN"),
        ("report", "from .. import judge"),
        ("ask", "import bidcheck"),
    ],
)
def test_a_planted_import_is_seen(folder, line):
    assert forbidden(line, folder)


def test_the_tie_rule_is_read_by_the_two_auctions_and_one_sentence():
    readers = {
        f"{p.parent.name}/{p.stem}"
        for p in MODULES
        if re.search(r"\.(level_)?ties\b", p.read_text())
    }
    passing_it_on = {"settings/model", "settings/rules", "certificate/check"}  # which stands apart
    assert readers - passing_it_on == {"model/auction", "truth/auctions", "report/words"}


@given(rule_sets())
def test_the_stored_form_of_the_rules_drops_no_field(rules):
    assert msgspec.json.decode(msgspec.json.encode(rules), type=Rules) == rules
