"""What a worker must have in common with the controller, for its answers to count."""

from collections.abc import Iterable, Mapping, Sequence
from hashlib import sha256
from os.path import isfile
from pathlib import Path

from ..gate.audit import Job
from ..model.errors import Refusal
from ..model.shell import words_of
from ..settings.model import Settings

_CHECKS = Path(__file__).resolve().parent.parent
_ASKING = ("scope", "limit", "stake", "token", "seat", "repeat", "games", "seed", "compare")


def fingerprint(job: Job) -> dict[str, str]:
    settings, start, python_path = job.settings, job.caller.start, job.caller.python_path
    source = [
        path
        for folder in (_CHECKS, _CHECKS.parent / "solvers")
        for path in sorted(folder.rglob("*"), key=Path.as_posix)
        if path.suffix in (".py", ".mjs")
    ]
    return {
        "another bidcheck": _digest(source),
        "other rules": repr(settings.rules),
        "other settings": repr([getattr(settings, name) for name in _ASKING]),
        "another engine file": _digest(_engine_files(settings, start, python_path)),
        "another baseline": _digest([start / settings.baseline] if settings.baseline else []),
    }


def check_alike(worker: str, own: Mapping[str, str], controllers: Mapping[str, str]) -> None:
    for difference, value in own.items():
        if controllers.get(difference) != value:
            raise Refusal(f"the worker {worker} has {difference}, so it is refused.")


def _engine_files(settings: Settings, start: Path, python_path: Sequence[str]) -> list[Path]:
    folder = start / (settings.folder or "")
    if not settings.engine:  # an absolute path is most likely an interpreter, which may differ
        words = words_of(settings.cmd or "")
        return [
            folder / word for at, word in enumerate(words) if at or not Path(word).is_absolute()
        ]
    module = settings.engine.replace(".", "/")
    names = (settings.engine, f"{module}.py", f"{module}/__init__.py")
    return [Path(home, name) for home in (folder, *python_path) for name in names]


def _digest(paths: Iterable[Path]) -> str:
    """Of those that exist. Line endings do not count, since git may change them."""
    texts = (path.read_bytes().replace(b"\r\n", b"\n") for path in filter(isfile, paths))
    return sha256(b"\0".join(texts)).hexdigest()
