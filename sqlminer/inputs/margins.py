"""Rows at the edge of a table that are not data: units under the header, and totals at either end.

A few rows show which may be such. All the rows then settle it.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import zip_longest
from math import isclose

from sqlminer.engines.base import Engine
from sqlminer.inputs.cells import NO, Rows, amount, has_digit, is_flag, is_number, shape, unpadded
from sqlminer.inputs.inference import Plan
from sqlminer.inputs.transactions import mended_note
from sqlminer.model.reading import Untidiness

_FEWEST_ROWS = 3
_MOST_COLUMNS = 20


def _beside(row: Sequence[str], others: Rows) -> list[tuple[str, list[str]]]:
    """Each cell of the row, with the rest of its column; or nothing, if the other rows are too few to tell by."""
    columns = zip_longest(row, *others, fillvalue="") if len(others) >= _FEWEST_ROWS else ()
    return [(cell, column) for cell, *column in columns]


def may_be_units(row: Sequence[str], others: Rows) -> bool:
    """Whether a row has text over a column of numbers, and no cell like the others of its column."""
    cells = [(cell, set(filter(None, column))) for cell, column in _beside(row, others) if cell]
    return any(
        not (is_flag(cell) or is_number(cell)) and column and all(map(is_number, column)) for cell, column in cells
    ) and not any(is_number(cell) or shape(cell) in map(shape, column) for cell, column in cells)


def _readings(cell: str) -> set[float]:
    """What a formatted sum may be, since 1,250 has two meanings."""
    digits = re.sub(r"[^\w.,+-]", "", cell)
    plain = (digits.replace(",", ""), digits.replace(".", "").replace(",", "."))
    return {float(text) for text in plain if is_number(text)}


@dataclass
class Margins:
    names: Sequence[str]
    units: list[Sequence[str]] = field(default_factory=list)
    totals: list[Sequence[str]] = field(default_factory=list)
    """One for each file that may have one."""
    _is_labelled: bool = False
    """Whether such a row has a word where all the others have a number or a code."""
    _has_gap: bool = False

    def suspect_totals(self, row: Sequence[str], others: Rows) -> bool:
        """Note a row that has a label or a gap where no other has, or whose numbers are as large as sums are."""
        cells = _beside(row, others)
        sums = [(max(read), sum(map(amount, column))) for cell, column in cells if (read := _readings(cell))]
        are_large = [cell >= column - 0.01 for cell, column in sums if cell > 1 or cell < column]
        is_labelled = any(cell and not has_digit(cell) and all(map(has_digit, column)) for cell, column in cells)
        gaps = [all(column) for cell, column in cells[: len(unpadded(row))] if not cell]
        # Where ids are on first lines only, a gap is usual, but a new word beside it is not.
        is_new = any(not has_digit(cell) and cell not in column for cell, column in cells)
        has_gap = any(gaps) or (bool(gaps) and is_new)
        may_count = is_labelled and any(cell >= len(others) for cell, _ in sums)
        stands_out = is_labelled or has_gap or (len(are_large) > 1 and all(are_large))
        if is_suspect := may_count or (any(are_large) and stands_out):
            self.totals.append(row)
            self._is_labelled, self._has_gap = is_labelled, has_gap
        return is_suspect

    def left_out(self, engine: Engine, relation: str, plan: Plan) -> tuple[str, list[str]]:
        """The `relation` without those of the rows that are no data, and notes that say so."""
        units, totals = ([self._filled(row) for row in rows] for rows in (self.units, self.totals))
        # A first column that holds no items may be an index.
        keys = {*plan.tid, *self.names[: not self._is_labelled]}.difference(plan.items)
        if any(has_digit(row.get(name, "")) for row in totals for name in keys):
            totals = []
        if not (units or totals):
            return relation, []
        known = {name: [row[name] for row in units + totals if name in row] for row in units + totals for name in row}
        [found] = engine.ask("load/untidy/sums", relation=relation, columns=known, no=NO)
        figures = dict(zip(known, found, strict=True))
        if not any(figures[name][2] == 0 for row in units for name in row):
            units = []
        summed = [name for name in known if name not in keys and totals and _readings(totals[0].get(name, ""))]
        fits = [self._is_sum([row.get(name, "") for row in totals], figures[name], len(units)) for name in summed]
        if not any(fits) or not (all(fits) or self._is_labelled or self._has_gap):
            totals = []
        found_rows: dict[Untidiness, list[dict[str, str]]] = {"units": units, "totals": totals}
        notes = [
            mended_note(f"Left out a row of {kind}, which has {next(iter(rows[0].values()))!r}", kind)
            for kind, rows in found_rows.items()
            if rows
        ]
        return engine.render("load/untidy/without_rows", relation=relation, rows=units + totals), notes

    def _filled(self, row: Sequence[str]) -> dict[str, str]:
        cells = [(name, cell) for name, cell in zip(self.names, row, strict=False) if cell]
        return dict(sorted(cells, key=lambda each: each[1] == "0")[:_MOST_COLUMNS])

    def _is_sum(self, cells: list[str], figures: Sequence[float], unit_rows: int) -> bool:
        """The column's own figures take in the `cells`, and perhaps a word of each row of units."""
        column_sum, filled, _ = figures
        others = [column_sum - sum(map(amount, cells)), *[filled - len(cells)] * self._is_labelled]
        claims = {sum(pick(_readings(cell), default=0) for cell in cells) for pick in (min, max)}
        return any(
            isclose(claim, figure - words, abs_tol=0.006)
            for claim in claims
            for figure in others
            for words in {0, unit_rows}
        )
