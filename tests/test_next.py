"""mine --next: rules from an order to the same customer's next one."""

from pathlib import Path

import oracle
import pytest
from hypothesis import given
from hypothesis import strategies as st
from oracle import by_rule, next_rules, order_pairs, random_orders, rules_of
from pytest import approx

import sqlminer
from sqlminer import SqlminerError, UsageError

COLUMNS = ("tid", "item", "who", "day")
NEXT = {"next": True, "customer": "who", "time": "day"}
HABITS = """tid,item,who,day
1,printer,ann,2026-01-05
1,tea,ann,2026-01-05
2,ink,ann,2026-02-01
2,tea,ann,2026-02-01
9,printer,bo,2026-01-09
10,ink,bo,2026-01-09
11,tea,,2026-01-10
12,tea,cy,2026-01-11
13,tea,cy,
14,tea,cy,2026-03-01
"""


def pair(lhs, rhs):
    return frozenset([lhs]), frozenset([rhs])


@pytest.fixture
def habits():
    Path("habits.csv").write_text(HABITS)
    return sqlminer.mine("habits.csv", **NEXT, min_count=2)


@pytest.mark.slow
@given(seed=st.integers(0, 10**6), min_count=st.integers(2, 6), confidence=st.sampled_from([0.125, 0.75]))
def test_rules_at_any_confidence(seed, min_count, confidence):
    lines = random_orders(seed, 50)
    run, pairs = sqlminer.mine(lines, columns=COLUMNS, **NEXT, min_count=min_count), order_pairs(lines)
    assert run.transactions == len(pairs)
    assert rules_of(run.rules()) == next_rules(pairs, min_count, 0.5)
    assert rules_of(run.rules(min_confidence=confidence)) == next_rules(pairs, min_count, confidence)


def test_mining_and_validating_on_every_engine(every_engine):
    old, new = random_orders(1, 60, items=3), random_orders(2, 40)
    run = every_engine.mine(every_engine.load(old, COLUMNS), **NEXT, min_count=5, max_length=2)
    found = by_rule(
        run.validate(every_engine.load(new, COLUMNS)), "count", "new_count", "new_support", "new_confidence"
    )
    wanted = {rule: n for rule, n in next_rules(order_pairs(old), 5, 0.5).items() if sum(map(len, rule)) == 2}
    assert found.keys() == wanted.keys() != set()
    for (lhs, rhs), row in found.items():
        sides = {(False, item) for item in lhs}, {(True, item) for item in rhs}
        assert row == approx((wanted[lhs, rhs], *oracle.figures(order_pairs(new), *sides)[:3]))


@pytest.mark.sampled
@pytest.mark.parametrize(
    "flags", [{"lhs": [0], "rhs": [0]}, {"rhs_only": [1, 2]}, {"lhs_any": [1, 2], "lhs_only": [0, 1]}, {"rhs": [0, 1]}]
)
@pytest.mark.slow
def test_sides_narrow_the_run_or_the_question(flags, quick_engine):
    lines = random_orders(3, 70)
    table, every = quick_engine.load(lines, COLUMNS), next_rules(order_pairs(lines), 4, 0.25)
    wanted = {rule: count for rule, count in every.items() if oracle.has_sides(rule, flags)}
    assert wanted
    for mined, asked in ((flags, {}), ({}, flags), (flags, flags)):
        run = quick_engine.mine(table, **NEXT, min_count=4, **mined)
        assert rules_of(run.rules(min_confidence=0.25, **asked)) == wanted


def test_segments_labels_and_exclusions():
    stores = {"north": random_orders(4, 40), "south": random_orders(5, 40)}
    rows = [(store, *line) for store, lines in stores.items() for line in lines]
    options = {"by": "store", "labels": {1: "one"}, "exclude": 0, "min_count": 3}
    run = sqlminer.mine(rows, columns=("store", *COLUMNS), **NEXT, **options)
    for store, lines in stores.items():
        pairs = [{each for each in items if each[1]} for items in order_pairs(lines)]
        found = {(frozenset(row.lhs_codes), frozenset(row.rhs_codes)): row.count for row in run.rules(segment=store)}
        assert found == next_rules(pairs, 3, 0.5) != {}
    assert "left out '0'" in run.rules(lhs=0).why_empty


def test_an_item_may_follow_itself_and_what_is_left_out_is_said(habits):
    assert rules_of(habits.rules()) == {pair("printer", "ink"): 2, pair("tea", "tea"): 2}
    assert habits.notes == ["Left out 1 order with no who.", "Left out 1 order with no day."]
    assert "3 order pairs" in habits.summary()
    assert [row.item for row in habits.recommend("tea")] == ["tea"]
    assert [(row.item, row.reason) for row in habits.recommend("printer", fill=True)] == [
        ("ink", "rule"),
        ("tea", "popular"),
    ]
    assert "3 new order pairs" in habits.validate("habits.csv").summary
    assert [(row.item_1, row.item_2) for row in habits.level(2)] == [("next: ink", "printer"), ("next: tea", "tea")]


def test_a_row_an_order_and_a_chosen_threshold(cli):
    rows = (f'{tid},c{tid // 2},{tid},"{"ink, tea" if tid % 2 else "printer"}"\n' for tid in range(20))
    Path("orders.csv").write_text("order_id,who,day,items\n" + "".join(rows))
    done = cli("mine", "orders.csv", "--next", "--customer", "who", "--time", "day", "--layout", "list")
    assert "10 order pairs" in done.stderr
    assert len(sqlminer.open("orders.duckdb").rules()) == 3


def test_it_is_worded_as_what_follows(habits, cli):
    done = cli("mine", "habits.csv", "--next", "--customer", "who", "--time", "day", "--min-count", 2)
    assert "were followed by an order with" in done.stdout
    pytest.importorskip("plotly", reason="needs the report extra")
    cli("report", "habits.duckdb", "-o", "report.html")
    page = Path("report.html").read_text(encoding="utf-8").partition("<script")[0]
    assert "What is bought next" in page and "also had" not in page and "goes together" not in page


def test_questions_about_single_transactions_are_refused(habits):
    for ask in (
        habits.itemsets,
        habits.substitutes,
        lambda: habits.why("tea"),
        lambda: habits.baskets("tea"),
        lambda: habits.evaluate("habits.csv"),
        lambda: habits.compare(habits),
        lambda: habits.rules(value="1"),
        lambda: habits.rules().write("rules.pmml"),
    ):
        with pytest.raises(SqlminerError, match="mined with --next"):
            ask()


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (("2,tea,ann", "2,tea,bo"), "several values in who"),
        (("2026-02-01", "01/02/2026"), "day is text that does not sort"),
        (("who", "buyer"), "no column 'who' for --customer"),
        ((HABITS.partition("\n")[2], "1,tea,ann,1\n2,tea,bo,2\n"), "No customer in who has two orders"),
    ],
)
def test_orders_that_cannot_be_put_in_a_row(change, message):
    Path("habits.csv").write_text(HABITS.replace(*change))
    with pytest.raises(SqlminerError, match=message):
        sqlminer.mine("habits.csv", **NEXT, min_count=1)


@pytest.mark.parametrize(
    "options", [{"next": True}, {"customer": "who"}, NEXT | {"rules": False}, NEXT | {"hierarchy": {1: 2}}]
)
def test_flags_that_do_not_go_together(options):
    with pytest.raises(UsageError, match="--next"):
        sqlminer.mine([[1]], **options)


@pytest.mark.parametrize("times", [("9", "10"), ("2026-01-05T01:00:00+03:00", "2026-01-04T23:30:00+00:00")])
def test_times_that_stay_text_sort_by_what_they_mean(times):
    lines = [(2, "printer", "ann", times[0]), (1, "ink", "ann", times[1])]
    assert rules_of(sqlminer.mine(lines, columns=COLUMNS, **NEXT, min_count=1).rules()) == {pair("printer", "ink"): 1}
