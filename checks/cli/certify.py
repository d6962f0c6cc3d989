"""`bidcheck certify`."""

from pathlib import Path
from typing import Any

from ..certificate.write import CHECKER, certificate
from ..cross.run import solve_and_check
from ..model import files
from ..model.errors import refusing
from ..model.overwriting import check_output, save
from ..model.progress import progress
from ..report.layout import command, fold, show
from ..settings.lookup import named_in_settings, settings_for


def run(folder: str, **given: Any) -> int:
    rules, checker = settings_for(given).rules, CHECKER.read_text(encoding="utf-8")
    proof = files.File.at(Path(folder, "certificate.json").as_posix())
    check = files.File.at(Path(folder, "check.py").as_posix())
    with refusing(f"cannot make the folder {folder}", OSError):
        proof.path.parent.mkdir(parents=True, exist_ok=True)
    check_output(proof, named_in_settings())
    earlier = files.read_text(check, "checker", "replace") if check.path.is_file() else ""
    if earlier.splitlines()[:1] != checker.splitlines()[:1]:
        check_output(check)
    game = solve_and_check(rules)
    with progress("Certifying", game.boards.size, "boards") as advance:
        save(proof, certificate(game, advance))
    save(check, checker)
    wrote = f"Wrote {proof.name} and {check.name}. To check it:"
    show([*fold(wrote), *command(["python", check.name, proof.name])])
    return 0
