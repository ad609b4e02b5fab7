"""What makes two items the same: equal values, under the source column's own equality.

A label, another table's cell, another run's item or a name that was typed is matched to such a value here.
"""

from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import NamedTuple

from sqlminer.engines.base import Column, Engine
from sqlminer.model.errors import did_you_mean
from sqlminer.model.text import counted


class Items(NamedTuple):
    """A run's items, while it is mined or once it is stored. Each goes by the text of one of its spellings."""

    engine: Engine
    tables: Mapping[str, str]
    ignores: Collection[str]
    labelled: bool = False
    roll_up: str | None = None
    respelled: bool = True
    """False if each segment may have kept another of an item's spellings, as in a run by script."""

    @property
    def sql(self) -> str:
        """The rows of `items`, each with that text as `identity`."""
        return self.engine.render("names/identified", table=self.tables["items"], respelled=self.respelled)

    def matched(self, query: str, column: Column) -> str:
        """`query` with its `column` as text in sqlminer_name, and that item's identity or NULL in sqlminer_item."""
        return self.engine.render("names/matched", run=self, query=query, column=column)

    def any_in(self, query: str, column: Column) -> bool:
        """Whether a `column` of `query` names any of the items."""
        known = {"query": self.matched(query, column), "condition": "sqlminer_item IS NOT NULL"}
        return bool(self.engine.ask("query/ordered", **known, order=None, limit=1))

    def match(self, names: Sequence[str]) -> dict[str, str]:
        """The identity of each of the names that has one."""
        if not names:
            return {}
        query = self.engine.render("names/literal_table", columns=["name"], rows=[[name] for name in names])
        found = self.engine.rows(self.matched(query, Column("name", "VARCHAR")))
        return {name: identity for name, *_, identity in found if identity is not None}

    def fitting(self, pattern: str, any_case: bool = False) -> dict[str, str]:
        """How the items are shown whose value or label fits a pattern, by their identities. A * is any text."""
        arguments = {"pattern": pattern, "labelled": self.labelled, "any_case": any_case or "case" in self.ignores}
        may_fit = "*" in pattern or self.labelled
        return dict(sorted(self.engine.ask("names/fitting", items=self.sql, **arguments))) if may_fit else {}

    def find(self, patterns: Sequence[str], exact: Mapping[str, str] | None = None) -> dict[str, list[str]]:
        """The identities that each pattern stands for. `exact` is what `match` gives, if that is known."""
        exact = self.match(patterns) if exact is None else exact
        return {pattern: [exact[pattern]] if pattern in exact else list(self.fitting(pattern)) for pattern in patterns}

    def hint(self, pattern: str) -> str:
        """What may have been meant by a name that is no item's, with a leading space; or nothing."""
        if fitting := self.fitting(pattern):
            return f" Give the whole name of one, such as {' or '.join(map(repr, list(fitting.values())[:3]))}."
        if "*" in pattern and (other_case := self.fitting(pattern, any_case=True)):
            return f" In another letter case it would match {counted(len(other_case), 'item')}."
        return did_you_mean(pattern.strip("*"), self.names())

    def names(self) -> Iterable[str]:
        """All that the items are called, for suggesting one."""
        return (name for (name,) in self.engine.ask("names/item_names", items=self.tables["items"]))
