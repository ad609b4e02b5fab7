"""Works out the layout and the part that each column plays, or says which flag would settle it."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

from sqlminer.engines.base import Column
from sqlminer.errors import SqlminerError, UsageError
from sqlminer.inputs import names
from sqlminer.inputs.cells import (
    LIST_SEPARATORS,
    NO,
    has_digit,
    is_flag,
    is_number,
    is_printed_list,
    shape,
    unpadded,
)
from sqlminer.inputs.reading import Layout, Reading

_UNNAMED = re.compile(r"column\d+")
# What pandas and R call the index that they save beside the data.
_SAVED_INDEX = re.compile(r"column1|Unnamed: 0|__index_level_0__")


@dataclass
class Sample:
    """A source's columns, and a way to get its first rows as trimmed text."""

    columns: list[Column]
    fetch: Callable[[], Sequence[Sequence[str]]]
    has_names: bool = True
    overflows: bool = False
    """Whether rows go on past the header."""
    usual_layout: Layout | None = None
    """What this format holds, unless the rows show otherwise."""

    @cached_property
    def values(self) -> dict[str, list[str]]:
        rows = self.fetch()
        return {
            column.name: [row[place] if place < len(row) else "" for row in rows]
            for place, column in enumerate(self.columns)
        }

    def filled(self, name: str) -> list[str]:
        return [cell for cell in self.values[name] if cell]

    def repeats(self, *key: str) -> bool:
        keys = [row for row in zip(*(self.values[name] for name in key), strict=True) if any(row)]
        return len(set(keys)) < len(keys)


@dataclass(frozen=True)
class Plan:
    layout: Layout
    tid: tuple[str, ...]
    """Empty when the rows are numbered instead."""
    items: tuple[str, ...]
    by: str | None = None
    label: str | None = None
    separator: str | None = None
    """What divides a list in a cell; none for an array or a printed list."""
    notes: tuple[str, ...] = ()


def infer(sample: Sample, reading: Reading) -> Plan:
    return _Inference(sample, reading).plan()


class _Inference:
    def __init__(self, sample: Sample, reading: Reading) -> None:
        def find(name: str | None, flag: str) -> str | None:
            return None if name is None else names.find_column(sample.columns, name, flag)

        self.sample, self.reading = sample, reading
        self.kinds = {column.name: column.kind for column in sample.columns}
        self.tid = tuple(dict.fromkeys(names.find_column(sample.columns, n, "--tid") for n in reading.tid))
        self.item = find(reading.item, "--item")
        self.by, self.label = find(reading.by, "--by"), find(reading.label, "--labels")
        if self.item in self.tid:
            raise UsageError(f"--tid and --item both name {self.item}. Give two different columns.")
        taken = {*self.tid, self.item, self.by, self.label}
        taken |= {find(name, "--skip-column") for name in reading.skip_column}
        self.free = [name for name in self.kinds if name not in taken]
        if sample.has_names:
            self.free = [name for name in self.free if not self._is_saved_index(name)]
        self.notes: list[str] = []

    def plan(self) -> Plan:
        layout = self.reading.layout or self._layout()
        if layout != "table":
            self.reading.refuse(f"the {layout} layout, only to --layout table", "bins")
        if layout != "long" and self.label:
            raise UsageError(f"--labels {self.label} needs the long layout. Give a file of labels instead.")
        separator = None
        if layout == "long":
            items = [self._long_item()]
            tid = self._long_tid(items[0])
        elif layout == "list":
            items = [self._list_column()]
            tid = self.tid or self._named_key([name for name in self.free if name not in items])
            separator = self._separator(items[0])
        else:
            self.reading.refuse(f"the {layout} layout, where --skip-column leaves columns out", "item")
            tid = self.tid or self._row_key(layout)
            items = [name for name in self.free if name not in tid]
            self._check_items(layout, items)
        return Plan(layout, tid, tuple(items), self.by, self.label, separator, tuple(self.notes))

    def _doubt(self, cause: str, fix: str) -> SqlminerError:
        if not any(self.sample.values.values()):
            cause, fix = "The source has no rows, so there are no transactions to mine.", "Check its name."
        return SqlminerError(f"{cause} {fix} The columns are {names.listed(list(self.kinds))}.")

    def _is_saved_index(self, name: str) -> bool:
        first = name == self.sample.columns[0].name or name.startswith("__")
        return first and bool(_SAVED_INDEX.fullmatch(name)) and all(map(has_digit, self.sample.values[name]))

    # The layout

    def _layout(self) -> Layout:
        if self.item:
            return self._long_or_list(self.item)
        if self.reading.bins:
            return "table"
        keys = names.called(self.free, names.TID + names.ROW_KEY)[:1]
        rest = [name for name in self.free if name not in keys]
        lists = [name for name in self.free if self.kinds[name] == "list"]
        items = names.called(rest, names.ITEM)
        series = _series(rest)
        if lists and (not items or items[0] in lists):
            return "list"
        if (
            self.sample.has_names
            and not self.sample.overflows
            and self._is_onehot(rest, quantities=not items)
        ):
            return "onehot"
        if self.sample.usual_layout == "table":
            return "table"
        if self.sample.overflows and names.called(self.free, names.ITEMS):
            return "baskets"
        if series and (
            names.called([series[0].rstrip("0123456789")], names.ITEM) or self._are_baskets(series)
        ):
            return "baskets"
        if items:
            return self._long_or_list(items[0])
        if 0 < len(self.free) <= 2 and self._holds_lists(self.free[-1]):
            return "list"
        if not self.sample.has_names:
            return self._unnamed_layout()
        if len(rest) > 1 and self._is_padded(rest) and self._are_baskets(rest):
            return "baskets"
        raise self._doubt(
            "Cannot tell which columns hold the transactions and the items.",
            "Name them with --tid and --item, or give --layout baskets, list, onehot or table.",
        )

    def _unnamed_layout(self) -> Layout:
        free = self.free
        if len(free) == 1 and self.tid:
            return "long"
        pairs = len(free) == 2 and not self.tid and not self._is_padded(free)
        if pairs and self._stands_apart(free[0], free[1:]) and self.sample.repeats(free[0]):
            return "long"
        if len(free) > 2 and all(is_flag(cell) for name in free[1:] for cell in self.sample.values[name]):
            raise SqlminerError(
                "These rows look one-hot, but no header names the items. Give --layout onehot."
            )
        if not pairs and self.sample.usual_layout:
            return self.sample.usual_layout
        numbers = all(is_number(cell) for name in free for cell in self.sample.filled(name))
        if len(free) == 1 or (self._are_baskets(free) and (self._is_padded(free) or not numbers)):
            return "baskets"
        raise self._doubt(
            "The rows have no header, and could be order lines, baskets or records.",
            "Give --layout long, baskets or table, or --tid and --item.",
        )

    def _long_or_list(self, item: str) -> Layout:
        if self.kinds[item] != "text":
            return "list" if self.kinds[item] == "list" else "long"
        cells = self.sample.filled(item)
        if self._are_printed_lists(cells):
            return "list"
        tid = self.tid or names.called([n for n in self.free if n != item], names.TID + names.ROW_KEY)[:1]
        if tid and self.sample.repeats(*tid):
            return "long"
        if self._holds_lists(item):
            return "list"
        separators = LIST_SEPARATORS + " " * bool(names.called([item], names.ITEMS))
        divided = [cell for cell in cells if any(separator in cell for separator in separators)]
        if len(cells) > 1 and 2 * len(divided) >= len(cells):
            raise SqlminerError(
                f"Cannot tell whether {divided[0]!r} in {item} is one item or several. "
                "Give --layout long or --layout list."
            )
        return "long"

    def _is_onehot(self, columns: list[str], *, quantities: bool) -> bool:
        if columns and not all(map(is_flag, self.sample.values[columns[0]])) and self._is_unique(columns[0]):
            columns = columns[1:]
        cells = [cell for name in columns for cell in self.sample.values[name]]
        odd = {cell for cell in set(cells) if not is_flag(cell)}
        if len(columns) < 2 or not any(cells):
            return False
        if not odd or not quantities:
            return not odd
        if not all(map(is_number, odd)):  # A stray text column is named later.
            flags = [
                name
                for name in columns
                if self.sample.filled(name) and odd.isdisjoint(self.sample.values[name])
            ]
            return 10 * len(flags) >= 9 * len(columns)
        # Padded baskets of item numbers are mostly blank too, but only at the ends of the rows.
        counted = filter(None, cells) if self._is_padded(columns) else cells
        return 3 * sum(cell.lower() in NO for cell in counted) >= len(cells)

    def _is_padded(self, columns: Sequence[str]) -> bool:
        """Whether rows differ in length, with blanks only at their ends."""
        rows = [unpadded(row) for row in zip(*(self.sample.values[name] for name in columns), strict=True)]
        return len(set(map(len, rows))) > 1 and sum(not all(row) for row in rows) <= len(rows) // 20

    def _are_baskets(self, columns: Sequence[str]) -> bool:
        """Whether the columns draw on one vocabulary, and a row seldom has a value twice."""
        vocabularies = [set(self.sample.filled(name)) for name in columns]
        shared = sum(map(len, vocabularies)) - len(set().union(*vocabularies))
        rows = [
            list(filter(None, row)) for row in zip(*(self.sample.values[n] for n in columns), strict=True)
        ]
        if self._is_padded(columns):
            # Records whose last field is optional are padded too, but come in just two lengths.
            return shared > 0 or len(set(map(len, rows))) > 2 or len(rows) < 5
        smaller = sum(map(len, vocabularies)) - max(map(len, vocabularies))
        return 3 * shared > smaller and 4 * sum(len(set(row)) < len(row) for row in rows) < len(rows)

    # Lists

    @staticmethod
    def _are_printed_lists(cells: list[str]) -> bool:
        printed = [cell for cell in cells if is_printed_list(cell)]
        # A GUID in braces or a name in brackets is one item.
        return 10 * len(printed) > 9 * len(cells) and any(re.search("[,'\"]", cell) for cell in printed)

    def _holds_lists(self, name: str) -> bool:
        """Whether cells divide into a varying number of parts, which turn up in several positions."""
        cells = self.sample.filled(name)
        if self._are_printed_lists(cells):
            return True
        separator = self.reading.separator or self._commonest_separator(cells)
        if not separator or self.kinds[name] != "text":
            return False
        lists = [[part.strip() for part in cell.split(separator)] for cell in cells]
        moves = {parts[0] for parts in lists} & {part for parts in lists for part in parts[1:]}
        varies = len(set(map(len, lists))) > 1
        return bool(moves and varies and 4 * sum(len(parts) > 1 for parts in lists) > len(lists))

    @staticmethod
    def _commonest_separator(cells: list[str]) -> str | None:
        counts = {separator: sum(separator in cell for cell in cells) for separator in LIST_SEPARATORS}
        if any(counts.values()):
            return max(counts, key=counts.__getitem__)
        return " " if all(word.isdecimal() for cell in cells for word in cell.split()) else None

    def _list_column(self) -> str:
        if self.item:
            return self.item
        arrays = [name for name in self.free if self.kinds[name] == "list"]
        keys = names.called(self.free, names.TID + names.ROW_KEY)
        for found in (
            names.called(arrays, names.ITEM + names.ITEMS) or arrays,
            names.called(self.free, names.ITEM + names.ITEMS),
            [name for name in self.free if name not in keys] or self.free,
            [name for name in self.free if self._holds_lists(name)],
        ):
            if len(found) == 1:
                return found[0]
        raise self._doubt("Cannot tell which column holds the lists.", "Name it with --item.")

    def _separator(self, name: str) -> str | None:
        if self.kinds[name] == "list":
            return None
        cells = self.sample.filled(name)
        if cells and 2 * sum(map(is_printed_list, cells)) > len(cells):
            return None
        separator = self.reading.separator or self._commonest_separator(cells)
        if not separator and (spaced := next((cell for cell in cells if " " in cell), None)):
            raise SqlminerError(f"Cannot tell what divides the list {spaced!r}. Give it with --delimiter.")
        return separator or ","

    # Keys and items

    def _long_item(self) -> str:
        found = [self.item] if self.item else names.called(self.free, names.ITEM)
        if not found and len(self.free) == 2 - bool(self.tid):
            keys = names.called(self.free, names.TID + names.ROW_KEY)
            found = [name for name in self.free if name not in keys][-1:]
        if len(found) != 1:
            cause = (
                f"The items could be in {' or '.join(found)}." if found else "No column is plainly the item."
            )
            raise self._doubt(cause, "Name the columns with --item and --tid.")
        if self.kinds[found[0]] == "list":
            raise SqlminerError(f"{found[0]} holds lists. Give --layout list.")
        return found[0]

    def _long_tid(self, item: str) -> tuple[str, ...]:
        if self.tid:
            return self.tid
        free = [name for name in self.free if name != item]
        # A bare "id" may number the lines rather than the orders.
        found = names.called(free, names.TID) or [
            name for name in names.called(free, names.ROW_KEY) if len(free) == 1 or self.sample.repeats(name)
        ]
        if not found and len(free) == 1 and (self.reading.layout or not self.sample.has_names):
            found = free
        if len(found) != 1:
            cause = (
                f"The key could be {' or '.join(found)}."
                if found
                else "No column is plainly the transaction."
            )
            raise self._doubt(cause, "Name the columns with --tid (once for each of the key) and --item.")
        return (found[0],)

    def _is_unique(self, name: str) -> bool:
        return all(self.sample.values[name]) and not self.sample.repeats(name)

    def _named_key(self, columns: list[str]) -> tuple[str, ...]:
        found = names.called(columns, names.TID + names.ROW_KEY)
        # In one-hot data, "ticket" or "basket" can be a product.
        return tuple(n for n in found if self._is_unique(n) or not all(map(is_flag, self.sample.values[n])))[
            :1
        ]

    def _row_key(self, layout: Layout) -> tuple[str, ...]:
        """The id column of a layout with a row a transaction, if it has one."""
        if (key := self._named_key(self.free)) and (layout != "table" or self._is_unique(key[0])):
            return key
        if len(self.free) < 2 or not self._is_unique(first := self.free[0]):
            return ()
        cells = self.sample.values[first]
        if layout == "baskets":
            is_key = len(cells) > 2 and self._stands_apart(first, self.free[1:])
        elif layout == "onehot":
            is_key = not any(map(is_number, cells)) or _counts_up(cells) or all(len(c) > 3 for c in cells)
            is_key = is_key and not all(map(is_flag, cells))
        else:
            is_key = _counts_up(cells) and len(cells) > 9
        return (first,) if is_key or re.search(r"(?i:[\W_]id)$|[a-z]I[dD]$", first) else ()

    def _stands_apart(self, name: str, others: Sequence[str]) -> bool:
        """Whether a column holds numbers, codes or dates of a form that the other columns hardly have."""
        cells = self.sample.filled(name)
        if not cells or not all(map(has_digit, cells)):
            return False
        forms = set(map(shape, set(cells)))
        rest = [cell for other in others for cell in self.sample.filled(other)]
        return 4 * sum(shape(cell) in forms for cell in rest) < len(rest)

    def _check_items(self, layout: Layout, items: list[str]) -> None:
        """Ids, dates, totals and remarks must not be mined as items unasked."""
        if not items:
            raise self._doubt("No column is left to hold the items.", "Check --tid and --skip-column.")
        strays = []
        if layout == "onehot":
            for name in items:
                if odd := [c for c in set(self.sample.values[name]) if not is_flag(c) and not is_number(c)]:
                    raise SqlminerError(
                        f"{name} holds {min(odd)!r}, which is neither yes, no nor a quantity. "
                        f"Give --skip-column {name!r} or --tid {name!r}, or --layout table."
                    )
            strays = [name for name in items if self._is_never_absent(name)]
        elif layout == "baskets" and len(items) > 1:
            strays = self._strays_among_baskets(items)
        for stray in strays[:1]:
            doubt = (
                f"{stray} ({names.listed(self.sample.filled(stray)[:3])}, …) does not look like the other item "
                f"columns. To leave it out, give --tid {stray!r} or --skip-column {stray!r}"
            )
            if not self.reading.layout:
                raise SqlminerError(f"{doubt}; to mine it, --layout {layout}.")
            self.notes.append(f"{doubt}.")

    def _is_never_absent(self, name: str) -> bool:
        cells = self.sample.values[name]
        return len(set(cells)) > 3 and not any(cell.lower() in NO for cell in cells)

    def _strays_among_baskets(self, items: list[str]) -> list[str]:
        filled = [name for name in items if self.sample.filled(name)]
        if series := _series(items):
            return [name for name in filled if name not in series and not _UNNAMED.fullmatch(name)]
        cells = self.sample.values[items[0]]
        if len(cells) > 3 and not self.tid and _counts_up(cells):
            return items[:1]
        return [
            name
            for name in filled[:3]
            if len(set(map(shape, self.sample.filled(name)))) < len(self.sample.filled(name)) == len(cells)
            and self._stands_apart(name, [other for other in items if other != name])
        ]


def _series(columns: list[str]) -> list[str]:
    """The columns that the source itself numbers, rather than those that had no name."""
    return names.numbered(name for name in columns if not _UNNAMED.fullmatch(name))


def _counts_up(cells: list[str]) -> bool:
    return all(map(str.isdecimal, cells)) and all(int(b) == int(a) + 1 for a, b in pairwise(cells))
