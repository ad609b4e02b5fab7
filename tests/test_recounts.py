"""validate, compare, substitutes and why: counts that a run did not store, against brute force."""

import gc
from pathlib import Path

import duckdb
import oracle
import pytest
from conftest import SHOP
from hypothesis import given
from hypothesis import strategies as st
from oracle import by_rule, figures, frequent, random_baskets
from pytest import approx
from servers import lines

import sqlminer
from sqlminer import LimitError, Plan, SqlminerError, UsageError

seeds = st.integers(0, 10**6)
NEW = ("new_count", "new_support", "new_confidence", "new_lift")
PLANS = [
    Plan(pairs="baskets", covers="projected", words=1),
    Plan(pairs="covers", covers="whole", words=2),
    Plan(pairs="masks", covers="masks", head=3),
    Plan(pairs="masks", covers="projected", head=64, parts=2),
    Plan(pairs="baskets", covers="whole", head=2),
]


def check_validation(result, old, new, min_count, confidence):
    wanted = oracle.rules(frequent(old, min_count), confidence)
    found = by_rule(result, "count", *NEW, "held")
    assert found.keys() == wanted.keys()
    for rule, count in wanted.items():
        now = figures(new, *rule)
        assert found[rule] == approx((count, *now, now[0] > 0 and now[2] >= confidence))
    if wanted:
        assert result.summary.startswith(f"{sum(row[-1] for row in found.values()):,} of {len(wanted):,} rule")


def check_comparison(result, a, b, min_counts, confidence, test="support"):
    sides = a, b
    own = [oracle.rules(frequent(*each), confidence) for each in zip(sides, min_counts, strict=True)]
    names = [f"{name}_{side}" for side in "ab" for name in ("count", "support", "confidence", "lift")]
    found = by_rule(result, *names, "support_gap", "p", "change")
    assert found.keys() == own[0].keys() | own[1].keys()
    for rule, row in found.items():
        one, other = (figures(side, *rule) for side in sides)
        tries = [len(side) if test == "support" else oracle.holding(side, rule[0]) for side in sides]
        p = oracle.difference_p(one[0], tries[0], other[0], tries[1])
        change = "new" if rule not in own[0] else "kept" if rule in own[1] else "fading"
        assert row == approx((*one, *other, one[1] - other[1], p, change))


def check_substitutes(result, baskets, min_count, alpha, adjust=None):
    wanted = oracle.substitutes(baskets, min_count, alpha, adjust)
    found = {frozenset(row.items): (row.count, row.expected, row.lift, row.fisher_p) for row in result}
    assert found.keys() == wanted.keys()
    assert all(found[pair] == approx(wanted[pair]) for pair in wanted)


def rivals(seed, count):
    """Items 0 and 1 never meet, and 2 and 3 seldom do."""
    return [
        [item for item in basket if item != tid % 2 and (item != 2 + tid // 2 % 2 or tid % 7 == 0)]
        for tid, basket in enumerate(random_baskets(seed, count, items=6))
    ]


@pytest.mark.sampled
@pytest.mark.parametrize("plan", PLANS)
@given(seed=seeds, min_count=st.integers(2, 8), confidence=st.sampled_from([0, 0.25, 0.5]))
def test_validate_counts_exactly_in_every_way(plan, seed, min_count, confidence):
    old, new = random_baskets(seed, 60, items=7), random_baskets(seed + 1, 1 + seed % 150, items=5 + seed % 5)
    new[0] = [0, 1]
    run = sqlminer.mine(lines(old), layout="long", min_count=min_count)
    run.stored.plan = plan
    check_validation(
        run.validate(lines(new), layout="long", min_confidence=confidence), old, new, min_count, confidence
    )


@pytest.mark.slow
@given(seed=seeds, test=st.sampled_from(["support", "confidence"]))
def test_compare_is_exact_on_both_sides_across_databases(seed, test):
    a, b = random_baskets(seed, 50, items=6), [[7 - item for item in each] for each in random_baskets(seed + 1, 70, 6)]
    one, other = (sqlminer.mine(lines(side), layout="long", min_count=count) for side, count in ((a, 3), (b, 5)))
    check_comparison(one.compare(other, test=test), a, b, (3, 5), 0.5, test)


@given(seed=seeds, alpha=st.sampled_from([0.01, 0.1, 0.4]), adjust=st.sampled_from([None, "bh", "bonferroni"]))
def test_substitutes(seed, alpha, adjust):
    baskets = rivals(seed, 120)
    run = sqlminer.mine(lines(baskets), layout="long", min_count=12, rules=False)
    check_substitutes(run.substitutes(alpha=alpha, adjust=adjust), baskets, 12, alpha, adjust)


@pytest.mark.on_trino
def test_each_definition_on_every_engine(every_engine):
    """test_segments.py does the same for compare."""
    old, new = [*rivals(1, 90), *[[3, 4, 5]] * 6], random_baskets(3, 80, items=7)
    run = every_engine.mine(every_engine.load_baskets(old), min_count=5, max_length=3)
    before, table = every_engine.relations(), every_engine.load_baskets(new)
    itemsets, best_sellers = frequent(old, 5), oracle.popular(old, 5)
    assert max(map(len, itemsets)) == 3

    def suggest(rest):
        return oracle.suggestions(itemsets, len(old), 0.5, rest, best_sellers)

    check_validation(run.validate(table), old, new, 5, 0.5)
    check_substitutes(run.substitutes(), old, 5, 0.01)
    assert tuple(*run.evaluate(table, top=2, fill=True)) == approx(oracle.evaluation(new, suggest, best_sellers, 2))
    assert {name for name in every_engine.relations() if not name.startswith("_part_")} == before
    run.recommend(3, 4, fill=True, into=f"{run.schema}.suggested")
    assert [item for _, item in sorted(every_engine.select("suggested", "rank, item"))] == suggest({3, 4})
    run.close()
    assert every_engine.relations() == {*before, "suggested"}


@pytest.mark.slow
def test_each_segment_is_validated_in_its_own_rows(quick_engine):
    old, new = ({store: random_baskets(seed + store, 40, items=5) for store in (1, 2)} for seed in (10, 20))
    new[3] = new.pop(2)

    def rows(stores):
        return [(store, *line) for store, baskets in stores.items() for line in lines(baskets)]

    run = quick_engine.mine(quick_engine.load(rows(old), ("store", "tid", "item")), by="store", min_count=4)
    Path("new.csv").write_text(
        "store,tid,item\n" + "".join(f"{s},{t},{'' if i is None else i}\n" for s, t, i in rows(new))
    )
    for source in ("new.csv", quick_engine.load(rows(new), ("store", "tid", "item"))):
        check_validation(run.validate(source, segment=1), old[1], new[1], 4, 0.5)
        assert {(row.new_count, row.new_support) for row in run.validate(source) if row.segment == 2} == {(0, None)}
        result = run.validate(source)
        assert "no rows in the segments of" in result.summary
        assert result.notes == ["Left out the rows of 1 segment that the run lacks: 3."]
    floats = [(float(store), *line) for store, *line in rows(new)]
    check_validation(run.validate(floats, columns=("store", "tid", "item"), segment=1), old[1], new[1], 4, 0.5)
    with pytest.raises(SqlminerError, match=r"segments are 1, 3, and none of them is among 2"):
        run.validate("new.csv", segment=2)
    with pytest.raises(SqlminerError, match=r"segments by store, which cannot be read from the source"):
        run.validate(quick_engine.load_baskets(new[1]))


def test_why_counts_what_is_not_frequent(quick_engine):
    baskets = [["a", "b", "c", "d"]] * 2 + [[item for item in "abcd" if item != gone] for gone in "abcd"] * 3
    run = quick_engine.mine(quick_engine.load_baskets([*baskets, ["e", "e"]]), min_count=4)
    assert [(row.verdict, row.count) for item in ("abcd", "e") for row in run.why(*item)] == [
        ("infrequent", 2),
        ("infrequent", 1),
    ]


@pytest.mark.slow
def test_new_rows_are_read_as_the_run_was():
    old = [["Tea", "jam"], ["tea", "JAM"], ["oats", "tea"], ["oats"]]
    Path("new.csv").write_text(
        "order,product,quantity\n1,TEA,1\n1,Jam,1\n2,tea,1\n2,jam,-1\n3,rye,1\n3,Tea,1\n,tea,1\n"
    )
    shelves = {"tea": "drinks", "jam": "pantry", "oats": "pantry", "rye": "pantry"}
    options = {"min_count": 2, "ignore_case": True}

    def counts(**more):
        found = sqlminer.mine(old, **options, **more).validate("new.csv")
        return {(*row.lhs, *row.rhs): (row.new_count, row.new_support) for row in found}

    assert counts()["tea", "jam"] == (1, approx(1 / 3))
    assert counts(keep_returns=True)["tea", "jam"] == (2, approx(2 / 3))
    assert counts(hierarchy=shelves)["tea", "category=pantry"] == (2, approx(2 / 3))
    assert counts(hierarchy=shelves, roll_up="category")["drinks", "pantry"] == (2, approx(2 / 3))
    assert counts(labels={"tea": "Green tea"})["Green tea", "jam"] == (1, approx(1 / 3))
    exact = sqlminer.mine([["Tea", "Jam"]] * 2, min_count=2)
    assert [[row.new_count for row in exact.validate("new.csv", ignore_case=each)] for each in (False, True)] == [
        [0, 0],
        [1, 1],
    ]


@pytest.mark.slow
def test_numbers_fall_into_the_ranges_of_the_run():
    Path("old.csv").write_text("age,plan\n" + "".join(f"{age},{'ab'[age > 30]}\n" for age in range(21, 41)))
    Path("new.csv").write_text("age,plan\n22,a\n23,a\n30.5,b\n35,b\n99,b\n")
    run = sqlminer.mine("old.csv", layout="table", bins=2, min_count=5)
    found = {(*row.lhs, *row.rhs): (row.new_count, row.new_confidence) for row in run.validate("new.csv")}
    assert found["age=21..30", "plan=a"] == (2, approx(2 / 3))
    assert found["plan=b", "age=31..40"] == (2, approx(2 / 3))
    other = sqlminer.mine("new.csv", layout="table", bins=2, min_count=1)
    assert "other ranges" in run.compare(other).notes[0] and not run.compare(other).fetch()
    Path("new.csv").write_text("age,size\n22,a\n23,a\n")
    assert "lacks the run's plan" in run.validate("new.csv").notes[0]
    assert {row.new_count for row in run.validate([["age=21..30", "plan=a"], ["plan=a"]])} == {0, 1}


def test_a_list_is_found_in_the_runs_column():
    Path("old.csv").write_text('ref,note,bought\nr1,a,"tea, jam"\nr1,b,"tea, jam"\nr2,c,"tea, jam"\n')
    run = sqlminer.mine("old.csv", layout="list", tid="ref", item="bought", min_count=1)
    assert {(row.new_count, row.new_support) for row in run.validate("old.csv")} == {(2, 1)}
    assert {row.new_count for row in run.validate(where="note = 'c'")} == {1}
    with pytest.raises(UsageError, match="Say which rows"):
        sqlminer.mine([["a", "b"]], min_count=1).validate()


@pytest.mark.slow
def test_validate_takes_the_filters_of_rules(cli):
    cli("mine", SHOP, "--min-support", "2%", "--where", "store = 'city'")
    with sqlminer.open("shop.duckdb") as run:
        rows = {"where": "store <> 'city'"}
        every = run.validate(SHOP, **rows).fetch()
        filters = {"rhs": "butter", "min_lift": 2, "non_redundant": True}
        assert list(by_rule(run.validate(SHOP, **rows, **filters))) == list(by_rule(run.rules(**filters)))
        failed = run.validate(SHOP, **rows, having="NOT held AND new_lhs_count > 0", sort="new_lift")
        assert set(by_rule(failed)) == {
            (frozenset(row.lhs), frozenset(row.rhs)) for row in every if not row.held and row.new_confidence is not None
        }
        assert failed.summary == run.validate(SHOP, **rows).summary
        assert [row.new_lift for row in failed] == sorted((row.new_lift for row in failed), reverse=True)
        assert run.validate(SHOP, **rows, limit=7).preview() == every[:7]
        assert run.validate(SHOP, having="new_count < 0").why_empty == "No rule passes --having."
        assert "--min-lift" in run.validate(SHOP, min_lift=1000).why_empty


@pytest.mark.sampled
@pytest.mark.parametrize("command", ["validate", "evaluate"])
@pytest.mark.parametrize(
    ("text", "flags", "message"),
    [
        ("x,y,z\nup,7,north\nup,7,south\n", ["--layout", "long"], "The columns are x, y, z"),
        ("tid,item\n1,nails\n1,glue\n", [], "knows no item of these baskets"),
        ("tid,item\n", [], "no transactions"),
        ("tid,item\n1,a\n1,b\n", ["--where", "false"], "no transactions"),
        ("tid,item\n1,a\n1,b\n", ["--by", "tid"], "not mined with --by"),
        (None, [], "There is no file new.csv"),
    ],
)
def test_a_source_that_can_say_nothing_is_an_error(command, text, flags, message, cli):
    sqlminer.mine([["a", "b"]] * 2, db="runs.duckdb", min_count=1).close()
    if text:
        Path("new.csv").write_text(text)
    assert message in cli(command, "runs.duckdb", "new.csv", *flags, code=2 if "--by" in flags else 1).stderr


@pytest.mark.slow
def test_the_source_may_be_the_runs_own_database_or_another(cli):
    old, new = random_baskets(1, 40, items=4), random_baskets(2, 30, items=4)
    for name in ("runs", "other"):
        with duckdb.connect(f"{name}.duckdb") as connection:
            connection.execute("CREATE TABLE sales (tid INTEGER, item INTEGER, is_new BOOLEAN)")
            rows = [(*line, is_new) for is_new, some in enumerate((old, new)) for line in lines(some)]
            connection.executemany("INSERT INTO sales VALUES (?, ?, ?)", rows)
    cli("mine", "runs.duckdb", "--where", "NOT is_new", "--min-count", 4)
    before = Path("runs.duckdb").read_bytes()
    with duckdb.connect("runs.duckdb", read_only=True):
        for source in (None, "sales", "runs.duckdb", Path("other.duckdb")):
            check_validation(sqlminer.open("runs.duckdb").validate(source, where="is_new"), old, new, 4, 0.5)
    assert Path("runs.duckdb").read_bytes() == before
    assert sorted(path.name for path in Path().iterdir()) == ["other.duckdb", "runs.duckdb"]


def test_an_answer_keeps_its_counts_and_then_removes_them(tmp_path, monkeypatch):
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
    result = sqlminer.mine([["a", "b"]] * 2, min_count=1).validate([["a", "b"], ["a"]])
    gc.collect()
    assert result.to_pandas().new_confidence.tolist() == [0.5, 1]
    del result
    gc.collect()
    assert not list(tmp_path.iterdir())


def test_an_export_does_not_replace_the_source(cli):
    Path("new.csv").write_text("tid,item\n1,a\n1,b\n")
    sqlminer.mine([["a", "b"]] * 2, db="runs.duckdb", min_count=1).close()
    for command in ("validate", "evaluate"):
        cli(command, "runs.duckdb", "new.csv", "-o", "new.csv", code=2)
    assert Path("new.csv").read_text() == "tid,item\n1,a\n1,b\n"


@pytest.mark.slow
def test_compare_lists_the_new_the_fading_and_the_significant():
    run = sqlminer.mine(SHOP, db=":memory:", by="store", min_support="2%")
    every = by_rule(run.compare("city", "suburb"), "change", "p", "count_a")

    def listed(**options):
        return set(by_rule(run.compare("city", "suburb", **options)))

    city, suburb = (set(by_rule(run.rules(segment=name))) for name in ("city", "suburb"))
    assert listed(new=True) == suburb - city != set()
    assert listed(fading=True) == city - suburb != set()
    assert listed(new=True, fading=True) == city ^ suburb
    assert listed(where="count_a > 40") == {rule for rule, row in every.items() if row[2] > 40}
    ps = {rule: row[1] for rule, row in every.items()}
    for adjust in (None, "bh", "bonferroni"):
        assert listed(significant=True, adjust=adjust) == oracle.passing(ps, 0.01, adjust) != set()
    for sort in ("support_gap", "confidence_gap", "p"):
        result = run.compare("city", "suburb", sort=sort)
        assert (result.preview(9), result.total) == (result.fetch()[:9], len(every))


def test_compare_says_when_the_transactions_are_gone(quick_engine):
    tables = [quick_engine.load_baskets([["a", "b"]] * count + [["a"], ["b"]] * 3) for count in (3, 1)]
    a, b = (quick_engine.mine(table, min_count=3) for table in tables)
    assert {(row.status_b, row.count_b) for row in a.compare(a.name, b.name)} == {("not frequent", 1)}
    quick_engine.engine.run(f"DELETE FROM {tables[1]} WHERE tid = 0")
    result = a.compare(a.name, b.name)
    assert {(row.status_b, row.count_b, row.p) for row in result} == {("not frequent", None, None)}
    assert "has changed" in result.notes[0]


@pytest.mark.parametrize("columns", [80, 100])
@pytest.mark.slow
def test_wide_answers_fit_a_terminal(columns, cli, monkeypatch):
    monkeypatch.setenv("COLUMNS", str(columns))
    cli("mine", SHOP, "--by", "store", "--min-support", "2%")
    for question in (["compare", "shop.duckdb", "city", "suburb"], ["validate", "shop.duckdb", SHOP]):
        table = cli(*question).stdout
        assert max(map(len, table.splitlines())) <= columns
        assert table.split().count("lhs") == 1


def test_substitutes_of_an_item_and_their_limits():
    baskets = rivals(4, 200)
    run = sqlminer.mine(lines(baskets), layout="long", min_count=10)
    assert [(row.items, row.count) for row in run.substitutes(0)] == [([0, 1], 0)]
    assert [row.items for row in run.substitutes(exclude=0)] == [[2, 3]]
    assert "none meets less often" in run.substitutes(5, alpha=1e-9).why_empty
    with pytest.raises(LimitError, match="pairs to count"):
        run.substitutes(max_rows=2)
    with pytest.raises(UsageError, match="above 0"):
        run.substitutes(alpha=0)
    with pytest.raises(SqlminerError, match="mined for --rhs 0"):
        sqlminer.mine(lines(baskets), layout="long", min_count=10, rhs=0).substitutes()


def test_a_session_that_may_only_read_counts_in_one_query(postgres):
    old, new = rivals(7, 150), random_baskets(8, 90, items=6)
    runs = [postgres.mine(postgres.load_baskets(baskets), min_count=3) for baskets in (old, new)]
    evaluated = runs[0].evaluate(runs[1].name).fetch()
    postgres.engine.run("SET default_transaction_read_only = on")
    run = sqlminer.open(postgres.connection, runs[0].name, schema=postgres.schema)
    with postgres.connection.transaction():
        check_validation(run.validate(runs[1].name), old, new, 3, 0.5)
        assert postgres.engine.rows("SHOW join_collapse_limit") == [("8",)]
    check_comparison(run.compare(runs[1].name), old, new, (3, 3), 0.5)
    check_substitutes(run.substitutes(), old, 3, 0.01)
    assert run.evaluate(runs[1].name).fetch() == evaluated


@pytest.mark.parametrize("may_use_files", [True, False])
def test_the_query_outlives_its_result(may_use_files):
    with duckdb.connect(config={"enable_external_access": may_use_files}) as connection:
        connection.execute(
            "CREATE TABLE orders AS SELECT n // 2 AS tid, n % 2 AS item, n < 4 AS early FROM range(10) AS t (n)"
        )
        run = sqlminer.mine(connection, by="early", min_count=3)
        queries = run.compare(False, True).sql, run.validate().sql
        gc.collect()
        assert connection.sql(f"SELECT count_a, count_b FROM ({queries[0]})").fetchall() == [(3, 2)] * 2
        assert connection.sql(f"SELECT new_count FROM ({queries[1]})").fetchall() == [(3,)] * 2
