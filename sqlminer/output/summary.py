"""A run in words."""

from itertools import pairwise

from sqlminer.engines.duckdb import MemoryEngine
from sqlminer.model.arguments import decimal_text
from sqlminer.model.questions import RuleQuestion
from sqlminer.model.reading import SEGMENT_COLUMN
from sqlminer.model.record import Replaced
from sqlminer.model.settings import HANDFUL
from sqlminer.model.text import counted, percent, printable
from sqlminer.output import display
from sqlminer.queries.rules import rules
from sqlminer.queries.stored import StoredRun

_SEGMENTS_LISTED = 40
_ITEMS_LISTED = 5


def describe(run: StoredRun, replaced: Replaced | None) -> str:
    totals = run.totals
    size = f"{counted(totals.transactions, run.settings.transaction)}, {counted(totals.items, 'item')}"
    lines = [
        f"{run.record.source} ({run.record.details.how}): {size}",
        _basket_sizes(run),
        _commonest(run),
        _threshold(run),
        _next(run),
        _target(run),
        _copy(run),
    ]
    if replaced and replaced.refreshed:
        lines.append(_changes(run, replaced))
    elif replaced:
        lines.append(
            f"Replaced the run {run.record.name} of {replaced.time:%Y-%m-%d %H:%M} UTC, which had "
            f"{counted(replaced.transactions, 'transaction')}. To keep both next time, give --run NAME."
        )
    levels = display.table(
        ["level", "joined", "pruned", "frequent"], [(*level[:3], level.frequent) for level in run.levels]
    )
    found = counted(totals.itemsets, "itemset")
    if totals.rules is not None:
        found += f", {counted(totals.rules, 'rule')} at confidence {decimal_text(run.settings.min_confidence)}"
    return "\n".join([*map(printable, filter(None, lines)), "", levels, "", found])


def _changes(run: StoredRun, old: Replaced) -> str:
    now, noun = run.totals, run.settings.transaction
    sizes = [(f"{noun}s", old.transactions, now.transactions), ("itemsets", old.itemsets, now.itemsets)]
    sizes += [("rules", old.rules, now.rules)] if old.rules is not None and now.rules is not None else []
    told = ", ".join(f"{name} {f'from {then:,} to' if then != new else 'still'} {new:,}" for name, then, new in sizes)
    if old.kept_rules is not None:
        told += f" ({(now.rules or 0) - old.kept_rules:,} new, {(old.rules or 0) - old.kept_rules:,} gone)"
    return f"Since {old.time:%Y-%m-%d %H:%M} UTC: {told}."


def _basket_sizes(run: StoredRun) -> str:
    sizes, n = run.record.details.basket_sizes, run.totals.transactions
    if not sizes or run.settings.next:
        return ""
    at_most = (0, sizes.up_to_1, sizes.up_to_5, sizes.up_to_20, n)
    bands = zip(("0-1", "2-5", "6-20", "more"), pairwise(at_most), strict=True)
    shares = [f"{name}: {percent((high - low) / n)}" for name, (low, high) in bands if high > low]
    return f"Basket sizes: {sizes.lines / n:,.1f} on average, {sizes.largest:,} at most ({', '.join(shares)})"


def _commonest(run: StoredRun) -> str:
    largest = max(run.segments, key=lambda segment: segment.transactions)
    rows = run.ask("query/commonest", segment_id=largest.id, most=_ITEMS_LISTED)
    among = " in the next order" * run.settings.next + " of the items counted" * run.targeted
    among += f" in segment {largest.name or '(blank)'}" * run.segmented
    shares = ", ".join(f"{item} ({percent(count / largest.transactions)})" for item, count in rows)
    return shares and f"Most frequent{among}: {shares}"


def _next(run: StoredRun) -> str:
    if not run.settings.next:
        return ""
    return f"A rule leads from an order to the next one with the same {run.settings.customer}, by {run.settings.time}."


def _target(run: StoredRun) -> str:
    if not run.targeted:
        return ""
    return f"Mined for {run.settings.side_flags}: the levels hold only what such rules are made of."


def _copy(run: StoredRun) -> str:
    if "transactions" not in run.tables or isinstance(run.engine, MemoryEngine):
        return ""
    names = [column.name for column in run.engine.columns(run.source.sql) if column.name != SEGMENT_COLUMN]
    return f"The run holds a copy of the rows: {_list(names)}."


def _threshold(run: StoredRun) -> str:
    mined = [segment for segment in run.segments if segment.min_count]
    counts = sorted(segment.min_count or 0 for segment in mined)
    if not mined:
        return ""
    if run.segmented:
        span = f"{counts[0]:,}" + (f" to {counts[-1]:,}" if counts[-1] != counts[0] else "")
        return f"{counted(len(mined), 'segment')} by {run.by}; minimum count {span}"
    return f"Minimum count {counts[0]:,} (support {counts[0] / mined[0].transactions * 100:.3g}%)"


def notes(run: StoredRun) -> list[str]:
    found = list(run.record.details.notes)
    if without_tid := sum(segment.rows_without_tid for segment in run.segments):
        found.append(f"Left out {counted(without_tid, 'row')} with no tid.")
    if skipped := [each for each in run.segments if each.transactions and not each.min_count]:
        names = [f"{each.name} ({each.transactions:,})" for each in skipped]
        found.append(
            f"Skipped {counted(len(skipped), 'segment')} as too small, with a minimum count under {HANDFUL}; "
            f"--min-count sets the floor: {_list(names)}."
        )
    if run.settings.top_k or not run.settings.has_threshold:
        found += _chosen_threshold(run)
    if run.totals.rules == 0 and run.ask("query/any_rule_itemset"):
        found += [why() for why in [rules(run, RuleQuestion()).why_empty] if why]
    elif run.totals.rules == 0 and run.settings.max_length == 1 and run.targeted:
        found.append("A rule has two items or more, so --max-length 1 leaves none.")
    return found


def _chosen_threshold(run: StoredRun) -> list[str]:
    reason = f"For --top-k {run.settings.top_k}" if run.settings.top_k else "With no threshold given"
    chosen = [segment for segment in run.segments if segment.min_count]
    if run.segmented and chosen:
        counts = [f"{segment.name}: {segment.min_count}" for segment in chosen]
        return [f"{reason}, each segment got its own minimum count: {_list(counts)}."]
    weak = " What is seen so few times may well be chance."
    return [
        f"{reason}, sqlminer chose --min-count {each.min_count}.{weak * ((each.min_count or 0) < HANDFUL)}"
        for each in chosen
    ]


def _list(names: list[str]) -> str:
    more = len(names) - _SEGMENTS_LISTED
    return ", ".join(names[:_SEGMENTS_LISTED]) + (f" and {more:,} more" if more > 0 else "")
