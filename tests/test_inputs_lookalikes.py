"""Files that look like another kind of file: each is read right, or refused with the way out."""

import bz2
import gzip
import json
from contextlib import closing

import pytest
from inputs_support import BASKETS, read, save

from sqlminer.engines.duckdb import MemoryEngine
from sqlminer.engines.workspace import workspace
from sqlminer.model.errors import SqlminerError
from sqlminer.sources.data import load_lookup

LISTS = [["milk", "bread", "jam"], ["tea"], ["bread", "milk"], ["jam", "tea"]]
PAIRS = [[tid, item] for tid, basket in enumerate(LISTS) for item in basket]


def lines(form, gap=", ", lists=LISTS):
    return "".join(form.format(n=n, items=gap.join(items), list=items) + "\n" for n, items in enumerate(lists, 1))


@pytest.mark.parametrize("layout", [None, "baskets", "list"])
@pytest.mark.parametrize("lead", ["T{n} ", "T{n}: ", "{n}:", "Order {n} : ", "T{n} - "])
def test_id_is_divided_from_the_first_item(tmp_path, lead, layout):
    assert read(save(tmp_path, lines(lead + "{items}")), layout=layout).baskets == BASKETS


def test_header_and_empty_basket_among_ids(tmp_path):
    text = "TID: Items\n" + lines("T{n}: {items}", lists=[*LISTS, *LISTS, []])
    assert read(save(tmp_path, text)).baskets == [*BASKETS, *BASKETS, set()]


def test_title_above_ids_gets_a_note(tmp_path):
    found = read(save(tmp_path, "Shop: North\n" + lines("T{n}: {items}")))
    assert (found.baskets, len(found.transactions.notes)) == (BASKETS, 1)


def test_names_that_lead_lines_are_not_items(tmp_path):
    path = save(tmp_path, "ann: a, b\nbob: b\nann: b, a, c\n")
    with pytest.raises(SqlminerError, match=r"--tid 1 .* --skip-column 1"):
        read(path)
    assert read(path, skip_column=("1",)).baskets == [{"a", "b"}, {"b"}, {"a", "b", "c"}]


def test_id_before_items_that_never_recur(tmp_path):
    text = "T1 a,b\nT2 c\nT3 d,e,f\nT4 g,b\n"
    assert read(save(tmp_path, text.replace(" ", ": "))).baskets[0] == {"a", "b"}
    with pytest.raises(SqlminerError, match="an id and the first item"):
        read(save(tmp_path, text))


def test_items_with_numbers_and_colons_stay_whole(tmp_path):
    text = "7 up,dairy: milk\ndairy: milk,up\n7 up\ndairy: milk,7 up,up\n"
    assert read(save(tmp_path, text)).baskets[0] == {"7 up", "dairy: milk"}


@pytest.mark.parametrize("gap", ["\t", ";", "|"])
@pytest.mark.parametrize("name", ["{}, fresh", "{},FRESH", "{} 0,5 l"])
@pytest.mark.parametrize("singles", [0, 200])
def test_commas_in_names_are_not_the_delimiter(tmp_path, gap, name, singles):
    lists = [[name.format(item) for item in items] for items in LISTS * 2 + [["tea"]] * singles]
    assert read(save(tmp_path, lines("{items}", gap, lists))).baskets == list(map(set, lists))


def test_two_likely_delimiters(tmp_path):
    with pytest.raises(SqlminerError, match="--delimiter"):
        read(save(tmp_path, "a, b;c, d\ne, f\ng, h;i, j;k, l\n"))


def test_semicolon_in_a_name_is_not_the_delimiter(tmp_path):
    lists = [*LISTS, ["salt; fine", "milk"], ["tea", "salt; fine", "jam"]]
    assert read(save(tmp_path, lines("{items}", ",", lists))).baskets == list(map(set, lists))


def test_commas_in_names_do_not_divide_a_list(tmp_path):
    lists = [[f"{item}, fresh" for item in items] for items in LISTS]
    assert read(save(tmp_path, "tid,items\n" + lines('{n},"{items}"', "|", lists))).baskets == list(map(set, lists))


@pytest.mark.parametrize("flags", [{"header": True}, {}], ids=str)
@pytest.mark.parametrize("title", ["", "Survey\n"])
def test_data_row_is_not_taken_for_the_header(tmp_path, title, flags):
    path = save(tmp_path, title + "vegan,cereal\nsometimes,oats\nnever,rice\nmaybe,unsure\nyes,no\n")
    baskets = read(path, layout="table", **flags).baskets
    assert (len(baskets), baskets[0]) == (4, {"vegan=sometimes", "cereal=oats"})


@pytest.mark.parametrize("gap", ["", "\n"])
@pytest.mark.parametrize("second", ["POST,shipping", "POST,goods"])
def test_lookup_table_keeps_its_first_rows(tmp_path, gap, second):
    path = save(tmp_path, f"code,category\n{gap}DOT,fees\n{second}\n22423,kitchen\n22424,kitchen\n")
    with closing(MemoryEngine()) as engine, workspace(engine, "s") as work:
        sql = f"FROM {load_lookup(work, path)}"
        assert [code for code, _ in engine.rows(sql)] == ["DOT", "POST", "22423", "22424"]


DATED = "tid,item,date\n1,a,12/1/2010\n2,b,3/1/2010\n3,c,1/2/2011\n"


@pytest.mark.parametrize(
    "where",
    [
        "date >= '2011-01-01'",
        "'2011-01-01' <= \"Date\"",
        "date BETWEEN '1/1/2011' AND '2/2/2011'",
        "date = '2011-02-01'",
        "item = 'c' AND date IN ('2011-02-01')",
    ],
)
def test_unconverted_dates_are_not_compared_as_text(tmp_path, where):
    with pytest.raises(SqlminerError, match=r"strptime\(.*'%d/%m/%Y'\), or '%m/%d/%Y'"):
        read(save(tmp_path, DATED), where=where)


@pytest.mark.parametrize(
    "where",
    [
        "strptime(date, '%d/%m/%Y') >= '2011-01-01'",
        "strptime(date, '%d/%m/%Y')::date >= date '2011-01-01'",
        "date = '1/2/2011'",
        "date <> '3/1/2010' AND date LIKE '%2011' AND item <> 'date > 1'",
    ],
)
def test_condition_may_read_the_dates_itself(tmp_path, where):
    assert read(save(tmp_path, DATED), where=where).baskets == [{"c"}]


def test_unconverted_numbers_are_not_compared_as_text(tmp_path):
    with pytest.raises(SqlminerError, match="replace"):
        read(save(tmp_path, "tid;item;price\n1;a;1,250\n2;b;900\n"), where="price > '1000'")


@pytest.mark.parametrize("layout", [None, "list"])
@pytest.mark.parametrize("quote", ["'", '"'])
@pytest.mark.parametrize("form", ["{list}", "{list},", "T{n}: {list}", "{n},{list}", "T{n} {{{items}}}"])
def test_a_printed_list_on_each_line(tmp_path, form, quote, layout):
    assert read(save(tmp_path, lines(form).replace("'", quote), "a.txt"), layout=layout).baskets == BASKETS


@pytest.mark.parametrize("end", ["\n", "\r\n"])
def test_an_item_on_each_line_of_a_cell(tmp_path, end):
    text = "order_id,products\n" + lines('{n},"{items}"', "\n")
    assert read(save(tmp_path, text.replace("\n", end))).baskets == BASKETS


@pytest.mark.parametrize(
    "texts",
    [
        ("10-11-12", "1-1-1", "01-01-01"),
        ("10:11:12", "10:11:12.0"),
        ("2024-01-01T10:00:00Z", "2024-01-01T11:00:00+01:00"),
        ("550E8400-E29B-41D4-A716-446655440000",),
    ],
)
def test_json_strings_stay_as_written(tmp_path, texts):
    records = [{"tid": text, "item": text} for text in texts]
    for data in (records, {"lines": records}):
        assert read(save(tmp_path, json.dumps(data), "a.json")).by_key == {text: {text} for text in texts}
    for text in (json.dumps([texts, []]), json.dumps(texts) + "\n[]\n"):
        assert read(save(tmp_path, text, "a.json")).baskets == [set(texts), set()]


def test_other_json_fields_are_still_dates(tmp_path):
    path = save(tmp_path, '{"tid": 1, "item": "a", "day": "2024-01-02"}', "a.json")
    assert read(path, where="year(day) = 2024").baskets == [{"a"}]


@pytest.mark.parametrize(
    "data",
    [PAIRS, {"columns": ["item", "tid"], "index": list(range(8)), "data": [pair[::-1] for pair in PAIRS]}],
    ids=["values", "split"],
)
def test_json_arrays_that_are_rows(tmp_path, data):
    assert read(save(tmp_path, json.dumps(data), "a.json")).baskets == BASKETS


def test_json_baskets_of_one_length(tmp_path):
    lists = [["a", "b"], ["b", "c"], ["a", "c"], ["c", "d"], ["d", "a"]]
    assert read(save(tmp_path, json.dumps(lists), "a.json")).baskets == list(map(set, lists))
    path = save(tmp_path, "[[1, 2], [1, 3], [2, 3], [2, 4], [3, 4]]", "a.json")
    with pytest.raises(SqlminerError, match="--layout"):
        read(path)
    assert read(path, layout="baskets").baskets[0] == {1, 2}


ANSWERS = "agree,agree,neutral\nneutral,disagree,\nagree,neutral,neutral\ndisagree,agree,agree\nagree,,\n"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("order_id,item,product\n1,1,a\n1,2,b\n2,1,b\n", "number the lines.*--item"),
        ("order_id,item,material\n" + "".join(f"{n},10,a\n{n},20,b\n" for n in range(11)), "number the lines"),
        ("Q1,Q2,Q3\nagree,neutral,disagree\nneutral,agree,disagree\ndisagree,neutral,agree\n", "--layout"),
        ("Item1,Item2,Item3\n" + ANSWERS, "--layout"),
        ("A1,A2,A3\n" + ANSWERS, "--layout"),
        ("tid,items\n" + lines("{n},{items}", "/"), "--layout list --delimiter '/'"),
        ('tid,items\n1,"a,f"\n2,e\n3,d\n4,a\n5,b\n', "one item or several"),
        ("f,a,d\ne,c,\nb,h,\nh,,\ne,,\n", "--header"),
        ("tid,items\n1,{'milk': 2}\n2,{'tea': 1}\n", "pairs or records"),
        ("tid,items\n1,\"[('milk', 2), ('tea', 1)]\"\n2,[]\n", "pairs or records"),
        ("code,category\nDOT,fees\nPOST,shipping\n22423,kitchen\n22424,kitchen\n", "--header"),
        (lines("{list}") + "['milk', 'te\n", "Line 5"),
        ("\n".join(repr(tuple(pair)) for pair in PAIRS), "an id and an item"),
        (lines("T{n} {items}") + "whole milk, tea\n", "Line 5 .* no id"),
        (repr(LISTS), "Line 1 .* not one list"),
    ],
)
def test_doubt_stops(tmp_path, text, message):
    with pytest.raises(SqlminerError, match=message):
        read(save(tmp_path, text))


def test_item_numbers_beside_their_description(tmp_path):
    assert read(save(tmp_path, "tid,item,description\n1,7,a\n1,9,b\n2,9,b\n")).baskets == [{"7", "9"}, {"9"}]


def test_consecutive_values_do_not_make_an_id(tmp_path):
    rows = "".join(f"{age},basic\n" for age in range(20, 32))
    found = read(save(tmp_path, "age,plan\n" + rows), layout="table", bins=2)
    assert found.baskets[0] == {"age=20..25", "plan=basic"}
    assert "--tid 'age'" in found.transactions.notes[0]
    assert read(save(tmp_path, "No.,plan\n" + rows), layout="table").baskets[0] == {"plan=basic"}


@pytest.mark.parametrize(
    "content",
    [bz2.compress(lines("{items}").encode()), b"ARROW1\0\0\xff\xff\xff\xff\xa8\0\0\0", gzip.compress(b"a" + bytes(99))],
    ids=["bz2", "feather", "gzipped"],
)
def test_binary_files_get_no_encoding_hint(tmp_path, content):
    with pytest.raises(SqlminerError, match="not in a format that sqlminer reads"):
        read(save(tmp_path, content))


def test_utf16_without_a_mark_is_not_binary(tmp_path):
    with pytest.raises(SqlminerError, match="--encoding"):
        read(save(tmp_path, lines("{items}").encode("utf-16-le")))
