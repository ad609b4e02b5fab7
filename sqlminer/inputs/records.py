"""Gives the rows below the header of text files and sheets as a relation. DuckDB reads them itself where it can."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from sqlminer.engines.base import Engine
from sqlminer.inputs.cells import Rows, unpadded
from sqlminer.inputs.files import PATH
from sqlminer.inputs.grids import Delimited, Grid, Row
from sqlminer.inputs.layouts import ROW_NUMBER, rows_of
from sqlminer.inputs.names import listed, unique_names
from sqlminer.inputs.spool import write_arrays
from sqlminer.model.errors import SqlminerError

BASKET = "sqlminer_basket"


@dataclass
class Records:
    engine: Engine
    grids: list[Grid]
    header: list[str]
    names: list[str]
    title_end: int
    """The last line of a title in the first file, if that has no header."""
    repeats_header: bool
    """Whether a row that equals the header is one."""
    scratch: Path
    by_duckdb: bool

    def __post_init__(self) -> None:
        self.paths = [grid.file.path for grid in self.grids]
        """Those of the files that the last relation reads."""

    def header_of(self, grid: Grid) -> Row:
        """A file's own header, which may have the columns in another order."""
        if not self.header:
            return self.title_end if grid is self.grids[0] else 0, []
        wanted = sorted(cell.casefold() for cell in self.header)
        for line, cells in grid.head:
            if sorted(cell.casefold() for cell in cells) == wanted:
                return line, cells
        raise SqlminerError(
            f"{grid.file.name} does not have the columns of {self.grids[0].file.name} "
            f"({listed(self.names)}). Narrow the glob."
        )

    def in_order(self, grid: Grid, rows: Iterator[Row]) -> Iterator[Row]:
        """Those of a file's rows that are below its header, with the columns in the order of the first file."""
        start, header = self.header_of(grid)
        wanted, own = ([name.casefold() for name in unique_names(each)] for each in (self.header, header))
        order = [own.index(name) for name in wanted] if own != wanted and set(own) == set(wanted) else None
        for line, cells in rows:
            if line > start and not (header and self.repeats_header and cells == header):
                yield (
                    line,
                    [cells[i] if i < len(cells) else "" for i in order] + cells[len(order) :] if order else cells,
                )

    def columns(self, first_rows: Rows, *, keep_blank_rows: bool = False) -> str:
        """Rows with a cell for each column."""
        width = len(self.header or self.names)
        if width == len(self.names) and (direct := self._direct()):
            relation = self.engine.render("load/csv", names=self.names, **direct)
            # DuckDB takes some quotes for text, and miscounts the lines of a title that has one.
            first = self.engine.ask(
                "query/ordered", query=rows_of(self.engine, relation), order=None, limit=len(first_rows)
            )
            found = [cells for row in first if (cells := unpadded([(cell or "").strip() for cell in row[:width]]))]
            if found and found == list(map(unpadded, first_rows[: len(found)])):
                return relation
        return self._cells(self._spooled(width, keep_blank_rows), basket=None, header=())

    def baskets(self, items: Sequence[str]) -> tuple[str, bool]:
        """Rows of any length, whose cells in the columns `items` are also one array; and whether they are numbered."""
        if direct := self._direct():
            gap, mark = re.escape(str(direct["delimiter"])), direct["quote"]
            quoted, bare = f"{mark}(?:[^{mark}]|{mark}{mark})*{mark}", f"[^{gap}{mark} ][^{gap}]*"
            cell = f" +({quoted}|{bare})" if direct["delimiter"] == " " else f"{gap}( *{quoted} *| *{bare}| *)"
            rows = self.engine.render("load/lines", cell=cell, **direct)
        else:
            rows = self._spooled(None, keep_blank_rows=False)
        others = [place for place, name in enumerate(self.names, 1) if name not in items]
        numbers = [ROW_NUMBER] * bool(direct)
        return self._cells(rows, *numbers, basket=BASKET, others=others, header=self.header), bool(direct)

    def _cells(self, relation: str, *carried: str, **context: object) -> str:
        carried += (PATH,) * (len(self.grids) > 1)
        return self.engine.render("load/cells", relation=relation, names=self.names, carried=carried, **context)

    def _direct(self) -> dict[str, object] | None:
        """How DuckDB is to read the files itself, if they are delimited text, and all alike."""
        grids = [grid for grid in self.grids if isinstance(grid, Delimited)]
        ways = {(self.header_of(grid)[0], *self.header_of(grid)[1], grid.delimiter, grid.quote) for grid in grids}
        if not self.by_duckdb or grids != self.grids or len(ways) > 1:
            return None
        skip = self.header_of(grids[0])[0]
        return {
            "paths": [grid.file.pattern for grid in grids],
            "skip": skip,
            "above": sorted({line.rstrip("\r\n") for grid in grids for line in grid.lines[:skip]}),
            "delimiter": grids[0].delimiter,
            "quote": grids[0].quote,
        }

    def _spooled(self, width: int | None, keep_blank_rows: bool) -> str:
        self.paths = [self.scratch / f"{index}.jsonl" for index in range(len(self.grids))]
        patterns = [
            write_arrays(self._checked_rows(grid, width, keep_blank_rows), path)
            for grid, path in zip(self.grids, self.paths, strict=True)
        ]
        return self.engine.render("load/arrays", paths=patterns)

    def _checked_rows(self, grid: Grid, width: int | None, keep_blank_rows: bool) -> Iterator[Sequence[str]]:
        least = len(unpadded(self.header)) or width or 0

        def checked() -> Iterator[Row]:
            start = self.header_of(grid)[0]
            for line, cells in grid.rows():
                if width and line > start and any(cells) and (len(cells) < least or any(cells[width:])):
                    raise SqlminerError(
                        f"Line {line:,} of {grid.file.name} has {len(cells)} cell{'s' * (len(cells) > 1)} "
                        f"where {width} are expected. Correct it, or check --delimiter and --layout."
                    )
                if any(cells) or (keep_blank_rows and len(cells) > 1):
                    yield line, cells

        return (unpadded(cells) for _, cells in self.in_order(grid, checked()))
