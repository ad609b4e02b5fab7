"""--by and compare."""

from fractions import Fraction
from math import ceil

import oracle
import pytest
from oracle import itemsets_of, random_baskets, rules_of
from servers import lines

from sqlminer import Plan, SqlminerError

STORES = {
    "north": random_baskets(1, 300, items=6),
    "south": random_baskets(2, 120, items=5),
    None: random_baskets(3, 110, items=4),
    "kiosk": [range(58)],
}


def load(warehouse):
    rows = [(store, *line) for store, baskets in STORES.items() for line in lines(baskets)]
    return warehouse.load(rows, ("store", "tid", "item"))


def test_each_segment_is_mined_against_its_own_n_and_compared(every_engine):
    run = every_engine.mine(load(every_engine), by="store", min_support=0.1)
    counts = {
        store: oracle.frequent(STORES[store], ceil(Fraction(len(STORES[store]), 10)))
        for store in STORES
        if store != "kiosk"
    }
    assert {(row.segment, frozenset(row.items)): row.count for row in run.itemsets().fetch()} == {
        (store, itemset): count for store in counts for itemset, count in counts[store].items()
    }
    assert "kiosk (1)" in run.notes[0]

    rows = run.compare("north", "south").fetch()
    assert {(frozenset(row.lhs), frozenset(row.rhs)) for row in rows} == {
        rule for store in ("north", "south") for rule in oracle.rules(counts[store], 0.5)
    }
    for row in rows:
        items = frozenset(row.lhs + row.rhs)
        assert [row.count_a, row.count_b] == [oracle.holding(STORES[store], items) for store in ("north", "south")]
        assert row.status_b == ("never" if 5 in items else "frequent" if items in counts["south"] else "not frequent")
        assert row.p == pytest.approx(
            oracle.difference_p(row.count_a, len(STORES["north"]), row.count_b, len(STORES["south"]))
        )
        assert row.support_gap == pytest.approx(row.support_a - row.support_b)
    assert {"never", "frequent"} <= {row.status_b for row in rows}
    assert [abs(row.support_gap) for row in rows] == sorted((abs(row.support_gap) for row in rows), reverse=True)


@pytest.mark.sampled
@pytest.mark.parametrize(
    "plan",
    [
        Plan("baskets", "projected"),
        Plan("covers", "whole", 1),
        Plan("covers", "whole", head=3),
        Plan("masks", "masks", head=2, parts=2, buckets=13),
        Plan("masks"),
    ],
    ids=str,
)
def test_min_count_sets_the_floor(quick_engine, plan):
    run = quick_engine.mine(load(quick_engine), by="store", min_count=2, plan=plan)
    for store in ("north", "south"):
        counts = oracle.frequent(STORES[store], 2)
        assert itemsets_of(run.itemsets(segment=store)) == counts
        assert rules_of(run.rules(segment=store, min_confidence=0.2)) == oracle.rules(counts, 0.2)
    assert not run.itemsets(segment="kiosk").fetch()
    assert [row.segment for row in run.why(0, 1).fetch() if row.verdict == "frequent"] == [
        "north",
        "south",
        None,
    ]
    assert {row.segment for row in run.baskets(5).fetch()} == {"north", "kiosk"}
    assert {row.segment for row in run.recommend(3).fetch()} == {"north", "south", None}


def test_top_k_and_no_threshold_in_each_segment(quick_engine):
    table = load(quick_engine)
    run = quick_engine.mine(table, by="store", top_k=7)
    for segment in run.segments:
        if segment.value != "kiosk":
            counts = [n for itemset, n in oracle.frequent(STORES[segment.value], 1).items() if len(itemset) > 1]
            assert segment.min_count == sorted(counts)[-7]
    with pytest.raises(SqlminerError, match="skipped"):
        run.rules(segment="kiosk")
    assert [segment.min_count for segment in quick_engine.mine(table, by="store").segments] == [None, 5, 5, 5]


@pytest.mark.slow
def test_two_runs_compare_like_two_segments(quick_engine):
    table = load(quick_engine)
    for store in ("north", "south"):
        run = quick_engine.mine(table, where=f"store = '{store}'", min_support=0.1, run=store)
    by_store = quick_engine.mine(table, by="store", min_support=0.1)
    assert run.compare("north", "south").fetch() == by_store.compare("north", "south").fetch()
    with pytest.raises(SqlminerError, match="Did you mean 'south'"):
        by_store.compare("north", "soutth")
