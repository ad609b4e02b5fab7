"""The report in browsers, as a reader uses it."""

import csv
import io
import json
import random
import re
import shutil
from itertools import combinations
from pathlib import Path
from urllib.parse import urlencode

import pytest
from conftest import SHOP
from report_support import BREAKFASTS, EARLIER, LATER, report, shop
from servers import free_port

import sqlminer

pytest.importorskip("plotly", reason="needs the report extra")

from sqlminer.output.figures import plot
from sqlminer.output.report import page as report_page

pytestmark = pytest.mark.slow

PHONE = {"viewport": {"width": 360, "height": 700}, "is_mobile": True, "has_touch": True}
MARKUP = [
    "</script><script>window.ran = 1</script>",
    "<img src=x onerror='window.ran = 1'>",
    "<!--<script>",
    "<b>&lt;</b>",
    "%{x} {{ y }} $z$",
]


def address(**kept):
    return f"{Path('report.html').absolute().as_uri()}#{urlencode(kept, doseq=True)}"


@pytest.fixture(scope="module")
def browser():
    playwright = pytest.importorskip("playwright.sync_api", reason="needs the test extra")
    if not (chromium := shutil.which("chromium") or shutil.which("chromium-browser")):
        pytest.skip("needs Chromium on the PATH (Debian: apt install chromium)")
    with playwright.sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=chromium, args=["--disable-gpu", "--disable-quic"])


@pytest.fixture
def visit(browser):
    """Opens a run's report. The test fails if the page logs a problem or asks for anything else."""
    pages, problems = [], []

    def opened(run, device=None, **options):
        report(run, **options)
        pages.append(page := browser.new_page(offline=True, **device or {}))
        page.set_default_timeout(15_000)
        page.on("console", lambda message: problems.append(message.text))
        page.on("pageerror", lambda error: problems.append(str(error)))
        page.on("request", lambda request: "report.html" in request.url or problems.append(request.url))
        page.goto(address())
        return page

    yield opened
    for page in pages:
        page.close()
    assert problems == []


def pick(page, side, name):
    page.fill(f"#{side}", name)
    page.press(f"#{side}", "Enter")


def wait_for_total(page, rules):
    page.locator("#shown", has_text=re.compile(f" of {len(rules):,}$")).wait_for(state="attached")


def plotted(page, plot, values):
    return page.evaluate(f"document.getElementById('{plot}').data.at(-1).{values}")


def column(page, number):
    return page.locator(f"#rules td:nth-child({number})").all_text_contents()


def downloaded(page):
    with page.expect_download() as download:
        page.click("#download")
    return list(csv.DictReader(io.StringIO(download.value.path().read_text(encoding="utf-8-sig"))))


def assert_same_rules(from_page, command):
    def values(rows):
        cells = [[row[name] for name in from_page[0]] for row in rows]
        return sorted([repr(float(cell)) if re.fullmatch(r"[\d.]+", cell) else cell for cell in row] for row in cells)

    assert values(from_page) == values(csv.DictReader(io.StringIO(command.stdout)))


def overlaps(page, selector):
    boxes = [each.bounding_box() for each in page.locator(selector).all()]
    assert len(boxes) > 1
    sizes = (("x", "width"), ("y", "height"))
    return any(all(a[at] < b[at] + b[n] and b[at] < a[at] + a[n] for at, n in sizes) for a, b in combinations(boxes, 2))


def test_the_filters_give_the_rules_of_the_command(visit, cli):
    shop(db="shop.duckdb").close()
    with sqlminer.open("shop.duckdb") as run:
        page, every = visit(run), run.rules().fetch()
    assert {0.6, 0.03, 5} <= {rule[measure] for rule in every for measure in ("confidence", "support", "lift")}
    for typed in (
        {"confidence": "60"},
        {"confidence": "60.00000000000000001"},
        {"support": "3"},
        {"lift": "5"},
        {"rhs": ["pasta"], "lift": ".3e1", "support": "1.5"},
        {"lhs": ["salsa", "limes"], "rhs": ["tortillas"]},
        {"lhs": ["bread"], "non-redundant": True},
    ):
        page.click("#clear")
        wait_for_total(page, every)
        flags = []
        for name, value in typed.items():
            if value is True:
                page.check(f"#{name}")
                flags.append(f"--{name}")
            elif isinstance(value, str):
                page.fill(f"#{name}", value)
                flags.append(f"--min-{name}={value}{'%' * (name != 'lift')}")
            for item in value if isinstance(value, list) else ():
                pick(page, name, item)
                flags.append(f"--{name}={item}")
        command = cli("rules", "shop.duckdb", *flags, "--format", "csv")
        wait_for_total(page, command.stdout.splitlines()[1:])
        rules = downloaded(page)
        assert_same_rules(rules, command)
        for figure in ("scatter", "network"):
            assert set(plotted(page, figure, "marker.color")) <= {float(rule["lift"]) for rule in rules}


def test_validated_rules_are_those_of_the_command(visit, cli):
    shop(db="shop.duckdb", where=EARLIER, min_support=0.03).close()
    with sqlminer.open("shop.duckdb") as run:
        page = visit(run, validate=SHOP, where=LATER)
    validate = ("validate", "shop.duckdb", SHOP, "--where", LATER, "--format", "csv")
    assert_same_rules(downloaded(page), cli(*validate))
    page.check("#held")
    page.locator("#matches", has_text="held when checked").wait_for()
    assert_same_rules(downloaded(page), cli(*validate, "--having", "held"))
    assert all(cell.endswith("✓") for cell in column(page, 7))


def test_only_a_whole_name_is_a_filter_and_no_match_leaves_no_trace(visit):
    run = shop()
    page = visit(run)
    names = page.locator("#network .textpoint").all_text_contents()
    pick(page, "lhs", "burger")
    assert "no item called" in page.inner_text("#lhs-hint")
    pick(page, "lhs", "Salsa ")
    pick(page, "rhs", "salsa")
    page.locator("#matches", has_text="They leave 0 of the 791 rules").wait_for()
    page.click("#rhs-picked button")
    wait_for_total(page, run.rules(lhs="salsa"))
    page.click("#clear")
    wait_for_total(page, run.rules())
    assert page.locator("#network .textpoint").all_text_contents() == names


def test_the_page_says_which_matches_it_lacks(visit, monkeypatch):
    monkeypatch.setattr(report_page, "MAX_RULES", 200)
    run = shop()
    page = visit(run)
    for kept, said in (
        ({}, "of the 791 rules"),
        ({"rhs": "onions"}, f"Of all the rules, {len(run.rules(rhs='onions'))} would pass"),
        ({"lift": 3}, "More may pass"),
        ({"lift": 14, "confidence": 10}, "^Rules with a confidence under 50"),
        ({"lift": 14, "support": 0.5}, "^Rules in fewer than 12 baskets"),
    ):
        page.goto(address(**kept))
        page.locator("#missing", has_text=re.compile(said)).wait_for()
    page.goto(address(lift=14))
    page.locator("#missing").wait_for(state="hidden")
    wait_for_total(page, run.rules(min_lift=14))


def test_everything_follows_the_segment_and_the_address_keeps_it(visit):
    run = shop(by="store", min_support=0.04)
    page = visit(run)
    page.click("#method > summary")
    pick(page, "rhs", "pasta")
    page.fill("#lift", "2.5")
    for position, segment in enumerate(sorted(run.segments, key=lambda each: -each.transactions)):
        page.select_option("#segment", index=position)
        wanted = run.rules(segment=segment.name, rhs="pasta", min_lift=2.5)
        wait_for_total(page, wanted)
        header = page.inner_text("header").split()
        assert {segment.name, str(segment.transactions), f"{len(run.rules(segment=segment.name)):,}"} <= set(header)
        pairs = run.itemsets(segment=segment.name, min_length=2, max_length=2)
        assert page.locator("summary .sizes:visible").nth(1).inner_text() == str(len(pairs))
    page.reload()
    wait_for_total(page, wanted)
    assert segment.name in page.inner_text("header") and page.input_value("#lift") == "2.5"


def test_the_table_sorts_turns_pages_and_can_be_copied(visit):
    run = shop()
    counts = [str(rule["count"]) for rule in run.rules(sort="count").fetch()]
    page = visit(run)
    assert page.inner_text("#rules td") == " + ".join(run.rules().preview(1)[0].lhs)
    page.click("th[data-key=count]")
    assert column(page, 3) == counts[:15]
    page.click("#next")
    assert column(page, 3) == counts[15:30]
    page.click("th[data-key=count]")
    assert column(page, 3) == counts[::-1][:15]
    page.click("#method > summary")
    page.locator("summary.level").nth(2).click()
    assert page.locator(".funnel [open] pre").inner_text().strip() == run.sql(level=3)


def test_the_commonest_items_have_their_shares_and_lifts(visit):
    page = visit(sqlminer.mine(BREAKFASTS, min_count=2))
    assert page.inner_text("#items").split() == ["1.", "coffee", "50.0%", "2.", "scone", "40.0%", "3.", "tea", "40.0%"]
    assert page.locator("#pairs tr ~ tr td").all_text_contents() == ["", "", "", "", "", "1.9", "", "1.9", ""]


def test_one_rule_that_nearly_always_holds(visit):
    page = visit(sqlminer.mine([["a", "b"]] * 1999 + [["a"]] + [["b"]] * 3000, min_count=2))
    assert column(page, 5) == [">99.9%"]
    assert not re.search(r"\b1 rules", page.inner_text("body"))
    ticks = page.locator("#scatter :is(.xtick, .ytick)").all_text_contents()
    assert ticks and all(0 <= float(tick.removesuffix("%")) <= 100 for tick in ticks)


def test_the_page_and_the_notebook_draw_the_same_network(visit):
    run = sqlminer.mine([list("abc")] * 4 + [list("ad")] * 3 + [list("be")] * 2 + [list("cef")] * 5, min_count=2)
    page = visit(run, min_confidence=1)
    figure = plot(run.rules(min_confidence=1, non_redundant=True, one_per_itemset=True), "network")
    links = page.evaluate("document.getElementById('network').layout.shapes.map((link) => link.path)")
    assert sorted(links) == sorted(link.path for link in figure.layout.shapes) != []


def test_names_stay_text(visit, duck):
    choose, segment = random.Random(1), "=1+1" + MARKUP[0]
    rows = [(tid, item, segment) for tid in range(20) for item in choose.sample(MARKUP, 4)] + [(99, "a", "other")]
    page = visit(duck.mine(duck.load(rows, ("tid", "item", MARKUP[1])), by=MARKUP[1], min_count=1, max_length=2))
    assert set(column(page, 1)) <= set(MARKUP) == set(page.locator("#items bdi").all_text_contents())
    assert {f"\u2068{name}\u2069" for name in MARKUP[2:]} <= set(
        page.locator("#network .textpoint").all_text_contents()
    )
    rules = downloaded(page)
    assert {rule["segment"] for rule in rules} == {f"'{segment}"}
    assert {item for rule in rules for item in json.loads(rule["lhs"])} == set(MARKUP)
    page.evaluate("Plotly.Fx.hover('network', [{curveNumber: 2, pointNumber: 0}])")
    page.locator("#network .hovertext", has_text="confidence").wait_for()
    assert page.evaluate("[window.ran, document.images.length, document.scripts.length]") == [None, 0, 3]


def test_long_and_right_to_left_names_fit_a_phone(visit):
    long = [f"LUNCH BAG {'very ' * 9}{colour}{' long' * 9} RETROSPOT" for colour in ("RED", "BLUE")]
    page = visit(sqlminer.mine([["חלב", "לחם"], long, ["x" * 300, "y"]] * 9, min_count=2), PHONE)
    assert page.evaluate("document.documentElement.scrollWidth") == 360
    names = page.locator("#network .textpoint").all_text_contents()
    assert len(set(names)) == len(names) == 6
    assert not overlaps(page, "#network .textpoint")
    # Left to itself, the share between two such names would swap sides with the first.
    page.set_viewport_size({"width": 1200, "height": 700})
    is_in_order = """(p) => {
        const [name, comma] = [p.querySelector("bdi"), new Range()];
        comma.setStart(name.nextSibling, 2);
        comma.setEnd(name.nextSibling, 5);
        return name.getBoundingClientRect().right <= comma.getBoundingClientRect().left;
    }"""
    assert page.locator(".findings p", has_text="חלב").evaluate(is_in_order)


def test_a_swipe_that_starts_on_a_plot_scrolls_the_page(visit):
    page = visit(shop(), PHONE)
    assert not overlaps(page, "#scatter .xtick")
    touch = page.context.new_cdp_session(page)
    for figure in ("#scatter", "#network"):
        page.locator(figure).evaluate("(plot) => plot.scrollIntoView({block: 'center'})")
        before = page.evaluate("scrollY")
        for kind, y in [("touchStart", 450), *(("touchMove", y) for y in range(430, 250, -20))]:
            touch.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": [{"x": 180, "y": y}]})
        page.wait_for_function("(before) => scrollY > before + 100", arg=before)
        touch.send("Input.dispatchTouchEvent", {"type": "touchCancel", "touchPoints": []})


def test_it_is_light_on_dark_on_a_dark_screen_and_fits_white_paper_either_way_up(visit):
    page = visit(shop(where=EARLIER), {"color_scheme": "dark"})

    def is_light(selector, property):
        colour = page.locator(selector).first.evaluate(f"(element) => getComputedStyle(element).{property}")
        return int(re.search(r"\d+", colour)[0]) > 128

    assert is_light("#scatter .xtick text", "fill") and not is_light("body", "backgroundColor")
    page.goto(address(lift=3))
    page.locator("#matches", has_text="Filters are on: lift at least 3").wait_for()
    page.emulate_media(media="print")
    assert not is_light("#scatter .xtick text", "fill") and is_light("body", "backgroundColor")
    assert page.is_hidden("#filters") and page.is_visible("#matches")
    # Printing lays the page out again with no resize event. These are A4's widths inside the margins.
    page.evaluate("dispatchEvent(new Event('beforeprint'))")
    for width in (718, 1047):
        page.evaluate(f"document.body.style.width = '{width}px'")
        assert not overlaps(page, ".plot .main-svg:first-child")
        assert page.evaluate("document.body.scrollWidth") == width


def test_it_works_in_firefox():
    marionette = pytest.importorskip("marionette_driver.marionette", reason="needs the dev extra")
    from marionette_driver import Wait
    from marionette_driver.keys import Keys

    if not (program := shutil.which("firefox-esr") or shutil.which("firefox")):
        pytest.skip("needs Firefox on the PATH (Debian: apt install firefox-esr)")
    run = shop()
    report(run)
    firefox = marionette.Marionette(bin=program, headless=True, port=free_port())
    try:
        firefox.start_session()
        firefox.navigate(address(lift=3))
        firefox.find_element("id", "rhs").send_keys("pasta", Keys.ENTER)
        firefox.find_element("id", "confidence").send_keys("60")
        total = f" of {len(run.rules(rhs='pasta', min_lift=3, min_confidence=0.6))}"
        Wait(firefox, timeout=15).until(lambda _: firefox.find_element("id", "shown").text.endswith(total))
        assert firefox.get_url() == address(rhs="pasta", confidence=60, lift=3)
        assert firefox.find_elements("css selector", "#scatter .point")
        assert firefox.find_elements("css selector", "#network .textpoint")
    finally:
        firefox.quit()
        firefox.cleanup()
