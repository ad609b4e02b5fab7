"""Refusals come early, a chosen threshold gives something, and advice can be followed."""

import random
from pathlib import Path

import oracle
import pytest
from conftest import SHOP
from hypothesis import given
from hypothesis import strategies as st
from oracle import TEXTBOOK, itemsets_of, random_baskets

import sqlminer
from sqlminer import LimitError, SqlminerError
from sqlminer.mining import levels

draw = random.Random(1)
KIT = list(range(100, 130))


def levels_before_refusal(mine, **options):
    done = []
    with pytest.raises(LimitError, match="would be at least"):
        mine(progress=done.append, **options)
    return sum(level.candidates for level in done)


@pytest.mark.not_on_spark
def test_one_long_itemset_proves_that_there_are_too_many(every_engine):
    table = every_engine.load_baskets([range(120)] * 3)
    assert levels_before_refusal(lambda **options: every_engine.mine(table, **options), min_count=2) < 10_000


@pytest.mark.parametrize(
    ("baskets", "options"),
    [
        ([range(29)] * 300, {"min_support": 0.5}),
        ([[item for item in range(45) if draw.random() < 0.96] for _ in range(500)], {"min_support": 0.3}),
        ([KIT] * 500 + random_baskets(1, 500), {"top_k": 10}),
        ([KIT] * 50, {"min_count": 5, "hierarchy": dict.fromkeys(KIT, "kit")}),
    ],
    ids=["equal", "dense", "top-k", "hierarchy"],
)
def test_a_hopeless_run_is_refused_while_it_is_small(baskets, options):
    assert levels_before_refusal(lambda **options: sqlminer.mine(baskets, **options), **options) < 400_000


@pytest.mark.slow
@given(seed=st.integers(0, 10**6), max_length=st.sampled_from([None, 4]), hierarchy=st.booleans())
def test_a_run_within_the_limit_is_never_refused(monkeypatch, seed, max_length, hierarchy):
    monkeypatch.setattr(levels, "_WORTH_LOOKING_AHEAD", 0)
    chance = random.Random(seed)
    baskets = [[0, *(item for item in range(1, 8) if chance.random() < 0.9)] for _ in range(20)]
    options = {"min_count": 8, "max_length": max_length, "rules": False, "layout": "baskets"}
    options["hierarchy"] = {0: "a", 1: "a", 2: "b"} if hierarchy else None
    run = sqlminer.mine(baskets, **options)
    just_enough = max(len(run.itemsets()), *(level.joined for level in run.levels()))
    assert len(sqlminer.mine(baskets, max_rows=just_enough, **options).itemsets()) == len(run.itemsets())


def test_equal_baskets_get_a_threshold_that_they_meet():
    run = sqlminer.mine([range(10)] * 200)
    assert len(run.itemsets()) == 1023


@pytest.mark.parametrize("popular", [[], [[1, 2]] * 90 + [[1], [2]] * 200], ids=["alone", "below a weak pair"])
def test_a_kit_is_mined_as_pairs(quick_engine, popular):
    baskets = [KIT] * 60 + [[7, 8]] * 20 + popular
    run = quick_engine.mine(quick_engine.load_baskets(baskets))
    assert itemsets_of(run.itemsets()) == oracle.frequent(baskets, run.min_count, max_length=2)
    assert len(run.rules(lhs=100)) == 29
    assert len(run.rules(lhs=7)) == 1
    assert "--max-length 2" in run.notes[0]


def test_a_kit_in_one_segment(duck):
    rows = [("a", tid, item) for tid in range(9) for item in KIT] + [
        ("b", tid, item) for tid in range(9) for item in (1, 2)
    ]
    run = duck.mine(duck.load(rows, ("store", "tid", "item")), by="store")
    assert (len(run.rules(segment="a")), len(run.rules(segment="b"))) == (870, 2)


def test_a_rare_pair_is_better_than_nothing():
    run = sqlminer.mine([[1, 2]] * 3 + [[item] for item in range(10, 300)])
    assert (run.min_count, len(run.rules())) == (3, 2)
    assert "may well be chance" in run.notes[0]


@pytest.mark.slow
def test_advice_does_not_repeat_what_was_given():
    assert "--min-count" not in sqlminer.mine([[1], [2]], min_count=1).notes[0]
    assert "--min-count 4 in place of --min-support" in sqlminer.mine(TEXTBOOK, min_support=0.6).notes[0]
    assert "--max-rhs" not in sqlminer.mine([range(10)] * 2, min_count=2, max_rows=2000, max_rhs=1).notes[0]
    with pytest.raises(LimitError) as refusal:
        sqlminer.mine([KIT] * 5, min_support=1)
    assert "--min-support" not in str(refusal.value)
    with pytest.raises(SqlminerError, match="as the only threshold"):
        sqlminer.mine(TEXTBOOK, min_support=0.1, min_count=3).rules(min_support=0.1)
    Path("lines.csv").write_text("a,b,c\n1,2,3\n1,4,5\n")
    with pytest.raises(SqlminerError, match=r"Give --tid\. "):
        sqlminer.mine("lines.csv", item="b")


def test_rules_that_are_too_many_are_not_written_as_itemsets(cli):
    done = cli("mine", "-", "--min-count", 2, "--max-rows", 700, "-o", "rules.csv", input="1 2 3 4 5 6 7\n" * 2, code=1)
    assert "too many" in done.stderr
    assert not Path("rules.csv").exists()
    assert len(sqlminer.open("baskets.duckdb").itemsets()) == 127


def test_the_first_screen_claims_no_total_that_it_lacks(cli):
    assert "of the run's 791 rules." in cli("mine", SHOP, "--min-support", "1%", "--limit", 3).stdout
    assert repr(sqlminer.open("shop.duckdb").top_rules(3)).endswith("\n3 rules")
    assert "--rules / --no-rules" in cli("mine", "--help").stdout


def test_questions_on_many_segments(quick_engine):
    rows = [
        (store, tid, item)
        for store in range(60)
        for tid in range(3)
        for item in ("a", "b", "c")[: 3 - tid * (store % 2)]
    ]
    run = quick_engine.mine(quick_engine.load(rows, ("store", "tid", "item")), by="store", min_count=2)
    answers = run.why("a", "c")
    assert [(row.verdict, row.subset) for row in answers] == [("frequent", None), ("pruned", ["c"])] * 30
    assert answers.sql.count("SELECT") < 20
    assert len(run.rules(lhs="a", rhs="b", min_confidence=0)) == 30 * 3 + 30
    assert len(run.itemsets(contains=["a", "c"])) == 30 * 2
