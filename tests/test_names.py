"""--exclude, --hierarchy and --labels."""

from pathlib import Path

import oracle
import pytest
from oracle import TEXTBOOK, itemsets_of, random_baskets

import sqlminer
from sqlminer import Plan, SqlminerError

# An item and its aisle are both called sausage; tea has no place in the hierarchy.
SHELVES = [
    ("sausage", "sausage", "meat"),
    ("salami", "sausage", "meat"),
    ("beef", "red", "meat"),
    ("milk", "dairy", "fresh"),
]
NAMES = ["sausage", "salami", "beef", "milk", "tea"]
BASKETS = [[NAMES[item] for item in basket] for basket in random_baskets(1, 80, items=5)]
CHAINS = {item: {item, f"aisle={aisle}", f"department={department}"} for item, aisle, department in SHELVES}


def hierarchy_file():
    Path("shelves.csv").write_text("\n".join(map(",".join, [("item", "aisle", "department"), *SHELVES])))
    return "shelves.csv"


def across_levels():
    extended = [{name for item in basket for name in CHAINS.get(item, [item])} for basket in BASKETS]
    return {
        itemset: count
        for itemset, count in oracle.frequent(extended, 15).items()
        if all(len(itemset & chain) < 2 for chain in CHAINS.values())
    }


def test_hierarchy_and_labels_on_every_engine(every_engine):
    labels = every_engine.load([("milk", "Milk 1 l")], ("code", "name"))
    run = every_engine.mine(every_engine.load_baskets(BASKETS), min_count=15, hierarchy=hierarchy_file(), labels=labels)
    assert itemsets_of(run.itemsets()) == {
        frozenset("Milk 1 l" if name == "milk" else name for name in itemset): count
        for itemset, count in across_levels().items()
    }
    assert run.why("salami", "department=meat").fetch()[0].verdict == "hierarchy"


@pytest.mark.parametrize("plan", [Plan("baskets"), Plan("covers"), Plan("masks", head=4)], ids=str)
def test_no_item_is_paired_with_its_own_category(quick_engine, plan):
    shelves = quick_engine.load(SHELVES, ("item", "aisle", "department"))
    run = quick_engine.mine(quick_engine.load_baskets(BASKETS), min_count=15, hierarchy=shelves, plan=plan)
    assert itemsets_of(run.itemsets()) == across_levels()
    assert len(run.level(2, pruned=True)) == run.levels().fetch()[1].pruned > 0
    assert len(run.baskets("department=meat")) == across_levels()[frozenset(["department=meat"])]
    assert not CHAINS["salami"] & {row.item for row in run.recommend("salami", min_confidence=0).fetch()}


def test_roll_up():
    aisles = {item: aisle for item, aisle, _ in SHELVES} | {"tea": "tea (no aisle)"}
    run = sqlminer.mine(BASKETS, min_count=2, hierarchy=hierarchy_file(), roll_up="AISLE")
    assert itemsets_of(run.itemsets()) == oracle.frequent([map(aisles.get, basket) for basket in BASKETS], 2)
    assert run.recommend("milk", min_confidence=0).fetch() == run.recommend("dairy", min_confidence=0).fetch() != []


def test_a_hierarchy_of_other_items_is_refused():
    with pytest.raises(SqlminerError, match="No item of the source"):
        sqlminer.mine(TEXTBOOK, min_count=2, hierarchy=hierarchy_file())


def test_labels_take_the_commonest_name_and_keep_codes_apart(quick_engine):
    rows = [
        (1, 10, "tea"),
        (2, 10, "tea "),
        (3, 10, "damaged"),
        (1, 20, "mug"),
        (2, 30, "mug"),
        (3, 40, None),
    ]
    run = quick_engine.mine(
        quick_engine.load(rows, ("tid", "item", "title")), min_count=1, max_length=1, labels="title"
    )
    assert {row.items[0]: row.count for row in run.itemsets()} == {
        "tea": 3,
        "mug (20)": 1,
        "mug (30)": 1,
        "40": 1,
    }
    assert run.baskets(10).fetch() == run.baskets("tea").fetch()


def test_exclude_leaves_n_alone(quick_engine):
    baskets = [*TEXTBOOK, {2}]
    run = quick_engine.mine(quick_engine.load_baskets(baskets), min_support=0.2, exclude=[2, 77])
    assert run.transactions == 10
    assert itemsets_of(run.itemsets()) == oracle.frequent([basket - {2} for basket in baskets], 2)
    assert run.why(1, 2).fetch()[0].verdict == "excluded"
    assert "no item '77'" in run.notes[0]


def test_a_mistyped_exclude_is_refused():
    with pytest.raises(SqlminerError, match="Did you mean 'salami'"):
        sqlminer.mine(BASKETS, min_count=2, exclude="salame")


@pytest.mark.parametrize("roll_up", [None, "aisle"])
def test_an_excluded_item_adds_nothing_to_its_categories(quick_engine, roll_up):
    options = {"min_count": 5, "hierarchy": hierarchy_file(), "roll_up": roll_up}
    run = quick_engine.mine(quick_engine.load_baskets(BASKETS), exclude=["salami", "tea"], **options)
    without = sqlminer.mine([set(basket) - {"salami", "tea"} for basket in BASKETS], **options)
    assert itemsets_of(run.itemsets()) == itemsets_of(without.itemsets())
    assert not [note for note in run.notes if "--exclude" in note]


def test_ignore_case_reaches_side_tables_and_questions():
    Path("kinds.csv").write_text("item,kind\nMilk,Dairy\nTea,Drinks\n")
    Path("names.csv").write_text("item,name\nMILK,Whole milk\n")
    baskets = [["Milk", "Bag"], ["milk", "tea"]]
    run = sqlminer.mine(
        baskets, min_count=2, ignore_case=True, hierarchy="kinds.csv", labels="names.csv", exclude="BAG"
    )
    assert {row.items[0] for row in run.itemsets()} == {"Whole milk", "kind=Dairy"}
    assert len(run.baskets("TEA")) == len(run.baskets("kind=Drinks")) == 1


@pytest.mark.parametrize(
    ("text", "options", "message"),
    [
        ("name,code\nWhole milk,milk\n", {"labels": "side.csv"}, "No item of the source"),
        ("tea,Green tea\nmilk,Whole milk\n", {"labels": "side.csv"}, "names its columns"),
        ("tea,drinks\nmilk,dairy\n", {"hierarchy": "side.csv"}, "names its columns"),
        ("code,name\nmilk,Full\n", {"hierarchy": "side.csv", "labels": "side.csv", "exclude": "Full"}, "give 'milk'"),
    ],
)
def test_a_side_table_that_would_be_misread_is_refused(text, options, message):
    Path("side.csv").write_text(text)
    with pytest.raises(SqlminerError, match=message):
        sqlminer.mine(BASKETS, min_count=2, **options)


def test_compare_leaves_out_what_one_run_excluded(quick_engine):
    table = quick_engine.load_baskets(TEXTBOOK)
    whole = quick_engine.mine(table, min_count=2, run="whole")
    quick_engine.mine(table, min_count=2, exclude=2, run="partial")
    assert {row.support_gap for row in whole.compare("whole", "partial")} == {0}
