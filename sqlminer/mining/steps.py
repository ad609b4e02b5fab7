"""Apriori as a sequence of steps, each a template in sql/mine/ that makes one table.

Only this module and loop.py know their order. `mine` runs the steps and `script` writes them down. Whatever depends
on the data is asked of a guide, once the steps before it have been taken.
"""

from collections.abc import Generator, Iterator
from dataclasses import replace

from attrs import evolve

from sqlminer.engines.workspace import Workspace
from sqlminer.mining.loop import given_steps, level_steps
from sqlminer.mining.task import Drop, Guide, Step, Task
from sqlminer.model.rule_shapes import rule_shape
from sqlminer.model.settings import HANDFUL, Settings
from sqlminer.model.sides import Sides
from sqlminer.model.source import Source


def all_steps(task: Task, guide: Guide) -> Iterator[Step | Drop]:
    yield count_transactions(task.source, task.settings)
    task = replace(task, source=guide.how_to_read(task.source))
    yield count_items(task.source)
    task = whole = guide.name_items(task)
    if task.sides:
        task = yield from _holders(task, guide.work)
    task, level_guide = guide.settle(task)
    depth = yield from level_steps(task, level_guide, task.has_lone_target)
    yield Step("itemsets", "mine/itemsets", {"depth": depth}, about="All levels in one table.")
    yield _drop_levels(depth)
    if task.sides:
        yield from _other_transactions(replace(task, source=whole.source), depth, guide)
    if task.settings.rules:
        yield from _rule_steps(task, stored_depth(task, depth), guide)


def _holders(task: Task, work: Workspace) -> Generator[Step, None, Task]:
    """Mining for a target starts with just the transactions that could hold a wanted rule. Returns their task."""
    arguments = {"source": task.source, "sets": task.sides.sets}
    matches = "mine/next/matches" if task.settings.next else "mine/targets/matches"
    yield Step("matches", matches, arguments, 1, "Mine only the transactions that have the target.")
    yield Step("holders", "mine/targets/holders", arguments, 1)
    yield Step("holders_rows", "mine/targets/rows", arguments | {"others": False}, 1)
    source = evolve(task.source, sql=work.render("query/all", table=work.tables["holders_rows"]))
    yield Step("items", "mine/targets/items", {"source": source, "sides": task.sides.numbered()}, 1)
    return replace(task, source=source)


def _other_transactions(task: Task, depth: int, guide: Guide) -> Iterator[Step | Drop]:
    """A confidence needs the whole count of each side, so those are counted in the other transactions too."""
    about = "Count the sides of the wanted rules in the other transactions too."
    yield Step("given", "mine/targets/given", {"sets": [] if task.has_lone_target else task.wanted}, about=about)
    source = evolve(task.source, sql=guide.work.render("mine/targets/rows", source=task.source, others=True))
    level_guide = guide.recount(replace(task, source=source))
    yield Step("codes", "mine/targets/codes", {"source": source, "head": level_guide.head}, 1)
    depth = yield from given_steps(source, depth, level_guide)
    yield Step("itemsets", "mine/targets/itemsets", {"depth": depth, "max_length": task.settings.max_length})
    yield Drop(["given"])
    yield _drop_levels(depth)


def stored_depth(task: Task, counted: int) -> int:
    """How many levels there are, once a lone target is added to those that were counted."""
    return min(counted + task.has_lone_target, task.settings.max_length or counted + 1)


def _drop_levels(depth: int) -> Drop:
    return Drop([f"level_{k}" for k in range(1, depth + 1)])


def count_transactions(source: Source, settings: Settings) -> Step:
    arguments = {"source": evolve(source, lineage=None), "settings": settings, "handful": HANDFUL}
    return Step("segments", "mine/segments", arguments, 1, "Count the transactions, and work out the minimum count.")


def count_items(source: Source) -> Step:
    about = "Number the items that may be frequent, and gather each transaction's numbers."
    return Step("items", "mine/items", {"source": source}, 1, about)


def _rule_steps(task: Task, depth: int, guide: Guide) -> Iterator[Step]:
    """The rule loop: grow the rhs an item at a time, until no rule is confident enough."""
    longest, rhs_depth = rule_shape(depth, task.settings)
    if any(task.sides.sets.index(names) in task.certain for names in task.sides.rhs.only):
        rhs_depth = 1
    shared = {"confidence": task.settings.min_confidence, "longest": longest, "sides": task.sides.numbered()}
    about = "Rules: move one item at a time to the rhs, and keep what is confident."
    for r in range(1, rhs_depth + 1):
        arguments = {"r": r, "is_last": r == rhs_depth, "start": task.sides and "wanted", "limit": guide.rule_limit(r)}
        yield Step(f"rules_{r}", "mine/rules", shared | arguments, about=about * (r == 1))
        if not guide.rules_go_on(r):
            break


def tables_to_store(work: Workspace, task: Task, rhs_depth: int, figures: str) -> dict[str, str]:
    """A query for each. `figures` gives each level's (level, joined, candidates, frequent, seconds)."""
    source = task.source
    unchanged = {
        "itemsets": True,
        "spellings": source.spellings,
        "lineage": source.lineage,
        "categories": source.lineage,
        "ancestor_pairs": source.has_categories,
    }
    queries = {name: work.render("query/all", table=work.tables[name]) for name, made in unchanged.items() if made}
    queries["segments"] = work.render("store/segments", segmented=bool(source.by))
    queries["items"] = work.render("store/items", targeted=bool(task.sides))
    if task.settings.next:
        queries["items"] = work.render("store/next_items", items=queries["items"])
    queries["levels"] = work.render("store/levels", figures=figures, max_length=task.settings.max_length)
    if rhs_depth:
        sides = task.sides.numbered()
        # A rule that could grow no further was made only with the right rhs.
        sides = Sides(sides.lhs) if rhs_depth == 1 else sides
        queries["rules"] = work.render("store/rules", rhs_depth=rhs_depth, lengths=task.settings, sides=sides)
    return queries
