"""The docs' commands are run, and their links followed."""

import doctest
import re
import shlex
import shutil
from pathlib import Path

import pytest
from support import (
    EXAMPLES,
    PAGES,
    console_steps,
    doc_blocks,
    flat,
    grades_on,
    states_baseline,
    write,
)

from bidcheck.checks.settings.lookup import settings_for
from bidcheck.checks.settings.options import AUDIT_OPTIONS, RULE_OPTIONS
from bidcheck.solvers.rules import Rules


@pytest.fixture
def run(folder, bidcheck, shell, need):
    shutil.copytree(EXAMPLES, "examples")

    def output_of(command):
        program, *words = shlex.split(command)
        if re.search(r"\.[cm]?js\b", command):
            need("node")
        if program in ("tsc", "esbuild"):
            need(program)
        done = bidcheck(*words) if program == "bidcheck" else shell(program, *words)
        return done.stdout + done.stderr

    return output_of


# The command in trust.md is a whole audit, and is run once, in test_real_game.py.
WITH_COMMANDS = [p for p in PAGES if "console" in dict(doc_blocks(p)) and p != "trust.md"]


@pytest.mark.slow
@pytest.mark.parametrize("page", WITH_COMMANDS)
def test_the_commands_print_what_the_page_shows(run, page):
    for heading, text in doc_blocks(page):
        language, _, name = heading.partition(" file=")
        if language == "diff":
            old, new = (line[1:] for line in text.splitlines())
            write(name, Path(name).read_text().replace(old, new))
        elif name:
            write(name, text)
        for command, shown in console_steps(text) if heading == "console" else ():
            output = run(command)
            assert shown.fullmatch(flat(output)), f"$ {command}\n{output}"


@pytest.mark.slow
@pytest.mark.parametrize("page", [page for page in PAGES if "pycon" in dict(doc_blocks(page))])
def test_the_python_prints_what_the_page_shows(run, page):
    text = "".join(text for heading, text in doc_blocks(page) if heading == "pycon")
    examples = doctest.DocTestParser().get_doctest(text, {}, page, page, 0)
    failed, tried = doctest.DocTestRunner().run(examples)
    assert not failed and tried


@pytest.mark.slow
def test_each_published_figure_comes_from_its_command(run):
    rows = re.findall(r"\| `([^`]+)` \| `(bidcheck [^`]+)` \|", PAGES["figures.md"].read_text())
    outputs = {command: flat(run(command)) for command in {command for _, command in rows}}
    assert len(rows) > 15
    assert [figure for figure, command in rows if figure not in outputs[command]] == []


def test_the_sample_files_open(folder, solved):
    write("bidcheck.toml", dict(doc_blocks("commands.md"))["toml"])
    assert settings_for({}).rules == Rules(pot=200, ties="alternate")
    baseline = states_baseline(write("b.json", dict(doc_blocks("formats.md"))["json"]), solved())
    assert (grades_on(baseline, "play", "O", "....O....") > 1).nonzero()[0].tolist() == [184]


def test_every_option_is_in_the_docs():
    text = "".join(PAGES[page].read_text() for page in ("commands.md", "rules.md", "rare.md"))
    assert [o.name for o in (*AUDIT_OPTIONS, *RULE_OPTIONS) if f"`--{o.name}" not in text] == []


@pytest.mark.parametrize("page", PAGES)
def test_links_lead_somewhere(page):
    for target, anchor in re.findall(r"\]\(([^)#]+)#?([^)]*)\)", PAGES[page].read_text()):
        path = PAGES[page].parent / target
        assert path.exists(), target
        headings = re.findall(r"^#+ (.*)", path.read_text(errors="replace"), re.MULTILINE)
        slugs = [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings]
        assert not anchor or anchor in slugs


def test_the_readme_and_the_tutorial_take_ten_minutes():
    """At 200 words a minute, with their code."""
    text = PAGES["README.md"].read_text() + PAGES["tutorial.md"].read_text()
    assert len(re.findall(r"\w\S*", text)) <= 2000
