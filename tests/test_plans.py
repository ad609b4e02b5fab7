"""What the cost model chooses, and the cases that only wide or large inputs reach."""

import random
from dataclasses import replace

import duckdb
import oracle
import pytest
from hypothesis import given
from hypothesis import strategies as st
from oracle import itemsets_of, random_baskets

import sqlminer
from sqlminer import Plan
from sqlminer.engines.dialects import DUCKDB
from sqlminer.mining import planner, search
from sqlminer.mining.levels import Levels

ZIPF = "floor(1500 ^ ((hash(range) % 100000) / 100000))::INT"


def steps_of(run):
    return [step for (step,) in run.stored.ask("query/all", table=run.stored.tables["statements"], columns=["step"])]


@pytest.fixture
def plans(monkeypatch):
    """How each trial and run counted."""
    made, counting = [], Levels.counting
    monkeypatch.setattr(Levels, "counting", lambda levels: made.append(counting(levels)) or made[-1])
    return made


@pytest.mark.parametrize("head", [56, 64])
@pytest.mark.slow
def test_every_bit_of_three_slabs(quick_engine, head):
    draw = random.Random(head)
    others = [draw.sample(range(1, 150), 2) for _ in range(1500)]
    # Item 0 is the rarest, and has all the others for partners.
    baskets = [[0, *pair] for pair in others] * 2 + [[item] for item in range(1, 150)] * 3
    table = quick_engine.load_baskets(baskets)
    run = quick_engine.mine(table, min_count=3, rules=False, order="name", plan=Plan("masks", "masks", head=head))
    assert itemsets_of(run.itemsets()) == oracle.frequent(baskets, 3)
    assert "mask_2" in run.sql()
    assert len(run.level(3)) > 20


@pytest.mark.slow
def test_a_large_table_takes_masks_and_more_parts_in_less_memory(duck):
    duck.engine.run(f"CREATE TABLE large AS SELECT range // 6 AS tid, {ZIPF} AS item FROM range(1200000)")
    run = duck.mine("large", min_count=300, rules=False, memory_limit="80MB")
    assert {"transposed_1", "transposed_2"} <= set(steps_of(run))
    found = itemsets_of(run.itemsets())
    assert found == itemsets_of(duck.mine("large", min_count=300, rules=False, plan=Plan("baskets")).itemsets())
    assert max(map(len, found)) > 3


@pytest.mark.parametrize("engine", ["duck", "postgres"])
def test_the_cost_model_takes_masks_on_each_engine_that_gains(request, engine, monkeypatch):
    quick_engine = request.getfixturevalue(engine)
    kind = type(quick_engine.engine)
    assert kind.costs.masks_from
    monkeypatch.setattr(kind, "costs", replace(kind.costs, masks_from=1))
    baskets = random_baskets(1, 4000, items=70)
    run = quick_engine.mine(quick_engine.load_baskets(baskets), min_count=12, rules=False)
    assert "transposed_1" in steps_of(run)
    assert itemsets_of(run.itemsets()) == oracle.frequent(baskets, 12)


def test_levels_whose_counts_are_all_inferred_need_no_covers(quick_engine):
    baskets = [range(6)] * 3 + [[0, 1], [0, 2], [1, 2], [0], [1], [2]]
    run = quick_engine.mine(quick_engine.load_baskets(baskets), min_count=3, rules=False)
    assert [step for step in steps_of(run) if step.startswith("covers")][-1] == "covers_2"
    assert itemsets_of(run.itemsets()) == oracle.frequent(baskets, 3)
    assert [level.candidates for level in run.levels()] == [6, 15, 20, 15, 6, 1]


@pytest.mark.parametrize("head", [0, 65])
def test_a_mask_has_1_to_64_head_items(head):
    with pytest.raises(sqlminer.UsageError, match="from 1 to 64"):
        Plan("masks", head=head)


def test_flat_data_is_hashed_into_buckets_and_takes_no_masks(monkeypatch):
    monkeypatch.setattr(planner, "_PAIRS_IN_CACHE", 100_000)
    draw = random.Random(1)
    baskets = [draw.sample(range(3000), 12) for _ in range(6000)] + [[1, 2, 3]] * 8
    run = sqlminer.mine(baskets, min_count=8, rules=False)
    assert "buckets" in steps_of(run)
    assert "tail_pairs" not in steps_of(run)
    assert itemsets_of(run.itemsets(max_length=2)) == oracle.frequent(baskets, 8, max_length=2)
    assert itemsets_of(run.itemsets(min_length=3)) == {frozenset([1, 2, 3]): 8}


def test_too_many_partners_are_projected_by_a_sort():
    baskets = [[0, item, item + 1] for item in range(1, 300)] * 2
    baskets += [basket[1:] for basket in baskets]
    run = sqlminer.mine(baskets, min_count=2, rules=False, order="name", plan=Plan("masks"))
    assert steps_of(run).count("baskets") == 2
    assert itemsets_of(run.itemsets()) == oracle.frequent(baskets, 2)


@pytest.mark.slow
def test_few_baskets_with_many_pairs_are_shared_among_threads(plans):
    draw = random.Random(1)
    baskets = [[0, *draw.sample(range(1, 400), 20)] for _ in range(6000)]
    pairs = oracle.frequent([basket[1:] for basket in baskets], 25, max_length=2)
    for plan in Plan("baskets", "projected"), Plan("masks", "masks"):
        run = sqlminer.mine(baskets, min_count=25, rules=False, plan=plan)
        found = itemsets_of(run.itemsets(contains=0, min_length=2))
        assert found == {items | {0}: count for items, count in pairs.items()}
        assert len(run.level(3)) > 0
    assert [(plan.scans, plan.in_array) for plan in plans] == [(4, True)] * 2


@pytest.mark.parametrize("plan", [Plan("masks", head=3, parts=3), Plan("covers", "whole")], ids=str)
def test_baskets_are_numbered_inside_a_callers_transaction(duck, plan):
    baskets = random_baskets(1, 700)
    table = duck.load_baskets(baskets)
    duck.engine.run("BEGIN")
    assert itemsets_of(duck.mine(table, min_count=6, plan=plan).itemsets()) == oracle.frequent(baskets, 6)


def test_text_tids_are_hashed_only_if_that_keeps_them_apart(duck, monkeypatch):
    table = duck.load([("a", 1), ("a", 2), ("b", 1), ("c", 2), ("C", 3), ("", 1)])
    expected = oracle.frequent([[1, 2], [1], [2], [3]], 1)
    run = duck.mine(table, min_count=1)
    assert "GROUP BY hash(" in run.sql()
    assert itemsets_of(run.itemsets()) == expected

    folded = sqlminer.mine(duck.connection, query=f"SELECT tid COLLATE NOCASE AS tid, item FROM {table}", min_count=1)
    assert itemsets_of(folded.itemsets()) == oracle.frequent([[1, 2], [1], [2, 3]], 1)

    monkeypatch.setattr(DUCKDB.macros, "hash", lambda values: f"hash({values[0]}) % 2")
    assert itemsets_of(duck.mine(table, min_count=1).itemsets()) == expected


@given(seed=st.integers(0, 10**6), wanted=st.integers(1, 40))
@pytest.mark.slow
def test_the_probe_never_raises_a_threshold_too_far(monkeypatch, seed, wanted):
    monkeypatch.setattr(search, "_ITEMS_IN_PROBE", 3)
    baskets = [*random_baskets(seed, 90, items=60), [0, 1]]
    counts = sorted((count for itemset, count in oracle.frequent(baskets, 1).items() if len(itemset) > 1), reverse=True)
    assert sqlminer.mine(baskets, top_k=wanted, rules=False).min_count == counts[wanted - 1]


def test_the_probe_on_each_engine(every_engine, monkeypatch):
    monkeypatch.setattr(search, "_ITEMS_IN_PROBE", 3)
    baskets = random_baskets(2, 200, items=20)
    counts = sorted(count for itemset, count in oracle.frequent(baskets, 1).items() if len(itemset) == 2)
    run = every_engine.mine(every_engine.load_baskets(baskets), top_k=2, max_length=2, rules=False)
    assert run.min_count == counts[-2]


def test_pairs_set_no_floor_for_a_run_of_single_items():
    assert sqlminer.mine([range(600)] * 120 + [[1000]] * 7, max_length=1).min_count < 7


@pytest.mark.parametrize("items", [range(3600), range(5000, 8600)], ids=["shared", "their own"])
def test_choosing_a_threshold_never_lists_the_pairs_of_huge_baskets(plans, items):
    with duckdb.connect() as connection:
        connection.execute(
            f"""CREATE TABLE orders AS SELECT range // 3 AS tid, {ZIPF} AS item FROM range(30000)
            UNION ALL SELECT -1 - a.range, b.range FROM range(25) AS a, range({items.start}, {items.stop}) AS b"""
        )
        assert sqlminer.mine(connection, rules=False).min_count > 25
    probe, *later = plans
    assert probe.radix < 700
    assert all(plan.long_basket or plan.radix < 700 for plan in later)
