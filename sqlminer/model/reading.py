"""What the user says about a source. What is left out is inferred."""

import re
from collections.abc import Callable, Iterable, Sequence
from typing import Literal, get_args

from attrs import field, frozen

from sqlminer.model.arguments import one_of, several, texts
from sqlminer.model.errors import UsageError
from sqlminer.model.options import Heading, Options

Layout = Literal["long", "baskets", "list", "onehot", "table"]
Untidiness = Literal["quantities", "totals", "units", "blanks", "nulls", "quotes", "accents", "ids"]
SEGMENT_COLUMN = "sqlminer_segment"
"""Holds the value of a --by that is an expression."""
_read, _format = Heading.READ.flag, Heading.FORMAT.flag


def _column(name_or_position: str | int | None) -> str | None:
    return None if name_or_position is None else str(name_or_position)


def _names(names: Iterable[object] | None) -> tuple[object, ...] | None:
    return None if names is None else tuple(several(names))


@frozen(slots=False, kw_only=True)
class Columns(Options):
    table: str | None = field(default=None, metadata=_read("The table or view to read.", "NAME"))
    query: str | None = field(
        default=None, metadata=_read("A SELECT to read instead of a table. A file is the table source.", "SQL")
    )
    tid: tuple[str, ...] = field(
        default=(),
        converter=texts,
        metadata=_read("The column that identifies a transaction. Repeat it for several.", "COL", repeats=True),
    )
    item: str | None = field(default=None, converter=_column, metadata=_read("The column that holds the item.", "COL"))

    def check(self) -> None:
        super().check()
        if not isinstance(self.query, str | None):
            raise UsageError(
                f"query= takes SQL as text, not a {type(self.query).__name__}. Or run it, and pass its rows."
            )
        if self.table is not None and self.query is not None:
            raise UsageError("Give --table or --query, not both.")


@frozen(slots=False, kw_only=True)
class Selection(Options):
    """Which rows are mined, and in which segments. A run stores these with its settings."""

    where: str | None = field(default=None, metadata=_read("Read only the rows that meet this condition.", "SQL"))
    by: str | None = field(
        default=None,
        metadata=_read("Mine each value of this column or expression apart, against its own n.", "COL|EXPR"),
    )
    keep_returns: bool = field(default=False, metadata=_read("Mine the lines with a quantity of zero or less too."))

    def check(self) -> None:
        super().check()
        if not isinstance(self.by, str | None):
            raise UsageError(
                "--by takes one column or expression. To split by several, join them: \"store || ' ' || till\"."
            )

    def by_expression(self, columns: Iterable[str] = ()) -> str | None:
        """`by`, if it has a call or an operator, and is not the name of one of the `columns`."""
        by = self.by or ""
        is_sql = re.search(r"""\w\(|::|\|\||[<>=%*/+"`]| - |(?i:^\s*case\s| (is|in|i?like|between) )""", by)
        return by if is_sql and by.casefold() not in map(str.casefold, columns) else None

    @property
    def expressions(self) -> str:
        """The SQL that reads the source's columns."""
        return " ".join(filter(None, (self.where, self.by_expression())))


@frozen(slots=False, kw_only=True)
class LetterCase(Options):
    ignore_case: bool = field(
        default=False, metadata=Heading.ITEMS.flag("Merge items that differ only in letter case.")
    )


@frozen(slots=False, kw_only=True)
class NextOrder(Options):
    next: bool = field(
        default=False, metadata=Heading.FIND.flag("Find rules from an order to the same customer's next one.")
    )
    customer: str | None = field(
        default=None, converter=_column, metadata=_read("For --next: the column that says whose order it is.", "COL")
    )
    time: str | None = field(
        default=None, converter=_column, metadata=_read("For --next: the column that says when it was placed.", "COL")
    )


@frozen(slots=False, kw_only=True)
class FileFormat(Options):
    layout: Layout | None = field(
        default=None, metadata=_format("long, baskets, list, onehot or table. Default: inferred.", "NAME")
    )
    header: bool | None = field(default=None, metadata=_format("Whether the first row names the columns."))
    delimiter: str | None = field(
        default=None, metadata=_format("The character between cells, or between a list's items.", "C")
    )
    sheet: str | None = field(default=None, metadata=_format("The sheet of a workbook.", "NAME"))
    encoding: str | None = field(default=None, metadata=_format("The encoding of a text file. Default: UTF-8.", "NAME"))
    true: tuple[str, ...] = field(
        default=(),
        converter=texts,
        metadata=_format("The mark of a held item in a one-hot table. Repeatable.", "MARK", repeats=True),
    )
    keep: tuple[str, ...] = field(
        default=(),
        converter=texts,
        metadata=_format(
            f"Read this as typed: {', '.join(get_args(Untidiness))} or all. Repeatable.", "KIND", repeats=True
        ),
    )
    columns: tuple[object, ...] | None = field(default=None, converter=_names)
    """The names of the columns of a matrix or of plain rows."""

    def check(self) -> None:
        super().check()
        if self.layout not in (None, *get_args(Layout)):
            raise UsageError(f"--layout is one of {', '.join(get_args(Layout))}, not {self.layout!r}.")
        if self.true and self.layout not in (None, "onehot"):
            raise UsageError(f"--true is for the onehot layout, and does not apply to --layout {self.layout}.")
        for kind in self.keep:
            one_of(kind, (*get_args(Untidiness), "all"), "--keep")
        if self.separator is not None and (len(self.separator) != 1 or self.separator in '"\r\n'):
            raise UsageError(f"--delimiter is one character, such as ';', or tab, not {self.delimiter!r}.")
        try:
            "".encode(self.encoding or "utf-8")
        except LookupError:
            raise UsageError(
                f"--encoding {self.encoding} is not known. Usual ones are utf-8, cp1252, utf-16 and gbk."
            ) from None

    def mends(self, kind: Untidiness) -> bool:
        return not {kind, "all"}.intersection(self.keep)

    @property
    def separator(self) -> str | None:
        """The character that `delimiter` stands for."""
        return {"tab": "\t", "\\t": "\t", "space": " "}.get(self.delimiter or "", self.delimiter)


@frozen(slots=False, kw_only=True)
class ReadingOptions(FileFormat, NextOrder, LetterCase, Selection, Columns):
    skip_column: tuple[str, ...] = field(
        default=(), converter=texts, metadata=_format("A column that holds no items. Repeatable.", "COL", repeats=True)
    )
    bins: int | None = field(
        default=None, metadata=_format("Ranges for each numeric column of the table layout.", "N", least=2)
    )


@frozen(slots=False, kw_only=True)
class Reading(ReadingOptions):
    """The options, with what sqlminer knows besides."""

    label: str | None = None
    """The source's own column of labels."""
    usual: "Reading | None" = None
    """The columns of the run that the rows are for."""
    mended_before: Sequence[str] = ()
    """The kinds of untidiness that were found in that run's source, or in that of the run to refresh."""
    ranges: Sequence[tuple[str, str, str, str]] | None = None
    """For the table layout, that run's items that may be numbers: each one's column, start, end and name."""
    fetch_progress: Callable[[int], object] | None = None

    @property
    def named(self) -> tuple[str, ...]:
        """Every column that a flag names."""
        named = (*self.tid, self.item, self.by, self.label, self.customer, self.time, *self.skip_column)
        return tuple(filter(None, named))

    @property
    def expected(self) -> tuple[str, ...]:
        """Names that would mark a row as the header."""
        return tuple(name for name in (*self.named, *(self.usual.named if self.usual else ())) if not name.isdecimal())

    def refuse(self, source: str, *flags: str) -> None:
        """Fail if one of `flags` is given, since it would be ignored for this kind of source."""
        for flag in flags:
            if getattr(self, flag) is not None:
                raise UsageError(
                    f"{'columns=' if flag == 'columns' else f'--{flag}'} does not apply to {source}. Leave it out."
                )
