"""Rows as one sheet of an Excel workbook. What Excel would round goes in as text, and what it would cut is refused."""

from datetime import date, datetime
from decimal import Decimal
from math import isfinite
from pathlib import Path

from xlsxwriter import Workbook
from xlsxwriter.exceptions import FileCreateError

from sqlminer.model.errors import SqlminerError
from sqlminer.model.text import items_text
from sqlminer.output.rows import Rows

_MOST_ROWS, _MOST_CHARACTERS, _MOST_DIGITS = 1_048_575, 32_767, 15
# Excel's calendar starts in 1900, and wrongly has a leap day in that year.
_FIRST_DAY = date(1900, 3, 1).toordinal()
_NUMBER_WIDTH, _FILTER_BUTTON_WIDTH, _MOST_WIDTH = 11, 3, 60
_FORMATS = {str: "@", int: "0", date: "yyyy-mm-dd", datetime: "yyyy-mm-dd hh:mm:ss"}


class _Double(float):
    """XlsxWriter asks for 16 digits, and a double may need 17."""

    def __format__(self, _: str) -> str:
        return repr(self)


def write(result: Rows, draft: Path) -> None:
    if len(result) > _MOST_ROWS:
        raise SqlminerError(
            f"A sheet holds {_MOST_ROWS:,} rows, and these are {len(result):,}. "
            "Ask for fewer, as with --limit, or write CSV or Parquet."
        )
    try:
        with Workbook(draft, {"constant_memory": True, "tmpdir": draft.parent, "use_zip64": True}) as book:
            book.set_properties({"author": "sqlminer"})
            _fill(book, result)
    except FileCreateError as error:
        # The caller reports the OSError inside, such as a full disk.
        raise error.args[0] from None


def _fill(book: Workbook, result: Rows) -> None:
    sheet = book.add_worksheet(result.noun)
    bold = book.add_format({"bold": True})
    formats = {kind: book.add_format({"num_format": format}) for kind, format in _FORMATS.items()}
    widths = [len(name) + _FILTER_BUTTON_WIDTH for name in result.columns]
    for place, name in enumerate(result.columns):
        sheet.write_string(0, place, name, bold)
    for line, row in enumerate(result, 1):
        for place, value in enumerate(row):
            if type(value) is float and isfinite(value):
                sheet.write_number(line, place, _Double(value))
            elif value is not None:
                if _fits(value):
                    sheet.write(line, place, value, formats.get(type(value)))
                else:
                    value = _text(value, result.columns[place], line)
                    sheet.write_string(line, place, value, formats[str])
                widths[place] = max(widths[place], len(str(value)) + 1)
    for place, width in enumerate(widths):
        sheet.set_column(place, place, min(max(width, _NUMBER_WIDTH), _MOST_WIDTH))
    sheet.freeze_panes(1, 0)
    sheet.autofilter(0, 0, len(result), len(widths) - 1)


def _fits(value: object) -> bool:
    """Whether Excel can hold this exactly, as something other than text."""
    if isinstance(value, int):
        return len(str(abs(value))) <= _MOST_DIGITS
    if isinstance(value, Decimal):
        return value.is_finite() and _fits(int(value)) and Decimal(f"{value:.{_MOST_DIGITS}g}") == value
    if isinstance(value, datetime) and (value.tzinfo or value.microsecond):
        return False
    return isinstance(value, date) and value.toordinal() >= _FIRST_DAY


def _text(value: object, column: str, line: int) -> str:
    text = items_text(value) if isinstance(value, list | tuple) else str(value)
    # Excel counts an emoji as two characters.
    if len(text.encode("utf-16-le")) > 2 * _MOST_CHARACTERS:
        raise SqlminerError(
            f"A cell holds {_MOST_CHARACTERS:,} characters, and {column} has more in row {line:,}. "
            "Write CSV or Parquet."
        )
    return text
