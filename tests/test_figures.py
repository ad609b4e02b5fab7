import re
import sys
from html import unescape

import pytest
from report_support import BREAKFASTS, shop

import sqlminer
from sqlminer.model.errors import SqlminerError, UsageError
from sqlminer.output.figures import plot

pytest.importorskip("plotly", reason="needs the report extra")


@pytest.fixture(scope="module")
def run():
    return shop(min_support="5%")


def plain(text):
    return unescape(re.sub("[\u2068\u2069]", "", text))


def test_the_scatter_has_a_dot_for_each_rule(run):
    figure = run.rules().plot()
    [dots] = figure.data
    expected = [(rule.support, rule.confidence, rule.lift) for rule in run.rules()]
    assert sorted(zip(dots.x, dots.y, dots.marker.color, strict=True)) == sorted(expected)
    assert figure.layout.title.text is None


def test_the_network_links_each_rule_to_its_items(run):
    rules = run.rules(limit=8)
    figure = plot(rules, "network")
    *sides, dots = figure.data
    names = {(x, y): plain(text) for side in sides for x, y, text in zip(side.x, side.y, side.text, strict=True)}
    linked = {y: ([], []) for y in dots.y}
    for link in figure.layout.shapes:
        x, start, *_, end = map(float, re.findall(r"[-\d.]+", link.path))
        linked[end][x > 0].append(names[x, start])
    assert list(linked.values()) == [(rule.lhs, rule.rhs) for rule in rules]
    assert list(dots.marker.color) == [rule.lift for rule in rules]


@pytest.mark.slow
def test_the_matrix_keeps_segments_apart():
    rules = shop(by="store", min_support=0.1).rules(lhs_only="pasta", rhs_only="parmesan", min_confidence=0)
    figure = rules.plot("matrix")
    assert list(map(plain, figure.layout.xaxis.ticktext)) == ["parmesan"]
    cells = dict(zip(map(plain, figure.layout.yaxis.ticktext), map(list, figure.data[0].z), strict=True))
    assert cells == {f"{rule.segment}: pasta": [rule.lift] for rule in rules} and len(cells) > 1


def test_a_figure_says_what_it_leaves_out(run):
    figure = plot(run.rules(), "network")
    assert figure.layout.title.text == f"The first 20 of {len(run.rules())} rules"
    assert len(figure.data[-1].x) == 20


def test_itemsets_are_drawn_by_support_and_length(run):
    [dots] = plot(run.itemsets()).data
    assert list(zip(dots.x, dots.y, strict=True)) == [(row.support, len(row["items"])) for row in run.itemsets()]


def test_names_stay_text_and_apart():
    names = ["<b>$x$ &lt;</b>", *(f"{'long ' * 9}{colour}{' name' * 9}" for colour in ("red", "blue"))]
    rules = sqlminer.mine([names] * 2, min_count=2, max_length=2).rules()
    network, matrix = plot(rules, "network"), rules.plot("matrix")
    for labels in (network.data[0].text, matrix.layout.xaxis.ticktext, matrix.layout.yaxis.ticktext):
        assert not re.search("[<>$]", "".join(labels))
        assert names[0] in map(plain, labels) and len(set(labels)) == 3
    assert not any("$" in tip or "<b><b>" in tip for tip in plot(rules).data[0].hovertext)


def test_what_cannot_be_drawn_is_refused(run):
    for rows, kind, error, message in (
        (run.rules(), "pie", UsageError, "scatter, network, matrix"),
        (run.itemsets(), "network", UsageError, "these are itemsets"),
        (run.levels(), "scatter", UsageError, "to_pandas"),
        (run.rules(min_lift=1000), "scatter", SqlminerError, "no rules to plot.*--min-lift"),
    ):
        with pytest.raises(error, match=message):
            plot(rows, kind)


def test_without_plotly_it_gives_the_install_command(monkeypatch):
    monkeypatch.setitem(sys.modules, "plotly.graph_objects", None)
    with pytest.raises(SqlminerError, match=r"pip install '\.\[report\]'"):
        plot(sqlminer.mine(BREAKFASTS, min_count=2).rules())
