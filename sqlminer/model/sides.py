"""Which items the sides of a wanted rule have."""

import shlex
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

from attrs import field, fields_dict, frozen

from sqlminer.model.arguments import item_names
from sqlminer.model.errors import UsageError
from sqlminer.model.options import Heading, Options

_Set = TypeVar("_Set")
_Other = TypeVar("_Other")
_Identities = TypeVar("_Identities", bound=Collection[str])
Names = tuple[str, ...]


def patterns(help: str, heading: Heading = Heading.FIND) -> dict[type, Any]:
    """The metadata of a flag that takes items."""
    return heading.flag(f"{help} Repeatable.", "PATTERN", repeats=True)


@dataclass(frozen=True)
class Side(Generic[_Set]):
    """A set of items is patterns, identities or codes, as the work goes on."""

    needs: Sequence[_Set] = ()
    """The side has an item of each of these."""
    only: Sequence[_Set] = ()
    """It has no item outside any of these."""

    @property
    def sets(self) -> list[_Set]:
        """A side is never empty, so it has an item of each of these."""
        return [*self.needs, *self.only]

    def __bool__(self) -> bool:
        return bool(self.sets)

    def __and__(self, other: "Side[_Set]") -> "Side[_Set]":
        return Side(_distinct([*self.needs, *other.needs]), _distinct([*self.only, *other.only]))

    def map(self, convert: Callable[[_Set], _Other]) -> "Side[_Other]":
        return Side(_distinct(list(map(convert, self.needs))), list(map(convert, self.only)))


@dataclass(frozen=True)
class Sides(Generic[_Set]):
    lhs: Side[_Set] = Side()
    rhs: Side[_Set] = Side()

    @property
    def sets(self) -> list[_Set]:
        """A wanted itemset has an item of each of these."""
        return _distinct([*self.lhs.sets, *self.rhs.sets])

    def __bool__(self) -> bool:
        return bool(self.sets)

    def __and__(self, other: "Sides[_Set]") -> "Sides[_Set]":
        return Sides(self.lhs & other.lhs, self.rhs & other.rhs)

    def map(self, convert: Callable[[_Set], _Other]) -> "Sides[_Other]":
        return Sides(self.lhs.map(convert), self.rhs.map(convert))

    def clash(self: "Sides[_Identities]") -> str | None:
        """A sentence, if both sides must have the very same item."""
        same = [item for items in self.lhs.sets if len(items) == 1 and items in self.rhs.sets for item in items]
        return f"No rule has {same[0]!r} on both sides. Ask for it on one." if same else None

    def numbered(self) -> "Sides[int]":
        """Each set as its place in `sets`."""
        return self.map(self.sets.index)


def _distinct(sets: list[_Set]) -> list[_Set]:
    return [each for place, each in enumerate(sets) if each not in sets[:place]]


def _choice(values: object) -> Names:
    """A list of items to choose from. An empty one, such as a program may work out, must not pass for no list."""
    names = item_names(values)
    if not names and values is not None and not isinstance(values, tuple):
        raise UsageError("The list of items for an -any or -only flag is empty, so no rule could match it.")
    return names


@frozen(slots=False, kw_only=True)
class SidePatterns(Options):
    lhs: Names = field(
        default=(), converter=item_names, metadata=patterns("The left side has this item. A * stands for any text.")
    )
    lhs_any: Names = field(default=(), converter=_choice, metadata=patterns("The left side has one of these."))
    lhs_only: Names = field(default=(), converter=_choice, metadata=patterns("The left side has only these."))
    rhs: Names = field(default=(), converter=item_names, metadata=patterns("The right side has this item."))
    rhs_any: Names = field(default=(), converter=_choice, metadata=patterns("The right side has one of these."))
    rhs_only: Names = field(default=(), converter=_choice, metadata=patterns("The right side has only these."))

    @property
    def sides(self) -> Sides[Names]:
        def side(each: Names, one: Names, only: Names) -> Side[Names]:
            return Side([*((pattern,) for pattern in each), *filter(None, [one])], [only] if only else [])

        return Sides(side(self.lhs, self.lhs_any, self.lhs_only), side(self.rhs, self.rhs_any, self.rhs_only))

    @property
    def side_flags(self) -> str:
        """As a user would type them."""
        return " ".join(
            f"--{name.replace('_', '-')} {shlex.quote(pattern)}"
            for name in fields_dict(SidePatterns)
            for pattern in getattr(self, name)
        )
