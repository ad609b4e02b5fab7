"""Rules in the XML formats of other tools: GraphML for Gephi, and PMML for arules and scoring engines."""

import re
import shutil
from collections.abc import Iterator
from functools import lru_cache
from html import escape
from math import isfinite
from pathlib import Path
from tempfile import TemporaryFile
from typing import Any, TextIO

from sqlminer.model.errors import UsageError
from sqlminer.model.version import __version__
from sqlminer.output.rows import Rows
from sqlminer.queries.stored import StoredRun

_Rules = Iterator[dict[str, Any]]

# XML cannot hold these at all, even as references.
_ILLEGAL = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
# A parser would turn bare white space in an attribute into spaces.
_REFERENCES = str.maketrans({'"': "&quot;", "\t": "&#9;", "\n": "&#10;", "\r": "&#13;"})
_GRAPHML_TYPES = {"label": "string", "kind": "string", "code": "string", "segment": "string", "count": "long"}
_GRAPHML_TYPES |= {"new_count": "long", "held": "boolean"}

_PMML_START = """\
<PMML xmlns="http://www.dmg.org/PMML-4_4" version="4.4">
<Header><Application name="sqlminer" version="{version}"/></Header>
<DataDictionary numberOfFields="2">
  <DataField name="transaction" optype="categorical" dataType="string"/>
  <DataField name="item" optype="categorical" dataType="string"/>
</DataDictionary>
<AssociationModel modelName="{name}" functionName="associationRules" algorithmName="Apriori"
  numberOfTransactions="{transactions}" minimumSupport="{support}" minimumConfidence="{confidence}"
  numberOfItems="{items}" numberOfItemsets="{itemsets}" numberOfRules="{rules}">
<MiningSchema>
  <MiningField name="transaction" usageType="group"/>
  <MiningField name="item" usageType="active"/>
</MiningSchema>
<Output>
  <OutputField name="recommendation" optype="categorical" dataType="string" feature="consequent"
    algorithm="exclusiveRecommendation" rankBasis="confidence" rank="1"/>
</Output>
"""


def write(result: Rows, draft: Path, format: str) -> None:
    if result.noun != "rules" or result.run is None or "confidence" not in result.columns:
        raise UsageError(f"--format {format} holds only the rules of one run. Use it with `sqlminer rules`.")
    if format == "pmml":
        result.run.refuse_if_next("PMML")
    with draft.open("w", encoding="utf-8") as file:
        file.write('<?xml version="1.0" encoding="UTF-8"?>\n')
        rules = (dict(zip(result.columns, row, strict=True)) for row in result)
        if format == "graphml":
            _write_graphml(rules, result.columns, file)
        else:
            _write_pmml(rules, result.run, file, draft.parent)


@lru_cache(maxsize=1 << 16)
def _xml(text: str) -> str:
    """Fit for an element or a quoted attribute. What XML forbids is spelled out, as in a terminal."""
    return escape(_ILLEGAL.sub(lambda match: ascii(match[0])[1:-1], text), quote=False).translate(_REFERENCES)


def _write_graphml(rules: _Rules, columns: list[str], file: TextIO) -> None:
    """Items and rules are both nodes, so that a side can have several items: lhs → rule → rhs."""
    measures = [name for name in columns if name not in ("segment", "lhs", "rhs", "lhs_codes", "rhs_codes")]
    file.write('<graphml xmlns="http://graphml.graphdrawing.org/xmlns">\n')
    for key in [
        "label",
        "kind",
        *["code"] * ("lhs_codes" in columns),
        *["segment"] * ("segment" in columns),
        *measures,
    ]:
        kind = _GRAPHML_TYPES.get(key, "double")
        file.write(f'<key id="{key}" for="node" attr.name="{key}" attr.type="{kind}"/>\n')
    file.write('<graph id="rules" edgedefault="directed">\n')
    nodes: dict[str, str] = {}

    def write_node(id: str, **data: object) -> None:
        fields = "".join([f'<data key="{key}">{value}</data>' for key, value in data.items()])
        file.write(f'<node id="{id}">{fields}</node>\n')

    for number, rule in enumerate(rules, 1):
        lhs, rhs = list(map(str, rule["lhs"])), list(map(str, rule["rhs"]))
        codes = rule.get("lhs_codes", []) + rule.get("rhs_codes", [])
        for place, item in enumerate(lhs + rhs):
            if item not in nodes:
                nodes[item] = f"i{len(nodes) + 1}"
                code = {"code": _xml(str(codes[place]))} if codes else {}
                write_node(nodes[item], label=_xml(item), kind="item", **code)
        # Readers spell infinity in different ways, and it would wreck a ranking by size or colour.
        data = {name: rule[name] for name in measures if rule[name] is not None and isfinite(rule[name])}
        if rule.get("segment") is not None:
            data["segment"] = _xml(str(rule["segment"]))
        label = f"{', '.join(map(_xml, lhs))} → {', '.join(map(_xml, rhs))}"
        write_node(f"r{number}", label=label, kind="rule", **data)
        file.write("".join([f'<edge source="{nodes[item]}" target="r{number}"/>\n' for item in lhs]))
        file.write("".join([f'<edge source="r{number}" target="{nodes[item]}"/>\n' for item in rhs]))
    file.write("</graph>\n</graphml>\n")


def _write_pmml(rules: _Rules, run: StoredRun, file: TextIO, folder: Path) -> None:
    """The counts and itemsets must come first, so the rules wait in a second file."""
    segments = [each for each in run.segments if each.min_count] or run.segments
    itemsets: dict[tuple[str, ...], int] = {}
    count, confidence = 0, float(run.settings.min_confidence)
    with TemporaryFile("w+", encoding="utf-8", dir=folder) as waiting:
        for count, rule in enumerate(rules, 1):
            if run.segmented and count == 1:
                segments = [each for each in segments if each.value == rule["segment"]]
            if run.segmented and rule["segment"] != segments[0].value:
                raise UsageError("A PMML model describes one set of transactions. Choose one with --segment.")
            lhs, rhs = (itemsets.setdefault(tuple(map(str, rule[side])), len(itemsets) + 1) for side in ("lhs", "rhs"))
            confidence = min(confidence, rule["confidence"])
            # arules reads every other attribute as a measure, so a rule gets no id.
            waiting.write(
                f'<AssociationRule antecedent="{lhs}" consequent="{rhs}" support="{rule["support"]}" '
                f'confidence="{rule["confidence"]}" lift="{rule["lift"]}" leverage="{rule["leverage"]}"/>\n'
            )
        items = {item: id for id, item in enumerate(sorted({item for side in itemsets for item in side}), 1)}
        start = _PMML_START.format(
            version=__version__,
            name=_xml(" ".join([run.record.name, *[each.name for each in segments if each.name and count]])),
            transactions=sum(each.transactions for each in segments),
            support=min(1, min(((each.min_count or 0) / max(each.transactions, 1) for each in segments), default=0)),
            confidence=confidence,
            items=len(items),
            itemsets=len(itemsets),
            rules=count,
        )
        file.write(start)
        file.writelines(f'<Item id="{id}" value="{_xml(item)}"/>\n' for item, id in items.items())
        for side, id in itemsets.items():
            members = "".join([f'<ItemRef itemRef="{items[item]}"/>' for item in side])
            file.write(f'<Itemset id="{id}" numberOfItems="{len(side)}">{members}</Itemset>\n')
        waiting.seek(0)
        shutil.copyfileobj(waiting, file)
    file.write("</AssociationModel>\n</PMML>\n")
