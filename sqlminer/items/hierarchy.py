"""Makes the working tables that say which categories each item is in."""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from sqlminer.engines.base import Column
from sqlminer.engines.workspace import Workspace
from sqlminer.inputs.names import find_column, listed, plain
from sqlminer.items.identity import Items
from sqlminer.model.errors import SqlminerError, UsageError
from sqlminer.model.settings import Settings
from sqlminer.model.text import counted


class _Nesting(NamedTuple):
    """How the categories of one column lie in those of its neighbour."""

    child: str
    parent: str
    children: int
    shared: int
    """How many of the children have several parents."""
    example: str | None

    @property
    def is_a_tree(self) -> bool:
        """Otherwise the columns are unrelated, as colour and aisle are."""
        return 2 * self.shared <= self.children


class Hierarchy:
    def __init__(self, work: Workspace, settings: Settings, items: Items) -> None:
        self.work, self.settings, self.items = work, settings, items
        self.roll_up: str | None = None
        self.notes: list[str] = []

    def build(self, query: str, columns: list[Column], source_item: str) -> None:
        """Makes lineage, categories and, unless the items are rolled up, ancestors."""
        work, settings = self.work, self.settings
        names = self._match(query, columns, source_item)
        self.roll_up = settings.roll_up and find_column(columns, settings.roll_up, "--roll-up")
        if settings.hierarchy_column and self.roll_up and self.roll_up not in names:
            raise UsageError(f"--roll-up {self.roll_up} is not among the columns that --hierarchy-column chooses.")
        self._keep_namesakes_apart(names)
        context = {"query": work.render("query/all", table=work.tables["hierarchy"]), "columns": names}
        exclude = {identity for found in self.items.find(settings.exclude).values() for identity in found}
        work.build("lineage", "names/lineage", **context, roll_up=self.roll_up, exclude=sorted(exclude))
        work.build("categories", "names/categories", **context, roll_up=self.roll_up)
        if not self.roll_up:
            work.build("ancestors", "names/ancestors", **context)
        if not work.ask("names/any_in_lineage", roll_up=self.roll_up):
            raise self._no_item_in(names[0])
        work.drop("hierarchy")

    def _no_item_in(self, column: str) -> SqlminerError:
        return SqlminerError(
            f"No item of the source is in {column!r}, the first column of --hierarchy {self.settings.hierarchy}."
        )

    def _match(self, query: str, columns: list[Column], source_item: str) -> list[str]:
        """Makes the table hierarchy, and gives its columns: the item, then the categories."""
        key = columns[0]
        namesake = next((column for column in columns[1:] if plain(column.name) == plain(source_item)), None)
        if namesake and not self.items.any_in(query, key):
            key = namesake
        chosen = [find_column(columns, name, "--hierarchy-column") for name in self.settings.hierarchy_column]
        others = [column.name for column in columns if column != key]
        names = [key.name, *(name for name in others if name in (chosen or others))]
        if len(names) < 2:
            raise UsageError(f"{key.name} holds the items. Give --hierarchy-column one of {listed(others)}.")
        self.work.build("hierarchy", "names/side_table", matched=self.items.matched(query, key), columns=names)
        return names

    def _keep_namesakes_apart(self, names: Sequence[str]) -> None:
        """The accessories for pets are not those for phones. Parents come first, since they may have namesakes too."""
        for first in sorted((self._nesting(*pair) for pair in pairwise(names[1:])), key=lambda each: each.children):
            child, parent, *_ = nesting = self._nesting(first.child, first.parent)
            if not nesting.shared:
                continue
            cause = f"The hierarchy has {counted(nesting.shared, 'name')} of {child} under several {parent}"
            if nesting.is_a_tree:
                self.work.build("hierarchy", "names/namesakes_apart", columns=names, child=child, parent=parent)
                effect = (
                    f"Those are kept apart, with the {parent} in brackets. "
                    f"To merge them, leave {parent} out with --hierarchy-column {child}."
                )
            else:
                effect = f"That is most of them, so each is mined as one category, whatever its {parent}."
            if self.roll_up in (None, child):
                self.notes.append(f"{cause}, such as {nesting.example!r}. {effect}")

    def _nesting(self, one: str, other: str) -> _Nesting:
        """The column with more categories is the child; of two with as many, the first."""
        ways = (
            _Nesting(child, parent, *self.work.ask("names/nesting", child=child, parent=parent)[0])
            for child, parent in ((one, other), (other, one))
        )
        return max(ways, key=lambda way: way.children)
