"""Questions about a stored run, against their definitions."""

from fractions import Fraction
from math import exp, fsum, lgamma
from pathlib import Path

import oracle
import pytest
from hypothesis import given
from hypothesis import strategies as st
from oracle import TEXTBOOK, itemsets_of, random_baskets, rules_of

import sqlminer
from sqlminer import SqlminerError

# Few items and few baskets make equal counts, and so ties, common.
small_baskets = st.lists(st.lists(st.integers(0, 5), min_size=1, max_size=7), min_size=2, max_size=14)


def check_condensed(run, baskets, min_count):
    counts = oracle.frequent(baskets, min_count)
    support = Fraction(min_count, len(baskets))
    with_empty = {**counts, frozenset(): len(baskets)}
    assert itemsets_of(run.itemsets(closed=True, min_support=support)) == {
        a: n for a, n in counts.items() if not any(a < b and n == m for b, m in counts.items())
    }
    assert itemsets_of(run.itemsets(maximal=True, min_support=support)) == {
        a: n for a, n in counts.items() if not any(a < b for b in counts)
    }
    assert itemsets_of(run.itemsets(generators=True, min_support=support)) == {
        a: n for a, n in counts.items() if not any(b < a and n == m for b, m in with_empty.items())
    }


def check_measures(run, baskets, min_count, confidence):
    counts = oracle.frequent(baskets, min_count)
    result = run.rules(min_confidence=confidence, measures="all")
    assert rules_of(result) == oracle.rules(counts, confidence)
    for row in result:
        for name, value in oracle.measures(counts, len(baskets), frozenset(row.lhs), frozenset(row.rhs)).items():
            assert row[name] == (None if value is None else pytest.approx(float(value), rel=1e-8, abs=1e-13)), name


def best_suggestions(counts, basket, confidence):
    best = {}
    for (lhs, rhs), count in oracle.rules(counts, confidence).items():
        for item in rhs - set(basket) if lhs <= set(basket) else ():
            best[item] = max(best.get(item, 0), count / counts[lhs])
    return best


@given(small_baskets, st.integers(1, 2))
def test_closed_maximal_and_generators(baskets, min_count):
    check_condensed(sqlminer.mine(baskets, min_count=1, rules=False), baskets, min_count)


@given(small_baskets, st.sampled_from([0, 0.3, 0.5, 0.8]))
def test_measures(baskets, confidence):
    check_measures(sqlminer.mine(baskets, min_count=1), baskets, 1, confidence)


@given(small_baskets, st.sampled_from([0.2, 0.5, 0.8]))
def test_non_redundant(baskets, confidence):
    counts, run = oracle.frequent(baskets, 1), sqlminer.mine(baskets, min_count=1, min_confidence=confidence)
    result = run.rules(non_redundant=True)
    assert set(rules_of(result)) == {
        rule for rule in oracle.rules(counts, confidence) if oracle.improvement(counts, *rule) > 0
    }


@pytest.mark.slow
@given(small_baskets, st.sampled_from(["count", "lift", "confidence", "conviction"]), st.integers(1, 9))
def test_costly_measures_of_only_the_first_rules(baskets, sort, limit):
    run = sqlminer.mine(baskets, min_count=1, max_length=3)
    options = {"measures": "fisher_p,improvement", "value": "2", "sort": sort}
    every, first = run.rules(**options).fetch(), run.rules(limit=limit, **options)
    assert (first.preview(), first.total, first.fetch()) == (every[:limit], len(every), every[:limit])


@pytest.mark.slow
@given(st.integers(0, 10**6), st.sampled_from([None, "bonferroni", "bh"]), st.sampled_from([0.01, 0.3]))
def test_significant(seed, adjust, alpha):
    baskets = [*random_baskets(seed, 120, items=6), *[[4, 5]] * 20]
    counts = oracle.frequent(baskets, 8)
    p = {
        (lhs, rhs): oracle.fisher_p(count, counts[lhs], counts[rhs], len(baskets))
        for (lhs, rhs), count in oracle.rules(counts, 0.3).items()
        if count >= 10
    }
    within_share = [value for place, value in enumerate(sorted(p.values()), 1) if value <= alpha * place / len(p)]
    cutoff = {None: alpha, "bonferroni": alpha / len(p), "bh": max(within_share, default=-1)}[adjust]
    run = sqlminer.mine(baskets, min_count=8, min_confidence=0.3)
    found = run.rules(significant=True, alpha=alpha, adjust=adjust, where="count >= 10")
    assert set(rules_of(found)) == {rule for rule in p if p[rule] <= cutoff}


@pytest.mark.sampled
@pytest.mark.parametrize("both", [298_900, 300_000, 300_900, 303_000])
@pytest.mark.slow
def test_fisher_with_millions_of_transactions(duck, both):
    n, x, y = 2_000_000, 1_000_000, 600_000
    duck.engine.run(
        f"""CREATE TABLE large AS SELECT range AS tid, 'x' AS item FROM range({x})
        UNION ALL SELECT range, 'y' FROM range({x - both}, {x - both + y})
        UNION ALL SELECT range, NULL FROM range({x}, {n})"""
    )

    def log_comb(a, b):
        return lgamma(a + 1) - lgamma(b + 1) - lgamma(a - b + 1)

    tail = fsum(exp(log_comb(y, k) + log_comb(n - y, x - k) - log_comb(n, x)) for k in range(both, both + 9000))
    [rule] = duck.mine("large", min_count=1, min_confidence=0).rules(lhs="x", measures="fisher_p").fetch()
    assert rule.fisher_p == pytest.approx(tail, rel=1e-6)


@given(
    st.integers(0, 10**6),
    st.sets(st.integers(0, 4), max_size=2),
    st.sets(st.integers(0, 4), max_size=2),
    st.booleans(),
)
def test_constraints(seed, lhs, rhs, stored):
    baskets = [*random_baskets(seed, 60, items=6), range(6)]
    counts, run = (
        oracle.frequent(baskets, 2),
        sqlminer.mine(baskets, min_count=2, min_confidence=0.1, rules=stored),
    )
    assert set(rules_of(run.rules(lhs=lhs, rhs=rhs, max_rhs=2, min_lift=1.25, min_support="3/61"))) == {
        (a, b)
        for (a, b), count in oracle.rules(counts, 0.1).items()
        if lhs <= a and rhs <= b and len(b) <= 2 and count >= 3 and 4 * count * 61 >= 5 * counts[a] * counts[b]
    }
    assert set(itemsets_of(run.itemsets(contains=rhs, min_length=2, max_length=3))) == {
        itemset for itemset in counts if rhs <= itemset and 2 <= len(itemset) <= 3
    }


@given(st.integers(0, 10**6), st.sets(st.integers(0, 5), min_size=1, max_size=4))
def test_recommend(seed, basket):
    baskets = [*random_baskets(seed, 80, items=6), range(6)]
    counts = oracle.frequent(baskets, 3)
    rows = sqlminer.mine(baskets, min_count=3, min_confidence=0.3).recommend(basket).fetch()
    assert {row.item: row.confidence for row in rows} == best_suggestions(counts, basket, 0.3)
    assert [row.confidence for row in rows] == sorted((row.confidence for row in rows), reverse=True)
    assert all(set(row.lhs) <= basket and counts[frozenset([*row.lhs, row.item])] == row.count for row in rows)


@given(small_baskets, st.sets(st.integers(0, 5), min_size=1))
def test_why_and_baskets(baskets, items):
    baskets = [*baskets, range(6)]
    counts, run = oracle.frequent(baskets, 3), sqlminer.mine(baskets, min_count=3)
    holders = [sorted(set(basket)) for basket in baskets if items <= set(basket)]
    [answer] = run.why(items).fetch()
    if all(subset in counts for subset in oracle.subsets(items, longest=len(items) - 1)):
        assert (answer.verdict, answer.count) == (
            "frequent" if len(holders) >= 3 else "infrequent",
            len(holders),
        )
    else:
        assert answer.verdict == "pruned"
        assert frozenset(answer.subset) < items
        assert frozenset(answer.subset) not in counts
    assert [row.items for row in run.baskets(items).fetch()] == holders


@pytest.mark.on_trino
def test_every_question_on_every_engine(every_engine):
    baskets = [[f"i{item}" for item in basket] for basket in random_baskets(5, 90, items=6)]
    rows = [(tid, item, tid % 3 + len(item)) for tid, basket in enumerate(baskets) for item in basket]
    baskets = [basket for basket in baskets if basket]
    table = every_engine.load(rows, ("tid", "item", "price"))
    counts, run = oracle.frequent(baskets, 7), every_engine.mine(table, min_count=7)
    check_condensed(run, baskets, 8)
    check_measures(run, baskets, 7, 0.3)
    assert [row[:2] for row in run.rules(measures="fisher_p").preview(2)] == [row[:2] for row in run.rules().preview(2)]
    assert len(run.rules(rhs="i0", adjust="bh", alpha=1)) == sum("i0" in rhs for _, rhs in oracle.rules(counts, 0.5))

    holders = {tid for tid, item, _ in rows if item == "i3"} & {tid for tid, item, _ in rows if item == "i0"}
    assert [row.tid for row in run.baskets("i3", "i0").fetch()] == sorted(holders)
    assert run.why("i3", "i0").fetch()[0].count == len(holders)
    [valued] = run.rules(lhs="i3", rhs="i0", max_lhs=1, max_rhs=1, value="price * 2").fetch()
    assert valued.value == sum(2 * price for tid, item, price in rows if tid in holders and item in ("i3", "i0"))

    carts = [["i3"], ["i1", "i2"], ["unknown"]]
    scored = run.recommend(table=every_engine.load_baskets(carts), top=9).fetch()
    assert {(row.tid, row.item): row.confidence for row in scored} == {
        (tid, item): best
        for tid, cart in enumerate(carts)
        for item, best in best_suggestions(counts, cart, 0.5).items()
    }
    assert run.rules().to_arrow().to_pylist() == [dict(row) for row in run.rules().fetch()]
    assert f"of {len(counts)} itemsets" in repr(run.itemsets(limit=2))
    assert "candidates_3" in run.sql(level=3)
    joined = run.sql(level=3, explore=True).split(";")[0]
    assert len(every_engine.engine.rows(joined)) == run.levels().fetch()[2].joined


def test_a_changed_source_is_not_mixed_with_old_counts(quick_engine):
    table = quick_engine.load_baskets(TEXTBOOK)
    run = quick_engine.mine(table, min_count=2)
    # Every item keeps its count, and n stays.
    quick_engine.change(table, "tid = 2", "tid = 1 AND item = 4")
    for question in (lambda: run.why(3, 4), lambda: run.baskets(4), lambda: run.rules(value="1")):
        with pytest.raises(SqlminerError, match="has changed"):
            question()
    assert run.why(1, 2).fetch()[0].count == 4


def test_recommend_reads_a_file_as_mine_does():
    carts = [["1", "5"], ["4"], ["1", "3"], ["5"]]
    Path("carts.dat").write_text("\n".join(map(" ".join, carts)))
    run = sqlminer.mine(TEXTBOOK, min_count=2)
    expected = [(tid, row.item) for tid, cart in enumerate(carts, 1) for row in run.recommend(cart)]
    scored = run.recommend(table="carts.dat", layout="baskets")
    assert [row[:3:2] for row in scored] == [row[:3:2] for row in run.recommend(table=carts)] == expected
    with pytest.raises(SqlminerError, match="not overwritten"):
        scored.write("carts.dat", "csv")


@pytest.mark.parametrize("question", [{"lhs": [1, 2]}, {"max_lhs": 2}, {"rhs": [1, 2]}])
def test_rules_beyond_max_length_are_refused(question):
    with pytest.raises(SqlminerError, match="--max-length"):
        sqlminer.mine(TEXTBOOK, min_count=2, max_length=2).rules(**question)


def test_a_question_beyond_the_run_says_what_to_run_again():
    run = sqlminer.mine(TEXTBOOK, min_count=2, max_length=2)
    for question in ({"closed": True}, {"maximal": True, "max_length": 2}, {"min_length": 3}):
        with pytest.raises(SqlminerError, match="--max-length"):
            run.itemsets(**question)
    with pytest.raises(SqlminerError, match=r"--min-support 0\.1"):
        run.rules(min_support=0.1)
    assert len(run.itemsets(closed=True, max_length=1)) == 3
    assert run.why(1, 2, 3).fetch()[0].verdict == "too long"
    assert len(sqlminer.mine(TEXTBOOK, min_count=2, max_length=4).itemsets(maximal=True)) == 3


def test_unknown_names_get_a_suggestion():
    run = sqlminer.mine([["whole milk", "yogurt"]], min_count=1)
    with pytest.raises(SqlminerError, match="Did you mean 'yogurt'"):
        run.rules(rhs="yoghurt")
    with pytest.raises(SqlminerError, match="Did you mean 'whole milk'"):
        run.itemsets(contains="milk")
    with pytest.raises(SqlminerError, match="Did you mean 'jaccard'"):
        run.rules(measures="jacard")


def test_sorting_and_where_use_any_measure():
    run = sqlminer.mine(random_baskets(6, 200), min_count=5)
    p = [row.fisher_p for row in run.rules(sort="fisher_p", where="jaccard > 0.1").fetch()]
    assert p == sorted(p)
    assert 0 < len(p) == sum(row.jaccard > 0.1 for row in run.rules(measures="jaccard").fetch())
