"""Works out the layout and the part that each column plays, or says which flag would settle it."""

import re
from dataclasses import dataclass, field, replace
from functools import cached_property

from attrs import evolve

from sqlminer.inputs import lists
from sqlminer.inputs.cells import has_digit, is_number, shape
from sqlminer.inputs.names import (
    EXPORTS,
    ITEM,
    ITEM_CODE,
    ITEMS,
    LABEL,
    QUESTION,
    ROW_KEY,
    SERIAL,
    TID,
    called,
    find_column,
    listed,
    numbered,
    plain,
)
from sqlminer.inputs.onehot import Marks, Onehot
from sqlminer.inputs.sample import Sample
from sqlminer.inputs.transactions import mended_note
from sqlminer.model.errors import SqlminerError, UsageError
from sqlminer.model.reading import Layout, Reading

_MOST_STRAYS = 20
_UNNAMED = re.compile(r"column\d+")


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
    by_expression: str | None = None
    succession: tuple[str, ...] = ()
    """For --next, the customer and the time."""
    marks: Marks = field(default_factory=Marks)
    total: str | None = None
    """A column that sums up the items of each row, and so is none."""
    blank_is_no: bool = False
    """Whether one-hot cells are left blank, so that a row of blanks is a transaction."""


def infer(sample: Sample, reading: Reading) -> Plan:
    inference = _Inference(sample, reading)
    return replace(inference.plan(), by_expression=inference.expression, succession=inference.succession)


class _Inference:
    def __init__(self, sample: Sample, reading: Reading) -> None:
        def find(name: str | None, flag: str) -> str | None:
            return None if name is None else find_column(sample.columns, name, flag)

        reading = _with_export_columns(_with_usual_columns(reading, sample), sample)
        self.sample, self.reading = sample, reading
        self.kinds = {column.name: column.kind for column in sample.columns}
        self.tid = tuple(dict.fromkeys(find_column(sample.columns, name, "--tid") for name in reading.tid))
        self.item = find(reading.item, "--item")
        self.expression = reading.by_expression(self.kinds)
        self.by, self.label = None if self.expression else find(reading.by, "--by"), find(reading.label, "--labels")
        if self.item in self.tid:
            raise UsageError(f"--tid and --item both name {self.item}. Give two different columns.")
        self.succession = tuple(filter(None, (find(reading.customer, "--customer"), find(reading.time, "--time"))))
        taken = {*self.tid, self.item, self.by, self.label, *self.succession}
        taken |= {find(name, "--skip-column") for name in reading.skip_column} | {*sample.added}
        self.free = [name for name in self.kinds if name not in taken and not self._is_saved_index(name)]

    @cached_property
    def onehot(self) -> Onehot:
        return Onehot(self.sample, self.free, self.reading.true)

    def plan(self) -> Plan:
        layout = "onehot" if self.reading.true else self.reading.layout or self._layout()
        if layout != "table":
            self.reading.refuse(f"the {layout} layout, only to --layout table", "bins")
        if layout == "long":
            item = self._long_item()
            tid = self.tid or self._long_tid(item)
            if not self.item:
                self._question_line_numbers(item, tid)
            return Plan(layout, tid, (item,), self.by, self.label)
        if self.label:
            raise UsageError(f"--labels {self.label} needs the long layout. Give a file of labels instead.")
        if layout == "list":
            item = self.item or self._list_column()
            tid = self.tid or self._named_key([name for name in self.free if name != item])
            if self.kinds[item] == "list":
                return Plan(layout, tid, (item,), self.by)
            separator = lists.find_separator(self.sample.filled(item), self.reading.separator)
            if not (tid or self.reading.layout) and lists.are_rows(cells := self.sample.filled(item)):
                raise SqlminerError(
                    f"{cells[0]} may be an id and an item, or a basket. "
                    "Save such rows as CSV, or give --layout list if they are baskets."
                )
            return Plan(layout, tid, (item,), self.by, separator=separator)
        self.reading.refuse(f"the {layout} layout, where --skip-column leaves columns out", "item")
        tid = self.tid or self._row_key(layout)
        items = [name for name in self.free if name not in tid]
        if not items:
            raise self._doubt("No column is left to hold the items.", "Check --tid and --skip-column.")
        if layout == "onehot":
            return self._onehot_plan(tid, items)
        notes = self._question_strays(layout, items, tid)
        if layout == "table" and (usual := self.reading.usual):
            lacking = sorted(set(map(str, usual.columns or ())) - {*items, *map(str.lower, items)})
            notes += (f"The source lacks the run's {listed(lacking)}, so no rule with that holds.",) * bool(lacking)
        return Plan(layout, tid, tuple(items), self.by, notes=notes)

    def _onehot_plan(self, tid: tuple[str, ...], items: list[str]) -> Plan:
        marks, notes = self.onehot.marks, []
        if total := self.onehot.total(items) if self.reading.mends("totals") else None:
            items = items[:-1]
            notes.append(mended_note(f"Left out the column {total}, which sums up the others", "totals"))
        if marks.others:
            notes.append(f"Read {listed(list(map(repr, marks.others)))} as not held. --true gives the marks that are.")
        notes += self._question_strays("onehot", items, tid)
        blanks = any("" in self.sample.values[name] for name in items)
        return Plan("onehot", tid, (*items,), self.by, notes=(*notes,), marks=marks, total=total, blank_is_no=blanks)

    def _doubt(self, cause: str, fix: str) -> SqlminerError:
        if not any(self.sample.values.values()):
            cause, fix = "The source has no rows, so there are no transactions to mine.", "Check its name."
        return SqlminerError(f"{cause} {fix} The columns are {listed(list(self.kinds))}.")

    def _is_saved_index(self, name: str) -> bool:
        """Whether this is the index that pandas and R save beside the data."""
        unnamed = self.sample.has_names and name in ("column1", "Unnamed: 0", "__index_level_0__")
        return unnamed and all(map(has_digit, self.sample.values[name]))

    # The layout

    def _layout(self) -> Layout:
        if self.item:
            return self._long_or_list(self.item)
        if self.reading.bins:
            return "table"
        sample = self.sample
        keys = called(self.free, TID + ROW_KEY)[:1]
        rest = [name for name in self.free if name not in keys]
        arrays = [name for name in self.free if self.kinds[name] == "list"]
        items, series = called(rest, ITEM), _series(rest)
        if arrays and (not items or items[0] in arrays):
            return "list"
        if sample.has_names and not sample.overflows and self.onehot.fits(rest, quantities=not items):
            return "onehot"
        if sample.usual_layout == "table":
            return "table"
        if sample.overflows and called(self.free, ITEMS):
            return "baskets"
        if series and called([series[0].rstrip("0123456789")], ITEM) and not sample.are_answers(series):
            return "baskets"
        if items:
            return self._long_or_list(items[0])
        if 0 < len(self.free) <= 2 and self._holds_lists(self.free[-1]):
            return "list"
        if not sample.has_names:
            return self._unnamed_layout()
        wide = series or (len(rest) > 2 and sample.is_padded(rest))
        if wide and not called(series, QUESTION) and sample.are_baskets(series or rest):
            return "baskets"
        raise self._doubt(
            "Cannot tell which columns hold the transactions and the items.",
            "Name them with --tid and --item, or give --layout baskets, list, onehot or table.",
        )

    def _unnamed_layout(self) -> Layout:
        free, sample = self.free, self.sample
        if len(free) < 2 or (len(sample.values[free[0]]) == 1 and not self.tid):
            return "long" if self.tid else "baskets"
        pairs = len(free) == 2 and not self.tid
        if pairs and sample.stands_apart(free[0], free) and sample.repeats(free[0]):
            return "long"
        if not pairs and all(map(sample.holds_flags, free[1:])):
            raise SqlminerError("The rows look one-hot, but no header names the items. Give --layout onehot.")
        if not pairs and sample.usual_layout:
            return sample.usual_layout
        # Numbers alone are no evidence of one vocabulary, since ids and items overlap by chance.
        ragged = sample.is_padded(free) and not pairs
        if sample.are_baskets(free) and (ragged or not all(map(sample.holds_numbers, free))):
            return "baskets"
        raise self._doubt(
            "The rows have no header, and could be order lines, baskets or records.",
            "Give --layout long, baskets or table, or --tid and --item."
            + " If they are baskets after an id or a name, give --layout baskets --tid 1." * (not self.tid),
        )

    def _long_or_list(self, item: str) -> Layout:
        if self.kinds[item] != "text":
            return "list" if self.kinds[item] == "list" else "long"
        cells = self.sample.filled(item)
        tid = self.tid or called([name for name in self.free if name != item], TID + ROW_KEY)[:1]
        if tid and self.sample.groups(*tid) and not lists.are_printed(cells):
            return "long"
        if self._holds_lists(item):
            return "list"
        is_plural = bool(called([item], ITEMS))
        if unusual := next((mark for mark in lists.UNUSUAL_SEPARATORS if lists.are_lists(cells, mark)), None):
            raise SqlminerError(
                f"Cannot tell whether {unusual!r} divides several items in {item}. "
                f"Give --layout long, or --layout list --delimiter {unusual!r}."
            )
        divided = [cell for cell in cells if any(separator in cell for separator in lists.SEPARATORS)]
        spaced = [cell for cell in cells if " " in cell and is_plural]
        if len(cells) > 1 and (2 * len(divided + spaced) >= len(cells) or (divided and is_plural)):
            raise SqlminerError(
                f"Cannot tell whether {(divided + spaced)[0]!r} in {item} is one item or several. "
                "Give --layout long or --layout list."
            )
        return "long"

    def _holds_lists(self, name: str) -> bool:
        return self.kinds[name] == "text" and lists.are_lists(self.sample.filled(name), self.reading.separator)

    # Keys and items

    def _long_item(self) -> str:
        found = [self.item] if self.item else called(self.free, ITEM)
        if pair := self._code_and_name(found):
            # A shop need not give every product a code.
            lacks_codes = 20 * len(self.sample.filled(pair[0])) < 19 * len(self.sample.filled(pair[1]))
            found, self.label = ([pair[1]], self.label) if lacks_codes else ([pair[0]], self.label or pair[1])
        if not found and len(self.free) == 2 - bool(self.tid):
            found = [name for name in self.free if not called([name], TID + ROW_KEY)][-1:]
        item = self._only(found, "the items")
        if self.kinds[item] == "list":
            raise SqlminerError(f"{item} holds lists. Give --layout list.")
        return item

    def _code_and_name(self, rivals: list[str]) -> tuple[str, str] | None:
        """Of two columns that could hold the items, the codes and their names, if the two go together."""
        codes, names = (
            called(rivals, ITEM_CODE),
            called([name for name in rivals if not called([name], ITEM_CODE)], LABEL),
        )
        if len(codes) != 1 or len(names) != 1 or self.kinds[names[0]] != "text":
            return None
        values = self.sample.values
        pairs = {pair for pair in zip(values[codes[0]], values[names[0]], strict=True) if all(pair)}
        # Some products are renamed, and some share a name. But a line's number has little to do with the name.
        fewest = min((len(set(cells)) for cells in zip(*pairs, strict=True)), default=0)
        if self.sample.repeats(names[0]) and not self.sample.repeats(codes[0]):
            return None
        return (codes[0], names[0]) if pairs and 2 * len(pairs) <= 3 * fewest else None

    def _question_line_numbers(self, item: str, tid: tuple[str, ...]) -> None:
        """Order systems often call the position of a line in its order "item"."""
        sample, others = self.sample, [name for name in self.free if name not in (item, *tid)]
        rivals = called(others, ITEM)
        if not (rivals or any(self.kinds[name] == "text" for name in others)) or not sample.holds_numbers(item):
            return
        cells = sample.filled(item)
        coarser = any(2 * len(set(cells)) < len(set(sample.filled(name))) for name in rivals)
        if coarser or ((rivals or len(cells) > 20) and (sample.numbers_lines(item, tid) or sample.counts_up(item))):
            raise self._doubt(
                f"{item} ({listed(cells[:3])}, …) seems to number the lines.", "Name the items' column with --item."
            )

    def _long_tid(self, item: str) -> tuple[str, ...]:
        free = [name for name in self.free if name != item]
        # A bare "id" may number the lines rather than the orders.
        found = called(free, TID) or [n for n in called(free, ROW_KEY) if len(free) == 1 or self.sample.groups(n)]
        if not found and len(free) == 1 and (self.reading.layout or not self.sample.has_names):
            found = free
        # An export may give both an order's id and its number, and now and then the id of its payment.
        fullest = max(found, key=lambda name: len(self.sample.filled(name)), default="")
        if len(found) > 1 and all(self.sample.go_together(fullest, name) for name in found):
            found = [fullest]
        return (self._only(found, "the transactions"),)

    def _only(self, found: list[str], role: str) -> str:
        if len(found) != 1:
            among = f": {' or '.join(found)}" if found else ""
            flags = [flag for flag, given in (("--tid", self.tid), ("--item", self.item)) if not given]
            raise self._doubt(f"Cannot tell which column names {role}{among}.", f"Give {' and '.join(flags)}.")
        return found[0]

    def _list_column(self) -> str:
        arrays = [name for name in self.free if self.kinds[name] == "list"]
        for found in (
            called(arrays, ITEM + ITEMS) or arrays,
            called(self.free, ITEM + ITEMS),
            [name for name in self.free if not called([name], TID + ROW_KEY)] or self.free,
        ):
            if len(found) == 1:
                return found[0]
        return self._only(list(filter(self._holds_lists, self.free)), "the items")

    def _named_key(self, columns: list[str]) -> tuple[str, ...]:
        # In one-hot data, "ticket" or "basket" can be a product.
        found = [name for name in columns if called([name], TID + ROW_KEY)]
        keys = [name for name in found if self.sample.is_unique(name) or not self.sample.holds_flags(name)]
        return tuple(called(keys, TID + ROW_KEY)[:1])

    def _row_key(self, layout: Layout) -> tuple[str, ...]:
        """The id column of a layout with a row a transaction, if it has one."""
        sample = self.sample
        if (key := self._named_key(self.free)) and (layout != "table" or sample.is_unique(key[0])):
            return key
        if len(self.free) < 2 or not sample.is_unique(first := self.free[0]):
            return ()
        cells = sample.values[first]
        if layout == "baskets":
            is_key = len(cells) > 2 and sample.stands_apart(first, self.free)
            if is_key and len({shape(cell) for cell in cells if re.search(r"[\s:=]", cell)}) > 2:
                raise SqlminerError(
                    f"{cells[0]!r} may be an id, or an id and the first item. If it is an id, give --tid 1. "
                    "Otherwise put the delimiter after each id."
                )
        elif layout == "onehot":
            codes = all(len(cell) > 3 or not is_number(cell) for cell in cells)
            is_key = (codes or sample.counts_up(first)) and not self.onehot.sample.holds_flags(first)
        else:
            is_key = len(cells) > 9 and sample.counts_up(first) and bool(called([first], SERIAL))
        return (first,) if is_key or re.search(r"(?i:[\W_]id)$|[a-z]I[dD]$", first) else ()

    # Strays: ids, dates, totals and remarks, which must not be mined as items unasked

    def _question_strays(self, layout: Layout, items: list[str], tid: tuple[str, ...]) -> tuple[str, ...]:
        if layout == "table":
            first = items[0]
            counts = len(self.sample.values[first]) > 9 and self.sample.counts_up(first)
            return (f"{first} counts up, and is mined. If it is an id, give --tid {first!r}.",) if counts else ()
        if not (strays := self.onehot.strays(items) if layout == "onehot" else self._strays(items)):
            return ()
        first, skip = strays[0], " ".join(f"--skip-column {name!r}" for name in strays[:_MOST_STRAYS])
        doubt = (
            f"{first} ({listed(self.sample.filled(first)[:3])}, …) is unlike the other item columns"
            f"{f', as are {listed(strays[1:])}' * (len(strays) > 1)}. To leave it out, give {skip}"
        )
        # As an id, a column merges the rows that share a value.
        if not tid and (layout == "baskets" or self.sample.is_unique(first)):
            doubt += f"; if it is the id of a transaction, --tid {first!r}"
        if not self.reading.layout:
            raise SqlminerError(f"{doubt}; to mine it, --layout {layout}.")
        return (f"{doubt}.",)

    def _strays(self, items: list[str]) -> list[str]:
        sample = self.sample
        if series := _series(items):
            return [n for n in items if n not in series and sample.filled(n) and not _UNNAMED.fullmatch(n)]
        # In rows of one length, the id of an order repeats over its lines.
        steps = (1,) if sample.is_padded(items) else (0, 1)
        if len(set(sample.values[items[0]])) > 3 and not self.tid and sample.counts_up(items[0], steps):
            return items[:1]
        if not self.tid and sample.leads(items[0], items):
            return items[:1]
        if len(items) > 2 and sample.is_padded(items[:-1]) and not sample.is_padded(items):
            return items[-1:]
        return [
            name
            for name in items[:3]
            if all(cells := sample.values[name])
            and len(set(map(shape, cells))) < len(cells)
            and sample.stands_apart(name, items)
        ]


def _with_usual_columns(reading: Reading, sample: Sample) -> Reading:
    """Columns that no flag names are those of the run that the rows are for, if the source has them."""
    if not (usual := reading.usual):
        return reading

    def has(*wanted: str | None) -> bool:
        return {plain(name or "") for name in wanted} <= {plain(column.name) for column in sample.columns}

    # The columns of a run in the table layout are those that its items are named for.
    is_table = not (reading.layout or reading.item) and any(has(str(name)) for name in usual.columns or ())
    if not (sample.has_names or is_table or has(*usual.tid, usual.item)):
        return reading
    takes_item = has(usual.item) and not (is_table or reading.item) and reading.layout in (None, "long", "list")
    return evolve(
        reading,
        layout=reading.layout or ("table" if is_table else usual.layout if takes_item else None),
        tid=reading.tid or (usual.tid if has(*usual.tid) else ()),
        item=usual.item if takes_item else reading.item,
        by=reading.by or (usual.by if usual.by and (has(usual.by) or usual.by_expression()) else None),
        skip_column=reading.skip_column or tuple(filter(has, usual.skip_column)),
        true=reading.true
        or tuple(mark for mark in usual.true if any(mark in cells for cells in sample.values.values())),
    )


def _with_export_columns(reading: Reading, sample: Sample) -> Reading:
    """Columns that no flag names are those of a shop system, if the source is its export."""
    names = [column.name for column in sample.columns]
    for export in EXPORTS:
        patterns, layout = (export["tid"], export["item"], *export.get("beside", ())), export.get("layout")
        tid, items, *_ = found = [called(names, [pattern]) for pattern in patterns]
        if all(found) and reading.layout in (None, layout or "long") and not (layout and reading.item):
            reading = evolve(reading, tid=reading.tid or tid[:1], layout=reading.layout or layout)
            if layout == "baskets":
                return evolve(reading, skip_column=[*reading.skip_column, *(n for n in names if n not in items)])
            return evolve(
                reading, item=reading.item or items[0], delimiter=reading.delimiter or export.get("delimiter")
            )
    return reading


def _series(columns: list[str]) -> list[str]:
    """The columns that the source itself numbers, rather than those that had no name."""
    return numbered(name for name in columns if not _UNNAMED.fullmatch(name))
