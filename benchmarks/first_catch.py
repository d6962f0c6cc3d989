"""For each engine on the tests' shelf, the least `--limit` that shows a mistake in its play."""

from bisect import bisect_left
from pathlib import Path
from statistics import median

import bidcheck

SHELF = Path(__file__).resolve().parent.parent / "tests" / "shelf"
LIMITS = (1, 2, 5, 10, 20, 50, 100, 200, 500, 1000, 2000, 5000)


def least_limit(engine: Path) -> int | None:
    def is_caught(limit: int) -> bool:
        findings = bidcheck.audit(engine, limit=limit, jobs=1).findings
        return any(finding.question.op == "play" for finding in findings)

    return dict(enumerate(LIMITS)).get(bisect_left(LIMITS, True, key=is_caught))


if __name__ == "__main__":
    limits = {engine.stem: least_limit(engine) for engine in sorted(SHELF.glob("*.py"))}
    for name, limit in limits.items():
        print(f"{name:<30}{limit or 'not caught'}")
    caught = list(filter(None, limits.values()))
    print(f"{len(caught)} caught: median {median(caught)}, worst {max(caught)}")
