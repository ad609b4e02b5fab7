import json
import random
import re
import shutil
from html import unescape
from pathlib import Path

import duckdb
import pytest
from conftest import SHOP

import sqlminer
from sqlminer.model.errors import UsageError

pytest.importorskip("plotly", reason="needs the report extra")

from sqlminer.output.report import page as report_page

BREAKFASTS = [["tea", "scone"]] * 3 + [["tea"], ["scone"]] + [["coffee"]] * 5
MARKUP = [
    "</script><script>window.ran = 1</script>",
    "<img src=x onerror='window.ran = 1'>",
    "<!--<script>",
    "<b>&lt;</b>",
    "%{x} {{ y }}",
]


def report(run):
    run.report("report.html")
    return Path("report.html").read_text(encoding="utf-8")


def words(html):
    body = html[html.index("<body") : html.index("<script")]
    return " ".join(unescape(re.sub("<[^>]*>", "", body)).split())


def data(html):
    return json.loads(re.search('id="data">(.*?)</script>', html)[1])


def held_rules(html):
    """Each rule of the first segment, with its count and whether it is redundant."""
    names, parts = data(html).values()
    return {
        tuple(tuple(names[item] for item in side) for side in (lhs, rhs)): (count, redundant)
        for lhs, rhs, count, _, _, redundant in parts[0]["rules"]
    }


def all_rules(run):
    def sides(rule):
        return tuple(map(str, rule.lhs)), tuple(map(str, rule.rhs))

    needed = set(map(sides, run.rules(non_redundant=True).fetch()))
    return {sides(rule): (rule["count"], sides(rule) not in needed) for rule in run.rules().fetch()}


def shop(**options):
    return sqlminer.mine(SHOP, db=":memory:", **{"min_support": "1%", **options})


def test_the_top_rule_is_put_into_words():
    text = words(report(sqlminer.mine(BREAKFASTS, min_count=2)))
    assert "Of 4 baskets with scone, 75% also had tea: 1.9 times the usual rate." in text
    assert "Of 4 baskets with tea" not in text


def test_every_engine_gives_the_same_contents(every_engine):
    run = every_engine.mine(every_engine.load_baskets([[1, 2, 3], [1, 2, 3], [1, 2], [3], [2]]), min_count=2)
    html = report(run)
    assert held_rules(html) == all_rules(run) != {}
    assert [count for _, count in data(html)["parts"][0]["common"]] == [4, 3, 3, 3, 2, 2]


def test_a_run_without_stored_rules_gets_them():
    assert held_rules(report(shop(rules=False))) == all_rules(shop())


def test_too_many_rules_leave_a_stated_top_share(monkeypatch):
    monkeypatch.setattr(report_page, "MAX_RULES", 400)
    run = shop()
    html, every = report(run), all_rules(run)
    held = held_rules(html)
    assert 200 < len(held) <= 400
    assert f"This page holds {len(held)} of the {len(every)} rules" in words(html)
    assert held.items() <= every.items()
    assert any(redundant for _, redundant in held.values())
    for sort in ("lift", "count"):
        assert {(tuple(rule.lhs), tuple(rule.rhs)) for rule in run.rules(sort=sort, limit=150).fetch()} <= held.keys()


def test_long_names_do_not_make_the_page_too_large():
    pairs = [[f"{'<' * 300} {i}{side}" for side in "ab"] for i in range(3000)]
    html = report(sqlminer.mine(pairs, min_count=1, max_length=2))
    assert len(html.encode()) < 10_000_000
    assert "of the 6,000 rules" in words(html)


def test_many_segments_leave_the_largest(duck, monkeypatch):
    monkeypatch.setattr(report_page, "MAX_SEGMENTS", 2)
    sizes = {"tiny": 1, "small": 10, "large": 30, None: 20}
    rows = [(f"{store}{i}", item, store) for store, size in sizes.items() for i in range(size) for item in "ab"]
    html = report(duck.mine(duck.load(rows, ("tid", "item", "store")), by="store", min_support=0.5))
    assert [part["name"] for part in data(html)["parts"]] == ["large", "(blank)"]
    assert "the 2 largest of 3 segments" in words(html)
    assert "Skipped 1 segment" in words(html)


def test_a_script_made_run_shows_queries_over_its_levels(duck):
    script = sqlminer.script(
        engine="duckdb",
        table=duck.load_baskets(BREAKFASTS),
        tid="tid",
        item="item",
        min_count=2,
        max_length=2,
    )
    duck.connection.execute(script)
    assert "Level 2, join step" in words(report(sqlminer.open(duck.connection)))


def test_the_page_names_no_folder_and_no_secret(tmp_path):
    folder = tmp_path / "kept in private"
    folder.mkdir()
    source = shutil.copy(SHOP, folder)
    from_file = report(
        sqlminer.mine(source, hierarchy=shutil.copy(SHOP.with_name("products.csv"), folder), min_support=0.2)
    )
    assert "What goes together in shop.csv" in words(from_file)
    with duckdb.connect() as connection:
        query = f"SELECT order_id, product\n\n  FROM '{source}' WHERE 'password=hunter2' <> ''"
        from_query = report(sqlminer.mine(connection, query=query, min_support=0.2))
    products = shutil.copy(SHOP.with_name("products.csv"), folder)
    labelled = report(sqlminer.mine("kept in private/shop.csv", labels=products, label_column="aisle", min_support=0.2))
    assert "What goes together in shop.csv" in words(labelled)
    for html in (from_file, from_query, labelled):
        assert not re.search(f"private|hunter2|{tmp_path.name}", words(html))


def test_the_source_is_not_overwritten():
    source = shutil.copy(SHOP, "shop.csv")
    with pytest.raises(UsageError, match="is a source"):
        sqlminer.mine(source, min_support=0.2).report(source)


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
    page, problems = browser.new_page(offline=True), []
    page.set_default_timeout(15_000)
    page.on("console", lambda message: problems.append(message.text))
    page.on("pageerror", lambda error: problems.append(str(error)))
    page.on("request", lambda request: request.url.endswith("report.html") or problems.append(request.url))

    def opened(run):
        report(run)
        page.goto(Path("report.html").absolute().as_uri())
        return page

    yield opened
    page.close()
    assert problems == []


def wait_for_total(page, rules):
    page.locator("#shown", has_text=re.compile(f" of {len(rules):,}$")).wait_for()


def plotted(page, plot, values):
    return page.evaluate(f"document.getElementById('{plot}').data.at(-1).{values}")


def column(page, number):
    return page.locator(f"#rules td:nth-child({number})").all_text_contents()


def test_the_page_draws_everything_at_any_width(visit):
    run = shop()
    page = visit(run)
    wait_for_total(page, run.rules())
    for drawn in (
        "#scatter .point",
        "#network .point",
        "#network .shapelayer path",
        "#items .point",
        "#pairs image",
    ):
        assert page.locator(drawn).count()
    assert plotted(page, "items", "x") == [row.support for row in run.itemsets(max_length=1, limit=15).fetch()]
    page.locator("summary").nth(2).click()
    assert page.locator("details[open] pre").inner_text().strip() == run.sql(level=3)
    page.set_viewport_size({"width": 360, "height": 700})
    page.wait_for_function("() => document.documentElement.scrollWidth === 360")


def test_the_heat_map_shows_the_lift_of_pairs(visit):
    page = visit(sqlminer.mine(BREAKFASTS, min_count=2))
    lifts = [[cell and round(2**cell, 3) for cell in row] for row in plotted(page, "pairs", "z")]
    assert lifts == [[None, None, None], [None, None, 1.875], [None, 1.875, None]]


def test_filters_drive_the_table_and_the_plots(visit):
    run = shop()
    page = visit(run)
    for measure, values in {"support": "x", "confidence": "y", "lift": "marker.color"}.items():
        least = page.locator(f"#{measure}-value")
        before = least.inner_text()
        page.fill(f"#{measure}", "60")
        least.filter(has_not_text=before).wait_for()
        rules = run.rules(**{f"min_{measure}": least.inner_text()}).fetch()
        wait_for_total(page, rules)
        assert set(plotted(page, "scatter", values)) <= {rule[measure] for rule in rules}
        assert set(plotted(page, "network", "marker.color")) <= {rule.lift for rule in rules}
        page.click("[type=reset]")
        wait_for_total(page, run.rules())

    page.check("#redundant")
    needed = run.rules(non_redundant=True).fetch()
    wait_for_total(page, needed)
    page.fill("#search", "SALSA limes")
    wait_for_total(page, [rule for rule in needed if {"salsa", "limes"} <= {*rule.lhs, *rule.rhs}])
    page.fill("#search", "caviar")
    page.locator("#scatter", has_text="No rule passes").wait_for()
    assert column(page, 1) == []


def test_the_table_sorts_and_turns_pages(visit):
    run = shop()
    counts = [str(rule["count"]) for rule in run.rules(sort="count").fetch()]
    page = visit(run)
    page.click("th[data-key=count]")
    assert column(page, 3) == counts[:15]
    page.click("#next")
    assert column(page, 3) == counts[15:30]
    page.click("th[data-key=count]")
    assert column(page, 3) == counts[::-1][:15]


def test_the_picker_changes_the_segment(visit):
    run = shop(by="store")
    page = visit(run)
    for position, segment in enumerate(sorted(run.segments, key=lambda each: -each.transactions)):
        page.select_option("#segment", index=position)
        wait_for_total(page, run.rules(segment=segment.name))
        assert page.locator(".summary:visible h2").inner_text().endswith(segment.name)


def test_names_stay_text(visit, duck):
    choose = random.Random(1)
    rows = [(tid, item, MARKUP[0]) for tid in range(20) for item in choose.sample(MARKUP, 4)]
    page = visit(duck.mine(duck.load(rows, ("tid", "item", MARKUP[1])), by=MARKUP[1], min_count=2, max_length=2))
    assert set(column(page, 1)) <= set(MARKUP)
    assert set(page.locator("#items .ytick").all_text_contents()) == set(MARKUP)
    assert "<b>&lt;</b>" in page.locator("#network .textpoint").all_text_contents()
    page.evaluate("Plotly.Fx.hover('network', [{curveNumber: 2, pointNumber: 0}])")
    assert any(name in page.locator("#network .hovertext").text_content() for name in MARKUP)
    assert page.evaluate("[window.ran, document.images.length, document.scripts.length]") == [None, 0, 3]


@pytest.mark.parametrize(
    ("baskets", "options", "notice", "has_items"),
    [
        (BREAKFASTS, {"min_count": 9}, "Nothing is frequent: no item is in 9 baskets or more.", False),
        (BREAKFASTS, {"min_count": 2, "min_confidence": 0.9}, "No rule reaches a confidence of 90%.", True),
        (BREAKFASTS, {"min_count": 2, "max_length": 1}, "No two items", True),
        ([list("abcdefgh")] * 2, {"min_count": 2, "max_rows": 1000}, "The rules are too many", True),
    ],
)
def test_a_page_without_rules_says_why(visit, baskets, options, notice, has_items):
    page = visit(sqlminer.mine(baskets, **options))
    assert notice in page.locator(".summary").inner_text()
    assert page.locator("#explorer").is_hidden()
    assert page.locator("#items").is_visible() == has_items
