"""An item is its value under the source column's equality, never its label or its text."""

import json
import sqlite3
from pathlib import Path

import oracle
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from oracle import TEXTBOOK, itemsets_of, random_baskets
from servers import lines

import sqlminer
from sqlminer import SqlminerError, UsageError

NAMES = ["Tea", "Milk", "Jam", "Oats", "Figs"]
LABELLED = [(1, 10, "Tea"), (1, 20, "Milk"), (2, 10, "Tea"), (2, 20, "Milk"), (3, 30, "Jam"), (3, 10, "Tea")]

# Each makes an item of `n`. Those that use `v` write one value in several ways.
CASES = "CASE v WHEN 0 THEN 'Café' WHEN 1 THEN 'café' ELSE 'CAFé' END || n"
ACCENTS = "CASE v WHEN 0 THEN 'Café' WHEN 1 THEN 'cafe' ELSE 'CAFÉ' END || n"
TYPES = {
    "duck": [
        f"({CASES}) COLLATE NOCASE",
        f"({ACCENTS}) COLLATE NOCASE.NOACCENT",
        "CASE v WHEN 0 THEN to_days(n) ELSE to_hours(24 * n) END + INTERVAL 7 MICROSECOND",
        "n::TEXT::ENUM('4', '3', '2', '1', '0')",
        "n / 10",
        "(n * 1e7)::FLOAT",
        "(n / 4)::DECIMAL(9, 3)",
        "n::HUGEINT + 170141183460469231731687303715884105000",
        "TIMESTAMPTZ '2027-01-01 10:00:00.5+02' + to_hours(n)",
        "DATE '2027-01-01' + n",
        "md5(n::TEXT)::UUID",
        "unhex('ff0' || n)",
    ],
    "postgres": [
        f"({CASES})::citext",
        f"({ACCENTS}) COLLATE loose",
        "round(n::numeric, v)",
        "CASE v WHEN 0 THEN n * INTERVAL '1 day' ELSE n * INTERVAL '24 hours' END",
        "('jam' || n)::char(8)",
        "('f' || n)::flavour",
        "(n + 1)::positive",
        "('jam' || n)::word",
        "TIMESTAMPTZ '2027-01-01 10:00:00.5+02' + n * INTERVAL '1 hour'",
        "('10.0.0.' || n)::inet",
        "n::money",
    ],
    "spark": [f"collate({CASES}, 'UTF8_LCASE')"],
}
POSTGRES_TYPES = """
CREATE EXTENSION IF NOT EXISTS citext;
CREATE COLLATION loose (provider = icu, locale = 'und-u-ks-level1', deterministic = false);
CREATE TYPE flavour AS ENUM ('f4', 'f3', 'f2', 'f1', 'f0');
CREATE DOMAIN positive AS INTEGER CHECK (VALUE > 0);
CREATE DOMAIN word AS TEXT;
"""


@pytest.fixture(scope="session")
def postgres_types(postgres_url):
    import psycopg

    with psycopg.connect(postgres_url) as connection:
        connection.execute(POSTGRES_TYPES)


@pytest.fixture
def typed(request):
    """Makes a table of baskets whose items are of one type. Its column `name` is equal for equal items."""
    engine, expression = request.param
    warehouse = request.getfixturevalue(engine)
    if engine == "postgres":
        request.getfixturevalue("postgres_types")

    def load(baskets, names=NAMES, spelling=None):
        rows = [
            (tid, n, tid % 3 if spelling is None else spelling, names[n]) for tid, n in lines(filter(None, baskets))
        ]
        plain = warehouse.load(rows, ("tid", "n", "v", "name"))
        warehouse.engine.run(f"CREATE TABLE {plain}_typed AS SELECT tid, {expression} AS item, name FROM {plain}")
        return f"{plain}_typed"

    return warehouse, load


def each_type(*engines):
    kinds = [(engine, expression) for engine in engines for expression in TYPES[engine]]
    return pytest.mark.parametrize("typed", kinds, indirect=True, ids=lambda kind: f"{kind[0]}-{kind[1][-24:]}")


def named(counts, names=NAMES):
    return {frozenset(names[n] for n in itemset): count for itemset, count in counts.items()}


@pytest.mark.sampled
@pytest.mark.parametrize("db", [None, "copy.duckdb"], ids=["in place", "copied"])
@each_type("duck", "postgres", "spark")
def test_every_question_goes_by_the_columns_equality(typed, db):
    warehouse, load = typed
    baskets = [basket for basket in random_baskets(3, 40, items=4) if basket]
    counts = oracle.frequent(baskets, 8, max_length=2)
    run = warehouse.mine(load(baskets), min_count=8, max_length=2, min_confidence=0, labels="name", db=db)
    assert itemsets_of(run.itemsets()) == named(counts)

    rule = run.rules(lhs="Tea", rhs="Milk", value="1").fetch()[0]
    codes = rule.lhs_codes + rule.rhs_codes
    assert len(codes) == 2
    assert rule.value == sum(basket.count(0) + basket.count(1) for basket in baskets if {0, 1} <= set(basket))
    assert len(run.baskets(codes)) == rule.count == counts[frozenset([0, 1])]
    assert run.why(codes).fetch()[0].count == rule.count
    if not db:
        carts = run.recommend(table=load([[0], [0], [0]]), top=9).fetch()
        assert [row.item for row in carts] == 3 * [row.item for row in run.recommend("Tea")] != []


@pytest.mark.sampled
@each_type("duck", "postgres")
@settings(max_examples=2)
@given(seed=st.integers(0, 10**6), labels=st.sampled_from([("name", "name"), ("name", None), (None, None)]))
@pytest.mark.slow
def test_two_runs_are_compared_by_value(typed, seed, labels):
    warehouse, load = typed
    months = [[*random_baskets(seed + month, 30, items=4), *[range(4)] * 3] for month in range(2)]
    # Each month has its own spelling, and the second swaps two names and changes another.
    tables = load(months[0], spelling=0), load(months[1], ["Milk", "Tea", "Plum jam", "Oats"], spelling=2)
    a, b = (warehouse.mine(table, min_count=3, labels=label) for table, label in zip(tables, labels, strict=True))
    counts = [oracle.frequent(month, 3) for month in months]
    rules = {rule for each in counts for rule in oracle.rules(each, 0.5)}
    expected = sorted((counts[0][lhs | rhs], counts[1][lhs | rhs]) for lhs, rhs in rules)
    assert sorted((row.count_a, row.count_b) for row in a.compare(a.name, b.name)) == expected


@pytest.mark.not_on_spark
def test_renamed_labels_on_every_engine(every_engine):
    renamed = [(tid, sku, name.replace("Tea", "Green tea")) for tid, sku, name in LABELLED]
    tables = [every_engine.load(rows, ("tid", "sku", "name")) for rows in (LABELLED, renamed)]
    a, b = (every_engine.mine(table, item="sku", labels="name", min_count=2, max_length=2) for table in tables)
    rows = a.compare(a.name, b.name).fetch()
    assert [(row.lhs, row.lhs_codes, row.count_a, row.count_b) for row in rows] == [
        (["Milk"], [20], 2, 2),
        (["Tea"], [10], 2, 2),
    ]
    assert sorted(every_engine.select(f"{a.name}_rules", "lhs, lhs_codes, rhs_codes")) == [
        (["Milk"], [20], [10]),
        (["Tea"], [10], [20]),
    ]
    assert (["Milk", "Tea"], [20, 10]) in every_engine.select(f"{a.name}_itemsets", "items, item_codes")


@pytest.mark.parametrize("db", [None, "copy.duckdb"])
@pytest.mark.parametrize("typed", [(engine, TYPES[engine][0]) for engine in TYPES], indirect=True, ids=list(TYPES))
def test_tids_and_segments_keep_their_equality_too(typed, db):
    warehouse, load = typed
    query = f"SELECT item AS tid, item AS store, tid AS item FROM {load([[0], [0], [0]])}"
    run = warehouse.mine(None, query=query, by="store", min_count=1, max_length=1, db=db)
    assert (run.transactions, len(run.segments)) == (1, 1)


@pytest.mark.parametrize("db", [None, "copy.duckdb"])
@pytest.mark.parametrize(
    ("typed", "spellings"),
    [
        (("duck", TYPES["duck"][0]), ["CAFÉ0", "cafÉ1", "caFé2"]),
        (("duck", "n::DOUBLE"), ["0", "01", "2.00"]),
        (("postgres", TYPES["postgres"][0]), ["CaFé0", "cAfé1", "caFé2"]),
        (("postgres", TYPES["postgres"][1]), ["CAFE0", "cäfe1", "Cafè2"]),
        (("postgres", "round(n::numeric, v)"), ["0.000", "1.0", "2"]),
        (("postgres", "('jam' || n)::char(8)"), ["jam0", "jam1", "jam2    "]),
    ],
    indirect=["typed"],
)
def test_side_tables_and_flags_may_spell_an_item_in_any_way(typed, spellings, db):
    warehouse, load = typed
    kinds = {spellings[0]: "hot", spellings[1]: "hot"}
    table = load([[0, 2], [0, 1], [1, 2], [0]])
    run = warehouse.mine(table, min_count=1, hierarchy=kinds, labels={spellings[0]: "Tea"}, exclude=spellings[2], db=db)
    assert sorted(row.count for row in run.itemsets(max_length=1)) == [2, 3, 4]
    assert len(run.baskets("Tea")) == len(run.baskets(spellings[0])) == 3
    assert run.why(spellings[2]).fetch()[0].verdict == "excluded"


@pytest.mark.parametrize("kind", ["citext", "flavour", "word", "char(8)"])
def test_postgres_types_come_out_as_lists_of_their_items(postgres, postgres_types, kind):
    table = postgres.load_baskets([["f1", "f2"]])
    postgres.engine.run(f"ALTER TABLE {table} ALTER item TYPE {kind} USING item::{kind}")
    script = sqlminer.script(engine="postgres", table=table, min_count=1, max_length=2, schema=postgres.schema)
    postgres.connection.execute(script)
    for run in (sqlminer.open(postgres.connection, schema=postgres.schema), postgres.mine(table, min_count=1)):
        assert sorted(row.lhs for row in run.rules()) == [["f1"], ["f2"]]
        run.rules(lhs="f1").write("rules.json")
        run.rules().write("rules.pmml")
        assert json.loads(Path("rules.json").read_text())[0]["lhs"] == ["f1"]
        assert Path("rules.pmml").read_text().count("<Item id=") == 2


def test_a_script_may_keep_another_spelling_in_each_segment(postgres, postgres_types):
    rows = [
        (store, tid, item)
        for store, milk in (("a", "Milk"), ("b", "MILK"))
        for tid in (1, 2)
        for item in (milk, "tea", "Bag")
    ]
    table = postgres.load(rows, ("store", "tid", "item"))
    postgres.engine.run(f"ALTER TABLE {table} ALTER item TYPE citext")
    options = {"table": table, "by": "store", "min_count": 1, "max_length": 2, "exclude": "bag"}
    postgres.connection.execute(sqlminer.script(engine="postgres", schema=postgres.schema, **options))
    run = sqlminer.open(postgres.connection, schema=postgres.schema)
    assert [row.segment for row in run.rules(rhs="milk")] == ["a", "b"]
    assert len(run.baskets("Milk")) == 4


def test_spark_pads_fixed_width_text(spark):
    spark.engine.run(
        "CREATE TABLE padded (tid INT, item CHAR(8)) USING parquet", "INSERT INTO padded VALUES (1, 'jam')"
    )
    for db in (None, ":memory:"):
        assert spark.mine("padded", min_count=1, max_length=1, db=db).why("jam").fetch()[0].items == ["jam"]


@pytest.mark.parametrize(("collation", "other"), [("NOCASE", "MILK"), ("RTRIM", "Milk  ")])
def test_sqlite_collations(collation, other):
    with sqlite3.connect("shop.db") as connection:
        connection.execute(f"CREATE TABLE orders (tid INT, item TEXT COLLATE {collation})")
        connection.execute("INSERT INTO orders VALUES (1, 'Milk'), (2, 'Milk'), (3, ?)", [other])
    assert itemsets_of(sqlminer.mine("shop.db", min_count=1).itemsets()) == {frozenset(["Milk"]): 3}


@pytest.mark.parametrize("setting", ["TIME ZONE 'Asia/Tokyo'", "DateStyle = 'German'"])
def test_a_time_as_tid_is_the_same_in_any_session(postgres, setting):
    table = postgres.load_baskets(TEXTBOOK)
    postgres.engine.run(f"ALTER TABLE {table} ALTER tid TYPE timestamptz USING to_timestamp(tid * 3600)")
    run = postgres.mine(table, min_count=2)
    postgres.engine.run(f"SET {setting}")
    assert len(run.baskets(1, 2)) == 4


@pytest.fixture
def labelled(duck):
    return duck.mine(duck.load(LABELLED, ("tid", "sku", "name")), item="sku", labels="name", min_count=2)


@pytest.mark.parametrize(
    "carts",
    [[["Tea"]], [[10]], [["10"]], [[10.0]], pd.DataFrame({"tid": [1, 2], "sku": [10, None]})],
    ids=["label", "code", "text", "float", "frame"],
)
def test_baskets_to_score_may_hold_labels_or_codes(labelled, carts):
    [row] = labelled.recommend(table=carts)
    assert (row.item, row.code, row.lhs, row.lhs_codes) == ("Milk", 20, ["Tea"], [10])


def test_a_code_that_became_a_float_is_still_the_text_of_a_file():
    Path("lines.csv").write_text("tid,sku\n1,10\n1,20\n2,10\n2,20\n")
    run = sqlminer.mine("lines.csv", min_count=2)
    carts = pd.DataFrame({"tid": [1, 2], "sku": [10, None]})
    assert [row.item for row in run.recommend(table=carts)] == [row.item for row in run.recommend(10.0)] == ["20"]


def test_where_looks_for_codes_among_the_codes(labelled):
    assert len(labelled.rules(where="list_contains(lhs_codes, 10)")) == 1
    assert len(labelled.rules(where="list_contains(lhs, 'Tea') AND count < '10'")) == 1
    for question, where in ((labelled.rules, "list_contains(lhs, '10')"), (labelled.itemsets, "'10' = ANY(items)")):
        with pytest.raises(UsageError, match="_codes"):
            question(where=where)


def test_a_label_never_hides_another_items_code():
    run = sqlminer.mine([[10, 20], [10]], min_count=1, labels={10: "Tea", 20: "10"})
    assert (len(run.baskets(10)), len(run.baskets("10 (20)"))) == (2, 1)


def test_runs_in_different_databases_are_compared(postgres):
    a = sqlminer.mine([[1, 2], [1, 2], [1]], min_count=1)
    for b in (sqlminer.mine([["1", "2"]], min_count=1), postgres.mine(postgres.load_baskets([[1, 2]]), min_count=1)):
        assert [(row.count_a, row.count_b) for row in a.compare(a, b)] == [(2, 1), (2, 1)]


@pytest.mark.sampled
@pytest.mark.parametrize(
    "options", [{"ignore_case": True}, {"hierarchy": {"Tea": "hot"}}, {"labels": {"Tea": "Chai"}}], ids=str
)
def test_a_flag_on_one_run_makes_no_rule_vanish(quick_engine, options):
    table = quick_engine.load_baskets([[NAMES[item - 1] for item in basket] for basket in TEXTBOOK])
    plain = quick_engine.mine(table, min_count=2, run="plain")
    quick_engine.mine(table, min_count=2, run="other", **options)
    for sides in (("plain", "other"), ("other", "plain")):
        assert [row.support_gap for row in plain.compare(*sides)] == [0] * len(plain.rules())


def test_items_that_only_one_run_merged_are_not_compared():
    baskets = [["Tea", "jam", "figs"], ["tea", "jam", "figs"]]
    a, b = (sqlminer.mine(baskets, min_count=1, ignore_case=merged) for merged in (False, True))
    assert sorted(row.lhs + row.rhs for row in a.compare(a, b)) == [["figs", "jam"], ["jam", "figs"]]


def test_runs_at_different_levels_of_a_hierarchy_are_not_compared():
    a, b = (
        sqlminer.mine(TEXTBOOK, min_count=2),
        sqlminer.mine(TEXTBOOK, min_count=2, hierarchy={1: "x"}, roll_up="category"),
    )
    with pytest.raises(SqlminerError, match="--roll-up"):
        a.compare(a, b)


def test_exclude_takes_a_label_whatever_the_case(quick_engine):
    table = quick_engine.load([(tid, f"S{sku}", name) for tid, sku, name in LABELLED], ("tid", "item", "name"))
    for name in ("Milk", "milk", "S20"):
        run = quick_engine.mine(table, min_count=1, max_length=1, ignore_case=True, labels="name", exclude=name)
        assert {row.items[0] for row in run.itemsets()} == {"Tea", "Jam"}


@pytest.mark.parametrize(
    ("header", "options", "label"),
    [
        ("sku,price,Product Name,aisle", {}, "Tea"),
        ("sku,price,what,aisle", {"label_column": "WHAT"}, "Tea"),
        ("sku,price,what,aisle", {}, None),
    ],
)
def test_which_column_of_a_catalogue_holds_the_labels(header, options, label):
    Path("catalogue.csv").write_text(f"{header}\n10,2.5,Tea,drinks\n")
    if label is None:
        with pytest.raises(SqlminerError, match="--label-column one of price, what, aisle"):
            sqlminer.mine([[10]], labels="catalogue.csv")
    else:
        assert sqlminer.mine([[10]], labels="catalogue.csv", **options).level(1).fetch()[0].item_1 == label


@pytest.mark.parametrize(
    "shelves",
    [
        pd.DataFrame({"sku": [1.0, 2.0, None], "aisle": ["hot", "hot", "cold"]}),
        pd.DataFrame({"sku": [1, 2], "aisle": ["hot", "hot"]}).set_index("sku"),
        {1: {"aisle": "hot"}, 2: {"aisle": "hot"}},
    ],
    ids=["floats", "index", "dict"],
)
def test_side_tables_may_be_frames_or_dicts(quick_engine, shelves):
    table = quick_engine.load_baskets(TEXTBOOK)
    run = quick_engine.mine(table, min_count=6, hierarchy=shelves, labels=pd.Series({1: "Tea"}), max_length=1)
    assert {row.items[0]: row.count for row in run.itemsets()} == {"aisle=hot": 9, "2": 7, "Tea": 6, "3": 6}
    with pytest.raises(UsageError, match="a frame or a dict"):
        quick_engine.mine(table, labels=["Tea"])


def test_an_unknown_item_in_a_basket_is_passed_over(labelled, cli):
    result = labelled.recommend("Tea", "Milkk")
    assert [row.item for row in result] == ["Milk"]
    assert "Did you mean 'Milk'" in result.notes[0]
    with pytest.raises(SqlminerError, match="no item 'Milkk'"):
        labelled.recommend("Milkk")
    sqlminer.mine(TEXTBOOK, min_count=2, db="book.duckdb")
    assert "no item '77'" in cli("recommend", "book.duckdb", 5, 77).stderr


def test_the_baskets_layout_keeps_its_columns_equality(postgres, postgres_types):
    table = postgres.load([(1, "Milk", "tea"), (2, "Milk", None), (3, "Tea", "MILK")], ("tid", "item1", "item2"))
    postgres.engine.run(f"ALTER TABLE {table} ALTER item1 TYPE citext, ALTER item2 TYPE citext")
    for db in (None, ":memory:"):
        assert [row.count for row in postgres.mine(table, layout="baskets", min_count=1, db=db).level(1)] == [3, 2]


def test_a_catalogue_is_joined_on_the_column_that_has_the_items_name():
    catalogue = pd.DataFrame({"id": [1, 2], "sku": [2, 1], "name": ["Jam", "Tea"]})
    run = sqlminer.mine(pd.DataFrame({"tid": [1], "sku": [1]}), labels=catalogue)
    assert run.level(1).fetch()[0].item_1 == "Tea"


def test_baskets_with_no_known_item_get_a_note(labelled):
    assert "knows no item" in labelled.recommend(table=[["Figs"]]).notes[0]
    assert labelled.recommend(table=[["Figs"], ["Tea"]]).notes == []
