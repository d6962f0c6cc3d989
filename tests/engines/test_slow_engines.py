"""A slow or silent engine is no surprise."""

import shlex
import sys

import forked
import pytest
from support import SMALL, TINY, flags, slow, variant, write

from bidcheck.checks.engines import engine as engine_module
from bidcheck.checks.model import progress
from bidcheck.checks.model.progress import Forecast

BARE = """
import json, sys
for line in sys.stdin:
    asked = json.loads(line)
    said = {"protocol": 1} if asked["op"] == "hello" else {"id": asked["id"], %s}
    print(json.dumps(said), flush=%s)
"""


def bare(fields, flush=True):
    engine = write("bare.py", BARE % (fields, flush))
    return f"env -u PYTHONUNBUFFERED {shlex.quote(sys.executable)} {engine}"


@pytest.mark.slow
@pytest.mark.parametrize("language", ["py", "js"])
def test_a_long_request_is_no_timeout(audit, need, language):
    sources = {
        "py": "import time\ndef play(b, s, m, t):\n"
        "    time.sleep(0.1 * (b == 'XO.')); return 0, b.index('.')",
        "js": "exports.play = (b) => { if (b === 'XO.') "
        "Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 100); "
        "return [0, b.indexOf('.')]; };",
    }
    assert language == "py" or need("node")
    engine = write(f"slow.{language}", sources[language])
    report = audit(engine, board="1x3", pot=27, seat="X", timeout=2.5)
    assert (report.status, report.fault) == ("fail", None)


def test_progress_that_does_not_rise_is_a_failure(audit):
    report = audit(cmd=bare('"progress": 0'), **TINY)
    assert (report.status, "progress 0" in report.fault.reason) == ("incomplete", True)


def test_a_reply_may_have_a_field_called_progress(audit):
    lists = '"progress": 1, "bids": asked["mine"], "squares": [0] * len(asked["mine"])'
    assert audit(cmd=bare(lists), board="1x3", pot=0).status == "fail"


def test_an_error_for_everything_ends_the_audit(audit):
    report = audit(cmd=bare('"error": "no such op"'), **SMALL)
    assert report.status == "incomplete"
    assert "answered `error` to each of its first" in report.fault.reason
    assert report.fault.stderr == "no such op"


@pytest.mark.slow
def test_an_engine_that_never_flushes_is_told_before_the_timeout(bidcheck, monkeypatch):
    monkeypatch.setattr(engine_module, "SECONDS_TO_NOTICE", 0.2)
    monkeypatch.setattr(engine_module, "SECONDS_TO_START", 0)
    done = bidcheck("audit", "--cmd", bare("", flush=False), "--timeout=1", *flags(TINY))
    assert done.stderr.count("It must flush standard output after every line.") == 1


def test_a_forecast_comes_once_and_only_for_a_long_run():
    said = []
    Forecast(said.append, 3000, "--limit").advance(200, 10)
    forecast = Forecast(said.append, 11_381_418, "--limit")
    for seconds in (1, 10, 20):
        forecast.advance(200, seconds)
    assert said == [
        "At this pace the run takes about 79 hours. --limit 2400 would take about a minute."
    ]


def test_the_forecast_reaches_a_log(bidcheck, monkeypatch):
    monkeypatch.setattr(progress, "SECONDS_TO_NOTICE", 0)
    monkeypatch.setattr(progress, "LONG_RUN", 0)
    done = bidcheck("audit", variant(""), *flags(TINY))
    assert (done.returncode, done.stderr.count("would take about a minute")) == (0, 1)


@pytest.mark.parametrize("workers", ["0", slow("2")])
def test_the_forecast_reaches_pytest(folder, workers):
    hasty = "from bidcheck.checks.model import progress as p\np.SECONDS_TO_NOTICE = p.LONG_RUN = 0"
    write("conftest.py", hasty)
    options = flags(TINY | {"engine": variant("")}, "--bidcheck-")
    done = forked.run("pytest", *options, "-n", workers, "--disable-warnings")
    assert (done.returncode, done.stdout.count("--bidcheck-limit")) == (0, 1)
