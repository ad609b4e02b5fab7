"""Reads text files and sheets: finds the header, infers the layout, and lets DuckDB read the rows."""

import re
from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

from sqlminer.engines.base import Column, Engine
from sqlminer.errors import EngineError, SqlminerError
from sqlminer.inputs.cells import unpadded
from sqlminer.inputs.files import File
from sqlminer.inputs.grids import Delimited, Grid, Row, Sheet, Spmf
from sqlminer.inputs.header import find_header
from sqlminer.inputs.inference import Plan, Sample, infer
from sqlminer.inputs.layouts import lay_out, rows_of
from sqlminer.inputs.names import listed, unique_names
from sqlminer.inputs.reading import Reading, Transactions
from sqlminer.inputs.spellings import find_spellings
from sqlminer.inputs.spool import write_arrays

_BASKET = "sqlminer_basket"


class Text:
    """One or more files with the same columns."""

    def __init__(self, engine: Engine, files: list[File], reading: Reading, scratch: Path) -> None:
        self.engine, self.reading, self.scratch = engine, reading, scratch
        self.grids = [grid for index, file in enumerate(files) if (grid := self._grid(file, index)).head]
        if not self.grids:
            raise SqlminerError(f"{files[0].name} is empty, so there are no transactions to mine.")
        first = self.grids[0]
        if isinstance(first, Spmf):
            self.reading = replace(reading, header=False, layout=reading.layout or "baskets")
        rows = [cells for _, cells in first.head]
        self.spaced = first.delimiter == " "
        self.title_rows = find_header(rows, self.reading, unusual=self.spaced)
        self.header = [] if self.title_rows is None else rows[self.title_rows]
        self.body = rows if self.title_rows is None else rows[self.title_rows + 1 :]
        self.names = unique_names(self.header, 0 if self.header else max(map(len, rows)))
        self._width: int | None = None

    def _grid(self, file: File, index: int) -> Grid:
        if file.format == "workbook":
            return Sheet(file, self.reading.sheet)
        if file.encoding:
            file = file.as_utf8(self.scratch / f"{index}.txt")
        grid = Delimited(file, self.reading.separator)
        if Spmf.recognises(grid.lines):
            return Spmf(file)
        if self.reading.layout == "list" and self.reading.separator:
            # The delimiter is that of the lists, unless it divides every row of the file.
            if any(len(cells) == 1 for _, cells in grid.head):
                return Delimited(file, None if self.reading.separator != " " else ",")
            self.reading = replace(self.reading, delimiter=None) if index == 0 else self.reading
        return grid

    def transactions(self) -> Transactions:
        sample = self._sample()
        # A delimiter that divides the rows says nothing of the lists inside cells.
        own = self.reading.separator == self.grids[0].delimiter
        plan = infer(sample, replace(self.reading, delimiter=None) if own else self.reading)
        columns = sample.columns
        if plan.layout == "baskets":
            others = [place for place, name in enumerate(self.names, 1) if name not in plan.items]
            raw = self._baskets(others)
            # Without a filter, nothing reads the item columns one by one.
            kept = [column for column in columns if self.reading.where or column.name not in plan.items]
            relation, columns = tidy(
                self.engine, raw, sample, plan, self.reading, [*kept, Column(_BASKET, "VARCHAR[]")]
            )
            plan = replace(plan, items=(_BASKET,))
        else:
            raw = self._records(keep_blank_rows=plan.layout == "onehot")
            relation, columns = tidy(self.engine, raw, sample, plan, self.reading, columns)
        details = ["header" if self.header else "no header"]
        if self.title_rows:
            details = [f"header on line {self.grids[0].head[self.title_rows][0]}"]
        if len(self.grids) > 1:
            details.append(f"{len(self.grids):,} files")
        return lay_out(self.engine, relation, columns, plan, self.reading, *details)

    def lookup(self) -> str:
        columns = [Column(name, "VARCHAR") for name in self.names]
        raw = self._records(keep_blank_rows=False)
        tidied = self.engine.render(
            "load/tidy", relation=raw, columns=columns, types={}, filled=self.names, header=()
        )
        return rows_of(self.engine, tidied)

    def _sample(self) -> Sample:
        longer = sum(len(unpadded(row)) > len(self.names) for row in self.body)
        overflows = 4 * longer > len(self.body)
        if overflows:
            self.names = unique_names(self.header, max(map(len, self.body)))
        columns = [Column(name, "VARCHAR") for name in self.names]
        body = [row for row in self.body if row != self.header]
        usual = "baskets" if self.spaced and not self.header else None
        return Sample(columns, lambda: body, bool(self.header), overflows, usual)

    def _header_of(self, grid: Grid) -> Row:
        """A file's own header, which may have the columns in another order."""
        if not self.header:
            return 0, []
        wanted = sorted(cell.casefold() for cell in self.header)
        for line, cells in grid.head:
            if sorted(cell.casefold() for cell in cells) == wanted:
                return line, cells
        raise SqlminerError(
            f"{grid.file.name} does not have the columns of {self.grids[0].file.name} "
            f"({listed(self.names)}). Narrow the glob."
        )

    def _direct(self) -> dict[str, object] | None:
        """How DuckDB reads the files itself, if it can. Otherwise their rows go through Python."""
        headers = [self._header_of(grid) for grid in self.grids]
        skip, delimiter = headers[0][0], self.grids[0].delimiter
        for grid, header in zip(self.grids, headers, strict=True):
            if (
                header != headers[0]
                or grid.delimiter != delimiter
                or not grid.suits_duckdb(skip, self._width)
            ):
                return None
        return {"paths": [grid.file.pattern for grid in self.grids], "skip": skip, "delimiter": delimiter}

    def _records(self, *, keep_blank_rows: bool) -> str:
        self._width = len(self.header or self.names)
        if self._width == len(self.names) and (direct := self._direct()):
            return self.engine.render("load/csv", names=self.names, **direct)
        spooled = self._spooled(keep_blank_rows=keep_blank_rows)
        return self.engine.render("load/cells", relation=spooled, names=self.names, basket=None)

    def _baskets(self, others: list[int]) -> str:
        if direct := self._direct():
            gap = re.escape(str(direct["delimiter"]))
            pad = "" if self.spaced else " *"
            cell = rf'{gap}({pad}"(?:[^"]|"")*"{pad}|{pad}[^{gap}" ][^{gap}]*|{pad})'
            relation = self.engine.render("load/lines", cell=cell, **direct)
        else:
            relation = self._spooled(keep_blank_rows=False)
        return self.engine.render(
            "load/cells", relation=relation, names=self.names, basket=_BASKET, others=others
        )

    def _spooled(self, *, keep_blank_rows: bool) -> str:
        rows = (cells for cells in self._checked_rows() if any(cells) or (keep_blank_rows and len(cells) > 1))
        return self.engine.render("load/arrays", path=write_arrays(rows, self.scratch / "rows.jsonl"))

    def _checked_rows(self) -> Iterator[list[str]]:
        width = self._width
        least = len(unpadded(self.header)) or width or 0
        wanted = [name.casefold() for name in unique_names(self.header)]
        for grid in self.grids:
            start, header = self._header_of(grid)
            own = [name.casefold() for name in unique_names(header)]
            order = (
                [own.index(name) for name in wanted] if own != wanted and set(own) == set(wanted) else None
            )
            for line, cells in grid.rows():
                if line <= start or (header and cells == header):
                    continue
                if width and any(cells) and (len(cells) < least or any(cells[width:])):
                    raise SqlminerError(
                        f"Line {line:,} of {grid.file.name} has {len(cells)} cell{'s' * (len(cells) > 1)} "
                        f"where {width} are expected. Correct it, or check --delimiter and --layout."
                    )
                yield (
                    [cells[i] if i < len(cells) else "" for i in order] + cells[len(order) :]
                    if order
                    else cells
                )

    @contextmanager
    def explaining_faults(self) -> Iterator[None]:
        """When DuckDB cannot parse the files, go through them again to name the line at fault."""
        try:
            yield
        except EngineError as error:
            if not re.search("CSV|a quote is left open|(?i:gzip|unicode)", str(error).partition("\n")[0]):
                raise
            deque(self._checked_rows(), maxlen=0)
            for grid in self.grids:
                for line, cells in grid.rows():
                    if self._width and 0 < len(cells) != self._width:
                        fault = f"has {len(cells)} cells where {self._width} are expected"
                    elif not self._width and any("\n" in cell for cell in cells):
                        fault = "has a line break inside a quoted item"
                    else:
                        continue
                    if line > self._header_of(grid)[0]:
                        raise SqlminerError(
                            f"Line {line:,} of {grid.file.name} {fault}. Correct it."
                        ) from error
            cause = str(error).partition("\n")[0]
            raise SqlminerError(
                f"Cannot read {self.grids[0].file.name}: {cause} Check that its lines all end in the same way."
            ) from error


def tidy(
    engine: Engine, raw: str, sample: Sample, plan: Plan, reading: Reading, columns: list[Column]
) -> tuple[str, list[Column]]:
    """Trim the cells, drop the empty rows, and type the columns whose values will be compared."""
    keys = [*plan.tid, plan.by, plan.label]
    text = [column.name for column in columns if column.kind == "text"]
    compared = {
        "long": [name for name in text if name not in plan.items],
        "table": text,
    }.get(plan.layout, [name for name in text if reading.where and name.lower() in reading.where.lower()])
    if plan.layout in ("baskets", "list"):
        compared = [name for name in compared if name not in plan.items]
    types = find_spellings(engine, raw, sample, [name for name in compared if name not in keys])
    if plan.layout == "table":  # Other values are items, which stay as typed.
        types = {
            name: found
            for name, found in types.items()
            if found.type in ("BIGINT", "DOUBLE") or name.lower() in (reading.where or "").lower()
        }
    relation = engine.render(
        "load/tidy",
        relation=raw,
        columns=columns,
        types=types,
        filled=text if plan.layout != "onehot" and len(text) == len(columns) else (),
        header=(*plan.tid, *plan.items) if plan.layout == "long" and len(text) == len(columns) else (),
    )
    return relation, [Column(c.name, types[c.name].type) if c.name in types else c for c in columns]
