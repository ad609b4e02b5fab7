"""Rows of text cells, from delimited text, SPMF or a sheet, before anything is known of their meaning."""

import csv
import re
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import islice
from typing import Any

from sqlminer.inputs import lists, names
from sqlminer.inputs.cells import has_digit
from sqlminer.inputs.delimiters import find_delimiter, has_single_quotes
from sqlminer.inputs.files import File
from sqlminer.inputs.sample import SAMPLE_CELLS, SAMPLE_ROWS
from sqlminer.model.errors import SqlminerError, did_you_mean

Row = tuple[int, list[str]]
"""The line on which a row starts, and its cells."""
_HEAD_CHARACTERS = 1 << 20
_TAIL_BYTES = 1 << 16
_LONGEST_CELL = 2_000_000


class Grid(ABC):
    delimiter: str | None = None
    quote = '"'

    def __init__(self, file: File) -> None:
        self.file = file

    @abstractmethod
    def rows(self) -> Iterator[Row]:
        """Every row, empty ones too, with its cells trimmed."""

    def last(self) -> list[str]:
        """The last row that is not empty, in a format that may end with totals."""
        return []

    @cached_property
    def head(self) -> list[Row]:
        """The first rows that are not empty."""
        head, cells = [], 0
        for row in islice((row for row in self.rows() if any(row[1])), SAMPLE_ROWS):
            head.append(row)
            if (cells := cells + len(row[1])) > SAMPLE_CELLS and len(head) > 20:
                break
        return head


class Delimited(Grid):
    delimiter: str

    def __init__(self, file: File, delimiter: str | None, may_have_single_quotes: bool) -> None:
        super().__init__(file)
        csv.field_size_limit(max(csv.field_size_limit(), _LONGEST_CELL))
        with file.open() as text:
            self.lines = text.readlines(_HEAD_CHARACTERS)
        if any("\0" in line for line in self.lines):
            raise file.unreadable()
        self.delimiter = delimiter or find_delimiter(self.lines[:SAMPLE_ROWS], file)
        if may_have_single_quotes and has_single_quotes(self.lines[:SAMPLE_ROWS], self.delimiter):
            self.quote = "'"

    def last(self) -> list[str]:
        with self.file.path.open("rb") as file:
            file.seek(max(0, self.file.path.stat().st_size - _TAIL_BYTES))
            tail = file.read().decode(errors="replace").rstrip(f'\r\n\t "{self.delimiter}')
            line = re.split("[\r\n]", tail)[-1]
        return [cell.strip() for cell in next(self._reader([line], strict=False), [])]

    def _reader(self, lines: Iterable[str], strict: bool) -> Any:
        return csv.reader(lines, delimiter=self.delimiter, quotechar=self.quote, skipinitialspace=True, strict=strict)

    def rows(self) -> Iterator[Row]:
        with self.file.open() as text:
            yield from self._parse(text)

    def _parse(self, lines: Iterable[str]) -> Iterator[Row]:
        padding = re.compile(rf'" +(?={re.escape(self.delimiter)}|\r?$)')
        start = 1

        def tidied() -> Iterator[str]:
            for number, line in enumerate(lines, 1):
                if self.delimiter == " ":
                    yield line.replace("\t", " ").strip() + "\n"
                else:  # A strict reader would refuse spaces after a closing quote.
                    yield _unpad(line, padding, starts_in_a_cell=number > start) if '" ' in line else line

        reader = self._reader(tidied(), strict=True)
        try:
            for row in reader:
                yield start, [cell.strip() for cell in row]
                start = reader.line_num + 1
        except csv.Error as error:
            fault = "a cell of over 2 MB, or " * ("limit" in str(error))
            raise SqlminerError(
                f"Line {start:,} of {self.file.name} has {fault}a quote that is not closed where its cell ends. "
                f"Correct it: a quote inside a quoted cell is written {2 * self.quote}."
            ) from error


def _unpad(line: str, padding: re.Pattern[str], starts_in_a_cell: bool) -> str:
    return padding.sub(
        lambda match: '"' if line.count('"', 0, match.start()) % 2 != starts_in_a_cell else match[0], line
    )


class Keyed(Grid):
    """Delimited baskets after an id that something else sets off: T1: milk, bread."""

    def __init__(self, grid: Delimited, id_end: re.Pattern[str]) -> None:
        super().__init__(grid.file)
        self._grid, self._id_end, self.delimiter = grid, id_end, grid.delimiter
        self._numbered = 2 * sum(has_digit(self._split(cells)[0]) for _, cells in grid.head) > len(grid.head)
        self.start = next(line for line, cells in grid.head if self._has_id(cells))

    def _split(self, cells: list[str]) -> list[str]:
        return self._id_end.split(cells[0], maxsplit=1) + cells[1:]

    def _has_id(self, cells: list[str]) -> bool:
        # An empty basket is its id alone, and a space after it has been trimmed.
        key, *rest = self._id_end.split(cells[0] + " " * (not any(cells[1:])), maxsplit=1)
        return bool(rest) and (has_digit(key) or not self._numbered)

    def rows(self) -> Iterator[Row]:
        for line, cells in self._grid.rows():
            if any(cells) and line > self.start and not self._has_id(cells):
                raise SqlminerError(f"Line {line:,} of {self.file.name} has no id, as the others have. Correct it.")
            yield line, cells and self._split(cells)


class Orange(Grid):
    """A .tab file of Orange, whose second and third lines give each column's type and role."""

    _TYPE = re.compile(r"[dcst]?|discrete|continuous|string|text|time|basket|\S+( \S+)+")
    _ROLE = re.compile(r"([cmiw]|class|meta|ignore|weight|\S+=\S*| )*")

    def __init__(self, grid: Delimited) -> None:
        super().__init__(grid.file)
        self._grid, self.delimiter = grid, grid.delimiter
        names, _, roles = (cells for _, cells in islice(grid.rows(), 3))
        self.skipped = tuple(name for name, role in zip(names, roles, strict=False) if role.startswith(("m", "i", "w")))

    @classmethod
    def recognises(cls, grid: Delimited) -> bool:
        if grid.file.ending != ".tab" or len(rows := [cells for _, cells in islice(grid.rows(), 3)]) < 3:
            return False
        is_typed = any(cell.isalpha() for cell in rows[1]) and all(map(cls._TYPE.fullmatch, rows[1]))
        return is_typed and all(map(cls._ROLE.fullmatch, rows[2]))

    def rows(self) -> Iterator[Row]:
        return (row for row in self._grid.rows() if row[0] not in (2, 3))


class Printed(Grid):
    """A printed list on each line, perhaps after an id, with no quotes to keep it in one cell."""

    _LINE = re.compile(rf"\s*(?:([\w#./-]*\d\w*)[\s:=,;|]+)?({lists.FLAT})[\s,]*")

    @classmethod
    def recognises(cls, grid: Delimited) -> bool:
        lines = [line for line in grid.lines[:SAMPLE_ROWS] if line.strip()]
        found = [match[2] for line in lines if (match := cls._LINE.fullmatch(line))]
        nested = any(re.match(r"""\s*\[\s*[\[{(]\s*['"\d]""", line) for line in lines[:1])
        return nested or (2 * len(found) > len(lines) and any(grid.delimiter in cell for cell in found))

    def rows(self) -> Iterator[Row]:
        started = False
        with self.file.open() as text:
            for number, line in enumerate(text, 1):
                if match := self._LINE.fullmatch(line):
                    started = True
                    yield number, list(filter(None, match.groups()))
                elif line.strip() and (started or re.search(r"[\[{]", line)):
                    raise SqlminerError(
                        f"Line {number:,} of {self.file.name} is not one list of items. "
                        "Correct it, or if the file is JSON, end its name with .json."
                    )
                else:
                    yield number, [cell.strip() for cell in re.split("[,;|\t]", line)]


class Spmf(Grid):
    """Item numbers, after @ITEM=1=apple lines that name them."""

    delimiter = " "

    @staticmethod
    def recognises(lines: list[str]) -> bool:
        return any(line.startswith(("@CONVERTED_FROM", "@ITEM=")) for line in lines[:SAMPLE_ROWS])

    def rows(self) -> Iterator[Row]:
        with self.file.open() as text:
            named = {match[1]: match[2] for line in text if (match := re.match(r"@ITEM=(.+?)=(.*)", line))}
        with self.file.open() as text:
            for number, line in enumerate(text, 1):
                if line.startswith(("@", "#", "%")):
                    continue
                if ":" in line or "-1" in line.split():
                    raise SqlminerError(
                        f"Line {number:,} of {self.file.name} is an SPMF sequence or has utilities. "
                        "Only SPMF's plain transaction format can be mined."
                    )
                yield number, [named.get(code, code).strip() for code in line.split()]


class Sheet(Grid):
    def __init__(self, file: File, sheet: str | None) -> None:
        from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

        super().__init__(file)
        try:
            with file.path.open("rb") as stream:
                book = CalamineWorkbook.from_filelike(stream)
            known = book.sheet_names
            visible = [each.name for each in book.sheets_metadata if each.visible == SheetVisibleEnum.Visible]
            wanted = [name for name in known if name.casefold() == sheet.casefold()] if sheet else visible or known
            merges = file.ending != ".ods"
            sheets = [book.get_sheet_by_name(name, load_merged_cells=merges) for name in wanted]
        except CalamineError as error:
            raise SqlminerError(
                f"{file.name} is not a readable workbook ({error}). If it is an archive, unpack it first."
            ) from error
        if sheet and not sheets:
            raise SqlminerError(
                f"{file.name} has no sheet {sheet!r}. Give --sheet one of {names.listed(known)}."
                + did_you_mean(sheet, known)
            )
        filled = [found for found in sheets if found.height] or sheets[:1]
        if len(filled) > 1:
            choices = names.listed([found.name for found in filled])
            raise SqlminerError(f"{file.name} has several sheets. Give --sheet one of {choices}.")
        self._cells = filled[0].to_python(skip_empty_area=False)
        # An order number merged over its lines is stored only in the first of them.
        for (top, left), (bottom, _) in filled[0].merged_cell_ranges if merges else ():
            for row in self._cells[top + 1 : bottom + 1]:
                row[left : left + 1] = self._cells[top][left : left + 1]
        self._left = (filled[0].start or (0, 0))[1]

    def rows(self) -> Iterator[Row]:
        for number, row in enumerate(self._cells, 1):
            yield number, list(map(_as_shown, row[self._left :]))

    def last(self) -> list[str]:
        rows = (list(map(_as_shown, row[self._left :])) for row in reversed(self._cells))
        return next(filter(any, rows), [])


def _as_shown(value: object) -> str:
    """A cell as the spreadsheet shows it: 1001 rather than 1001.0."""
    if isinstance(value, float):
        return str(int(value)) if value.is_integer() else f"{value:.15g}"
    return str(value).strip()
