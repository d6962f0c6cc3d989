"""`bidcheck init`."""

import json
import re
from pathlib import Path
from typing import Any

from msgspec.structs import asdict

from ...solvers.rules import Rules
from ..model.errors import Refusal
from ..model.shell import one_after_another
from ..report.layout import show
from ..settings.lookup import settings_for

# The file, and the commands that build and audit it.
STARTERS = {
    "python": ("engine.py", ["bidcheck audit engine.py"]),
    "js": ("engine.js", ["bidcheck audit engine.js"]),
    "java": ("Engine.java", ["javac Engine.java", 'bidcheck audit --cmd "java Engine"']),
    "rust": ("engine.rs", ["rustc -O engine.rs", "bidcheck audit --cmd ./engine"]),
    "c": ("engine.c", ["cc -O2 -o engine engine.c", "bidcheck audit --cmd ./engine"]),
}


def run(language: str, **given: Any) -> int:
    chosen, usual = asdict(settings_for(given).rules), asdict(Rules())
    declared = {name: value for name, value in chosen.items() if value != usual[name]}
    (name, commands), rules = STARTERS[language], json.dumps(declared)
    text = (Path(__file__).parent / "starters" / name).read_text(encoding="utf-8")
    if declared and language in ("python", "js"):
        start = "RULES = {}" if language == "python" else "const RULES = {};"
        text = re.sub(r"(?m)^(#|//) If your .*\n.*", start.format(rules), text)
        text = text.replace("{ play }", "{ play, RULES }")
    text = text.replace('= "{}";', f"= {json.dumps(rules)};")
    if language == "js" and _js_files_are_es_modules():
        text = text.replace("module.exports =", "export")
    try:
        with Path(name).open("x", encoding="utf-8", newline="") as file:
            file.write(text)
    except FileExistsError:
        raise Refusal(f"{name} is already there, and is left as it is") from None
    except OSError as error:
        raise Refusal(f"cannot write {name}: {error.strerror}") from None
    show([f"Wrote {name}. Next: {one_after_another(commands)}"])
    return 0


def _js_files_are_es_modules() -> bool:
    """Node goes by the nearest package.json."""
    for folder in (Path.cwd(), *Path.cwd().parents):
        try:
            return json.loads((folder / "package.json").read_bytes()).get("type") == "module"
        except (OSError, ValueError, AttributeError):
            continue
    return False
