"""Itemsets and rules against brute force."""

from fractions import Fraction
from math import ceil

import oracle
import pytest
from hypothesis import given
from hypothesis import strategies as st
from oracle import TEXTBOOK, itemsets_of, random_baskets, rules_of

import sqlminer
from sqlminer import LimitError, Plan

PLANS = [
    Plan(pairs, covers, words)
    for pairs in ("baskets", "covers")
    for covers, words in (("projected", 1), ("projected", 8), ("whole", 2), ("whole", 8))
]
PLANS += [Plan("baskets", covers, long_basket=4, parts=3, buckets=7) for covers in ("projected", "whole")]
PLANS += [
    Plan("masks", "masks", words=2, long_basket=3, parts=2, head=3, buckets=5),
    Plan("masks", head=64),
    Plan("masks", "projected", long_basket=3, head=4),
    Plan("masks", "whole", head=1),
    Plan("covers", head=5),
]
# Sizes on both sides of a word, and of chunks of 2 and 8 words.
SIZES = [1, 5, 63, 64, 65, 127, 128, 129, 511, 512, 513, 1400]


@pytest.mark.not_on_spark
def test_textbook(every_engine):
    run = every_engine.mine(
        every_engine.load_baskets(TEXTBOOK), min_count=2, min_confidence=0.7, order="name", run="book"
    )
    rules = rules_of(run.rules())
    assert itemsets_of(run.itemsets()) == oracle.frequent(TEXTBOOK, 2)
    assert (len(run.itemsets()), len(rules)) == (13, 6)
    assert rules[frozenset({5}), frozenset({1, 2})] == 2
    assert [row[:5] for row in run.levels().fetch()] == [
        (1, 5, 0, 5, 5),
        (2, 10, 0, 10, 6),
        (3, 6, 4, 2, 2),
        (4, 1, 1, 0, 0),
    ]
    assert sorted(every_engine.select("book_level_3", "item_1, item_2, item_3, count")) == [
        (1, 2, 3, 2),
        (1, 2, 5, 2),
    ]
    assert sorted(every_engine.select("book_candidates_3")) == [
        (1, 2, 3, False, None),
        (1, 2, 5, False, None),
        (1, 3, 5, True, [3, 5]),
        (2, 3, 4, True, [3, 4]),
        (2, 3, 5, True, [3, 5]),
        (2, 4, 5, True, [4, 5]),
    ]
    assert len(every_engine.select("book_rules")) == 6
    assert every_engine.select("runs", "run, transactions, items, min_count, format_version") == [("book", 9, 5, 2, 2)]


@pytest.mark.sampled
@pytest.mark.parametrize("plan", PLANS, ids=str)
@given(
    seed=st.integers(0, 10**6),
    size=st.sampled_from(SIZES),
    percent=st.integers(1, 30),
    confidence=st.integers(0, 10),
)
def test_each_counting_path(plan, seed, size, percent, confidence):
    baskets = [*random_baskets(seed, size - 1), [0, 1, 2]]
    with sqlminer.mine(baskets, min_support=f"{percent}%", min_confidence=confidence / 10, plan=plan) as run:
        expected = oracle.frequent(baskets, ceil(Fraction(percent, 100) * size))
        assert itemsets_of(run.itemsets()) == expected
        assert rules_of(run.rules()) == oracle.rules(expected, confidence / 10)


@given(
    baskets=st.lists(st.lists(st.integers(0, 6), min_size=1), min_size=1, max_size=12),
    min_count=st.integers(1, 3),
    order=st.sampled_from(["name", "frequency"]),
)
def test_levels_agree_with_their_views(baskets, min_count, order):
    with sqlminer.mine(baskets, min_count=min_count, order=order) as run:
        expected = oracle.frequent(baskets, min_count)
        for level in run.levels().fetch():
            k, joined = level.level, run.level(level.level, candidates=True).fetch()
            assert {frozenset(row[:k]): row.count for row in run.level(k).fetch()} == {
                itemset: count for itemset, count in expected.items() if len(itemset) == k
            }
            assert (len(joined), sum(row.pruned for row in joined)) == (level.joined, level.pruned)
            for row in joined:
                missing = [each for each in oracle.subsets(row[:k], k - 1, k - 1) if each and each not in expected]
                assert frozenset(row.infrequent_subset) in missing if row.pruned else not missing


@pytest.mark.parametrize(
    "plan",
    [
        Plan("baskets", "projected", 1, long_basket=7, parts=2, head=2),
        Plan("covers", "whole"),
        pytest.param(
            Plan("masks", "masks", long_basket=5, parts=2, head=3, buckets=11), marks=pytest.mark.not_on_spark
        ),
    ],
    ids=str,
)
def test_each_way_of_counting_on_each_engine(every_engine, plan):
    baskets = [*random_baskets(1, 700), range(9), range(1, 9)]
    run = every_engine.mine(every_engine.load_baskets(baskets), min_count=6, plan=plan)
    expected = oracle.frequent(baskets, 6)
    assert itemsets_of(run.itemsets()) == expected
    assert rules_of(run.rules()) == oracle.rules(expected, 0.5)


@pytest.mark.parametrize(
    ("support", "n", "count"),
    [
        (0.28, 25, 7),
        (0.07, 100, 7),
        ("7%", 100, 7),
        (1 / 3, 3, 1),
        ("0.33333333333333333334", 3, 2),
        (1, 4, 4),
        (1e-20, 4, 1),
    ],
)
def test_support_is_exact(quick_engine, support, n, count):
    assert quick_engine.mine(quick_engine.load_baskets([[1]] * n), min_support=support).min_count == count


def test_support_and_count_must_both_hold():
    assert sqlminer.mine([[1]] * 10, min_support=0.2, min_count=5).min_count == 5
    assert sqlminer.mine([[1]] * 10, min_support=0.7, min_count=5).min_count == 7


@pytest.mark.parametrize(("confidence", "passes"), [(0.75, True), ("0.7500000000000000000001", False)])
def test_confidence_is_exact(quick_engine, confidence, passes):
    table = quick_engine.load_baskets([["x", "y"]] * 3 + [["x"]])
    run = quick_engine.mine(table, min_count=1, min_confidence=confidence)
    assert len(run.rules(lhs="x")) == passes


@pytest.mark.on_trino
def test_what_counts_as_a_transaction(every_engine):
    rows = [("1", "a"), ("1", "a"), ("1", "b"), ("2", None), ("3", " "), (None, "a"), ("", "a"), ("4", "a")]
    run = every_engine.mine(every_engine.load(rows), min_count=1, max_length=1)
    assert run.transactions == 4
    assert itemsets_of(run.itemsets()) == {frozenset("a"): 2, frozenset("b"): 1}
    assert "Left out 2 rows with no tid." in run.notes


def test_there_is_no_length_cap():
    run = sqlminer.mine([range(14)] * 3, min_count=3, rules=False)
    assert len(run.itemsets()) == 2**14 - 1


@pytest.mark.parametrize(("max_lhs", "max_rhs"), [(1, None), (None, 1), (2, 2)])
def test_limits_on_the_sides(max_lhs, max_rhs):
    baskets = random_baskets(2, 200)
    run = sqlminer.mine(baskets, min_count=2, min_confidence=0.1, max_lhs=max_lhs, max_rhs=max_rhs)
    everything = oracle.rules(oracle.frequent(baskets, 2), 0.1)
    assert set(rules_of(run.rules())) == {
        (lhs, rhs) for lhs, rhs in everything if len(lhs) <= (max_lhs or 9) and len(rhs) <= (max_rhs or 9)
    }
    assert rules_of(run.rules(max_lhs=9, max_rhs=9)) == everything


@pytest.mark.parametrize(
    "kind",
    [
        "DATE '2027-01-01' + {}::INT",
        "{}::DECIMAL(9, 2)",
        "{}::DOUBLE",
        "{}::HUGEINT",
        "{}::UTINYINT",
        "md5({}::TEXT)::UUID",
    ],
)
def test_items_and_tids_keep_their_types(duck, kind):
    table = duck.load_baskets(TEXTBOOK)
    duck.engine.run(
        "CREATE TABLE typed AS "
        f"SELECT {kind.format('tid')} AS day, tid % 2 AS till, {kind.format('item')} AS item FROM {table}"
    )
    baskets = [items for (items,) in duck.engine.rows("SELECT list(item) FROM typed GROUP BY day")]
    assert itemsets_of(duck.mine("typed", tid=["day", "till"], min_count=2).itemsets()) == oracle.frequent(baskets, 2)


@given(seed=st.integers(0, 10**6), wanted=st.integers(1, 200), items=st.sampled_from([4, 9, 40]))
def test_top_k(seed, wanted, items):
    baskets = [*random_baskets(seed, 60, items), [0, 1]]
    counts = sorted((count for itemset, count in oracle.frequent(baskets, 1).items() if len(itemset) > 1), reverse=True)
    threshold = counts[wanted - 1] if len(counts) >= wanted else 1
    with sqlminer.mine(baskets, top_k=wanted, rules=False) as run:
        assert run.min_count == threshold
        assert itemsets_of(run.itemsets()) == oracle.frequent(baskets, threshold)


def test_a_chosen_threshold_is_said_and_can_be_repeated():
    baskets = [*random_baskets(3, 3000, items=30), *[range(60)] * 6]
    run = sqlminer.mine(baskets)
    assert 500 < len(run.itemsets(min_length=2)) <= 1000
    assert f"--min-count {run.min_count}." in " ".join(run.notes)
    assert itemsets_of(sqlminer.mine(baskets, min_count=run.min_count).itemsets()) == itemsets_of(run.itemsets())


def test_an_empty_result_says_what_would_give_something():
    assert "--min-count 4." in sqlminer.mine(TEXTBOOK, min_count=8).notes[0]
    assert "--min-count 4." in sqlminer.mine(TEXTBOOK, min_count=5).notes[0]
    assert "--min-confidence 0.666." in sqlminer.mine(TEXTBOOK, min_count=4, min_confidence=0.9).notes[0]


def test_too_many_candidates_are_refused_before_they_are_built(quick_engine):
    table = quick_engine.load_baskets([range(60)] * 5)
    with pytest.raises(LimitError, match=r"Level 4 would have 487,635 candidates.*--max-length 3.*--max-rows"):
        quick_engine.mine(table, min_count=2, max_rows=100_000)
    assert not quick_engine.relations()


def test_a_basket_with_too_many_pairs_is_refused_or_set_aside():
    baskets = [range(3000), *([item, item + 1] for item in range(2999))]
    with pytest.raises(LimitError, match="A basket of 3,000 frequent items"):
        sqlminer.mine(baskets, min_count=1, max_rows=1_000_000)
    assert len(sqlminer.mine(baskets, min_count=2, max_rows=1_000_000).itemsets()) == 3000 + 2999


@pytest.mark.slow
def test_too_many_pairs_are_refused_from_an_estimate():
    with pytest.raises(LimitError, match="Level 2 would have about"):
        sqlminer.mine(random_baskets(4, 20_000, items=3000), min_count=1, max_rows=20_000)


def test_itemsets_are_kept_when_only_the_rules_are_too_many():
    run = sqlminer.mine([range(10)] * 2, min_count=2, max_rows=10_000)
    assert len(run.itemsets()) == 1023
    assert "--max-rhs 1" in run.notes[0]
    assert len(run.rules(max_rhs=1)) == 10 * 2**9 - 10
    with pytest.raises(LimitError, match="--max-rhs 1"):
        run.rules()
    assert len(run.rules(max_rows=100_000)) == 3**10 - 2**11 + 1
