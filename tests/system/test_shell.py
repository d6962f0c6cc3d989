"""`--cmd` is split as people type it, and our commands paste into sh, PowerShell and cmd."""

import json
import os
import subprocess

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import WINDOWS, not_on_windows, only_on_windows, write

from bidcheck.checks.model import system
from bidcheck.checks.model.shell import without_double_quotes, words_of
from bidcheck.checks.report.layout import command, command_line

pytestmark = pytest.mark.system
FOR_EVERY_SHELL = [
    "O-____O____-184-328",
    "--engine=C:/my bots/bot.v2.py",
    r"--cmd='C:\Program Files\java.exe' -cp .\out;lib\*.jar Bot",
    "--game=3:8X,Xs1-2O4,0-0",
    "--engine=O'Brien & (sons) | <x> ^ @a #b {c} [d] ~.py",
]
FOR_WINDOWS = [
    "--engine=$PATH $(echo hacked) ${a} $$ a$.py",
    "--engine=%PATH% 100%% & echo hacked !PATH!.py",
    r"--cmd=\\server\c$\bot.exe",
    "my$proof/check.py",
]
ECHO = "import json, sys; print(json.dumps(sys.argv[1:]))"


@pytest.fixture
def as_on_windows(monkeypatch):
    monkeypatch.setattr(system, "IS_WINDOWS", True)


@pytest.mark.parametrize(
    ("typed", "words"),
    [
        (r"C:\bots\new\bot.exe  --fast", [r"C:\bots\new\bot.exe", "--fast"]),
        (r'"C:\Program Files\java.exe" Bot', [r"C:\Program Files\java.exe", "Bot"]),
        (r"'C:\Pat O'Brien\bot.exe' ''", [r"C:\Pat O'Brien\bot.exe", ""]),
        (r"C:\O'Brien\bot --book='my books\' #1", [r"C:\O'Brien\bot", "--book=my books\\", "#1"]),
        (r'bot --book="my books\"', ["bot", "--book=my books\\"]),
        (r"\\server\bots\bot.exe", [r"\\server\bots\bot.exe"]),
    ],
)
def test_on_windows_a_backslash_is_part_of_a_path(as_on_windows, typed, words):
    assert words_of(typed) == words_of(without_double_quotes(typed)) == words
    assert '"' not in without_double_quotes(typed)


@pytest.mark.parametrize("typed", ['"C:\\my bots\\bot.exe', "'my bot.exe", 'bot --a="b'])
def test_an_open_quote_is_refused(as_on_windows, typed):
    with pytest.raises(ValueError, match="No closing quotation"):
        words_of(typed)


@given(st.lists(st.text("a '\\", max_size=5), min_size=1))
def test_other_quotes_leave_the_words_as_they_were(as_on_windows, words):
    assert words_of(without_double_quotes(" ".join(f'"{word}"' for word in words))) == words


def test_on_windows_a_long_command_stays_on_one_line(as_on_windows):
    assert len(command(["bidcheck", *FOR_EVERY_SHELL])) == 1


def echoing(words):
    return command_line(["python", write("echo.py", ECHO), *words])


@not_on_windows
def test_sh_reads_each_word_back(shell):
    words = [*FOR_EVERY_SHELL, *FOR_WINDOWS, 'a"`b`\\', "\u201c"]
    assert json.loads(shell("sh", "-c", echoing(words)).stdout) == words


@only_on_windows
def test_cmd_reads_each_word_back(folder):
    words = [*FOR_EVERY_SHELL, *FOR_WINDOWS, "--folder=my bots\\", '--cmd=a "&" b']
    assert json.loads(subprocess.check_output(echoing(words), shell=True)) == words


@pytest.mark.slow
@pytest.mark.parametrize(
    ("program", "passing"),  # Legacy is the way of version 5.1, which `powershell` is
    [
        ("pwsh", "Legacy"),
        ("pwsh", "Standard"),
        pytest.param("powershell", "", marks=only_on_windows),
    ],
)
def test_powershell_reads_each_word_back(as_on_windows, shell, need, program, passing):
    if "WINEPREFIX" in os.environ and WINDOWS:
        pytest.skip("Wine's PowerShell does nothing")
    words = [*FOR_EVERY_SHELL, *FOR_WINDOWS, "--engine=a`n \u201c; echo hacked \u201d.py"]
    script = f"\ufeff$PSNativeCommandArgumentPassing = '{passing}'\n{echoing(words)}"
    done = shell(
        need(program),
        "-NoProfile",
        "-ExecutionPolicy",
        "Bypass",
        "-File",
        write("pasted.ps1", script),
    )
    assert json.loads(done.stdout) == words, done.stderr


def test_most_commands_are_the_same_on_every_system(monkeypatch):
    here = command_line(FOR_EVERY_SHELL)
    monkeypatch.setattr(system, "IS_WINDOWS", not WINDOWS)
    assert command_line(FOR_EVERY_SHELL) == here
