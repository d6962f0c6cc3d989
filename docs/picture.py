"""Draws report.png, the README's picture, from a real audit: python docs/picture.py"""

import shutil
from contextlib import chdir
from pathlib import Path
from tempfile import TemporaryDirectory

from playwright.sync_api import sync_playwright

import bidcheck

DOCS = Path(__file__).resolve().parent
LEFT_OUT = ".finding ~ *, details, .caption, .command, #findings > .aside, #checks, footer"

with TemporaryDirectory() as folder, chdir(folder), sync_playwright() as playwright:
    shutil.copytree(DOCS.parent / "examples", "examples")
    bidcheck.audit("examples/simple_bot.py", pot=100, html="report.html")
    browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
    page = browser.new_page(viewport={"width": 860, "height": 600})
    page.goto(Path("report.html").resolve().as_uri())
    page.add_style_tag(content=f"{LEFT_OUT} {{ display: none }}")
    page.screenshot(path=DOCS / "report.png", full_page=True)
