"""Reads text files and sheets: finds the header, infers the layout, and lets DuckDB read the rows."""

import re
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from attrs import evolve

from sqlminer.engines.base import Column, Engine
from sqlminer.inputs.cells import unpadded
from sqlminer.inputs.delimiters import find_id_end
from sqlminer.inputs.files import File
from sqlminer.inputs.grids import Delimited, Grid, Keyed, Printed, Row, Sheet, Spmf
from sqlminer.inputs.header import count_title_rows, find_header
from sqlminer.inputs.inference import Plan, infer
from sqlminer.inputs.layouts import ROW_NUMBER, lay_out, rows_of
from sqlminer.inputs.names import find_column, listed, unique_names
from sqlminer.inputs.sample import Sample
from sqlminer.inputs.spellings import all_typed, tidy
from sqlminer.inputs.spool import write_arrays
from sqlminer.inputs.transactions import Transactions
from sqlminer.model.errors import SqlminerError
from sqlminer.model.reading import Layout, Reading

_BASKET = "sqlminer_basket"


class Text:
    """One or more files with the same columns."""

    def __init__(self, engine: Engine, files: list[File], reading: Reading, scratch: Path, by_duckdb: bool) -> None:
        """Unless they are read `by_duckdb`, the rows pass through Python."""
        self.engine, self.reading, self.scratch, self._by_duckdb = engine, reading, scratch, by_duckdb
        self.grids = [grid for index, file in enumerate(files) if (grid := self._grid(file, index)).head]
        if not self.grids:
            raise SqlminerError(f"{files[0].name} is empty, so there are no transactions to mine.")
        first = self.grids[0]
        if isinstance(first, Spmf):
            self.reading = evolve(reading, header=False, layout=reading.layout or "baskets")
        rows = [cells for _, cells in first.head]
        self.spaced = first.delimiter == " "
        lines = [line for line, _ in first.head]
        title = count_title_rows(rows, lines, self.reading)
        found = find_header(rows[title:], self.reading, unusual=self.spaced or isinstance(first, Keyed | Printed))
        if found is None and isinstance(first, Keyed):
            title = max(title, lines.index(first.start))
        self.header = [] if found is None else rows[title + found]
        self.title = rows[: title + (found or 0)]
        self.body = rows[len(self.title) + bool(self.header) :]
        self.start = lines[len(self.title)]
        width = 0 if self.header else max(len(unpadded(row)) for row in self.body)
        self.names = unique_names(self.header, width)
        self._width: int | None = None

    def _grid(self, file: File, index: int) -> Grid:
        if file.format == "workbook":
            return Sheet(file, self.reading.sheet)
        if file.encoding:
            file = file.as_utf8(self.scratch / f"{index}.txt")
        grid = Delimited(file, self.reading.separator)
        if Spmf.recognises(grid.lines):
            return Spmf(file)
        if Printed.recognises(grid):
            return Printed(file)
        baskets = self.reading.layout in (None, "baskets", "list") and not self.reading.item
        if baskets and (id_end := find_id_end([cells for _, cells in grid.head])):
            return Keyed(grid, id_end)
        # With lists, a delimiter that does not divide every row is that of the lists.
        if self.reading.layout == "list" and any(len(cells) == 1 for _, cells in grid.head):
            return Delimited(file, "," if self.reading.separator == " " else None)
        return grid

    def transactions(self) -> Transactions:
        sample = self._sample()
        if isinstance(self.grids[0], Keyed):
            self.reading = self._keyed(sample)
        # A delimiter that divides the rows says nothing of the lists inside cells.
        own = self.reading.separator == self.grids[0].delimiter
        plan = infer(sample, evolve(self.reading, delimiter=None) if own else self.reading)
        details = ["no header"] if not self.header else ["header"] if plan.layout != "long" else []
        if self.title and self.header:
            details = [f"header on line {self.start}"]
        elif self.title:
            note = f"What is above line {self.start} was taken for a title. If it is data, give --no-header."
            plan = replace(plan, notes=(*plan.notes, note))
        if len(self.grids) > 1:
            details.append(f"{len(self.grids):,} files")
        if plan.layout == "baskets":
            return self._baskets(sample, plan, details)
        raw = self._records(keep_blank_rows=plan.layout == "onehot")
        relation, columns = tidy(self.engine, raw, sample, plan, self.reading, sample.columns)
        return lay_out(self.engine, relation, columns, plan, self.reading, *details)

    def _keyed(self, sample: Sample) -> Reading:
        """Lines such as "T1: milk, bread" are baskets, and what leads them is never an item."""
        reading, key = evolve(self.reading, layout="baskets"), self.names[0]
        if reading.tid or key in (find_column(sample.columns, name, "a flag") for name in reading.named):
            return reading
        if sample.repeats(key):
            raise SqlminerError(
                f"What leads the lines ({listed(sample.filled(key)[:3])}, …) repeats. "
                "Give --tid 1 to merge the lines that share it, or --skip-column 1 to keep them apart."
            )
        return evolve(reading, tid=(key,))

    def table(self) -> str:
        """The rows with their columns typed, for a query to read. Baskets have no columns, and so give tid and item."""
        sample = self._sample()
        if not self.header and len(set(map(len, self.body))) > 1:
            return self.transactions().sql
        raw = self._records(keep_blank_rows=False)
        if self.header:
            raw = self.engine.render(
                "load/tidy", relation=raw, columns=sample.columns, types={}, filled=(), header=self.names
            )
        return rows_of(self.engine, all_typed(self.engine, raw, sample))

    def lookup(self) -> str:
        columns = [Column(name, "VARCHAR") for name in self.names]
        raw = self._records(keep_blank_rows=False)
        tidied = self.engine.render("load/tidy", relation=raw, columns=columns, types={}, filled=self.names, header=())
        return rows_of(self.engine, tidied)

    def _sample(self) -> Sample:
        longer = sum(len(unpadded(row)) > len(unpadded(self.header) or self.names) for row in self.body)
        overflows = 4 * longer > len(self.body)
        if overflows:
            self.names = unique_names(self.header, max(len(unpadded(row)) for row in self.body))
        columns = [Column(name, "VARCHAR") for name in self.names]
        body = [row for row in self.body if row != self.header]
        usual: Layout | None = "baskets" if self.spaced and not self.header else None
        return Sample(columns, lambda: body, bool(self.header), overflows, usual)

    def _header_of(self, grid: Grid) -> Row:
        """A file's own header, which may have the columns in another order."""
        if not self.header:
            return self.start - 1 if self.title and grid is self.grids[0] else 0, []
        wanted = sorted(cell.casefold() for cell in self.header)
        for line, cells in grid.head:
            if sorted(cell.casefold() for cell in cells) == wanted:
                return line, cells
        raise SqlminerError(
            f"{grid.file.name} does not have the columns of {self.grids[0].file.name} "
            f"({listed(self.names)}). Narrow the glob."
        )

    def _direct(self) -> dict[str, object] | None:
        """How DuckDB is to read the files itself, if they are delimited text, and all alike."""
        grids = [grid for grid in self.grids if isinstance(grid, Delimited)]
        if not self._by_duckdb or grids != self.grids:
            return None
        header, delimiter = self._header_of(grids[0]), grids[0].delimiter
        if any((self._header_of(grid), grid.delimiter) != (header, delimiter) for grid in grids):
            return None
        skip = header[0]
        above = {line.rstrip("\r\n") for grid in grids for line in grid.lines[:skip]}
        return {
            "paths": [grid.file.pattern for grid in grids],
            "skip": skip,
            "above": sorted(above),
            "delimiter": delimiter,
        }

    def _records(self, *, keep_blank_rows: bool) -> str:
        self._width = len(self.header or self.names)
        if self._width == len(self.names) and (direct := self._direct()):
            relation = self.engine.render("load/csv", names=self.names, **direct)
            # DuckDB takes some quotes for text, and miscounts the lines of a title that has one.
            first = self.engine.ask(
                "query/ordered", query=rows_of(self.engine, relation), order=None, limit=len(self.body)
            )
            found = [cells for row in first if (cells := unpadded([(cell or "").strip() for cell in row]))]
            if found and found == list(map(unpadded, self.body[: len(found)])):
                return relation
        spooled = self._spooled(keep_blank_rows=keep_blank_rows)
        return self.engine.render("load/cells", relation=spooled, names=self.names, basket=None, header=())

    def _baskets(self, sample: Sample, plan: Plan, details: list[str]) -> Transactions:
        """Rows of any length, whose item cells are read as one array."""
        columns = [column for column in sample.columns if self.reading.expressions or column.name not in plan.items]
        columns.append(Column(_BASKET, "VARCHAR[]"))
        if direct := self._direct():
            gap = re.escape(str(direct["delimiter"]))
            quoted, bare = r'"(?:[^"]|"")*"', rf'[^{gap}" ][^{gap}]*'
            cell = f" +({quoted}|{bare})" if self.spaced else f"{gap}( *{quoted} *| *{bare}| *)"
            rows = self.engine.render("load/lines", cell=cell, **direct)
            columns.append(Column(ROW_NUMBER, "BIGINT"))
        else:
            rows = self._spooled(keep_blank_rows=False)
        others = [place for place, name in enumerate(self.names, 1) if name not in plan.items]
        raw = self.engine.render(
            "load/cells",
            relation=rows,
            names=self.names,
            basket=_BASKET,
            others=others,
            header=self.header,
            numbered=bool(direct),
        )
        relation, columns = tidy(self.engine, raw, sample, plan, self.reading, columns)
        found = lay_out(self.engine, relation, columns, replace(plan, items=(_BASKET,)), self.reading, *details)
        return replace(found, sql=self.engine.render("load/trimmed_items", query=found.sql))

    def _spooled(self, *, keep_blank_rows: bool) -> str:
        rows = (row for row in self._checked_rows() if any(row) or (keep_blank_rows and len(row) > 1))
        path = write_arrays(map(unpadded, rows), self.scratch / "rows.jsonl")
        return self.engine.render("load/arrays", path=path)

    def _checked_rows(self) -> Iterator[list[str]]:
        width = self._width
        least = len(unpadded(self.header)) or width or 0
        wanted = [name.casefold() for name in unique_names(self.header)]
        for grid in self.grids:
            start, header = self._header_of(grid)
            own = [name.casefold() for name in unique_names(header)]
            order = [own.index(name) for name in wanted] if own != wanted and set(own) == set(wanted) else None
            for line, cells in grid.rows():
                if line <= start or (header and cells == header):
                    continue
                if width and any(cells) and (len(cells) < least or any(cells[width:])):
                    raise SqlminerError(
                        f"Line {line:,} of {grid.file.name} has {len(cells)} cell{'s' * (len(cells) > 1)} "
                        f"where {width} are expected. Correct it, or check --delimiter and --layout."
                    )
                yield ([cells[i] if i < len(cells) else "" for i in order] + cells[len(order) :] if order else cells)
