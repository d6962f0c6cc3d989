"""What people do on Windows. All but a few of these hold on every system."""

import json
import re
import subprocess
import sys
from pathlib import Path
from threading import Timer

import pytest
from support import (
    MIXED,
    ROOT,
    TINY,
    WEAK,
    flags,
    flat,
    only_on_windows,
    read_json,
    variant,
    write,
)

from bidcheck import BidcheckError
from bidcheck.checks.model import files

pytestmark = pytest.mark.system
HOST = ROOT / "checks" / "engines" / "hosts" / "python_host.py"
REPORTS = {"json": "r.json", "html": "r.html", "markdown": "r.md", "junit": "r.xml"}


def is_still_wrong_when_pasted(summary):
    pasted = re.search(r"bidcheck replay(.*\\\n)*.*", summary)[0]
    python = f'"{sys.executable}" -m {pasted}'
    return b"still wrong" in subprocess.run(python, shell=True, capture_output=True).stdout


def test_a_whole_path_with_spaces_is_stored_from_the_project_with_slashes(bidcheck, folder):
    engine = folder / write("my bots & co/$x 100%.py", WEAK)
    done = bidcheck("audit", engine, *flags(TINY), "--json=r.json")
    assert "--engine=my bots & co/$x 100%.py" in read_json("r.json")["findings"][0]["replay"]
    assert read_json("r.json")["engine"]["engine"] == engine.as_posix()
    assert is_still_wrong_when_pasted(done.stdout)


def test_a_command_with_quoted_paths(bidcheck, folder):
    engine = folder / write("my bots/weak.py", WEAK)
    done = bidcheck("audit", "--cmd", f'"{sys.executable}" "{HOST}" file "{engine}"', *flags(TINY))
    assert done.returncode == 1 and is_still_wrong_when_pasted(done.stdout)


@only_on_windows
@pytest.mark.parametrize("cmd", ["bot", r".\bot.cmd", "./bot"])
def test_a_program_is_found_from_the_engines_folder_and_without_its_ending(audit, cmd):
    write("own folder/weak.py", WEAK)
    write("own folder/bot.cmd", f'@"{sys.executable}" "{HOST}" file weak.py')
    write("bot.cmd", "@exit 9")
    assert audit(cmd=cmd, folder="own folder", **TINY).status == "fail"


@only_on_windows
def test_a_batch_file_gets_its_words_as_text(audit):
    write("R&D/a&b.py", WEAK)
    for name in ("R&D/bot", "bot=v2"):
        write(f"{name}.cmd", f'@"{sys.executable}" "{HOST}" file %1')
        assert audit(cmd=f"{name} R&D/a&b.py", **TINY).status == "fail"
    with pytest.raises(BidcheckError, match="two % signs"):
        audit(cmd="R&D/bot %PATH%", **TINY)


@only_on_windows
@pytest.mark.parametrize("other", ["--baseline=NEW.json", "--html=new.json."])
def test_another_spelling_of_a_new_file_is_the_same_file(bidcheck, other):
    update = ["--update-baseline"] * ("baseline" in other)
    done = bidcheck(
        "audit", write("weak.py", WEAK), "--json=new.json", other, *update, *flags(TINY)
    )
    assert (done.returncode, Path("new.json").exists()) == (2, False)


@only_on_windows
def test_a_script_is_not_a_program(bidcheck):
    done = bidcheck("audit", "--cmd", write("weak.py", WEAK), *flags(TINY))
    assert (done.returncode, "no such program (.exe" in flat(done.stderr)) == (2, True)


@only_on_windows
def test_a_crash_is_named_as_windows_names_it(audit):
    crash = "ctypes.windll.kernel32.ExitProcess(0xC0000005)"
    assert "status 0xC0000005" in audit(variant(crash, top="import ctypes"), **TINY).fault.reason


@pytest.mark.parametrize(
    "path", [r"C:\Users\bot.py", r"my\engine.py", pytest.param(r"my\new.py", marks=only_on_windows)]
)
def test_a_backslash_in_the_settings_is_explained(bidcheck, path):
    write("bidcheck.toml", f'engine = "{path}"')
    done = bidcheck("audit")
    assert (done.returncode, "write / in a path" in flat(done.stderr)) == (2, True)


@pytest.mark.parametrize("encoding", ["cp437", "cp1252"])
def test_an_output_that_is_not_utf_8_loses_nothing(bidcheck_process, encoding):
    top = "NAME = 'Ж ♞'; import os, sys"
    engine = variant("print('Ж ♞', flush=True); os._exit(1)", "Ж.py", top)
    words = ("audit", engine, *flags(TINY), "--jobs=1", "--json=r.json")
    done = bidcheck_process(*words, PYTHONIOENCODING=encoding)
    assert (done.returncode, done.stderr) == (3, "")
    assert "\\u0416 \\u265e" in done.stdout
    assert read_json("r.json")["fault"]["stderr"] == "Ж ♞"


def test_json_on_standard_output_is_utf_8_with_plain_line_ends(folder):
    engine = write("weak.py", f"NAME = 'Ж'\n{WEAK}")
    words = [sys.executable, "-m", "bidcheck", "audit", engine, *flags(TINY), "--json=-"]
    output = subprocess.run(words, capture_output=True).stdout
    assert (json.loads(output)["engine"]["name"], b"\r" in output) == ("Ж", False)


def test_a_reader_that_has_gone_changes_no_verdict(bidcheck_process):
    with bidcheck_process("audit", *flags(TINY), wait=False) as running:
        running.stdout.close()
        assert (running.stderr.read(), running.wait()) == ("", 0)


def test_every_file_has_plain_line_ends_and_may_get_others_from_git(bidcheck, folder):
    gate = [*flags(TINY | REPORTS), "--baseline=b.json"]
    commands = [
        ["audit", "engine.py", *gate, "--update-baseline"],
        ["table", "--csv=t.csv", *flags(TINY)],
        ["certify", "proof", *flags(TINY)],
    ]
    assert [bidcheck(*words).returncode for words in [["init", "python"], *commands]] == [0] * 4
    written = {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}
    assert len(written) >= 9 and not any(b"\r" in data for data in written.values())
    for path, data in written.items():
        path.write_bytes(data.replace(b"\n", b"\r\n"))
    assert bidcheck("audit", "engine.py", *gate).returncode == 0
    assert [bidcheck(*words).returncode for words in commands] == [0] * 3
    assert not list(folder.rglob("*.bak"))
    assert Path("b.json").read_bytes() == written[folder / "b.json"]


def test_a_file_is_replaced_once_its_reader_is_done(folder):
    reader = Path(write("b.json", "old")).open()  # noqa: SIM115
    Timer(0.1, reader.close).start()
    files.write(files.File.at("b.json"), "new")
    assert Path("b.json").read_text() == "new"


def test_a_human_plays_with_windows_line_ends(folder):
    words = [sys.executable, "-m", "bidcheck", "match", "human", "perfect", "--stakes=8"]
    typed = b"1\r\n0\r\n2\r\n1\r\n4\r\n2\r\n"
    done = subprocess.run([*words, *flags(TINY)], input=typed, capture_output=True)
    assert (done.returncode, done.stdout.split()[-2:]) == (0, [b"X", b"wins."])


@pytest.mark.slow
def test_the_other_commands_and_the_library(bidcheck, shell):
    weak, good = write("weak.py", WEAK), variant("")
    assert bidcheck("compare", good, weak, *flags(TINY)).returncode == 1
    assert bidcheck("match", good, weak, *flags(TINY)).returncode == 0
    assert "value" in bidcheck("explain", "....", "--stake=4", *flags(MIXED)).stdout.lower()
    # A script with no `if __name__`, which must not be run a second time.
    script = f"import bidcheck; print('ran', bidcheck.audit('weak.py', **{TINY}).status)"
    assert shell(sys.executable, write("script.py", script)).stdout == "ran fail\n"


@pytest.mark.parametrize("name", ["hangs.py", "hangs.js"])
@pytest.mark.slow
def test_an_engine_in_our_hosts_that_hangs_is_ended(audit, need, name):
    assert name.endswith(".py") or need("node")
    write("hangs.py", "def play(*state):\n    while True: pass")
    write("hangs.js", "exports.play = () => { for (;;); };")
    report = audit(name, timeout=0.5, scope="live", **TINY)
    assert (report.exit_code, "no reply within" in report.fault.reason) == (3, True)
