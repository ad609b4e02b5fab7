"""recommend --fill and --into, and evaluate."""

from pathlib import Path

import duckdb
import oracle
import pytest
from conftest import SHOP
from hypothesis import given
from hypothesis import strategies as st
from oracle import frequent, random_baskets
from pytest import approx
from servers import lines

import sqlminer
from sqlminer import SqlminerError

seeds, tops = st.integers(0, 10**6), st.integers(1, 4)


@given(seed=seeds, top=tops, fill=st.booleans(), confidence=st.sampled_from([0.125, 0.5, 0.75]))
def test_evaluate_hides_each_item_in_turn(seed, top, fill, confidence):
    old, new = random_baskets(seed, 60, items=8), [[0, 1], *random_baskets(seed + 1, 30, items=11)]
    itemsets, best_sellers = frequent(old, 6), oracle.popular(old, 6)
    run = sqlminer.mine(lines(old), layout="long", min_count=6)

    def suggest(rest):
        return oracle.suggestions(itemsets, len(old), confidence, rest, best_sellers * fill)

    [row] = run.evaluate(lines(new), layout="long", top=top, fill=fill, min_confidence=confidence)
    assert tuple(row) == approx(oracle.evaluation(new, suggest, best_sellers, top))


@pytest.mark.slow
@given(seed=seeds, top=tops, fill=st.booleans())
def test_a_category_is_hidden_with_the_last_of_its_items(seed, top, fill):
    old, new = ([[f"i{item}" for item in each] for each in random_baskets(seed + n, n, items=n // 8)] for n in (40, 48))
    shelves = {f"i{item}": "xyz"[item % 3] for item in (0, 1, 2, 3, 5)}

    def expanded(basket):
        return {*basket, *(f"category={shelves[item]}" for item in basket if item in shelves)}

    related = [frozenset([item, f"category={shelf}"]) for item, shelf in shelves.items()]
    itemsets = {
        items: n for items, n in frequent(map(expanded, old), 5).items() if not any(map(items.issuperset, related))
    }
    best_sellers = oracle.popular(old, 5)

    def suggest(rest):
        return oracle.suggestions(itemsets, len(old), 0.25, expanded(rest), best_sellers * fill)

    run = sqlminer.mine(lines(old), layout="long", min_count=5, min_confidence=0.25, hierarchy=shelves)
    [row] = run.evaluate(lines(new), layout="long", top=top, fill=fill)
    assert tuple(row) == approx(oracle.evaluation(new, suggest, best_sellers, top))


def test_fill_tops_up_with_popular_items(quick_engine):
    old, new = random_baskets(5, 60, items=8), [[], [99], *random_baskets(6, 20, items=9)]
    itemsets, best_sellers = frequent(old, 6), oracle.popular(old, 6)
    run, table = quick_engine.mine(quick_engine.load_baskets(old), min_count=6), quick_engine.load_baskets(new)
    rows = run.recommend(table=table, top=4, fill=True).fetch()
    for tid, basket in enumerate(map(set, new)):
        by_rule = oracle.suggestions(itemsets, len(old), 0.5, basket)
        wanted = oracle.suggestions(itemsets, len(old), 0.5, basket, best_sellers)[:4]
        assert [(row.rank, row.item, row.reason) for row in rows if row.tid == tid] == [
            (rank, item, "rule" if item in by_rule else "popular") for rank, item in enumerate(wanted, 1)
        ]
    assert [row.item for row in run.recommend(99, fill=True, exclude=best_sellers[0])] == best_sellers[1:6]
    [row] = run.evaluate(table, top=4, fill=True)
    suggest = lambda rest: oracle.suggestions(itemsets, len(old), 0.5, rest, best_sellers)  # noqa: E731
    assert tuple(row) == approx(oracle.evaluation(new, suggest, best_sellers, 4))


def test_baskets_of_one_item_cannot_be_evaluated():
    with pytest.raises(SqlminerError, match="No basket of the source has two items"):
        sqlminer.mine([["a", "b"]], min_count=1).evaluate([["a"], ["b", "b"]])


def test_into_replaces_its_own_table_whole_and_no_other(quick_engine):
    engine, into = quick_engine.engine, f"next_{quick_engine.schema}"
    orders = quick_engine.load_baskets([["a", "b"]] * 3 + [["a", "c"]] * 3)
    run, carts = quick_engine.mine(orders, min_count=2), quick_engine.load_baskets([["a"], ["b"]])

    def stored():
        return engine.rows(f"SELECT tid, rank, item FROM {into}_view ORDER BY tid, rank")

    assert "Wrote 3 suggestions" in run.recommend(table=carts, into=into).summary
    engine.run(f"CREATE VIEW {into}_view AS SELECT tid, rank, item FROM {into}")
    assert stored() == [(0, 1, "b"), (0, 2, "c"), (1, 1, "a")]
    run.recommend(table=carts, into=into.upper(), top=1)
    assert stored() == [(0, 1, "b"), (1, 1, "a")]

    failing = f"SELECT CAST(item AS INTEGER) AS tid, item FROM {carts}"
    for wrong in ({"query": failing}, {"table": quick_engine.load_baskets([["nails"]])}):
        with pytest.raises(SqlminerError):
            run.recommend(**wrong, into=into)
    assert stored() == [(0, 1, "b"), (1, 1, "a")]
    for taken in (orders, f"{into}_view", f"{run.schema}.runs", f"{run.schema}.{run.name}_rules"):
        with pytest.raises(SqlminerError, match="not sqlminer's to replace"):
            run.recommend(table=carts, into=taken)
    assert engine.count(f"SELECT * FROM {orders}") == 12

    run.recommend(table=carts, into=into, fill=True)
    assert engine.rows(f"SELECT item FROM {into} WHERE reason = 'popular'") == [("c",)]
    engine.run(f"DROP VIEW {into}_view")
    assert "was made again" in run.recommend("b", into=into).notes[0]
    assert engine.rows(f"SELECT item FROM {into}") == [("a",)]


def test_baskets_of_no_known_segment_do_not_empty_the_table(duck):
    run = duck.mine(
        duck.load([(1, "a", "north"), (1, "b", "north")], ("tid", "item", "store")), by="store", min_count=1
    )
    carts = duck.load([(1, "a", "North")], ("tid", "item", "store"))
    assert run.recommend(table=carts).notes == ["The source's segments are North, and none of them is among north."]
    with pytest.raises(SqlminerError, match="none of them"):
        run.recommend(table=carts, into="suggestions")


@pytest.mark.slow
def test_into_a_file_through_the_command(cli):
    cli("mine", SHOP, "--min-support", "1%")
    Path("carts.csv").write_text("tid,item\n1,pasta\n2,bread\n")
    done = cli("recommend", "shop.duckdb", "--table", "carts.csv", "--fill", "--top", 2, "--into", 'it"s next')
    assert (done.stdout, done.stderr) == ("", 'Wrote 4 suggestions to the table it"s next.\n')
    with duckdb.connect("shop.duckdb", read_only=True) as connection:
        assert connection.sql('SELECT count(*) FROM "it""s next"').fetchall() == [(4,)]
    Path("carts.csv").chmod(0o600)
    assert "permissions went" in cli("recommend", "shop.duckdb", "--table", "carts.csv", "--into", "private").stderr
    assert Path("shop.duckdb").stat().st_mode & 0o077 == 0
