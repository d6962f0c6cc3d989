"""The HTML report in headless Chromium."""

import re
from itertools import product

import pytest
from kinds_of_page import KINDS_OF_PAGE, audit_of
from playwright.sync_api import sync_playwright
from support import SHELF, SMALL, TINY, flags, found, variant

pytestmark = pytest.mark.slow  # a real browser
QUIET = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--disable-quic",
]


@pytest.fixture(scope="module")
def browser(need):
    program = need("chromium", "chromium-browser", "google-chrome")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=QUIET)


@pytest.fixture
def visit(browser, folder):
    """Opens r.html offline. It must load nothing else, raise nothing and fit the screen."""
    troubles = []

    def open_report(width=360, **options):
        page = browser.new_page(viewport={"width": width, "height": 700}, offline=True, **options)
        address = (folder / "r.html").as_uri()
        for event in ("pageerror", "console"):
            page.on(event, lambda trouble: troubles.append(trouble))
        page.on("dialog", lambda dialog: (troubles.append(dialog), dialog.dismiss()))
        page.on("request", lambda request: request.url == address or troubles.append(request))
        page.goto(address)
        assert page.evaluate("document.documentElement.scrollWidth") <= width
        return page

    yield open_report
    for context in browser.contexts:
        context.close()
    assert troubles == []


def texts(page, selector):
    return page.locator(selector).all_inner_texts()


def sections(page):
    return [section.get_attribute("id") for section in page.locator("section").all()]


def test_the_cross_check_alone_in_light_and_dark(bidcheck, visit):
    bidcheck("audit", "--html=r.html", *flags(SMALL))
    light, dark = visit(color_scheme="light"), visit(1200, color_scheme="dark")
    assert light.inner_text("h1").startswith("The solvers agree on all")
    assert sections(light) == ["stakes", "checks"]
    background = "getComputedStyle(document.documentElement).backgroundColor"
    assert light.evaluate(background) != dark.evaluate(background)


def test_a_witness_is_stepped_through_by_keyboard(audit, visit):
    finding = audit(SHELF / "no_defence.py", html="r.html", **SMALL).findings[0]
    page = visit()
    assert sections(page) == ["strength", "findings", "checks"]
    assert page.inner_text(".first").startswith("Finding 1, because it costs a whole game.")
    witness = page.locator(".witness").first
    frame, back, next_ = (witness.locator(s) for s in (".frame:visible", "text=Back", "text=Next"))
    assert "the mistake" in frame.inner_text()
    assert (
        f"{finding.seat} (engine) has {finding.mine} and bids {finding.bid}" in frame.inner_text()
    )
    assert re.search(r"takes square \d( on the tie)?\. [XO] pays \d+ to [XO]\.", frame.inner_text())
    next_.focus()
    page.keyboard.press("Home")
    assert "Auction 1 of" in frame.inner_text() and back.is_disabled()
    page.keyboard.press("ArrowRight")
    assert "Auction 2 of" in frame.inner_text() and page.inner_text(":focus") == "2"
    back.click()
    assert "Auction 1 of" in frame.inner_text() and page.inner_text(":focus") == "1"
    page.keyboard.press("End")
    assert f"{finding.seat} loses." in frame.inner_text() and next_.is_disabled()

    without_scripts = visit(java_script_enabled=False).locator(".witness").first
    assert without_scripts.locator(".frame:visible").count() == len(finding.witness.auctions) + 1


def test_a_boundary_fault_looks_like_one_and_the_baseline_is_shown(audit, visit):
    audit(SHELF / "one_wrong_decision.py", baseline="b.json", update_baseline=True, **SMALL)
    new = audit(SHELF / "strict_for_o.py", baseline="b.json", html="r.html", **SMALL).baseline.new
    page = visit()
    assert page.locator(".spread td:not(.shade0).edge").count() > 0
    assert page.locator(".spread td:not(.shade0):not(.edge)").count() == 0
    assert page.locator("#baseline dd").all_inner_texts() == [str(new), "0", "0", "1"]


def test_hostile_text_is_shown_as_text_in_an_incomplete_run(audit, visit, hostile_engine):
    audit(hostile_engine, html="r.html", **TINY)
    page = visit()
    assert "did not finish" in page.inner_text("h1") and "onerror" in page.title()
    for place in ("#fault", ".finding >> nth=0"):
        assert "<img src=x onerror=alert(1)></pre><script>" in page.inner_text(place)
    assert page.locator("img").count() == 0


def test_the_worst_engine_gets_a_small_page(audit, visit, folder):
    body = """
        bid = int(random.random() * (mine + 1)) if mine % 9 else random.choice([-1, 0.5, mine + 1])
        square = mine % 3
        if mine == 3: raise ValueError("<" * 100_000)
        return bid, square, random.random() < 0.5
    """
    engine = variant(body, top="import random")
    report = audit(engine, html="r.html", markdown="r.md", board="1x3", pot=4096, ties="advantage")
    page = visit()
    numbers = [
        heading.partition(".")[0] for heading in page.locator(".finding h3").all_inner_texts()
    ]
    assert numbers == [str(number) for number in range(1, 13)]
    hidden = sum(found(report).values()) - sum(finding.count for finding in report.findings)
    assert f"Not shown: {hidden:,} fault" in page.inner_text("#findings")
    assert (folder / "r.html").stat().st_size < 2_000_000
    assert (folder / "r.md").stat().st_size < 1 << 20


def test_a_near_miss_and_the_edges_can_be_read_on_a_phone(audit, visit):
    audit(SHELF / "strict_for_o.py", html="r.html", seat="O", scope="boundary", stake=246)
    page = visit()
    assert "As O from stake 246, a win can be forced." in page.inner_text("header")
    assert page.locator(".near-miss .unsafe").first.bounding_box()["width"] > 6
    assert {"a draw at 247 to 266", "beaten (misses what could be forced) at 246"} <= set(
        texts(page, ".strip .legend span")
    )


# Pairs of lines of text whose boxes cross, and any that leaves the screen or is cut off.
COLLISIONS = """() => {
  const walker = document.createTreeWalker(document.querySelector("main"), NodeFilter.SHOW_TEXT);
  const boxes = [], range = new Range(), found = [];
  while (walker.nextNode()) {
    const node = walker.currentNode, parent = node.parentElement;
    const shown = parent.checkVisibility({ visibilityProperty: true, opacityProperty: true });
    if (!shown || !node.data.trim() || parent.closest(".board, .scrolls")) continue;
    range.selectNode(node);
    for (const box of range.getClientRects()) boxes.push([box, node.data.trim()]);
  }
  for (const [at, [a, text]] of boxes.entries()) {
    if (a.left < 0 || a.right > innerWidth) found.push([text]);
    for (const [b, other] of boxes.slice(at + 1)) {
      const across = Math.min(a.right, b.right) - Math.max(a.left, b.left);
      const down = Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top);
      if (across > 1 && down > 1) found.push([text, other]);
    }
  }
  return found;
}"""


@pytest.mark.parametrize("kind", KINDS_OF_PAGE)
def test_no_text_collides_on_a_phone_or_a_desktop(audit, visit, kind):
    audit_of(audit, kind, html="r.html")
    for width, scheme in product((375, 1280), ("light", "dark")):
        page = visit(width, color_scheme=scheme)
        page.evaluate("document.querySelectorAll('details').forEach((one) => (one.open = true))")
        assert page.evaluate(COLLISIONS) == []
        assert page.evaluate("document.documentElement.scrollWidth") <= width
    page.add_style_tag(content="header dt { position: absolute }")
    assert page.evaluate(COLLISIONS)


def test_the_bank_is_paid_and_an_engine_that_never_greets_is_named(audit, visit):
    audit(SHELF / "reference.py", html="r.html", payment="poorman", **TINY)
    assert "to the bank." in visit().locator(".frame:visible").first.inner_text()
    audit(cmd="cat", html="r.html", **TINY)
    assert "The audit of cat" in visit().inner_text("h1")
