"""What the report holds and says. test_report_page.py opens it in browsers."""

import re
import shutil
from pathlib import Path

import duckdb
import pytest
from conftest import SHOP
from report_support import BREAKFASTS, EARLIER, LATER, data, report, shop, words

import sqlminer
from sqlminer.model.errors import UsageError

pytest.importorskip("plotly", reason="needs the report extra")

from sqlminer.output.report import page as report_page

ANALYSTS_PART = '<details id="method"'


def held_rules(html):
    """Each rule of the first segment, with its count and whether it is redundant."""
    names, parts = map(data(html).get, ("names", "parts"))
    return {
        tuple(tuple(names[item] for item in side) for side in (lhs, rhs)): (count, redundant)
        for lhs, rhs, count, _, _, redundant, *_ in parts[0]["rules"]
    }


def all_rules(run):
    def sides(rule):
        return tuple(map(str, rule.lhs)), tuple(map(str, rule.rhs))

    needed = set(map(sides, run.rules(non_redundant=True).fetch()))
    return {sides(rule): (rule["count"], sides(rule) not in needed) for rule in run.rules().fetch()}


def test_the_top_rule_is_put_into_words():
    text = words(report(sqlminer.mine(BREAKFASTS, min_count=2)))
    assert "Of 20 baskets with scone, 75% also had tea: 1.9 times the usual rate." in text
    assert "Of 20 baskets with tea" not in text


@pytest.mark.slow
def test_every_engine_gives_the_same_contents(every_engine, monkeypatch):
    monkeypatch.setattr(report_page, "MAX_RULES", 8)
    table = every_engine.load_baskets([[1, 2, 3], [1, 2, 3], [1, 2], [3], [2]])
    run = every_engine.mine(table, min_count=2)
    html, every = report(run, validate=table), all_rules(run)
    [part], held = data(html)["parts"], held_rules(html)
    assert len(held) >= 4 and held.items() < every.items()
    assert [count for _, count in part["common"]] == [4, 3, 3, 3, 2, 2]
    assert part["check"] == [5, len(every), 0]
    assert list(part["tallies"]["lhs"].values()) == [5, 5]


@pytest.mark.slow
def test_a_run_without_stored_rules_gets_them():
    assert held_rules(report(shop(rules=False))) == all_rules(shop())


@pytest.mark.slow
def test_too_many_rules_leave_the_best(monkeypatch):
    monkeypatch.setattr(report_page, "MAX_RULES", 400)
    run = shop()
    html, every = report(run), all_rules(run)
    held = held_rules(html)
    assert 200 < len(held) <= 400
    assert data(html)["parts"][0]["rule_count"] == len(every)
    assert held.items() <= every.items()
    assert any(redundant for _, redundant in held.values())
    for sort in ("lift", "count"):
        assert {(tuple(rule.lhs), tuple(rule.rhs)) for rule in run.rules(sort=sort, limit=150).fetch()} <= held.keys()


@pytest.mark.slow
def test_long_names_do_not_make_the_page_too_large():
    pairs = [[f"{'<' * 300} {i}{side}" for side in "ab"] for i in range(3000)]
    html = report(sqlminer.mine(pairs, min_count=1, max_length=2))
    assert len(html.encode()) < 10_000_000
    assert len(held_rules(html)) < 6000


def test_many_segments_leave_the_largest(duck, monkeypatch):
    monkeypatch.setattr(report_page, "MAX_SEGMENTS", 2)
    sizes = {"tiny": 1, "small": 10, "large": 30, None: 20}
    rows = [(f"{store}{i}", item, store) for store, size in sizes.items() for i in range(size) for item in "ab"]
    html = report(duck.mine(duck.load(rows, ("tid", "item", "store")), by="store", min_support=0.5))
    assert [part["name"] for part in data(html)["parts"]] == ["large", "(blank)"]
    assert "Of 4 groups, 1 had too few baskets to show patterns. This page holds the 2 largest of the 3" in words(html)
    assert "Skipped 1 segment" in words(html)


@pytest.mark.slow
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


@pytest.mark.slow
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


@pytest.mark.slow
def test_no_source_is_overwritten():
    mined, other = (Path(shutil.copy(SHOP, name)) for name in ("mined", "other"))
    run = sqlminer.mine(mined, min_support=0.2)
    for source in (mined, other):
        with pytest.raises(UsageError, match="is a source"):
            run.report(source, validate=other)
        assert source.read_bytes() == SHOP.read_bytes()


@pytest.mark.slow
def test_the_command_writes_only_html_and_reads_only_for_validate(cli):
    shop(db="shop.duckdb", min_support=0.2).close()
    assert "print the page from a browser" in cli("report", "shop.duckdb", "-o", "out.pdf", code=2).stderr
    assert "--validate SOURCE" in cli("report", "shop.duckdb", "-o", "out.html", "--where", LATER, code=2).stderr
    assert cli("report", "shop.duckdb", "-o", "-").stdout.lstrip().startswith("<!doctype html>")
    assert [path.name for path in Path().iterdir()] == ["shop.duckdb"]


def test_rules_that_may_be_chance_are_no_headline():
    text = words(report(sqlminer.mine([["a", "b"]] * 3 + [["c"]] * 900, min_count=2)))
    assert "No pattern stands out" in text and "times the usual rate." not in text


@pytest.mark.slow
def test_the_page_says_what_was_left_out_without_a_flag():
    rows = [f"{tid},{item},{1 - (tid == 3)}\n" for tid, basket in enumerate(BREAKFASTS) for item in basket]
    Path("sales.csv").write_text("order_id,item,quantity\n" + "".join(rows))
    run = sqlminer.mine("sales.csv", min_count=2, where="item <> 'hunter2'", rhs="tea", exclude="cof*")
    html = report(run)
    text = words(html, until=ANALYSTS_PART)
    for said in ("The rows were filtered", "Returned items", "Only rules with tea in the “then”", "leaves out cof…"):
        assert said in text
    assert not re.search("--|itemset|frequent|segment|sqlminer", text)
    assert "--keep-returns" in words(html) and "hunter2" not in html


@pytest.mark.slow
def test_a_category_reads_as_any_of_its_items():
    hierarchy = {"tea": "drinks", "coffee": "drinks", "scone": "bakery"}
    html = report(sqlminer.mine(BREAKFASTS, min_count=2, hierarchy=hierarchy))
    page = data(html)
    reworded = {page["names"][int(item)].partition("=")[2]: shown for item, shown in page["reworded"].items()}
    assert reworded == {"drinks": "any drinks", "bakery": "any bakery"}
    assert "=" not in words(html, until=ANALYSTS_PART)


@pytest.mark.slow
def test_an_expression_that_makes_the_segments_is_not_shown():
    html = report(shop(by="replace(store, '/home/private', '')", min_support=0.2))
    assert "private" not in words(html)
    assert len(data(html)["parts"]) > 1


@pytest.mark.slow
@pytest.mark.parametrize("segment", [False, True])
def test_validation_gives_the_figures_of_validate(cli, tmp_path, segment):
    run = shop(db="shop.duckdb", where=EARLIER, by="store", min_support=0.05)
    name = max(run.segments, key=lambda each: each.transactions).name
    later = f"{LATER} AND product <> 'hunter2'"
    checked = run.validate(SHOP, where=later, segment=name).fetch()
    run.close()
    source = shutil.copy(SHOP, tmp_path / "later.csv")
    cli("report", "shop.duckdb", "--validate", source, "--where", later, *["--segment", name] * segment, "-o", "r.html")
    html = Path("r.html").read_text(encoding="utf-8")
    held = sum(rule.held for rule in checked)
    assert 0 < held < len(checked)
    assert f"which was filtered first. There, {held} of {len(checked)} held" in words(html)
    assert re.search("It held when checked, where it was seen", words(html))
    assert len(data(html)["parts"]) == (1 if segment else len(run.segments))
    assert "hunter2" not in html and tmp_path.name not in html


@pytest.mark.slow
def test_a_run_in_a_warehouse_is_validated_on_a_table_or_a_list(postgres):
    run = postgres.mine(postgres.load_baskets(BREAKFASTS), min_count=2)
    later = [["tea", "scone"], ["tea"], ["tea"]]
    for source in (postgres.load_baskets(later), later):
        assert "a second set of 3 baskets. There, 1 of 2 held" in words(report(run, validate=source))


@pytest.mark.slow
def test_a_next_run_is_worded_as_what_follows():
    orders = [
        (who, day, item) for who in range(40) for day, item in enumerate(["printer", "ink"] if who < 10 else "ab")
    ]
    Path("orders.csv").write_text("tid,item,who,day\n" + "".join(f"{w}-{d},{i},{w},{d}\n" for w, d, i in orders))
    run = sqlminer.mine("orders.csv", tid="tid", item="item", next=True, customer="who", time="day", min_count=5)
    text = words(report(run, validate="orders.csv"), until=ANALYSTS_PART)
    assert "Of 10 orders with printer, 100% were followed by an order with ink: 4.0 times the usual rate." in text
    assert "2 of 2 held" in text and "basket" not in text


@pytest.mark.sampled
@pytest.mark.parametrize(
    ("baskets", "options", "notice", "advice"),
    [
        (BREAKFASTS, {"min_count": 16}, "no two items are together in 16 baskets or more", "lower --min-support"),
        (BREAKFASTS, {"min_count": 30}, "no item is in 30 baskets or more", "lower --min-support"),
        (BREAKFASTS, {"min_count": 2, "min_confidence": 0.9}, "right at least 90% of", "lower --min-confidence"),
        (BREAKFASTS, {"min_count": 2, "max_length": 1}, "only single items were counted", "higher --max-length"),
        ([list("abcdefgh")] * 2, {"min_count": 2, "max_rows": 1000}, "rules are too many", "higher --min-confidence"),
    ],
)
def test_a_page_without_rules_says_why_and_advises_only_the_analyst(baskets, options, notice, advice):
    html = report(sqlminer.mine(baskets, **options))
    for_the_manager = words(html, until=ANALYSTS_PART)
    assert notice in for_the_manager and "--" not in for_the_manager
    assert advice in words(html)


@pytest.mark.slow
def test_a_segment_with_no_frequent_pair_is_not_advised_a_lower_confidence(duck):
    rows = [(tid, item, "pairs") for tid in range(9) for item in "ab"] + [(tid, "a", "singles") for tid in range(9, 15)]
    text = words(report(duck.mine(duck.load(rows, ("tid", "item", "store")), by="store", min_count=2)))
    assert "no two items are together" in text and "--min-confidence" not in text
