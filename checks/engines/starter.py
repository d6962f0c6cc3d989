"""The starter engines of `bidcheck init`."""

import json
import re
from pathlib import Path

from ..model.errors import Refusal

STARTERS = Path(__file__).parent / "starters"


def write_starter(language: str, declared: dict[str, object]) -> str:
    """`declared` has the rules that are not the default ones."""
    name = "engine.py" if language == "python" else "engine.js"
    text = (STARTERS / name).read_text(encoding="utf-8")
    if declared:
        start = "RULES = {}" if language == "python" else "const RULES = {};"
        text = re.sub(r"(?m)^(#|//) If your .*\n.*", start.format(json.dumps(declared)), text)
        text = text.replace("{ play }", "{ play, RULES }")
    if language == "js" and _js_files_are_es_modules():
        text = text.replace("module.exports =", "export")
    try:
        with Path(name).open("x", encoding="utf-8") as file:
            file.write(text)
    except FileExistsError:
        raise Refusal(f"{name} is already there, and is left as it is") from None
    except OSError as error:
        raise Refusal(f"cannot write {name}: {error.strerror}") from None
    return name


def _js_files_are_es_modules() -> bool:
    """Node goes by the nearest package.json."""
    for folder in (Path.cwd(), *Path.cwd().parents):
        try:
            return json.loads((folder / "package.json").read_bytes()).get("type") == "module"
        except (OSError, ValueError, AttributeError):
            continue
    return False
