"""Reads text files and sheets: finds the header and the margins, and infers the layout."""

import sys
from dataclasses import replace
from pathlib import Path

from attrs import evolve

from sqlminer.engines.base import Column
from sqlminer.engines.workspace import Workspace
from sqlminer.inputs import lists
from sqlminer.inputs.cells import unpadded
from sqlminer.inputs.delimiters import find_id_end
from sqlminer.inputs.files import File
from sqlminer.inputs.first_lines import filled_down
from sqlminer.inputs.grids import Delimited, Grid, Keyed, Orange, Printed, Sheet, Spmf
from sqlminer.inputs.header import count_title_rows, find_header
from sqlminer.inputs.inference import Plan, infer
from sqlminer.inputs.layouts import ROW_NUMBER, file_columns, lay_out, rows_of, with_files
from sqlminer.inputs.margins import Margins, may_be_units
from sqlminer.inputs.names import TID, called, find_column, listed, numbered, unique_names
from sqlminer.inputs.onehot import beside_own_names
from sqlminer.inputs.records import BASKET, Records
from sqlminer.inputs.sample import Sample
from sqlminer.inputs.spellings import all_typed, tidy
from sqlminer.inputs.transactions import Transactions, mended_note
from sqlminer.model.errors import SqlminerError
from sqlminer.model.reading import Layout, Reading


class Text:
    """One or more files with the same columns."""

    def __init__(self, work: Workspace, files: list[File], reading: Reading, scratch: Path, by_duckdb: bool) -> None:
        """Unless they are read `by_duckdb`, the rows pass through Python."""
        self.work, self.engine, self.reading = work, work.engine, reading
        self.notes: list[str] = []
        grids = [grid for file in files if (grid := self._grid(file)).head]
        if not grids:
            raise SqlminerError(f"{files[0].name} is empty, so there are no transactions to mine.")
        first = self.first = grids[0]
        if isinstance(first, Spmf):
            self.reading = evolve(reading, header=False, layout=reading.layout or "baskets")
        if isinstance(first, Orange):
            self.reading = evolve(reading, header=True)
            self.notes.append(mended_note("Left out Orange's two rows of types and roles", "units"))
        if first.quote == "'":
            self.notes.append(mended_note("Took the single quotes off the cells", "quotes"))
        rows, lines = [cells for _, cells in first.head], [line for line, _ in first.head]
        title = count_title_rows(rows, lines, self.reading)
        unusual = first.delimiter == " " or isinstance(first, Keyed | Printed)
        found = find_header(rows[title:], self.reading, unusual=unusual)
        if found is None and isinstance(first, Keyed):
            title = max(title, lines.index(first.start))
        header = self.header = [] if found is None else rows[title + found]
        title += found or 0
        self.body, self.start = rows[title + bool(header) :], lines[title] if title else 0
        longer = sum(len(unpadded(row)) > len(unpadded(header)) for row in self.body)
        self.overflows = bool(header) and 4 * longer > len(self.body)
        width = max(len(unpadded(row)) for row in self.body) if self.overflows or not header else 0
        self.names = unique_names(header, width)
        repeats_header = not header or beside_own_names(header, self.body) is None
        title_end = max(0, self.start - 1)
        self.records = Records(self.engine, grids, header, self.names, title_end, repeats_header, scratch, by_duckdb)

    def _grid(self, file: File) -> Grid:
        reading = self.reading
        if file.format == "workbook":
            return Sheet(file, reading.sheet)
        grid = Delimited(file, reading.separator, reading.mends("quotes"))
        if Spmf.recognises(grid.lines):
            return Spmf(file)
        if Printed.recognises(grid):
            return Printed(file)
        if reading.mends("units") and Orange.recognises(grid):
            return Orange(grid)
        baskets = reading.layout in (None, "baskets", "list") and not reading.item
        if baskets and (id_end := find_id_end([cells for _, cells in grid.head])):
            return Keyed(grid, id_end)
        # With lists, a delimiter that does not divide every row is that of the lists.
        if reading.layout == "list" and any(len(cells) == 1 for _, cells in grid.head):
            return Delimited(file, "," if reading.separator == " " else None, reading.mends("quotes"))
        return grid

    def transactions(self) -> Transactions:
        margins = self._margins()
        sample = self._sample(margins)
        filler = self._filler(sample)
        if filler:
            rows = [["" if cell == filler else cell for cell in row] for row in sample.fetch()]
            sample = replace(sample, fetch=lambda: rows)
        plan = self._plan(sample)
        own, added = sample.columns[: len(self.names)], file_columns(sample, len(self.records.grids), plan)
        if plan.layout == "baskets":
            raw, is_numbered = self.records.baskets(plan.items)
            own = [column for column in own if self.reading.expressions or column.name not in plan.items]
            own += [Column(BASKET, "VARCHAR[]"), *[Column(ROW_NUMBER, "BIGINT")] * is_numbered]
        else:
            raw = self.records.columns(self.body, keep_blank_rows=plan.blank_is_no)
        raw, notes = margins.left_out(self.engine, self._with_files(raw, added), plan)
        relation, columns = tidy(self.engine, raw, sample, plan, self.reading, own, added, self.records.repeats_header)
        relation, filled = filled_down(self.work, relation, sample, plan, self.reading)
        if plan.layout == "list" and (gap := lists.true_gap(sample.filled(plan.items[0]), plan.separator)):
            relation = self.engine.render(
                "load/untidy/parts_on_lines", relation=relation, column=plan.items[0], gap=gap
            )
            plan = replace(plan, separator="\n")
        plan = replace(plan, notes=(*self.notes, *notes, *filled, *plan.notes))
        if plan.layout != "baskets":
            return lay_out(self.engine, relation, columns, plan, self.reading, *self._details(plan))
        found = lay_out(
            self.engine, relation, columns, replace(plan, items=(BASKET,)), self.reading, *self._details(plan)
        )
        return replace(found, sql=self.engine.render("load/trimmed_items", query=found.sql), filler=filler)

    def _plan(self, sample: Sample) -> Plan:
        if isinstance(self.first, Keyed):
            self.reading = self._keyed(sample)
        reading = self.reading
        if isinstance(self.first, Orange):
            skipped = [name for name in self.first.skipped if name not in reading.named]
            reading = evolve(reading, skip_column=(*reading.skip_column, *skipped))
        # A delimiter that divides the rows says nothing of the lists inside cells.
        own = reading.separator == self.first.delimiter
        plan = infer(sample, evolve(reading, delimiter=None) if own else reading)
        if own and plan.separator and not any(plan.separator in cell for cell in sample.values[plan.items[0]]):
            plan = replace(plan, separator=reading.separator)
        if self.start and not self.header:
            self.notes.append(
                f"What is above line {self.start} was taken for a title. If it is data, give --no-header."
            )
        return plan

    def _details(self, plan: Plan) -> list[str]:
        header = f"header on line {self.start}" if self.start else "header" * (plan.layout != "long")
        files = len(self.records.grids)
        return list(filter(None, [header if self.header else "no header", f"{files:,} files" * (files > 1)]))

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

    def table(self) -> tuple[str, list[str]]:
        """The rows with their columns typed, for a query to read, and notes. Baskets give tid and item."""
        if not self.header and len(set(map(len, self.body))) > 1:
            found = self.transactions()
            return found.sql, list(found.notes)
        margins = self._margins()
        sample = self._sample(margins)
        raw = self._with_files(self.records.columns(self.body), file_columns(sample))
        raw, notes = margins.left_out(self.engine, raw, Plan("long", tuple(called(self.names, TID)), ()))
        if self.header:
            raw = self.engine.render(
                "load/tidy", relation=raw, columns=sample.columns, types={}, filled=(), header=self.names
            )
        return rows_of(self.engine, all_typed(self.engine, raw, sample)), self.notes + notes

    def lookup(self) -> tuple[str, list[str]]:
        columns = [Column(name, "VARCHAR") for name in self.names]
        raw = self.records.columns(self.body)
        tidied = self.engine.render("load/tidy", relation=raw, columns=columns, types={}, filled=self.names, header=())
        return rows_of(self.engine, tidied), []

    def _with_files(self, relation: str, added: list[Column]) -> str:
        return with_files(self.engine, relation, [grid.file for grid in self.records.grids], self.records.paths, added)

    def _margins(self) -> Margins:
        margins, records = Margins(self.names), self.records
        for grid in records.grids if self.header or len(set(map(len, self.body))) == 1 else ():
            rows = [unpadded(cells) for _, cells in records.in_order(grid, iter(grid.head))]
            last = [unpadded(cells) for _, cells in records.in_order(grid, iter([(sys.maxsize, grid.last())]))]
            rows = rows[: -1 if rows[-1:] == last else None]
            if self.header and rows and may_be_units(rows[0], rows[1:]):
                units, *rows = rows
                margins.units += [units] * self.reading.mends("units")
            if last and rows and self.reading.mends("totals") and not margins.suspect_totals(last[0], rows):
                margins.suspect_totals(rows[0], rows[1:] + last)
        return margins

    def _sample(self, margins: Margins) -> Sample:
        """The first rows, apart from those that may not be data."""
        others = [*margins.units, *margins.totals, *[unpadded(self.header)] * self.records.repeats_header]
        body = [row for row in self.body if unpadded(row) not in others]
        is_spaced = self.first.delimiter == " " and not self.header
        usual: Layout | None = "table" if isinstance(self.first, Orange) else "baskets" if is_spaced else None
        columns = [Column(name, "VARCHAR") for name in self.names]
        return Sample(columns, lambda: body, bool(self.header), self.overflows, usual).with_filename(self.reading)

    def _filler(self, sample: Sample) -> str | None:
        may_be_baskets = self.reading.layout in (None, "baskets") and (not self.header or numbered(self.header))
        return sample.filler() if may_be_baskets and self.reading.mends("nulls") else None
