"""Goes over all the (tid, item) rows: mends items as their owners meant them, and checks what was inferred."""

from dataclasses import replace
from typing import Any, Literal, NamedTuple

from sqlminer.engines.base import Column
from sqlminer.engines.workspace import Workspace
from sqlminer.inputs.cells import MISSING, has_digit
from sqlminer.inputs.files import File
from sqlminer.inputs.layouts import FILE_NUMBER, rows_of
from sqlminer.inputs.lists import SEPARATORS, UNUSUAL_SEPARATORS
from sqlminer.inputs.sample import FILENAME, SAMPLE_ROWS
from sqlminer.inputs.transactions import Transactions, mended_note
from sqlminer.model.errors import SqlminerError
from sqlminer.model.reading import Reading, Untidiness
from sqlminer.model.text import counted


class _Form(NamedTuple):
    """A way to write an item with its quantity. The pattern has a group for each."""

    pattern: str
    name_group: int
    needs: Literal["nothing", "most", "counts"]
    """What makes it one: being on most lines, or also having numbers that behave as counts do."""


_NUMBER = r"(-?\d+(?:[.,]\d+)?)"
_PIECES = r"(?i:pcs?|pieces?|stk|stück|uds?|шт)\.?"
_WEIGHT = _Form(rf"^(.+?)\s*=\s*{_NUMBER}$", 1, "nothing")
# \x{445} is the Cyrillic letter that looks like x, and \x{ff08} and \x{ff09} are wide brackets.
_FORMS = (
    _Form(rf"^{_NUMBER}\s*(?:[×✕*]\s*|(?:[xX\x{{445}}]|{_PIECES})\s+)(.+)$", 2, "most"),
    _Form(rf"^(.+?)(?:\s*[×✕*]|\s+[x\x{{445}}]|\s+X\s)\s*{_NUMBER}$", 1, "most"),
    _Form(rf"(?:^|\|)name:([^|]+)\|(?:.*\|)?quantity:{_NUMBER}", 1, "most"),
    _Form(rf"^[(\[]?[x×]?{_NUMBER}(?:[x×)\]]+\s*|\s+)(\D.*)$", 2, "counts"),
    _Form(rf"^(.+?)\s*[(\[\x{{ff08}}][^\d()]{{0,12}}{_NUMBER}[^\d()]{{0,8}}[)\]\x{{ff09}}]$", 1, "counts"),
    _Form(rf"^(.+?)(?:\s*:\s*|\s+-\s+|\s+X){_NUMBER}\s*\D{{0,5}}$", 1, "counts"),
    _Form(rf"^(.+?)\s+{_NUMBER}\s*(?:[x×]|{_PIECES})$", 1, "counts"),
)
_OTHER_MARKS = {"NaN", "?", "k.A.", "n/d", "\N{EN DASH}", "\N{EM DASH}"}
_MANY_ROWS = 200_000


def mended(work: Workspace, found: Transactions, reading: Reading, files: list[File]) -> Transactions:
    """`found` is the working table `transactions`. With no `files`, it is a caller's own values, which are exact."""
    mender = _Mender(work, found, reading)
    columns = work.engine.columns(found.sql)
    texts = {column.name for column in columns if column.kind == "text"}
    has_items = found.item in texts and found.layout in ("long", "list", "baskets")
    weighted = has_items and bool(files) and files[0].ending == ".basket"
    if files and len(found.ids) == 1 and found.tid[0] in texts:
        mender.mend_ids(found.tid[0])
    # Each query costs a small file as much as reading it does, so the first items say which are worth asking.
    first = mender.first_texts(found.item) if has_items else []
    if files and first and not first[0][0].isalnum():
        mender.mend("quotes", found.item, "Took the quotes off the items", first=SAMPLE_ROWS)
    if has_items and files and found.quantity:
        mender.mend_subtotals(found.quantity)
    elif weighted or (any(map(has_digit, first)) and (files or found.layout == "list")):
        mender.mend_quantities(weighted)
    if has_items and files:
        mender.mend_nulls(found.item, first, found.filler)
        mender.check_separators()
    if found.item in texts and files:
        mender.mend("accents", found.item, "Gave one encoding to the accents and spaces in items")
    if files and found.layout == "long" and not (reading.tid or reading.usual):
        mender.check_days(columns)
    if any(column.name == FILE_NUMBER for column in columns):
        mender.check_ids(files)
        work.ask("load/untidy/without_file", table=mender.table)
    ignores = (*found.ignores, *["form"] * bool(files and found.item in texts and reading.mends("accents")))
    sql, notes = rows_of(work.engine, mender.table), (*found.notes, *mender.notes)
    return replace(found, sql=sql, notes=notes, ignores=ignores, mended=(*mender.kinds,))


class _Mender:
    def __init__(self, work: Workspace, found: Transactions, reading: Reading) -> None:
        self.work, self.found, self.reading = work, found, reading
        self.notes: list[str] = []
        self.kinds: list[str] = []

    @property
    def table(self) -> str:
        return self.work.tables["transactions"]

    def first_texts(self, column: str) -> list[str]:
        query = self.work.render("load/columns", query=rows_of(self.work.engine, self.table), columns=[column])
        rows = self.work.ask("query/ordered", query=query, order=None, limit=SAMPLE_ROWS)
        return list(dict.fromkeys(text for (text,) in rows if text))

    def mend(
        self, kind: Untidiness, column: str, change: str, *, first: int = 0, template: str = "", **context: object
    ) -> None:
        """Make the changes that a template finds. If the `first` rows need none, the others are not looked at."""
        if not self.reading.mends(kind):
            return
        for rows in dict.fromkeys((first, 0)):
            context |= {"table": self.table, "column": column, "first": rows}
            changes = self.work.render(f"load/untidy/{template or kind}", **context)
            if not (changed := self.work.ask("load/untidy/changed", changes=changes)):
                return
        [(lines, typed, _)], holds_ids = changed, column != self.found.item
        self.work.build("transactions", "load/untidy/mended", changes=changes, holds_ids=holds_ids, **context)
        self.kinds.append(kind)
        self.notes.append(mended_note(f"{change}, such as {typed!r}, on {counted(lines, 'line')}", kind))

    def mend_ids(self, column: str) -> None:
        context: dict[str, Any] = {"item": self.found.item, "is_onehot": self.found.layout == "onehot"}
        self.mend("totals", column, "Left out the rows with words for an id", template="footers", **context)
        self.mend_nulls(column, self.first_texts(column))

    def mend_subtotals(self, quantity: str) -> None:
        context: dict[str, Any] = {"keys": self.found.tid, "quantity": quantity}
        change = "Left out each order's subtotal"
        self.mend("totals", self.found.item, change, first=SAMPLE_ROWS, template="subtotals", **context)

    def mend_nulls(self, column: str, first: list[str], filler: str | None = None) -> None:
        marks = {spell(mark) for mark in MISSING for spell in (str.lower, str.upper, str.title)} | _OTHER_MARKS
        has_codes = 5 * sum(map(has_digit, first)) > len(first)
        are_numbers = 2 * sum(text[0].isdigit() for text in first) > len(first)
        asked = {"table": self.table, "column": column, "marks": sorted(marks), "are_numbers": are_numbers}
        if filler or (has_codes and self.work.ask("load/untidy/wordy", **asked)):
            what = "item" if column == self.found.item else "id"
            self.mend("nulls", column, f"Left out the marks of a missing {what}", missing=MISSING, filler=filler)

    def mend_quantities(self, weighted: bool) -> None:
        # Order lines can have a column for the quantity, so a number in their items is more likely part of a name.
        is_long, reading = self.found.layout == "long", self.reading
        forms = [_WEIGHT] if weighted else [form for form in _FORMS if form.needs == "most" or not is_long]
        context: dict[str, Any] = {"forms": forms, "is_long": is_long, "keep_returns": reading.keep_returns}
        context["expected"] = "quantities" in reading.mended_before
        first = 0 if weighted else SAMPLE_ROWS
        self.mend("quantities", self.found.item, "Took the quantities off the items", first=first, **context)

    def check_separators(self) -> None:
        """The first rows may have had one item each, or another separator than the later ones."""
        found, reading, work = self.found, self.reading, self.work
        if reading.delimiter or reading.layout == "long":
            return
        repeats = {"table": self.table, "keys": found.tid, "first": _MANY_ROWS}
        if found.layout == "long" and work.ask("load/untidy/repeats", **repeats)[0][1]:
            return
        separators = SEPARATORS + "\t" + UNUSUAL_SEPARATORS * (found.layout == "long")
        asked = {"table": self.table, "item": found.item, "separators": separators, "first": _MANY_ROWS}
        divided = work.ask("load/untidy/joined", **asked, into_items=False)
        for text, separator in divided and work.ask("load/untidy/joined", **asked, into_items=True):
            several, one = f" --delimiter {separator!r}" * (separator != "\n"), "the true separator with --delimiter"
            if found.layout == "long":
                several, one = f" --layout list{several}", "--layout long"
            raise SqlminerError(
                f"{text[:80]!r} seems to be several items, though the first rows showed no such separator. If it is, "
                f"use one separator in the whole file{several and f', and give{several}'}. If not, give {one}."
            )

    def check_days(self, columns: list[Column]) -> None:
        """A till may number its receipts afresh each day."""
        days = [column.name for column in columns if column.duckdb_type.startswith(("DATE", "TIMESTAMP"))]
        if not days or any(column.name.lower() in ("rowid", FILE_NUMBER) for column in columns):
            return
        key, day = self.found.tid[0], days[0]
        for (example,) in self.work.ask("load/untidy/restarts", table=self.table, key=key, day=day, first=SAMPLE_ROWS):
            raise SqlminerError(
                f"Most values of {key}, such as {example!r}, come again further down with another {day}. If they start "
                f"again each day, give --tid {day!r} --tid {key!r}. If each is one transaction, give --tid {key!r}."
            )

    def check_ids(self, files: list[File]) -> None:
        """A transaction may be cut in two where one file ends, or be whole in both of two exports."""
        found = self.found
        keys, step = [*found.tid, *filter(None, [found.by])], 1 + self.work.count("transactions") // _MANY_ROWS
        [(shared, share_items)] = self.work.ask(
            "load/untidy/shared_ids", table=self.table, keys=keys, item=found.item, step=step
        )
        if shared < max(2, len(files) / step) or not self.reading.mends("ids"):
            return
        cause = f"The same {' + '.join(found.ids)} is in several files, with different items."
        apart = f"If the ids start again in each file, give --tid {' --tid '.join(map(repr, (FILENAME, *found.ids)))}."
        # The programs that write Parquet in parts often spread a transaction's lines over them.
        if files[0].format == "parquet" and not share_items:
            self.notes.append(f"{cause} Those were mined as one transaction. {apart}")
        else:
            raise SqlminerError(f"{cause} {apart} If they are parts of one transaction, give --keep ids.")
