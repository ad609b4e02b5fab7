"""The first screen, and the chooser that it shares with the report."""

import random
from pathlib import Path

import oracle
import pytest
from conftest import SHOP
from hypothesis import given
from hypothesis import strategies as st
from oracle import random_baskets, rules_of

import sqlminer


def shop(seed=1, size=3000):
    """A range of six herbs, twelve pairs of other goods, and a bag that nearly everyone takes."""
    draw, baskets = random.Random(seed), []
    for _ in range(size):
        basket = ["bag"] * (draw.random() < 0.9)
        if draw.random() < 0.03:
            basket += [f"herb {kind}" for kind in range(6) if draw.random() < 0.9]
        for pair in range(12):
            if draw.random() < 0.05 + pair / 200:
                basket += [f"{name} {pair}" for name in ("cup", "saucer") if draw.random() < 0.8]
        baskets.append(basket)
    return baskets


def items_of(row):
    return {*row.lhs, *row.rhs}


def test_each_row_is_another_finding_in_its_shortest_form():
    run = sqlminer.mine([*shop(), *[["luck", "fluke"]] * 3], min_count=3, max_length=3)
    rows = run.top_rules().fetch()
    assert [row.rank for row in rows] == list(range(1, 11))
    assert len(set().union(*map(items_of, rows))) == 20
    assert [row.lhs[0].startswith("herb") for row in rows] == [True] + [False] * 9
    assert not {"bag", "luck"} & set().union(*map(items_of, rows))
    told = [
        row
        for row in run.rules()
        if items_of(row) >= items_of(rows[0]) or all("herb" in item for item in items_of(row))
    ]
    assert rows[0].stands_for == len(told)
    assert "herb" not in str(run.top_rules(exclude="herb*").fetch())


def test_a_few_lucky_baskets_do_not_lead_even_a_weak_pattern():
    baskets = [["tea", "milk"]] * 300 + [["tea"], ["milk"], ["jam"]] * 200 + [["jam"]] * 100 + [["luck", "fluke"]] * 4
    assert [items_of(row) for row in sqlminer.mine(baskets, min_count=2).top_rules()] == [
        {"tea", "milk"},
        {"luck", "fluke"},
    ]


@pytest.mark.slow
def test_with_one_rhs_the_lhs_varies():
    baskets = [[f"a{kind}", "milk", *extra] for kind in range(4) for extra in [[], ["x"], ["y"]] * (10 + kind)]
    baskets += [["x"], ["y"], ["z"]] * 200
    for run in (sqlminer.mine(baskets, min_count=5), sqlminer.mine(baskets, min_count=5, rhs="milk")):
        assert [(row.lhs, row.rhs) for row in run.top_rules()] == [([f"a{kind}"], ["milk"]) for kind in (3, 2, 1, 0)]


def test_for_a_target_a_weak_rule_does_not_come_before_a_strong_one():
    baskets = [["a", "b", "sick"]] * 300 + [["a", "c", "sick"]] * 200 + [["a"], ["b"], ["c"]] * 250
    baskets += [["common", "sick"]] * 2100 + [["common"]] * 1900 + [["other"]] * 1200
    rows = sqlminer.mine(baskets, min_count=5, rhs_only="sick").top_rules().fetch()
    assert [row.lhs for row in rows][:2] == [["a", "b"], ["a", "c"]]


def test_a_run_for_two_items_on_the_rhs_has_findings():
    run = sqlminer.mine([["a", "b", "c"]] * 6 + [["d"]] * 6, min_count=5, rhs=["b", "c"])
    assert [row[:2] for row in run.top_rules()] == [(["a"], ["b", "c"])]


@given(st.integers(0, 10**6), st.booleans())
def test_findings_are_rules_of_the_run_and_tell_none_twice(seed, stored):
    baskets = random_baskets(seed, 40)
    run = sqlminer.mine([*baskets, [0]], min_count=2, rules=stored)
    rules, top = oracle.rules(oracle.frequent([*baskets, [0]], 2), 0.5), run.top_rules()
    assert rules_of(top).items() <= rules.items()
    assert all(row.lift > 1 and row.stands_for >= 1 for row in top)
    assert len({frozenset(items_of(row)) for row in top}) == len(top)
    assert sum(row.stands_for for row in top) <= len(rules)


def test_no_rule_with_a_lift_of_1_or_less_is_shown(cli):
    done = cli("mine", "-", "--min-count", 2, "--layout", "baskets", input="a,b\na,b\na,b\na\nb\n")
    assert done.stdout == ""
    assert "No rule has a lift above 1" in done.stderr


def test_each_segment_gives_its_best_before_any_gives_a_second():
    rows = [(tid, item, "large") for tid, basket in enumerate(shop()) for item in basket]
    for store in range(11):
        rows += [(tid, item, f"small {store}") for tid in range(100) for item in (["x", "y"] if tid < 6 else ["z"])]
    run = sqlminer.mine(rows, columns=["tid", "item", "store"], by="store", min_count=5, max_length=2)
    segments = [row.segment for row in run.top_rules()]
    assert (segments[0], len(segments), len(set(segments))) == ("large", 12, 12)
    assert len(run.top_rules(segment="large")) == 10


def test_the_screen_fits_and_says_the_top_finding_and_what_the_baskets_are_like(cli):
    long_names = [f"{word} {'WITH A VERY LONG NAME ' * 4}".strip() for word in ("CUP", "SAUCER")]
    baskets = [long_names] * 6 + [long_names[:1]] * 2 + [["tea"]] * 11 + [[f"i{number}" for number in range(30)]]
    Path("orders.csv").write_text("".join(",".join(basket) + "\n" for basket in baskets))
    done = cli("mine", "orders.csv", "--layout", "baskets", "--no-header", "--min-count", 5)
    assert max(map(len, (done.stderr + done.stdout).splitlines())) <= 100
    words = " ".join((done.stderr + done.stdout).split())
    assert "Basket sizes: 2.8 on average, 30 at most (0-1: 65%, 2-5: 30%, more: 5%)" in words
    assert "Most frequent: tea (55%), CUP WITH" in words
    assert f"Of 6 transactions with {long_names[1]}, 100% also had {long_names[0]}: 2.5 times the usual rate." in words
    assert "This finding stands for 2 of the run's 2 rules." in words


def test_the_report_tells_the_same_findings(cli):
    pytest.importorskip("plotly", reason="needs the report extra")
    run = sqlminer.mine(SHOP, min_support=0.01)
    run.report("all.html")
    page = Path("all.html").read_text(encoding="utf-8")
    places = [page.index(f"also had <bdi>{row.rhs[0]}</bdi>") for row in run.top_rules(6)]
    assert places == sorted(places)
    cli("report", "shop.duckdb", "--exclude", "past*", "-o", "less.html")
    assert '"pasta"' in page
    assert '"pasta"' not in Path("less.html").read_text(encoding="utf-8")
