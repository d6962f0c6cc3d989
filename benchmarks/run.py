"""Times whole processes in turn, each from cold, and prints median ratios and peak memory."""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import median
from typing import NamedTuple

HERE = Path(__file__).resolve().parent
EXAMPLES = HERE.parent / "examples"
BIDCHECK = Path(sys.executable).with_name("bidcheck")
SHORT_SECONDS = 4
EVERY_REPORT = ["--json=r.json", "--html=r.html", "--markdown=r.md", "--junit=r.xml"]
ONE_STAKE = ["--pot=200", "--stake=100"]
VALUE_FROM_100_EACH: list[str | Path] = [BIDCHECK, "explain", ".........", *ONE_STAKE]


class Work(NamedTuple):
    command: list[str | Path]
    baseline: str | None = None
    exit_code: int = 0
    states: int | None = None  # of a cross-check, to compare growth with


# Each comes soon after what it is measured against, since the machine's speed drifts.
WORK = {
    "python -c pass": Work([sys.executable, "-c", "pass"]),
    "--help": Work([BIDCHECK, "--help"], "python -c pass"),
    "plain prices": Work([sys.executable, HERE / "plain_prices.py"]),
    "cross-check": Work([BIDCHECK, "audit"], "plain prices", states=18_753 * 513),
    "--limit 5000": Work(
        [BIDCHECK, "audit", EXAMPLES / "engine.py", "--limit=5000"], "cross-check"
    ),
    "live games": Work([BIDCHECK, "audit", EXAMPLES / "engine.py", "--scope=live"], "cross-check"),
    "compare": Work(
        [BIDCHECK, "compare", EXAMPLES / "simple_bot.py", HERE / "weaker_bot.py", *ONE_STAKE],
        "cross-check",
        1,
    ),
    "rebid": Work([BIDCHECK, "audit", "--pot=200", "--ties=rebid"], "cross-check"),
    "all-pay-poorman": Work([BIDCHECK, "audit", "--payment=all-pay-poorman"], "cross-check"),
    "value, richman": Work([*VALUE_FROM_100_EACH, "--payment=all-pay-richman"], "cross-check"),
    "value, poorman": Work([*VALUE_FROM_100_EACH, "--payment=all-pay-poorman"], "cross-check"),
    "pot 5120": Work([BIDCHECK, "audit", "--pot=5120"], "cross-check", states=18_753 * 5121),
    "3x4, pot 512": Work([BIDCHECK, "audit", "--board=3x4"], "cross-check", states=453_831 * 513),
    "256 pots": Work(
        [BIDCHECK, "table", "--ties=advantage", "--pots=0-255", "--position=........."],
        "cross-check",
    ),
    "bare loop": Work([sys.executable, HERE / "bare_loop.py"]),
    "Python engine": Work([BIDCHECK, "audit", EXAMPLES / "engine.py"], "bare loop"),
    "--strength": Work([BIDCHECK, "audit", EXAMPLES / "engine.py", "--strength"], "Python engine"),
    "JavaScript engine": Work([BIDCHECK, "audit", EXAMPLES / "engine.js"], "bare loop"),
    "hopeless engine": Work(
        [BIDCHECK, "audit", HERE / "hopeless_engine.py", *EVERY_REPORT], "Python engine", 1
    ),
}


def measure(work: Work) -> tuple[float, float]:
    """Seconds, and the megabytes of the largest process in the tree."""
    with tempfile.TemporaryDirectory() as folder:
        started = time.perf_counter()
        process = subprocess.Popen(
            work.command, cwd=folder, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
        )
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - started
    process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode != work.exit_code:
        sys.exit(f"{work.command} exited with {process.returncode}, not {work.exit_code}")
    return seconds, usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=5)
    parser.add_argument("--without", nargs="*", default=[], choices=list(WORK), metavar="WORK")
    options = parser.parse_args()
    chosen = {name: work for name, work in WORK.items() if name not in options.without}
    rounds = [{name: measure(work) for name, work in chosen.items()} for _ in range(options.rounds)]
    # Short times vary most, and cost least to take again.
    short = {name: work for name, work in chosen.items() if rounds[0][name][0] < SHORT_SECONDS}
    rounds += [{name: measure(short[name]) for name in short} for _ in range(2 * options.rounds)]

    print(f"{'work':<18}{'seconds':>8}{'peak MB':>9}{'ratio':>8}  against")
    for name, work in chosen.items():
        own = [r for r in rounds if name in r]
        seconds, peak = median(r[name][0] for r in own), max(r[name][1] for r in own)
        line = f"{name:<18}{seconds:>8.2f}{peak:>9.0f}"
        if work.baseline in chosen:
            ratio = median(r[name][0] / r[work.baseline][0] for r in own if work.baseline in r)
            line += f"{ratio:>7.2f}x  {work.baseline}"
            if work.states and (fewer := WORK[work.baseline].states):
                line += f", with {work.states / fewer:.1f}x the states"
        print(line)


if __name__ == "__main__":
    main()
