"""The starter engines of `bidcheck init`."""

import json
from pathlib import Path

from ..errors import Refusal

STARTERS = Path(__file__).parent / "starters"


def write_starter(language: str) -> str:
    name = "engine.py" if language == "python" else "engine.js"
    text = (STARTERS / name).read_text(encoding="utf-8")
    if language == "js" and _js_files_are_es_modules():
        text = text.replace("module.exports = { play };", "export { play };")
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
