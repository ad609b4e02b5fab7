import csv
from xml.etree import ElementTree

import pytest
from conftest import SHOP

import sqlminer
from sqlminer.model.errors import UsageError

networkx = pytest.importorskip("networkx", reason="needs the test extra")

PMML = {"": "http://www.dmg.org/PMML-4_4"}
AWKWARD = ['<a href="x">&amp;</a>', "]]>", "tab\tand\r\nline", "{name}", "crème 🍰"]


def expected(rules):
    return {(tuple(map(str, r.lhs)), tuple(map(str, r.rhs))): (r.support, r.confidence, r.lift) for r in rules}


def graphml_rules(path):
    graph = networkx.read_graphml(path)

    def labels(nodes):
        return tuple(sorted(graph.nodes[node]["label"] for node in nodes))

    return {
        (labels(graph.predecessors(node)), labels(graph.successors(node))): (
            data["support"],
            data["confidence"],
            data["lift"],
        )
        for node, data in graph.nodes(data=True)
        if data["kind"] == "rule"
    }


def pmml_model(path):
    return ElementTree.parse(path).find("AssociationModel", PMML)


def pmml_rules(path):
    model = pmml_model(path)
    items = {item.get("id"): item.get("value") for item in model.findall("Item", PMML)}
    sides = {
        side.get("id"): tuple(items[ref.get("itemRef")] for ref in side) for side in model.findall("Itemset", PMML)
    }
    rules = {
        (sides[rule.get("antecedent")], sides[rule.get("consequent")]): tuple(
            float(rule.get(measure)) for measure in ("support", "confidence", "lift")
        )
        for rule in model.findall("AssociationRule", PMML)
    }
    stated = [int(model.get(f"numberOf{what}")) for what in ("Items", "Itemsets", "Rules")]
    assert stated == [len(items), len(sides), len(rules)]
    return rules


@pytest.fixture(params=["graphml", "pmml"])
def round_trip(request):
    def written_and_read(result):
        path = f"rules.{request.param}"
        result.write(path)
        return {"graphml": graphml_rules, "pmml": pmml_rules}[request.param](path)

    return written_and_read


def test_rules_read_back_exactly(round_trip):
    rules = sqlminer.mine(SHOP, min_support="2%", db=":memory:").rules()
    assert len(rules) > 100
    assert round_trip(rules) == expected(rules.fetch())


def test_rules_stream_from_a_warehouse(quick_engine, round_trip):
    run = quick_engine.mine(quick_engine.load_baskets([[1, 2, 3], [1, 2], [3]]), min_count=1)
    assert round_trip(run.rules()) == expected(run.rules().fetch()) != {}


def test_names_stay_text(round_trip):
    run = sqlminer.mine([[*AWKWARD, "bell\x07\uffff"]], min_count=1, max_length=2)
    assert {lhs for (lhs,), _ in round_trip(run.rules())} == {*AWKWARD, r"bell\x07\uffff"}


def test_no_rules_give_an_empty_document(round_trip):
    assert round_trip(sqlminer.mine([["a"], ["b"]], min_count=3).rules()) == {}


def test_other_rows_are_refused(round_trip, tmp_path):
    run = sqlminer.mine(SHOP, by="store", min_support="5%", db=":memory:")
    for result in (run.itemsets(), run.levels(), run.compare(*(each.name for each in run.segments))):
        with pytest.raises(UsageError, match="holds only the rules"):
            round_trip(result)
    assert not list(tmp_path.iterdir())


def test_graphml_has_every_finite_measure():
    sqlminer.mine([["a", "b"], ["b"], ["c"]], min_count=1).rules(measures="jaccard").write("rules.graphml")
    nodes = {data["label"]: data for _, data in networkx.read_graphml("rules.graphml").nodes(data=True)}
    assert "conviction" not in nodes["a → b"]
    assert nodes["b → a"]["conviction"] == pytest.approx(4 / 3)
    assert (nodes["a → b"]["count"], nodes["a → b"]["jaccard"]) == (1, 0.5)


@pytest.mark.slow
def test_graphml_takes_all_segments_and_pmml_one(cli):
    cli("mine", SHOP, "--by", "store", "--min-support", "5%")
    with SHOP.open() as file:
        orders = {(row["store"], row["order_id"]) for row in csv.DictReader(file)}
    cli("rules", "shop.duckdb", "-o", "rules.graphml")
    segments = networkx.get_node_attributes(networkx.read_graphml("rules.graphml"), "segment")
    assert set(segments.values()) == {store for store, _ in orders}

    refused = cli("rules", "shop.duckdb", "--format", "pmml", code=2)
    assert "--segment" in refused.stderr
    assert not refused.stdout
    cli("rules", "shop.duckdb", "--segment", "city", "--min-confidence", "0.3", "-o", "rules.pmml")
    model = pmml_model("rules.pmml")
    assert int(model.get("numberOfTransactions")) == sum(store == "city" for store, _ in orders)
    assert 0.3 <= float(model.get("minimumConfidence")) < 0.5
    assert float(model.get("minimumSupport")) == pytest.approx(0.05, abs=0.002)
