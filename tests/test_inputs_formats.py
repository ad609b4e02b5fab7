"""Each file format, globs and standard input."""

import gzip
import io
import json
import sqlite3
from contextlib import closing

import duckdb
import openpyxl
import pytest
from inputs_support import BASKETS, read, save

from sqlminer.engines.duckdb import MemoryEngine
from sqlminer.engines.workspace import workspace
from sqlminer.model.errors import SqlminerError
from sqlminer.sources.data import load_lookup

LISTS = [sorted(basket) for basket in BASKETS]
LINES = [{"tid": tid, "item": item} for tid, basket in enumerate(LISTS) for item in basket]
ORDERS = [{"order_id": tid, "items": basket} for tid, basket in enumerate(LISTS)]
CSV = "tid,item\n" + "".join("{tid},{item}\n".format(**line) for line in LINES)


def workbook(folder, **sheets):
    book = openpyxl.Workbook()
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(folder / "book.xlsx")
    return folder / "book.xlsx"


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.csv.gz", gzip.compress(CSV.encode(), mtime=0)),
        ("zipped.csv", gzip.compress(CSV.encode(), mtime=0)),
        ("it's [1].csv", CSV),
        ("a.txt", CSV.replace(",", " ")),
        ("a.dat", "milk  bread\tjam \ntea\n\n bread milk\njam tea \n"),
        ("lines.json", "\ufeff" + json.dumps(LINES, indent=2)),
        ("lists.json", json.dumps(LISTS)),
        ("orders.json", json.dumps({"shop": "A", "orders": ORDERS})),
        ("wrapped.json", json.dumps({"baskets": LISTS})),
        ("orders.jsonl", "\n".join(map(json.dumps, ORDERS))),
        ("lists.jsonl.gz", gzip.compress("\n".join(map(json.dumps, LISTS)).encode(), mtime=0)),
        (
            "spmf.txt",
            "@CONVERTED_FROM_TEXT\n@ITEM=1=milk\n@ITEM=2=bread\n@ITEM=3=jam\n@ITEM=4=tea\n1 2 3\n4\n2 1\n3 4",
        ),
        (
            "a.arff",
            "% A shop\n@relation r\n@attribute milk {t}\n"
            "@attribute 'bread' { t} % loaves\n@attribute jam {0,1}\n"
            "@attribute tea numeric\n@data\nt,t,1,0\n?,?,0,2\nt,t,0,?\n{0 ?, 1 ?, 2 1, 3 1}\n",
        ),
    ],
    ids=lambda value: value if "." in str(value) and len(value) < 15 else "",
)
def test_formats(tmp_path, name, content):
    assert read(save(tmp_path, content, name)).baskets == BASKETS


def test_fimi_first_row_is_a_basket(tmp_path):
    assert read(save(tmp_path, "0 1 2 \n30 31 \n#12 007 \n", "a.dat")).baskets == [
        {"0", "1", "2"},
        {"30", "31"},
        {"#12", "007"},
    ]


def test_arff_with_nominal_attributes_is_a_table(tmp_path):
    text = "@relation r\n@attribute sky {sun,rain}\n@attribute play {yes,no}\n@data\nsun,yes\nrain,?\n"
    assert read(save(tmp_path, text, "a.arff")).baskets == [{"sky=sun", "play=yes"}, {"sky=rain"}]


def test_json_items_of_mixed_type_are_text(tmp_path):
    assert read(save(tmp_path, '[["007", 7], [" a "]]', "a.json")).baskets == [{"007", "7"}, {"a"}]


def test_parquet_keeps_types(tmp_path):
    duckdb.sql("SELECT 1 AS tid, unnest([7, 8]) AS item").write_parquet(str(tmp_path / "a.parquet"))
    assert read(tmp_path / "a.parquet").by_key == {1: {7, 8}}


def test_workbook_shows_numbers_as_the_spreadsheet_does(tmp_path):
    path = workbook(tmp_path, Sales=[["March"], [], ["Order", "SKU", "Price"], [1, 1001, 2.5], [1, "007", 1]])
    assert read(path).rows == [
        {"Order": "1", "SKU": "1001", "Price": 2.5},
        {"Order": "1", "SKU": "007", "Price": 1},
    ]


def test_merged_order_numbers_cover_their_lines(tmp_path):
    path = workbook(tmp_path, Sales=[["tid", "item"], [1, "a"], [None, "b"], [2, "a"]])
    book = openpyxl.load_workbook(path)
    book["Sales"].merge_cells("A2:A3")
    book.save(path)
    assert read(path).by_key == {"1": {"a", "b"}, "2": {"a"}}


def test_several_sheets_need_a_choice(tmp_path):
    path = workbook(tmp_path, Notes=[["Draft"]], Sales=LISTS)
    with pytest.raises(SqlminerError, match="--sheet one of Notes, Sales"):
        read(path)
    assert read(path, sheet="sales").baskets == BASKETS


def test_sqlite(tmp_path):
    path = tmp_path / "shop #1.db"
    with closing(sqlite3.connect(path)) as connection, connection:
        connection.execute('CREATE TABLE "order lines" (tid INTEGER, item TEXT)')
        connection.executemany('INSERT INTO "order lines" VALUES (:tid, :item)', LINES)
    assert read(path).by_key == dict(enumerate(BASKETS))
    assert read(path, query='SELECT tid, length(item) AS item FROM "order lines"').baskets[1] == {3}
    with pytest.raises(SqlminerError, match="There is order lines"):
        read(path, table="orders")
    with pytest.raises(SqlminerError, match="readonly"):
        read(path, query='DELETE FROM "order lines"')


@pytest.mark.parametrize(
    "texts",
    [
        ("tid,item\n1,a\n1,b\n", "tid,item\n2,a\n"),
        ("tid,item\n1,a\n1,b\n", "ITEM;TID\na;2\n"),
        ("a,b\nb,a,b\n", "a\n"),
    ],
)
def test_glob(tmp_path, texts):
    for index, text in enumerate(texts):
        save(tmp_path, text, f"{index}.csv")
    assert read(str(tmp_path / "*.csv")).baskets[-2:] == [{"a", "b"}, {"a"}]


def test_glob_over_different_columns(tmp_path):
    save(tmp_path, CSV, "1.csv")
    save(tmp_path, "item,price\na,1\n", "2.csv")
    with pytest.raises(SqlminerError, match=r"2\.csv does not have the columns"):
        read(tmp_path / "*.csv")


@pytest.mark.parametrize("text", [CSV, json.dumps(ORDERS)], ids=["csv", "json"])
def test_standard_input(monkeypatch, text):
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(text.encode())))
    assert read("-").baskets == BASKETS


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.csv", "", "is empty"),
        ("a.csv", "\n,\n", "is empty"),
        ("a.csv.gz", gzip.compress(CSV.encode())[:-12], "damaged"),
        ("a.parquet", "PAR1 and no more", "Parquet"),
        ("a.xlsx", "PK\3\4 and no more", "workbook"),
        ("a.sqlite", "not a database at all", "SQLite"),
        ("a.jsonl", '["a"]\n\n["b"\n["c"]\n', "line 3"),
        ("a.json", '{"1": ["a"], "2": ["b"]}', "array of records"),
        ("a.json", '[{"tid": 1, "items": [{"sku": 1}]}, {"tid": 2, "items": []}]', "records, not items"),
        ("a.arff", "@relation r\n@attribute a {t}\n@data\nt\nt,t\n", "line 5"),
        ("a.txt", "@ITEM=1=a\n1 -1 1 -1 -2\n", "Line 2"),
    ],
    ids=lambda value: "" if isinstance(value, bytes) else None,
)
def test_broken_files(tmp_path, name, content, message):
    with pytest.raises(SqlminerError, match=message):
        read(save(tmp_path, content, name))


def test_missing_file_suggests_its_neighbour(tmp_path):
    save(tmp_path, CSV, "orders.csv")
    with pytest.raises(SqlminerError, match=r"no file .*Did you mean 'orders.csv'"):
        read(tmp_path / "order.csv")


def test_lookup_table_keeps_text(tmp_path):
    path = save(tmp_path, "code;aisle\n007; 12 \n;\n8;\n")
    with closing(MemoryEngine()) as engine, workspace(engine, "s") as work:
        assert engine.rows(f"FROM {load_lookup(work, path)}") == [("007", "12"), ("8", None)]
