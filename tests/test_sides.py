"""Choosing rules by their sides, and mining for them alone, against brute force."""

from pathlib import Path

import oracle
import pytest
from conftest import SHOP
from hypothesis import example, given, settings
from hypothesis import strategies as st
from oracle import itemsets_of, random_baskets, rules_of
from servers import lines
from test_mining import PLANS

import sqlminer
from sqlminer import LimitError, Plan, SqlminerError, UsageError
from sqlminer.model.sides import SidePatterns

NAMES = ["a1", "b1", "a2", "c1", "b2", "a3", "c2", "d"]
FLAGS = [f"{side}{kind}" for side in ("lhs", "rhs") for kind in ("", "_any", "_only")]
some_flags = st.dictionaries(
    st.sampled_from(FLAGS),
    st.lists(st.sampled_from([*NAMES[:5], "a*", "b*", "*1", "*2"]), min_size=1, max_size=2, unique=True),
    min_size=1,
    max_size=2,
).filter(lambda flags: not SidePatterns(**flags).sides.map(lambda some: oracle.matches(NAMES, some)).clash())
TARGETS = [{"rhs": ["b1"]}, {"lhs_only": ["a*"], "rhs_any": ["b1", "c*"]}]


def named_baskets(seed, size):
    return [[NAMES[item] for item in basket] for basket in [*random_baskets(seed, size, len(NAMES)), range(len(NAMES))]]


def check(run, counts, flags, confidence):
    assert rules_of(run.rules()) == oracle.rules_for(counts, confidence, flags)
    assert itemsets_of(run.itemsets()) == oracle.wanted(counts, flags)


@pytest.mark.slow
@pytest.mark.sampled
@pytest.mark.parametrize("plan", PLANS, ids=str)
@settings(max_examples=2)
@example(seed=1, size=600, flags=TARGETS[0])
@example(seed=2, size=130, flags=TARGETS[1])
@given(seed=st.integers(0, 10**6), size=st.sampled_from([70, 130, 600]), flags=some_flags)
def test_a_constrained_run_is_the_filtered_one_on_each_counting_path(plan, seed, size, flags):
    baskets = named_baskets(seed, size)
    with sqlminer.mine(baskets, min_count=size // 60, min_confidence=0.1, plan=plan, **flags) as run:
        check(run, oracle.frequent(baskets, size // 60), flags, 0.1)


@pytest.mark.slow
@given(st.integers(0, 10**6), some_flags, st.sampled_from([0.1, 0.4]), st.sampled_from([None, None, 2, 3]))
def test_asking_and_mining_give_the_same_rules(seed, flags, confidence, max_length):
    baskets = named_baskets(seed, 60)
    counts, options = oracle.frequent(baskets, 2, max_length), {"min_count": 2, "max_length": max_length}
    run = sqlminer.mine(baskets, min_confidence=0.3, **options, **flags)
    check(run, counts, flags, 0.3)
    expected = oracle.rules_for(counts, confidence, flags)
    assert rules_of(run.rules(min_confidence=confidence)) == expected
    assert set(rules_of(run.rules(min_confidence=confidence, non_redundant=True))) == {
        rule for rule in expected if oracle.improvement(counts, *rule) > 0
    }
    if not max_length:
        whole = sqlminer.mine(baskets, min_confidence=0.3, **options)
        assert rules_of(whole.rules(min_confidence=confidence, **flags)) == expected


@pytest.mark.not_on_spark
def test_a_lone_target_on_each_engine(every_engine):
    check_segments_and_labels(every_engine, TARGETS[0])


def test_several_targets_with_segments_and_labels(quick_engine):
    check_segments_and_labels(quick_engine, TARGETS[1])


def check_segments_and_labels(warehouse, flags):
    stores = {store: named_baskets(seed, 60) for seed, store in enumerate(["north", None])}
    rows = [(*line, store) for store, baskets in stores.items() for line in lines(baskets)]
    table = warehouse.load(
        [(tid, item and NAMES.index(item), store) for tid, item, store in rows], ("tid", "item", "store")
    )
    options = {"min_count": 4, "min_confidence": 0.3, "max_length": 3, "by": "store", "labels": dict(enumerate(NAMES))}
    run = warehouse.mine(table, **options, **flags)
    for store, baskets in stores.items():
        counts = oracle.frequent(baskets, 4, max_length=3)
        assert rules_of(run.rules(segment=store or "")) == oracle.rules_for(counts, 0.3, flags)
    assert rules_of(run.rules(segment="", min_confidence=0.1)) == oracle.rules_for(counts, 0.1, flags)
    assert itemsets_of(run.itemsets(segment="")) == oracle.wanted(counts, flags)


@pytest.mark.parametrize("flags", [{"rhs": ["kind=a"]}, {"lhs": ["a1"]}, {"rhs_only": ["kind=*"]}], ids=str)
def test_a_hierarchy(flags):
    baskets, options = named_baskets(3, 80), {"min_count": 5, "hierarchy": {name: {"kind": name[0]} for name in NAMES}}
    everything = rules_of(sqlminer.mine(baskets, **options).rules())
    expected = {rule: count for rule, count in everything.items() if oracle.has_sides(rule, flags)}
    assert expected
    assert rules_of(sqlminer.mine(baskets, **options, **flags).rules()) == expected


@pytest.mark.parametrize("flags", [*TARGETS, {"lhs": ["a1"], "rhs": ["d"], "max_length": 3}], ids=str)
def test_the_levels_stay_inspectable(flags):
    baskets = named_baskets(1, 90)
    run, counts = sqlminer.mine(baskets, min_count=4, **flags), oracle.frequent(baskets, 4)
    for level in run.levels().fetch():
        k, joined = level.level, run.level(level.level, candidates=True).fetch()
        held = {frozenset(row[:k]): row.count for row in run.level(k).fetch()}
        assert held.items() <= counts.items()
        assert (len(joined), sum(row.pruned for row in joined), len(held)) == (
            level.joined,
            level.pruned,
            level.frequent,
        )


@pytest.mark.parametrize("flags", [{"rhs": "x"}, {"rhs_any": ["x", "y"]}, {"lhs_only": "x", "rhs_only": "y"}], ids=str)
def test_a_support_that_is_hopeless_for_the_table_works_for_a_target(flags):
    kit = [f"part {number}" for number in range(30)]
    baskets = [kit] * 9 + [["x", "y", "z"]] * 3 + [[*kit, "x"]] * 2 + [[*kit, "y"]] * 2
    with pytest.raises(LimitError):
        sqlminer.mine(baskets, min_count=3, max_rows=5000)
    assert len(sqlminer.mine(baskets, min_count=3, max_rows=5000, **flags).rules()) > 0


@pytest.mark.slow
@given(st.integers(0, 10**6), st.sampled_from(TARGETS) | some_flags, st.integers(1, 25))
def test_top_k_goes_by_the_wanted_itemsets(seed, flags, k):
    baskets = named_baskets(seed, 60)
    wanted = oracle.wanted(oracle.frequent(baskets, 1), flags)
    counts = sorted((count for itemset, count in wanted.items() if len(itemset) > 1), reverse=True)
    assert sqlminer.mine(baskets, top_k=k, rules=False, **flags).min_count == [*counts, *[1] * k][k - 1]


def test_a_chosen_threshold_suits_a_rare_target():
    baskets = [*random_baskets(3, 3000, items=30), *[[0, 7, "rare"]] * 6]
    baskets = [list(map(str, basket)) for basket in baskets]
    assert sqlminer.mine(baskets).min_count > 6
    assert len(sqlminer.mine(baskets, lhs="rare").rules()) == 5


@pytest.mark.slow
def test_the_source_is_read_from_one_snapshot_in_parts(duck):
    baskets = named_baskets(2, 300)
    run = duck.mine(duck.load_baskets(baskets), min_count=3, rhs="d", plan=Plan("masks", head=3, parts=3))
    check(run, oracle.frequent(baskets, 3), {"rhs": ["d"]}, 0.5)


def test_patterns(quick_engine):
    names = ["5% off", "5 a off", "a_b", "axb", "a!b", "st*r", "stir", "Mug", "two\nlines", "back\\slash", "it's"]
    run = quick_engine.mine(quick_engine.load_baskets([[name] for name in names]), min_count=1)

    def matching(pattern):
        return sorted(row.items[0] for row in run.itemsets(contains=pattern))

    assert matching("5%*") == ["5% off"]
    assert matching("a_*") == ["a_b"]
    assert matching("*!b") == ["a!b"]
    assert matching("st*r") == ["st*r"]
    assert matching("s*r") == ["st*r", "stir"]
    assert matching("t*s") == ["two\nlines"]
    assert matching("*\\*") == ["back\\slash"]
    assert matching("*'*") == ["it's"]
    with pytest.raises(SqlminerError, match=r"no item 'mu\*'. In another letter case it would match 1 item"):
        matching("mu*")


def test_a_pattern_matches_codes_and_labels_in_the_runs_own_case():
    baskets, labels = [[101, 202], [101, 203], [102, 203], [203]], {101: "Tea", 102: "Teapot", 202: "Jam"}
    run = sqlminer.mine(baskets, min_count=1, labels=labels)
    assert rules_of(run.rules(lhs="10*")) == rules_of(run.rules(lhs="Tea*")) != {}
    assert len(sqlminer.mine([["Tea", "JAM"]], min_count=1, ignore_case=True).rules(rhs="J*")) == 1
    assert len(sqlminer.mine(baskets, min_count=1, labels=labels, exclude="Tea*").itemsets()) == 2


def test_a_pattern_that_could_give_nothing_is_an_error():
    for options in ({"rhs": "z*"}, {"lhs_any": ["a", "z"]}, {"exclude": "z*"}):
        with pytest.raises(SqlminerError, match="no item 'z"):
            sqlminer.mine([["a", "b"]], min_count=1, **options)
    with pytest.raises(UsageError, match="--exclude leaves out 'a'"):
        sqlminer.mine([["a", "b"]], min_count=1, rhs="a", exclude="a")
    with pytest.raises(UsageError, match="'a' on both sides"):
        sqlminer.mine([["a", "b"]], min_count=1, lhs="a", rhs_only="a*")
    with pytest.raises(UsageError, match="is empty"):
        sqlminer.mine([["a", "b"]], min_count=1, rhs_only=[])


def test_a_label_that_two_codes_share_matches_both(quick_engine):
    table = quick_engine.load_baskets([[1, 3], [2, 3], [3]])
    run = quick_engine.mine(table, min_count=1, labels={1: "Tea", 2: "Tea", 3: "Jam"})
    assert (
        [row.lhs_codes for row in run.rules(lhs="Tea")] == [row.lhs_codes for row in run.rules(lhs="*ea")] == [[1], [2]]
    )
    with pytest.raises(SqlminerError, match=r"such as 'Tea \(1\)' or 'Tea \(2\)'"):
        run.why("Tea")


def test_what_a_constrained_run_did_not_count_is_refused():
    baskets = named_baskets(1, 90)
    counts, run = oracle.frequent(baskets, 3), sqlminer.mine(baskets, min_count=3, min_confidence=0.1, rhs_only="b*")
    narrower = {"lhs": ["a1"], "rhs": ["b2"]}
    assert rules_of(run.rules(**narrower)) == oracle.rules_for(counts, 0.1, narrower | {"rhs_only": ["b*"]}) != {}
    whole = sqlminer.mine(baskets, min_count=3)
    assert itemsets_of(run.itemsets(closed=True)) == itemsets_of(whole.itemsets(closed=True, contains="b*"))
    assert "--rhs-only 'b*'" in run.itemsets().notes[0]
    both = sqlminer.mine(baskets, min_count=3, lhs_only="a*", rhs_only="d")
    for question in (
        lambda: run.rules(rhs="a1"),
        lambda: run.rules(rhs_any=["b1", "a1"]),
        lambda: run.rules(rhs=["b1", "a1"]),
        lambda: run.itemsets(contains="a1"),
        lambda: run.compare(run, whole),
        lambda: both.rules(lhs="d"),
        lambda: both.itemsets(maximal=True),
    ):
        with pytest.raises(SqlminerError, match="was mined for --"):
            question()


def test_why_explains_what_was_not_counted():
    baskets = [["a", "b"]] * 4 + [["a", "x"]] * 3 + [["b", "x"], ["a", "b", "x"]]
    run = sqlminer.mine(baskets, min_count=3, rhs="x")
    verdicts = {items: run.why(list(items)).fetch()[0] for items in ("a", "ab", "ax", "bx", "abx")}
    assert {items: (row.verdict, row.count) for items, row in verdicts.items()} == {
        "a": ("frequent", 8),
        "ab": ("not wanted", 5),
        "ax": ("frequent", 4),
        "bx": ("infrequent", 2),
        "abx": ("pruned", None),
    }
    assert verdicts["abx"].subset == ["b", "x"]
    assert "--rhs x" in verdicts["ab"].explanation


def test_an_empty_constrained_run_says_what_would_give_something():
    baskets = [["a", "b"]] * 4 + [["a", "x"]] * 2 + [["y"]]
    assert "--min-count 2." in sqlminer.mine(baskets, min_count=3, rhs="x").notes[0]
    assert "--min-confidence 0.333." in sqlminer.mine(baskets, min_count=2, rhs="x").notes[0]
    assert "no threshold would help" in sqlminer.mine(baskets, min_count=1, rhs="y").notes[0]


@pytest.mark.slow
def test_a_run_for_a_target_is_stored_beside_the_whole_one(cli):
    cli("mine", SHOP, "--min-support", "1%")
    done = cli("mine", SHOP, "--min-support", "1%", "--rhs", "butter", "--lhs-only", "*")
    assert "Mined for --lhs-only '*' --rhs butter" in done.stderr
    cli("rules", "shop.duckdb", "-o", "mined.csv")
    cli("rules", "shop.duckdb", "--run", "shop", "--rhs", "butter", "-o", "asked.csv")
    assert Path("mined.csv").read_text() == Path("asked.csv").read_text()
