"""Delimited text: the same baskets however they were saved, and a question wherever there is doubt."""

import csv
import io
from datetime import date, datetime
from itertools import permutations

import pytest
from hypothesis import given
from hypothesis import strategies as st
from inputs_support import BASKETS, read, save

import sqlminer
from sqlminer.model.errors import SqlminerError, UsageError

LONG = "1,milk\n1,bread\n1,jam\n2,tea\n3,bread\n3,milk\n4,jam\n4,tea\n"
LAYOUTS = {
    "long": ("long", "tid,item\n" + LONG),
    "long, usual names": ("long", "Order ID,Product\n" + LONG),
    "long, no header": ("long", LONG),
    "long, more columns": ("long", "tid,item,price\n" + LONG.replace("\n", ",2.5\n")),
    "ragged": ("baskets", "milk,bread,jam\ntea\nbread,milk\njam,tea\n"),
    "padded": ("baskets", "milk,bread,jam\ntea,,\nbread,milk,\njam,tea,\n"),
    "numbered header": ("baskets", "Item 1,Item 2,Item 3\nmilk,bread,jam\ntea,,\nbread,milk,\njam,tea,\n"),
    "pandas header": ("baskets", ",0,1,2\n0,milk,bread,jam\n1,tea,,\n2,bread,milk,\n3,jam,tea,\n"),
    "ids": ("baskets", "T1,milk,bread,jam\nT2,tea\nT3,bread,milk\nT4,jam,tea\n"),
    "short header": ("baskets", "tid,items\n1,milk,bread,jam\n2,tea\n3,bread,milk\n4,jam,tea\n"),
    "list": ("list", "tid,items\n1,milk|bread|jam\n2,tea\n3,bread|milk\n4,jam|tea\n"),
    "onehot": ("onehot", "milk,bread,jam,tea\n1,1,1,0\n0,0,0,1\n1,1,0,0\n0,0,1,1\n"),
    "onehot, floats": ("onehot", ",milk,bread,jam,tea\n0,1.0,1.0,1.0,0.0\n1,0,0,0,1\n2,1,1,0,0\n3,0,0,1,1\n"),
    "onehot, t": ("onehot", "milk,bread,jam,tea\nt,t,t,?\n?,?,?,t\nt,t,,\n,,t,t\n"),
    "quantities": ("onehot", "id,milk,bread,jam,tea\n1,2,12,1,0\n2,0,0,-1,3\n3,1,0.5,0,0\n4,0,,7,1\n"),
}
SAVINGS = {
    "as it is": lambda text: text,
    "byte-order mark": lambda text: "\ufeff" + text,
    "CRLF": lambda text: text.replace("\n", "\r\n"),
    "CR": lambda text: text.replace("\n", "\r"),
    "mixed line ends": lambda text: text.replace("\n", "\r\n", 2),
    "no last line end": str.rstrip,
    "empty lines": lambda text: "\n" + text.replace("\n", "\n\n"),
    "lines of spaces": lambda text: text.replace("\n", "\n  \n", 2),
    "semicolons": lambda text: text.replace(",", ";"),
    "tabs": lambda text: text.replace(",", "\t"),
    "spaces round cells": lambda text: text.replace(",", " , ").replace("\n", " \n"),
    "quotes": lambda text: "".join('"' + line.replace(",", '","') + '"\n' for line in text.splitlines()),
    "spaced quotes": lambda text: "".join('"' + line.replace(",", '" , "') + '"\n' for line in text.splitlines()),
    "a last separator": lambda text: text.replace("\n", ",\n"),
}


@pytest.mark.sampled
@pytest.mark.parametrize("saving", SAVINGS)
@pytest.mark.parametrize("name", LAYOUTS)
def test_layout_is_inferred_however_the_file_was_saved(tmp_path, name, saving):
    layout, text = LAYOUTS[name]
    found = read(save(tmp_path, SAVINGS[saving](text)))
    assert (found.transactions.layout, found.baskets) == (layout, BASKETS)


@pytest.mark.parametrize("title", ["Orders\n", "Sales, week 12\n\n", "Shop 4\nMade on,2024-01-05\n,,\n"])
@pytest.mark.parametrize("name", ["long", "long, more columns", "numbered header", "list", "onehot"])
def test_title_above_the_header_changes_nothing(tmp_path, name, title):
    found = read(save(tmp_path, title + LAYOUTS[name][1]))
    assert found.baskets == BASKETS
    assert "header on line" in found.transactions.how


@pytest.mark.parametrize("name", ["long", "numbered header", "list", "onehot"])
def test_repeated_header_is_not_data(tmp_path, name):
    lines = LAYOUTS[name][1].splitlines(keepends=True)
    assert read(save(tmp_path, "".join([*lines[:3], lines[0], *lines[3:]]))).baskets == BASKETS


@pytest.mark.parametrize("title", ["Weekly report\n\n", "# Exported on Monday\n", "sep=,\n"])
def test_title_above_baskets_gets_a_note(tmp_path, title):
    found = read(save(tmp_path, title + LAYOUTS["ragged"][1]))
    assert found.baskets == BASKETS
    assert "--no-header" in found.transactions.notes[0]


def test_spreadsheet_export(tmp_path):
    text = "\ufeffTill 3, Monday;;\r\n;;\r\nTID;Item;Price\r\n1; café ;1,50\r\n;;\r\n2;pain;12\r\n"
    assert read(save(tmp_path, text)).rows == [
        {"TID": "1", "Item": "café", "Price": 1.5},
        {"TID": "2", "Item": "pain", "Price": 12},
    ]


AWKWARD = [
    "007",
    "7",
    "#12",
    "NA",
    "NULL",
    "1.0",
    "it's",
    'a "b"',
    "x, y",
    "{{ 1 }}",
    "back\\slash",
    "茶",
    "=1",
]
QUOTED = ['"' + item.replace('"', '""') + '"' if set(item) & set(',"') else item for item in AWKWARD]


@pytest.mark.parametrize(
    "text",
    [
        "tid,item\n" + "".join(f"{tid},{item}\n" for tid in (1, 2) for item in QUOTED),
        ",".join(QUOTED) + "\n" + ",".join(QUOTED[::-1]) + ",7\n",
        "items\n" + 2 * ('"' + repr(AWKWARD).replace('"', '""') + '"\n'),
    ],
    ids=["long", "baskets", "list"],
)
def test_items_are_text_as_typed(tmp_path, text):
    assert read(save(tmp_path, text)).baskets == [set(AWKWARD)] * 2


@pytest.mark.parametrize(
    "cell",
    [
        "['a b', 'é']",
        '["a b", "\\u00e9"]',
        "('a b', '\\xe9', None)",
        "frozenset({'a b', 'é'})",
        "['a b' 'é']",
        "{a b,é}",
    ],
)
def test_printed_lists(tmp_path, cell):
    text = 'tid,items\n1,"' + cell.replace('"', '""') + '"\n2,[]\n'
    assert read(save(tmp_path, text)).baskets == [{"a b", "é"}, set()]


def test_quoted_lists_without_a_header(tmp_path):
    assert read(save(tmp_path, '"milk,bread,jam"\n"tea"\n"bread,milk"\n"jam,tea"\n')).baskets == BASKETS


def test_delimiter_of_a_list(tmp_path):
    path = save(tmp_path, "tid,items\n1,a b/c\n2,c\n")
    assert read(path, layout="list", delimiter="/").baskets == [{"a b", "c"}, {"c"}]


def test_commas_in_names_do_not_make_a_list(tmp_path):
    path = save(tmp_path, 'tid,item\n1,"Mug, red"\n1,"Mug, blue"\n2,"Mug, red"\n')
    assert read(path).baskets == [{"Mug, red", "Mug, blue"}, {"Mug, red"}]


def test_blanks(tmp_path):
    found = read(save(tmp_path, "tid,item\n1,a\n1,c\n2,\n,\n,b\n3, \n"))
    assert found.by_key == {"1": {"a", "c"}, "2": set(), "3": set(), None: {"b"}}


def test_empty_onehot_rows_are_transactions(tmp_path):
    assert read(save(tmp_path, "a,b\nt,\n,\n\nt,t\n")).baskets == [{"a"}, set(), {"a", "b"}]


def test_thousands_of_onehot_columns(tmp_path):
    rows = [
        [f"p{i}" for i in range(3000)],
        *([str(int(i % n == 0)) for i in range(3000)] for n in (1000, 1500)),
    ]
    found = read(save(tmp_path, "\n".join(map(",".join, rows))))
    assert found.baskets == [{"p0", "p1000", "p2000"}, {"p0", "p1500"}]


def test_table_layout_cuts_numbers_into_ranges(tmp_path):
    path = save(tmp_path, "age,zip,size\n20,007,S\n30,007,\n45,012,S\n?,012,L\n60,012,L\n")
    assert read(path, layout="table", bins=2).baskets == [
        {"age=20..30", "zip=007", "size=S"},
        {"age=20..30", "zip=007"},
        {"age=45..60", "zip=012", "size=S"},
        {"zip=012", "size=L"},
        {"age=45..60", "zip=012", "size=L"},
    ]


def test_segments_and_filters_on_baskets(tmp_path):
    path = save(tmp_path, "Item1,Item2,shop,total\na,b,01,9\nb,,02,10\nc,a,01,100\n")
    found = read(path, by="SHOP", skip_column=("total",), where="total > 9")
    assert found.by_key == {2: {"b"}, 3: {"a", "c"}}
    assert {(row["tid"], row["shop"]) for row in found.rows} == {(2, "02"), (3, "01")}


def test_key_of_several_columns(tmp_path):
    path = save(tmp_path, "Member,Day,What\n1,Mon,a\n1,Tue,a\n1,Tue,b\n")
    assert read(path, tid=("member", "day"), item="what").baskets == [{"a"}, {"a", "b"}]


def test_columns_by_position(tmp_path):
    assert read(save(tmp_path, "a,x,1\nb,x,1\na,y,2\n"), tid=("3",), item="1").baskets == [{"a", "b"}, {"a"}]


@pytest.mark.parametrize(
    ("early", "late", "values"),
    [
        ("3", "NA", (3, None)),
        ("3", "2.5", (3.0, 2.5)),
        ("3", "many", ("3", "many")),
        ("3", "007", ("3", "007")),
        ("1,250", "1.000,5", (1.25, 1000.5)),
        ("1,250", "2,500", ("1,250", "2,500")),
        ("", "4", (None, 4)),
        ("2024-01-02", "2024-01-02 10:30", (datetime(2024, 1, 2), datetime(2024, 1, 2, 10, 30))),
        ("01/02/2024", "13/02/2024", (date(2024, 2, 1), date(2024, 2, 13))),
        ("01/02/2024", "03/02/2024", ("01/02/2024", "03/02/2024")),
    ],
)
def test_other_columns_are_typed_from_the_whole_file(tmp_path, early, late, values):
    column = read(save(tmp_path, "tid;item;x\n" + f"1;a;{early}\n" * 1500 + f"2;b;{late}\n")).column("x")
    assert (column[0], column[-1]) == values


@pytest.mark.parametrize("text", ["tid,item\n1,Tea\n1,TEA\n2,tea\n", "Tea,TEA\ntea\n"])
def test_ignore_case(tmp_path, text):
    assert read(save(tmp_path, text), ignore_case=True, header=text[0] == "t").baskets == [{"tea"}, {"tea"}]


@pytest.mark.parametrize(
    ("text", "flag"),
    [
        ("a,b,c\nd,e\nf\n", "--no-header"),
        ("1,1\n1,2\n2,1\n2,3\n", "--layout"),
        ("colour,size,age\nred,S,4\nred,M,7\nblue,S,9\n", "--layout"),
        ("who,what\n1,a\n1,b\n2,a\n", "--tid and --item.*who, what"),
        ("order,sku,description\n1,1,a\n1,2,b\n", "--item"),
        ("id,customer,product\n1,7,a\n2,7,b\n", "--tid"),
        ("Size,Item 1,Item 2\n2,a,b\n1,a,\n2,b,c\n", "--skip-column"),
        ("Item 2,Item 1,Remarks\na,b,paid\nb,,\n", "--skip-column 'Remarks'"),
        ("a,b,total\n0,1,12\n1,0,7\n0,0,31\n0,1,4\n", "--skip-column 'total'"),
        ("2,a,b\n1,a\n2,b,c\n3,a,b,c\n", "--skip-column"),
        ("1,7,8\n2,8\n3,7,9\n4,9,8,7\n", "--tid"),
        ('tid,item\n1,"a,b"\n2,"c,d"\n', "--layout long or --layout list"),
        ("1 7 2\n1 8 1\n2 7 1\n3 9 4\n4 7 1\n", "--tid"),
        ("1,0,1\n0,1,1\n1,1,0\n", "--layout"),
        ("q1,q2,q3\ngood,good,bad\nbad,fair,bad\nfair,fair,good\n", "--layout"),
    ],
)
def test_doubt_names_the_flag(tmp_path, text, flag):
    with pytest.raises(SqlminerError, match=flag):
        read(save(tmp_path, text))


@pytest.mark.sampled
@pytest.mark.parametrize("good_rows", [6, 300_000])
@pytest.mark.parametrize("row", ["2,b,extra", "2", '2,"open', '2,"a"b'])
def test_malformed_row_is_an_error_with_its_line(tmp_path, row, good_rows):
    path = save(tmp_path, "tid,item\n" + "1,a\n" * good_rows + f"{row}\n3,c\n")
    with pytest.raises(SqlminerError, match=f"Line {good_rows + 2:,} of .*data.csv"):
        read(path)


@pytest.mark.slow
def test_open_quote_in_a_late_basket(tmp_path):
    with pytest.raises(SqlminerError, match="Line 400,001 of"):
        read(save(tmp_path, "a,b\nb\n" * 200_000 + 'a,"b\nc\n'))


@pytest.mark.parametrize("text", ['tid,item\n1,"a\nb"\n1,c\n2,c\n', '"a\nb",c\nc\n'])
def test_line_break_inside_quotes(tmp_path, text):
    assert read(save(tmp_path, text)).baskets == [{"a\nb", "c"}, {"c"}]


def test_late_onehot_cell_that_means_nothing(tmp_path):
    with pytest.raises(SqlminerError, match="maybe"):
        read(save(tmp_path, "a,b\n" + "1,0\n" * 1500 + "0,maybe\n"))


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16", "gbk"])
@pytest.mark.parametrize("good_rows", [1, 300_000])
def test_encoding(tmp_path, encoding, good_rows):
    path = save(tmp_path, ("tid,item\n" + "1,a\n" * good_rows + "2,café\n").encode(encoding))
    with pytest.raises(SqlminerError, match="--encoding"):
        read(path)
    assert read(path, encoding=encoding, where="tid = '2'").baskets == [{"café"}]


@pytest.mark.parametrize(
    "flags",
    [
        {"layout": "wide"},
        {"delimiter": "ab"},
        {"encoding": "klingon"},
        {"bins": 1},
        {"bins": 3, "layout": "long"},
        {"sheet": "One"},
        {"table": "orders"},
        {"tid": ("item",), "item": "item"},
        {"item": "item", "layout": "onehot"},
    ],
    ids=str,
)
def test_wrong_usage(tmp_path, flags):
    with pytest.raises(UsageError, match=f"--{next(iter(flags))}"):
        read(save(tmp_path, LAYOUTS["long"][1]), **flags)


@pytest.mark.parametrize("flags", [{"item": "itme"}, {"where": "price > 1"}], ids=str)
def test_missing_column_lists_the_others(tmp_path, flags):
    with pytest.raises(SqlminerError, match="columns are tid, item"):
        read(save(tmp_path, LAYOUTS["long"][1]), **flags)


@pytest.mark.parametrize("gap", [" ", ","])
@pytest.mark.parametrize("prefix", ["", "item", "Item_"])
def test_identical_rows_are_baskets_and_not_a_repeated_header(tmp_path, gap, prefix):
    path = tmp_path / "same.txt"
    path.write_text((gap.join(f"{prefix}{number}" for number in range(60)) + "\n") * 5)
    run = sqlminer.mine(path, layout="baskets" if gap == "," else None, min_count=2, max_length=1, db=":memory:")
    assert [row.count for row in run.itemsets()] == [5] * 60


@pytest.mark.sampled
@pytest.mark.parametrize(("early", "late"), list(permutations(["\n", "\r\n", "\r"], 2)))
@pytest.mark.parametrize("header", ["tid,item", None])
@pytest.mark.slow
def test_line_endings_may_change_late(tmp_path, early, late, header):
    text = f"{header or '1,apples'}{early}" + f"1,apples{early}" * 150_000 + f'2,"b"{late}{late}3,c{late}'
    found = read(save(tmp_path, text), layout="long" if header else "baskets", tid=("1",), header=bool(header))
    assert found.by_key == {"1": {"apples"}, "2": {"b"}, "3": {"c"}}
    assert len(found.rows) == 150_002 + (not header)


@pytest.mark.parametrize("layout", ["long", "baskets"])
@given(
    items=st.lists(st.text('ab,"\n 1', min_size=1).map("x{}x".format), min_size=1, max_size=8),
    quoting=st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
)
def test_whatever_a_csv_writer_writes_reads_back(tmp_path, layout, items, quoting):
    text = io.StringIO()
    writer = csv.writer(text, quoting=quoting, lineterminator="\n")
    writer.writerow(["tid", "item"])
    for tid, item in enumerate(items):
        writer.writerow([tid, item])
        text.write(f'{tid},12" pizza\n')
    found = read(save(tmp_path, text.getvalue()), layout=layout, tid=("tid",), header=True, delimiter=",")
    assert found.by_key == {str(tid): {item, '12" pizza'} for tid, item in enumerate(items)}


def test_an_untidy_file_leaves_the_callers_transaction_alive(duck, tmp_path):
    duck.connection.begin()
    path = save(tmp_path, "tid,item\n1,a\r\n  \n2,b\n")
    assert sqlminer.mine(path, db=duck.connection, min_count=1).transactions == 2
    duck.connection.commit()
