"""Rules in the XML formats of other tools: GraphML for Gephi, and PMML for arules and scoring engines."""

import re
import shutil
from functools import lru_cache
from html import escape
from pathlib import Path
from tempfile import TemporaryFile
from typing import TextIO

from sqlminer.model.errors import UsageError
from sqlminer.model.version import __version__
from sqlminer.output.graph import Graph
from sqlminer.output.rows import Rows

# XML cannot hold these at all, even as references.
_ILLEGAL = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
# A parser would turn bare white space in an attribute into spaces.
_REFERENCES = str.maketrans({'"': "&quot;", "\t": "&#9;", "\n": "&#10;", "\r": "&#13;"})
_GRAPHML_TYPES = {str: "string", int: "long", float: "double", bool: "boolean"}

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
    with draft.open("w", encoding="utf-8") as file:
        file.write('<?xml version="1.0" encoding="UTF-8"?>\n')
        if format == "graphml":
            _write_graphml(Graph(result), file)
        else:
            _write_pmml(result, file, draft.parent)


@lru_cache(maxsize=1 << 16)
def _xml(text: str) -> str:
    """Fit for an element or a quoted attribute. What XML forbids is spelled out, as in a terminal."""
    return escape(_ILLEGAL.sub(lambda match: ascii(match[0])[1:-1], text), quote=False).translate(_REFERENCES)


def _write_graphml(graph: Graph, file: TextIO) -> None:
    file.write('<graphml xmlns="http://graphml.graphdrawing.org/xmlns">\n')
    for key, kind in graph.attributes.items():
        file.write(f'<key id="{key}" for="node" attr.name="{key}" attr.type="{_GRAPHML_TYPES[kind]}"/>\n')
    file.write('<graph id="rules" edgedefault="directed">\n')
    for id, data, edges in graph:
        fields = [
            f'<data key="{key}">{_xml(value) if type(value) is str else str(value).lower()}</data>'
            for key, value in data.items()
        ]
        file.write(f'<node id="{id}">{"".join(fields)}</node>\n')
        file.write("".join([f'<edge source="{source}" target="{target}"/>\n' for source, target in edges]))
    file.write("</graph>\n</graphml>\n")


def _write_pmml(result: Rows, file: TextIO, folder: Path) -> None:
    """The counts and itemsets must come first, so the rules wait in a second file."""
    run = result.require_rules("PMML")
    run.refuse_if_next("PMML")
    segments = [each for each in run.segments if each.min_count] or run.segments
    itemsets: dict[tuple[str, ...], int] = {}
    count, confidence = 0, float(run.settings.min_confidence)
    with TemporaryFile("w+", encoding="utf-8", dir=folder) as waiting:
        for count, rule in enumerate(result.dicts(), 1):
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
