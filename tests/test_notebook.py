"""A result as a pandas frame, as mlxtend's, as a graph and as a workbook."""

import io
import math
import random
import sys
from datetime import date, datetime
from decimal import Decimal
from pathlib import Path

import duckdb
import pytest
from conftest import SHOP
from python_calamine import CalamineWorkbook

import sqlminer
from sqlminer import SqlminerError, UsageError

pandas, networkx, openpyxl, _ = (
    pytest.importorskip(name, reason="needs the test extra")
    for name in ("pandas", "networkx", "openpyxl", "xlsxwriter")
)

BASKETS = [["tea", "milk"], ["tea", "milk", "jam"], ["jam"], ["milk"]]
RULES = ["rules", "no rules", "labelled", "segments", "next", "top", "validate", "measures"]
OTHERS = ["compare", "recommend", "substitutes", "levels", "candidates", "why", "baskets", "evaluate"]
KINDS = [*RULES, "itemsets", "level", *OTHERS]


@pytest.fixture(scope="module")
def results():
    lines = pandas.read_csv(SHOP)
    lines = lines.assign(code=lines["product"].factorize()[0], customer=lines.order_id % 50)
    options = {"tid": "order_id", "min_support": "5%"}
    run = sqlminer.mine(lines, item="product", **options)
    by = sqlminer.mine(lines, item="product", by="store", **options)
    following = sqlminer.mine(lines, item="product", next=True, customer="customer", time="order_id", **options)
    return {
        "rules": run.rules(),
        "no rules": run.rules(min_lift=1000),
        "labelled": sqlminer.mine(lines, item="code", labels="product", **options).rules(),
        "segments": by.rules(),
        "next": following.rules(min_confidence=0.2),
        "top": run.top_rules(),
        "validate": run.validate(lines.head(20)),
        "measures": run.rules(measures="all", value="price", measure={"strong": "lift > 2", "note": "'<b>'"}),
        "itemsets": run.itemsets(),
        "level": by.level(2),
        "compare": by.compare(*(each.name for each in by.segments[:2])),
        "recommend": run.recommend("bread", fill=True),
        "substitutes": run.substitutes(alpha=0.5),
        "levels": run.levels(),
        "candidates": run.level(3, candidates=True),
        "why": run.why("milk", "bread"),
        "baskets": run.baskets("milk", limit=5),
        "evaluate": run.evaluate(lines.head(50)),
    }


def typed(values, segment="1"):
    """A run of one basket, whose items are these SQL values."""
    connection = duckdb.connect()
    connection.execute(f"CREATE TABLE t AS SELECT 1 AS tid, unnest([{values}]) AS item, {segment} AS s")
    return sqlminer.mine(connection, table="t", tid="tid", item="item", by="s", min_count=1)


@pytest.mark.parametrize("kind", KINDS)
def test_a_frame_has_the_rows_and_can_be_grouped_merged_and_sorted(results, kind):
    result = results[kind]
    frame, rows = result.to_pandas(), result.fetch()
    assert bool(rows) == (kind != "no rules")
    assert list(frame.columns) == result.columns
    assert frame.astype(object).where(frame.notna(), None).to_numpy().tolist() == [
        [tuple(each) if isinstance(each, list) else float(each) if isinstance(each, Decimal) else each for each in row]
        for row in rows
    ]
    assert frame.groupby(result.columns, dropna=False).size().sum() == len(rows)
    assert len(frame.merge(frame.sort_values(result.columns))) == len(rows)


def test_sides_match_itemsets_and_what_is_typed(results):
    rules, itemsets = results["rules"].to_pandas(), results["itemsets"].to_pandas()
    merged = rules.merge(itemsets, left_on="lhs", right_on="items")
    assert merged.support_y.tolist() == rules.coverage.tolist()
    assert (rules.rhs == ("milk",)).sum() == sum(rule.rhs == ["milk"] for rule in results["rules"]) > 0
    assert results["no rules"].to_pandas().dtypes.equals(rules.dtypes)


def test_the_forms_of_a_set():
    names = ['"a"', '12" pizza', "salt, coarse"]
    itemsets = sqlminer.mine([names], min_count=1).itemsets(min_length=3)
    forms = {"list": names, "frozenset": frozenset(names), "text": '"""a""", 12" pizza, "salt, coarse"'}
    for form, expected in forms.items():
        [found] = itemsets.to_pandas(items=form)["items"]
        assert (found, type(found)) == (expected, type(expected))
    with pytest.raises(UsageError, match="items takes tuple, list"):
        itemsets.to_pandas(items="set")


@pytest.mark.parametrize(
    "values, items",
    [
        ("1, 2", (1, 2)),
        ("1.1, 2.2", (Decimal("1.1"), Decimal("2.2"))),
        (f"{2**70}, {2**70 + 1}", (2**70, 2**70 + 1)),
        ("DATE '2024-01-01', DATE '2024-01-02'", (date(2024, 1, 1), date(2024, 1, 2))),
        ("'a'::BLOB, 'b'::BLOB", (b"a", b"b")),
    ],
)
def test_items_keep_their_type(values, items):
    run = typed(values)
    assert repr(run.itemsets(min_length=2).to_pandas()["items"].tolist()) == repr([items])
    assert run.level(2).to_pandas().item_2.tolist() == [items[1]]
    assert run.level(2).to_mlxtend().itemsets.tolist() == [frozenset(items)]


def in_order(frame):
    keys = [tuple(sorted(each) for each in row) for row in frame.select_dtypes(object).to_numpy()]
    return frame.iloc[sorted(range(len(keys)), key=keys.__getitem__)].reset_index(drop=True)


@pytest.mark.filterwarnings("ignore:invalid value:RuntimeWarning")
@pytest.mark.parametrize("names", [list("abcdef"), list(range(6))], ids=["text", "integers"])
def test_frames_equal_mlxtends(names):
    mlxtend = pytest.importorskip("mlxtend.frequent_patterns", reason="needs the benchmark extra")
    chance = random.Random(1)
    # An item in every basket gives the infinite and the undefined measures.
    onehot = pandas.DataFrame([[True] + [chance.random() < 0.5 for _ in range(5)] for _ in range(97)], columns=names)
    run = sqlminer.mine([[name for name in names if row[name]] for _, row in onehot.iterrows()], min_support=0.05)
    itemsets = mlxtend.apriori(onehot, min_support=0.05, use_colnames=True)
    rules = in_order(mlxtend.association_rules(itemsets, min_threshold=0))
    assert math.inf in set(rules.conviction)
    pandas.testing.assert_frame_equal(in_order(run.itemsets().to_mlxtend()), in_order(itemsets), check_exact=True)
    for ours in (
        run.rules(min_confidence=0).to_mlxtend(),
        mlxtend.association_rules(run.itemsets().to_mlxtend(), min_threshold=0),
    ):
        pandas.testing.assert_frame_equal(in_order(ours), rules, rtol=1e-12, atol=1e-12)


@pytest.mark.parametrize("kind", RULES)
def test_mlxtends_frame_keeps_the_rows_and_further_columns(results, kind):
    frame, rules = results[kind].to_mlxtend(), results[kind].fetch()
    assert frame.antecedents.tolist() == [frozenset(rule.lhs) for rule in rules]
    assert frame["consequent support"].tolist() == pytest.approx([rule.confidence / rule.lift for rule in rules])
    further = {"segments": "segment", "top": "rank", "validate": "held", "measures": "note"}
    assert frame.columns[-1] == further.get(kind, "kulczynski")


def test_what_mlxtend_and_a_graph_cannot_hold_is_refused(results):
    for kind in OTHERS:
        for convert in (results[kind].to_mlxtend, results[kind].to_networkx):
            with pytest.raises(UsageError, match="of one run"):
                convert()
    with pytest.raises(UsageError, match="segment="):
        results["level"].to_mlxtend()
    with pytest.raises(UsageError, match="another name"):
        sqlminer.mine(BASKETS, min_count=1).rules(measure="label=1").to_networkx()


@pytest.mark.parametrize("kind", RULES)
def test_the_graph_is_graphmls(results, kind):
    results[kind].write("rules.graphml")
    graph, read = results[kind].to_networkx(), networkx.read_graphml("rules.graphml")
    assert repr(dict(graph.nodes)) == repr(dict(read.nodes))
    assert set(graph.edges) == set(read.edges)
    assert graph.number_of_edges() == sum(len(rule.lhs + rule.rhs) for rule in results[kind])


def cells(path="out.xlsx"):
    return list(openpyxl.load_workbook(path).active.values)


@pytest.mark.parametrize("kind", KINDS)
def test_a_workbook_has_the_rows_exactly(results, kind):
    def written(value):
        if isinstance(value, list):
            return ", ".join(map(str, value))
        return "inf" if value == math.inf else value

    result = results[kind]
    result.write("out.xlsx")
    assert cells() == [tuple(result.columns), *(tuple(map(written, row)) for row in result)]


def test_a_warehouses_rows_convert_alike(quick_engine):
    def converted(run):
        rules = run.rules()
        rules.write("out.xlsx")
        frames = [rules.to_pandas().to_dict(), rules.to_mlxtend().to_dict(), run.itemsets().to_mlxtend().to_dict()]
        return frames, repr(dict(rules.to_networkx().nodes)), cells()

    here = converted(sqlminer.mine(BASKETS, min_count=1))
    assert converted(quick_engine.mine(quick_engine.load_baskets(BASKETS), min_count=1)) == here


def test_the_header_is_usable(results):
    results["rules"].write("out.xlsx")
    [sheet] = openpyxl.load_workbook("out.xlsx")
    assert (sheet.title, sheet.freeze_panes, sheet.auto_filter.ref) == ("rules", "A2", f"A1:I{sheet.max_row}")
    assert sheet.column_dimensions["A"].width > max(len(cell.value) for cell in sheet["A"])


def test_text_stays_text():
    names = [
        "=1+1",
        "{=A1}",
        "@x",
        "007",
        "1e5",
        "#N/A",
        "https://example.com",
        "<r><t>x</t></r>",
        "_x0041_",
        "a\x07\r\nb",
    ]
    sqlminer.mine([[name] for name in names], min_count=1, layout="baskets").level(1).write("out.xlsx")
    # Unlike openpyxl, this reader undoes Excel's escapes.
    sheet = CalamineWorkbook.from_path("out.xlsx").get_sheet_by_index(0, load_merged_cells=False)
    assert {row[0] for row in sheet.to_python()[1:]} == set(names)
    column = openpyxl.load_workbook("out.xlsx").active["A"]
    assert {(cell.data_type, cell.hyperlink) for cell in column} == {("s", None)}


@pytest.mark.parametrize(
    "value, expected",
    [
        ("999999999999999", 999999999999999),
        ("1000000000000001", "1000000000000001"),
        ("1.25", 1.25),
        ("0.1234567890123456", "0.1234567890123456"),
        ("true", True),
        ("DATE '2024-02-29'", datetime(2024, 2, 29)),
        ("DATE '1899-01-01'", "1899-01-01"),
        ("TIMESTAMP '2024-02-29 10:30:01'", datetime(2024, 2, 29, 10, 30, 1)),
        ("TIMESTAMP '2024-02-29 10:30:01.000001'", "2024-02-29 10:30:01.000001"),
    ],
)
def test_what_excel_would_round_is_text(value, expected):
    typed("'a'", segment=value).itemsets().write("out.xlsx")
    assert repr(cells()[1][0]) == repr(expected)


def test_what_excel_would_cut_is_refused(tmp_path):
    typed("repeat('x', 32767)").itemsets().write("out.xlsx")
    with pytest.raises(SqlminerError, match="32,767 characters, and items has more in row 1"):
        typed("repeat('🍰', 16384)").itemsets().write("out.xlsx")
    assert cells()[1][1] == "x" * 32767
    assert [path.name for path in tmp_path.iterdir()] == ["out.xlsx"]


@pytest.mark.slow
def test_more_rows_than_a_sheet_holds_are_refused():
    connection = duckdb.connect()
    connection.execute("CREATE TABLE t AS SELECT range AS tid, 'a' AS item FROM range(1048576)")
    with pytest.raises(SqlminerError, match="holds 1,048,575 rows, and these are 1,048,576"):
        sqlminer.mine(connection, table="t", min_count=1).baskets("a").write(io.BytesIO(), "xlsx")


def test_a_workbook_replaces_only_what_is_safe(cli):
    pandas.DataFrame({"order": [1, 1, 2], "item": ["a", "b", "a"]}).to_excel("orders.xlsx", index=False)
    before = Path("orders.xlsx").read_bytes()
    cli("mine", "orders.xlsx", "--min-count", 1, "-o", "out.xlsx")
    assert [row[:2] for row in cells()] == [("lhs", "rhs"), ("a", "b"), ("b", "a")]
    assert "is a source of rows" in cli("rules", "orders.duckdb", "-o", "orders.xlsx", code=2).stderr

    of_unknown_source = sqlminer.mine(iter(BASKETS), min_count=1).itemsets()
    of_unknown_source.write("out.xlsx")
    assert cells()[0][0] == "items"
    with pytest.raises(UsageError, match="may be the source"):
        of_unknown_source.write("orders.xlsx")
    assert Path("orders.xlsx").read_bytes() == before


def test_a_missing_package_gives_its_install_command(results, cli, monkeypatch):
    monkeypatch.delitem(sys.modules, "sqlminer.output.workbook", raising=False)
    for package in ("pandas", "networkx", "xlsxwriter"):
        monkeypatch.setitem(sys.modules, package, None)
    for package, convert in {"pandas": results["rules"].to_mlxtend, "networkx": results["rules"].to_networkx}.items():
        with pytest.raises(SqlminerError, match=f"pip install {package}$"):
            convert()
    assert "pip install '.[xlsx]'" in cli("mine", SHOP, "-o", "out.xlsx", code=1).stderr
    assert not list(Path().iterdir())
