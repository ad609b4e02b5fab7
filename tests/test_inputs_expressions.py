"""Columns that are worked out or chosen: --by, --query on files, codes beside names, and a hierarchy's columns."""

from pathlib import Path

import duckdb
import pytest
from conftest import SHOP
from oracle import itemsets_of

import sqlminer
from sqlminer import SqlminerError

SALES = "order_id,product,day,price\n1,tea,2026-01-05,2\n1,jam,2026-01-05,3\n2,tea,2026-05-01,2\n3,tea,2026-06-30,12\n"


def counts(run, **options):
    return {row.items[0]: row.count for row in run.itemsets(max_length=1, **options)}


def test_by_takes_an_expression_on_each_engine(every_engine):
    table = every_engine.load([(1, "a", 5), (2, "a", 15), (3, "a", 25), (3, "b", 25)], ("tid", "item", "price"))
    run = every_engine.mine(table, by="CASE WHEN price > 10 THEN 'dear' ELSE 'cheap' END", min_count=1)
    assert counts(run, segment="dear") == {"a": 2, "b": 1}
    assert [row.tid for row in run.baskets("a", segment="cheap")] == [1]


@pytest.mark.slow
def test_by_a_quarter_of_a_file():
    Path("sales.csv").write_text(SALES)
    run = sqlminer.mine("sales.csv", by="quarter(day)", min_count=1)
    assert [(each.value, each.transactions) for each in run.segments] == [(1, 1), (2, 2)]
    assert "by quarter(day)" in run.summary()
    assert sqlminer.mine("sales.csv", by="month(day)", min_count=1).replaced is None
    Path("carts.csv").write_text("order_id,product,day\n8,jam,2026-02-01\n9,jam,2026-04-01\n")
    assert [row.order_id for row in run.recommend(table="carts.csv")] == ["8"]
    assert len(run.recommend(table=[["jam"]])) == 1
    with pytest.raises(SqlminerError, match=r"--by cannot be used(.|\n)*The columns are order_id"):
        sqlminer.mine("sales.csv", by="quarter(dya)")


def test_a_column_that_looks_like_an_expression_is_still_a_column():
    Path("sales.csv").write_text(SALES.replace("price", "price(EUR)"))
    assert len(sqlminer.mine("sales.csv", by="Price(EUR)", min_count=1, tid=["order_id"]).segments) == 3


@pytest.mark.parametrize("ending", ["csv", "parquet", "json"])
def test_query_reads_a_file_as_source(ending):
    Path("plain.csv").write_text(SALES)
    duckdb.execute(f"COPY (FROM 'plain.csv') TO 'sales.{ending}'")
    query = (
        "WITH cheap AS (FROM source WHERE price < 10) SELECT quarter(day) AS tid, upper(product) AS item FROM cheap;"
    )
    run = sqlminer.mine(f"sales.{ending}", query=query, min_count=1)
    assert (run.transactions, counts(run)) == (2, {"TEA": 2, "JAM": 1})
    with pytest.raises(SqlminerError, match="The file is the table source, with the columns order_id, product"):
        sqlminer.mine(f"sales.{ending}", query="FROM sales")


def test_a_query_of_everything_gives_what_the_file_gives():
    Path("saved.csv").write_text("Export\n\n" + SHOP.read_text().replace(",", " ;") + "\n\n", encoding="utf-8-sig")
    found = (
        sqlminer.mine(path, min_count=60, **options)
        for path, options in ((SHOP, {}), ("saved.csv", {"query": "FROM source"}))
    )
    assert itemsets_of(next(found).itemsets()) == itemsets_of(next(found).itemsets())


def test_a_query_reads_baskets_as_tid_and_item():
    Path("baskets.dat").write_text("1 2 3\n1 2\n2\n")
    assert counts(sqlminer.mine("baskets.dat", query="FROM source WHERE tid > 1", min_count=1)) == {"1": 1, "2": 2}


def test_a_file_that_the_query_joins_is_not_overwritten():
    Path("sales.csv").write_text(SALES)
    Path("wanted.csv").write_text("product,rank\ntea,1\n")
    run = sqlminer.mine("sales.csv", query="FROM source JOIN 'wanted.csv' USING (product)", min_count=1)
    with pytest.raises(SqlminerError):
        run.itemsets().write("wanted.csv")


@pytest.mark.parametrize("header", ["StockCode,Description", "sku,product_name", "Product ID,Product"])
@pytest.mark.slow
def test_a_code_beside_a_name_is_the_item_and_its_label(header):
    Path("sales.csv").write_text(f"invoice,{header}\n1,10,Tea\n1,20,Jam\n2,10,Tea\n3,10,Green tea\n3,30,Milk\n")
    run = sqlminer.mine("sales.csv", min_count=1)
    assert run.itemsets().fetch()[0][:3] == (["Tea"], 1, 3)
    assert run.itemsets().fetch()[0].item_codes == ["10"]
    assert counts(sqlminer.mine("sales.csv", min_count=1, labels={10: "Chai"}))["Chai"] == 3
    assert counts(sqlminer.mine("sales.csv", min_count=1, item=3))["Tea"] == 2


@pytest.mark.parametrize("codes", ["1 2 1 2 1 2", "501 502 503 504 505 506"], ids=["in its order", "in the table"])
def test_the_number_of_a_line_is_no_code(codes):
    lines = zip("112233", codes.split(), ["Tea", "Jam", "Jam", "Tea", "Milk", "Tea"], strict=True)
    Path("sales.csv").write_text("order_id,item_id,product_name\n" + "".join(",".join(line) + "\n" for line in lines))
    with pytest.raises(SqlminerError, match="--item"):
        sqlminer.mine("sales.csv", min_count=1)


CATALOGUE = """name,sku,aisle,department,price
Lead,lead,accessories,pets,3
Kibble,kibble,food,pets,4
Case,case,accessories,phones,3
Nokia,handset,handsets,phones,9
"""
CARTS = [(1, "lead"), (2, "case"), (3, "kibble"), (3, "lead")]


def mine_catalogue(text=CATALOGUE, **options):
    Path("catalogue.csv").write_text(text)
    return sqlminer.mine(CARTS, columns=["tid", "sku"], min_count=1, hierarchy="catalogue.csv", **options)


def test_a_hierarchys_columns_can_be_chosen():
    run = mine_catalogue(hierarchy_column="Department")
    assert counts(run, contains="*=*") == {"department=pets": 2, "department=phones": 1}
    with pytest.raises(SqlminerError, match="no column 'shelf' for --hierarchy-column"):
        mine_catalogue(hierarchy_column="shelf")
    with pytest.raises(SqlminerError, match="--roll-up aisle is not among"):
        mine_catalogue(hierarchy_column="department", roll_up="aisle")


def test_categories_with_one_name_under_two_parents_are_kept_apart(quick_engine):
    rows = [line.split(",")[1:4] for line in CATALOGUE.splitlines()]
    orders = quick_engine.load(CARTS)
    for order in (slice(None), slice(None, None, -1)):
        columns, *tree = ([row[0], *row[1:][order]] for row in rows)
        run = quick_engine.mine(orders, min_count=1, hierarchy=quick_engine.load(tree, columns), roll_up="aisle")
        assert counts(run) == {"accessories (pets)": 2, "accessories (phones)": 1, "food": 1}
        assert "such as 'accessories'. Those are kept apart" in run.notes[0]


def test_namesakes_are_merged_when_asked_or_when_the_columns_are_unrelated():
    merged = mine_catalogue(hierarchy_column="aisle")
    assert (counts(merged)["aisle=accessories"], merged.notes) == (3, [])
    crossed = mine_catalogue("sku,colour,aisle\nlead,red,a\nkibble,blue,a\ncase,red,b\nhandset,blue,b\n")
    assert counts(crossed)["colour=red"] == 3
    assert "each is mined as one category" in crossed.notes[0]
