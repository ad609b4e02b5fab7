"""The further ways to cut, measure and sort an answer, and what an empty one says."""

import random
import re
import shlex
from math import log

import oracle
import pytest
from conftest import ROOT, SHOP
from hypothesis import given
from hypothesis import strategies as st
from oracle import itemsets_of, random_baskets, rules_of

import sqlminer
from sqlminer import SqlminerError, UsageError

BASKETS = [[f"i{item}" for item in basket] for basket in random_baskets(5, 90, items=6) if basket]
COUNTS = oracle.frequent(BASKETS, 5)
AISLES = {f"i{item}": {"aisle": f"a{item // 2}", "floor": f"f{item // 4}"} for item in range(5)}


@pytest.fixture(scope="module")
def run():
    return sqlminer.mine(BASKETS, min_count=5, min_confidence=0.3)


def test_each_cut_on_each_engine(every_engine):
    rows = [(tid, item, tid % 7 or None, tid % 3 + 1) for tid, basket in enumerate(BASKETS) for item in set(basket)]
    table = every_engine.load(rows, ("tid", "item", "customer", "price"))
    run = every_engine.mine(table, min_count=5, min_confidence=0.3, max_length=3)
    counts = {itemset: count for itemset, count in COUNTS.items() if len(itemset) <= 3}
    holders = {itemset: [tid for tid, basket in enumerate(BASKETS) if itemset <= set(basket)] for itemset in counts}
    customers = {itemset: len({tid % 7 for tid in tids} - {0}) for itemset, tids in holders.items()}

    bundles = run.itemsets(value="price", distinct="Customer", exclude="*4", sort="value", ascending=True).fetch()
    assert {frozenset(row.items): (row.value, row.distinct) for row in bundles} == {
        itemset: (sum(len(itemset) * (tid % 3 + 1) for tid in tids), customers[itemset])
        for itemset, tids in holders.items()
        if "i4" not in itemset
    }
    assert [row.value for row in bundles] == sorted(row.value for row in bundles)

    first = run.itemsets(value="price", min_length=2, limit=3)
    commonest = sorted(
        (items for items in counts if len(items) > 1), key=lambda items: (-counts[items], len(items), sorted(items))
    )
    assert [(frozenset(row.items), row.value) for row in first] == [
        (items, sum(len(items) * (tid % 3 + 1) for tid in holders[items])) for items in commonest[:3]
    ]
    assert first.total == len(commonest)

    formulas = ["Share=count / n", "each=share * n / distinct"]
    found = run.rules(distinct="customer", measure=formulas, where="distinct < 6", sort="Share", one_per_itemset=True)
    expected = {lhs | rhs for lhs, rhs in oracle.rules(counts, 0.3) if customers[lhs | rhs] < 6}
    assert sorted((sorted(row.lhs + row.rhs), row.Share, row.each) for row in found) == sorted(
        (sorted(items), counts[items] / len(BASKETS), pytest.approx(counts[items] / customers[items]))
        for items in expected
    )
    assert expected
    [top] = run.top_rules(1).fetch()
    assert top.lift > 1
    assert "--min-lift" in run.rules(min_lift=50).notes[0]


def test_across_on_each_engine(every_engine):
    run = every_engine.mine(every_engine.load_baskets(BASKETS), min_count=20, max_length=3, hierarchy=AISLES)

    def floors(side):
        items = (item for item, own in AISLES.items() for name in side if name in (item, *map("=".join, own.items())))
        return {AISLES[item]["floor"] for item in items}

    everything = rules_of(run.rules())
    expected = {rule for rule in everything if not floors(rule[0]) & floors(rule[1])}
    assert set(rules_of(run.rules(across="Floor"))) == expected
    assert 0 < len(expected) < len(everything)


def test_across_needs_a_column_of_the_hierarchy(run):
    with pytest.raises(SqlminerError, match="Mine again with --hierarchy"):
        run.rules(across="aisle")
    rolled = sqlminer.mine(BASKETS, min_count=5, min_confidence=0, hierarchy=AISLES, roll_up="aisle", exclude="i5")
    assert all("a2" in (*row.lhs, *row.rhs) for row in rolled.rules(across="floor"))
    assert len(rolled.rules(across="floor", max_lhs=1, max_rhs=1)) == 4
    with pytest.raises(SqlminerError, match=r"no column 'shelf' for --across\. The columns are aisle, floor"):
        rolled.rules(across="shelf")


@pytest.mark.parametrize("confidence", [0.1, 0.4])
def test_exclude(run, confidence):
    kept = {itemset: count for itemset, count in COUNTS.items() if not itemset & {"i0", "i3"}}
    assert rules_of(run.rules(exclude=["i0", "*3"], min_confidence=confidence)) == oracle.rules(kept, confidence)
    assert itemsets_of(run.itemsets(exclude=["i0", "*3"])) == kept
    suggested = run.recommend("i0", "i2", exclude="i0", min_confidence=confidence).fetch()
    assert suggested == run.recommend("i2", exclude="i0", min_confidence=confidence).fetch() != []
    assert "i0" not in [row.item for row in suggested]


def test_patterns_with_many_matches():
    baskets = [[f"a{number}", f"b{number % 25}", "c"] for number in range(50)]
    run, counts = sqlminer.mine(baskets, min_count=1, layout="baskets"), oracle.frequent(baskets, 1)
    for confidence in (0.5, 0.02):
        flags = {"lhs_only": ["a*", "c"], "rhs": ["b*"]}
        assert rules_of(run.rules(min_confidence=confidence, **flags)) == oracle.rules_for(counts, confidence, flags)
        assert len(run.rules(min_confidence=confidence, exclude="a*")) == (25 if confidence == 0.5 else 50)


@given(st.sampled_from(["lift", "confidence", "fisher_p", "count"]), st.booleans(), st.booleans())
def test_one_per_itemset_is_the_first_in_the_order(run, sort, ascending, significant):
    options = {"sort": sort, "ascending": ascending, "significant": significant, "alpha": 0.3}
    rows, firsts = run.rules(**options).fetch(), {}
    for row in rows:
        firsts.setdefault(frozenset(row.lhs + row.rhs), row)
    assert run.rules(one_per_itemset=True, **options).fetch() == list(firsts.values())
    values = [row[sort] for row in rows]
    assert values == sorted(values, reverse=not ascending and sort != "fisher_p")
    assert run.rules(measures="fisher_p", **options).preview(3)[0][:3] == rows[0][:3]


def test_one_households_habit_is_told_from_a_rule(cli):
    lines = [(tid, item, "ann") for tid in range(20) for item in ("gin", "lime")]
    lines += [(tid, item, f"c{tid}") for tid in range(20, 40) for item in ("tea", "milk")]
    rows = "tid,item,customer\n" + "".join(",".join(map(str, line)) + "\n" for line in lines)
    cli("mine", "-", "--min-count", 5, input=rows)
    shown = cli(
        "rules", "baskets.duckdb", "--distinct", "customer", "--where", "distinct>=5", "--sort", "distinct"
    ).stdout
    assert "tea" in shown
    assert "gin" not in shown


@pytest.mark.parametrize(("lhs", "usual", "confidence"), [(0.3, 0.3, 0.5), (0.02, 0.03, 0.9), (0.05, 0.5, 0.8)])
def test_the_intervals_hold_the_truth_about_95_times_in_100(lhs, usual, confidence):
    draw, n, held = random.Random(1), 600, []
    shares = [lhs * confidence, lhs * (1 - confidence), usual - lhs * confidence]
    for _ in range(300):
        cells = draw.choices(range(4), [*shares, 1 - sum(shares)], k=n)
        both, left, right = map(cells.count, range(3))
        low, high, lift_low, lift_high = oracle.intervals(both, both + left, both + right, n).values()
        held.append((low <= confidence <= high, lift_low <= confidence / usual <= lift_high))
    assert all(0.92 < sum(column) / len(column) <= 0.995 for column in zip(*held, strict=True))


def test_each_recipe_in_the_manual(quick_engine):
    recipes = re.findall(r"^\| `(\w+)=([^`]+)` \|", (ROOT / "docs" / "measures.md").read_text(), re.MULTILINE)
    # x → y has the table 3 1 / 2 4. The others have empty cells, which must not raise an error.
    baskets = [["x", "y", "all"]] * 3 + [["x", "all"]] + [["y", "z", "all"]] * 2 + [["all"]] * 4
    run = quick_engine.mine(quick_engine.load_baskets(baskets), min_count=1, min_confidence=0)
    [row] = [row for row in run.rules(measure=dict(recipes)) if (row.lhs, row.rhs) == (["x"], ["y"])]
    assert {name: row[name] for name, _ in recipes} == pytest.approx(
        {
            "all_confidence": 3 / 5,
            "max_confidence": 3 / 4,
            "laplace": 4 / 6,
            "doc": 3 / 4 - 2 / 6,
            "relative_risk": (3 / 4) / (2 / 6),
            "yule_q": 5 / 7,
            "yule_y": (6**0.5 - 1) / (6**0.5 + 1),
            "kappa": (0.7 - 0.5) / (1 - 0.5),
            "gini": 0.4 * (9 + 1) / 16 + 0.6 * (4 + 16) / 36 - 0.5,
            "sebag": 3,
            "counterexample": 2 / 3,
            "j_measure": 0.3 * log(0.75 / 0.5) + 0.1 * log(0.25 / 0.5),
            "lerman": 1 / 2**0.5,
        }
    )


@pytest.mark.parametrize(
    ("measure", "message"),
    [
        ("count / n", "takes NAME=EXPR"),
        ('a"b=1', "takes NAME=EXPR"),
        ("Lift=1", "column 'Lift' already"),
        (["a=1", "A=2"], "column 'A' already"),
        ("a=price", "--measure cannot be used"),
        ("a=1) AS a; SELECT (1", "--measure cannot be used|one expression"),
    ],
)
def test_a_wrong_measure(run, measure, message):
    with pytest.raises(SqlminerError, match=message):
        run.rules(measure=measure)


@pytest.mark.parametrize(
    ("where", "flags"),
    [
        ("rhs = 'i1'", "--rhs i1"),
        ("lift > 1 AND 'i1' = LHS", "--lhs i1"),
        ("lhs IN ('i1', 'i2')", "--lhs-any i1 --lhs-any i2"),
        ("rhs LIKE '%1'", "--rhs '*1'"),
        ("rhs <> 'i1'", "--exclude i1"),
        ("rhs NOT IN (1, 2)", "--exclude 1 --exclude 2"),
        ("rhs = '{i1}'", "--rhs i1"),
        ("rhs = i1", "--lhs or --rhs"),
    ],
)
def test_a_slip_in_where_is_answered_with_the_flag(run, where, flags):
    with pytest.raises(SqlminerError, match=f"give {re.escape(flags)}"):
        run.rules(where=where)


def test_a_condition_on_a_whole_side_still_works(run):
    assert (
        len(
            {len(run.rules(where=where)) for where in ("rhs = ['i0']", "rhs = '[i0]'")}
            | {len(run.rules(rhs_only="i0"))}
        )
        == 1
    )
    with pytest.raises(UsageError, match="--contains i1"):
        run.itemsets(where="items = 'i1'")
    with pytest.raises(UsageError, match="needs --distinct"):
        run.rules(where="distinct > 1")
    assert len(run.rules(where="lift IS DISTINCT FROM 0 AND 'distinct > 1' <> ''")) == len(run.rules())


@pytest.mark.sampled
@pytest.mark.parametrize(
    ("question", "cause"),
    [
        ("rules --rhs tea --min-confidence 0.99", "--min-confidence 0.99"),
        ("rules --lhs tea --rhs milk", "--min-confidence 0.5"),
        ("rules --min-lift 500", "--min-lift 500"),
        ("rules --min-support 60%", "--min-support 0.6"),
        ("rules --min-support 60% --min-lift 500 --format csv", "passes --min-lift 500 and --min-support 0.6."),
        ("itemsets --min-length 9", "--min-length 9"),
        ("recommend apples --min-confidence 0.9", "--min-confidence 0.9"),
    ],
)
def test_the_advice_of_an_empty_answer_gives_something(cli, question, cause):
    cli("mine", SHOP, "--min-support", "1%", "--quiet", "--limit", 0)
    command, *flags = shlex.split(question)
    note = cli(command, "shop.duckdb", *flags).stderr
    assert cause in note.partition("would appear")[0]
    advice = [word for pair in re.findall(r"at (--[a-z-]+) ([\d.]*\d)", note) for word in pair]
    assert not cli(command, "shop.duckdb", *flags, *advice).stderr


def test_other_causes_of_an_empty_answer():
    baskets = [["a", "b"]] * 4 + [["a", "x"], ["c"], ["c"], ["c"], ["c"], ["gone", "a"]]
    run = sqlminer.mine(baskets, min_count=3, exclude="gone")
    assert "or with --rhs x and no threshold" in repr(run.rules(rhs="x"))
    assert "3 transactions or more" in run.recommend("c").notes[0]
    assert "3 transactions or more" in run.itemsets(contains="x").notes[0]
    assert "without --where" in run.rules(where="lift < 0")._repr_html_()
    assert (
        "without --significant and without --adjust" in run.rules(significant=True, adjust="bh", alpha=0.0001).notes[0]
    )
    assert "--exclude that left out 'gone'" in run.rules(lhs="gone").notes[0]
    assert "on both sides" in run.rules(lhs="a", rhs="a").notes[0]
    assert "without that target" in sqlminer.mine(baskets, min_count=3, rhs="b").recommend("b").notes[1]
    assert run.rules().notes == run.rules(limit=0).notes == []
