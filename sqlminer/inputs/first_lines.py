"""Order lines that give an order's id, or what else holds for the whole order, on its first line only."""

from sqlminer.engines.workspace import Workspace
from sqlminer.inputs.inference import Plan
from sqlminer.inputs.layouts import rows_of
from sqlminer.inputs.names import listed
from sqlminer.inputs.sample import Sample
from sqlminer.inputs.transactions import mended_note
from sqlminer.model.reading import Reading


def filled_down(work: Workspace, relation: str, sample: Sample, plan: Plan, reading: Reading) -> tuple[str, list[str]]:
    """Only the columns that choose or divide the orders are filled, since an order's total must not be summed twice."""
    if plan.layout != "long" or not reading.mends("blanks"):
        return relation, []
    used = [name for name in sample.values if name.lower() in reading.expressions.lower()]
    used = [name for name in {*used, plan.by, *plan.succession} if name and name not in (*plan.tid, *plan.items)]
    keys = sample.rows(plan.tid)
    later = [row for row in range(1, len(keys)) if keys[row] == keys[row - 1] or not all(keys[row])]
    used = [name for name in used if later and not any(sample.values[name][row] for row in later)]
    ids = list(filter(all, keys))
    # Blank ids may come only later. To see that is free, unless a filter would have spared reading the rows.
    are_single = 50 * len(set(ids)) >= 49 * len(ids) and (len(ids) < len(keys) or not reading.where)
    if not (are_single or used):
        return relation, []
    table = work.create("transactions", rows_of(work.engine, relation))
    filled: list[str] = []
    blank = " OR ".join(f"{work.engine.dialect.identifier(name)} IS NULL" for name in plan.tid)
    if are_single and work.engine.count(rows_of(work.engine, table, blank)):
        [(given, repeats)] = work.ask("load/untidy/repeats", table=table, keys=plan.tid, first=None)
        if 100 * repeats < given:
            table = work.build("transactions", "load/untidy/filled_down", table=table, columns=plan.tid, within=())
            filled += plan.tid
    if used:
        [are_first] = work.ask("load/untidy/first_lines", table=table, columns=used, keys=plan.tid)
        if columns := sorted(name for name, is_first in zip(used, are_first, strict=True) if is_first):
            table = work.build("transactions", "load/untidy/filled_down", table=table, columns=columns, within=plan.tid)
            filled += columns
    change = f"Filled the blanks in {listed([name for name in filled if name not in sample.added])}"
    return table, [mended_note(f"{change} from the first line of each order", "blanks")] * bool(filled)
