import ast
from importlib.util import resolve_name

import pytest
from support import ROOT

SOLVERS = ("integer", "exact", "brute", "mixed", "mixed_exact")


def foreign_imports(source, solver):
    """What a module of one solver imports from bidcheck, other than that solver and the rules."""
    package = f"bidcheck.solvers.{solver}"
    names = []
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.Import):
            names += [alias.name for alias in node.names]
        elif isinstance(node, ast.ImportFrom):
            module = resolve_name("." * node.level + (node.module or ""), package)
            names += [f"{module}.{alias.name}" for alias in node.names]
    ours = [n for n in names if n.split(".")[0] in ("bidcheck", "solvers", "checks", "importlib")]
    return [n for n in ours if not f"{n}.".startswith((f"{package}.", "bidcheck.solvers.rules."))]


@pytest.mark.parametrize("solver", SOLVERS)
def test_a_solver_imports_only_itself_and_the_rules(solver):
    modules = list((ROOT / "solvers" / solver).glob("*.py"))
    assert modules
    for module in modules:
        assert foreign_imports(module.read_text(), solver) == [], module.name


@pytest.mark.parametrize(
    "line",
    [
        "from ..brute.tree import Tree",
        "from .. import exact",
        "import bidcheck.solvers.exact.boards",
        "from ...checks import states",
        "def late():\n    from ..exact import boards",
    ],
)
def test_a_planted_import_is_seen(line):
    assert foreign_imports(line, "integer")


def test_the_solvers_have_nothing_else_to_share():
    assert {path.name for path in (ROOT / "solvers").glob("*.py")} == {"__init__.py", "rules.py"}
    assert "from ." not in (ROOT / "solvers" / "rules.py").read_text()
