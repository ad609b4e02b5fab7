"""Apriori as a sequence of steps, each a template in sql/mine/ that makes one table.

This is the only place that knows their order. `mine` runs the steps and `script` writes them down. Whatever depends
on the data is asked of a guide, once the steps before it have been taken.
"""

from collections.abc import Generator, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Protocol, Self

from attrs import evolve

from sqlminer.engines.workspace import Workspace
from sqlminer.model.plan import Counting
from sqlminer.model.rule_shapes import rule_shape
from sqlminer.model.settings import HANDFUL, Settings
from sqlminer.model.sides import Names, Sides
from sqlminer.model.source import Source


@dataclass(frozen=True)
class Step:
    table: str
    template: str
    arguments: Mapping[str, object] = field(default_factory=dict)
    level: int | None = None
    about: str = ""
    """What this step and the next few do, for a script's reader."""


@dataclass(frozen=True)
class Drop:
    """Tables that no later step reads, if they were made at all."""

    tables: Sequence[str]


@dataclass(frozen=True)
class Task:
    source: Source
    settings: Settings
    excluded: Sequence[str]
    sides: Sides[Names]
    """Like `excluded`, they are as typed until a live run has found the identities."""

    @property
    def wanted(self) -> list[int]:
        """The numbers in the table `matches` of the sets of which a wanted itemset has an item."""
        return list(range(len(self.sides.sets)))

    @property
    def certain(self) -> list[int]:
        """Those that are a single item, which every holder therefore has."""
        return [number for number, names in enumerate(self.sides.sets) if len(names) == 1 and "*" not in names[0]]

    @property
    def has_lone_target(self) -> bool:
        """Whether any itemset of the holders is wanted once one item is added. Beside its category, it could not be."""
        return self.wanted == self.certain == [0] and not self.source.has_categories

    def shortest(self) -> Self:
        """The task of finding only pairs, or as few more items as the sides need."""
        length = max(2, sum(max(1, len(side.needs)) for side in (self.sides.lhs, self.sides.rhs)))
        return replace(self, settings=evolve(self.settings, max_length=length))


class LevelGuide(Protocol):
    @property
    def head(self) -> int:
        """How many of the most frequent items a basket holds as a mask."""

    @property
    def needs_covers(self) -> bool:
        """Whether the next level may have a candidate whose count cannot be inferred. Once none has, none will."""

    def had_repeats(self) -> bool:
        """The baskets are gathered. May one of them have had an item twice?"""

    def goes_on(self, k: int, counting: Counting) -> bool:
        """Level k is counted. Is there to be another?"""

    def counting(self) -> Counting:
        """How to count, now that the frequent items are known."""

    def check_pairs(self) -> None:
        """The pairs of the baskets are about to be listed. Refuse if too many of them would be frequent."""

    def tail_partners(self) -> int | None:
        """Counting.tail_partners, now that the frequent pairs of the tail are known."""

    def projects_covers(self) -> bool:
        """Which covers the pairs get, now that level 3 has its candidates."""


class Guide(Protocol):
    work: Workspace

    def how_to_read(self, source: Source) -> Source:
        """The transactions are counted. Must rows with no tid be skipped, and can a hash stand for a tid?"""

    def name_items(self, task: Task) -> Task:
        """The items are counted. Find those that the flags name."""

    def settle(self, task: Task) -> tuple[Task, LevelGuide]:
        """The rows to mine are known. Settle the thresholds."""

    def recount(self, task: Task) -> LevelGuide:
        """The table `given` has itemsets to count in the task's source. Only levels 1 and 2 are asked about."""

    def rule_limit(self, r: int) -> int | None:
        """The most rules with r items on the rhs that are worth making."""

    def rules_go_on(self, r: int) -> bool: ...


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
    yield Step("matches", "mine/targets/matches", arguments, 1, "Mine only the transactions that have the target.")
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


def level_steps(task: Task, guide: LevelGuide, lone_target: bool = False) -> Generator[Step | Drop, None, int]:
    """The level loop: join, prune, count. Returns the number of levels. It leaves a `lone_target` out."""
    source, several = task.source, [number for number in task.wanted if number not in task.certain]
    choice = {"order": task.settings.order, "exclude": task.excluded, "lone_target": lone_target}
    yield Step("codes", "mine/codes", {"source": source, "head": guide.head} | choice, 1)
    yield from _first_level(source, guide)
    if source.has_categories:
        yield Step("ancestor_pairs", "mine/ancestor_pairs", level=1)
    if lone_target:
        yield Step("target", "mine/targets/level", {"k": 1, "sets": [0], "without": []}, 1)
        yield Step("level_1", "mine/targets/level", {"k": 1, "sets": [], "without": [0]}, 1)
    k, counting = 1, Counting()
    while guide.goes_on(k, counting):
        k += 1
        if k == 2:
            counting = yield from _pairs(source, guide, "mine/candidates")
        elif guide.needs_covers:
            yield from _counted_level(source, k, counting, guide, "mine/candidates")
        else:
            yield Step(f"level_{k}", "mine/candidates", {"source": source, "k": k, "inferred": True}, k)
        if several:
            yield Step(f"level_{k}", "mine/targets/promising", {"k": k, "sets": several}, k)
    yield _drop_covers(counting, k)
    return k


def given_steps(source: Source, depth: int, guide: LevelGuide) -> Generator[Step | Drop, None, int]:
    """Counts the itemsets of the table `given`, of up to `depth` items, in the source. Their subsets are given too.

    Each that occurs gets a row with its id and count in level_k. Returns the number of those tables."""
    yield from _first_level(source, guide)
    k, counting = 1, Counting()
    if depth > 1 and guide.goes_on(k, counting):
        k, counting = 2, (yield from _pairs(source, guide, "mine/given/candidates"))
    if depth > 2 and k == 2 and guide.goes_on(k, counting):
        yield Step("candidates_3", "mine/given/candidates", {"k": 3}, 3)
        yield from _parents_covers(source, 3, counting, guide)
        # All of them are kept, so one intersection gives both a count and the cover for the next level.
        for k in range(3, depth + 1):
            yield Step(f"covers_{k}", "mine/given/covers", {"counting": counting, "k": k}, k)
            yield Drop([f"covers_{k - 1}"])
            yield Step(f"level_{k}", "mine/given/counts", {"counting": counting, "k": k}, k)
    yield _drop_covers(counting, k)
    return k


def _pairs(source: Source, guide: LevelGuide, candidates: str) -> Generator[Step | Drop, None, Counting]:
    """Makes level_2. Returns the plan."""
    counting = guide.counting()
    if guide.head and counting.pairs != "masks":
        yield _unmasked(source, counting, 2)
    if counting.pairs != "covers":
        return (yield from _occurring_pairs(source, counting, guide))
    yield from _counted_level(source, 2, counting, guide, candidates)
    return counting


def _counted_level(
    source: Source, k: int, counting: Counting, guide: LevelGuide, candidates: str
) -> Iterator[Step | Drop]:
    """`candidates` is the template that makes them."""
    about = f"Level {k}: join and prune; make bitmaps of the parents' transactions; count the bits they share."
    arguments = {"source": source, "counting": counting, "k": k}
    yield Step(f"candidates_{k}", candidates, arguments | {"inferred": False}, k, about)
    yield from _parents_covers(source, k, counting, guide)
    yield Step(f"level_{k}", "mine/count_covers", arguments, k)


def _drop_covers(counting: Counting, depth: int) -> Drop:
    by_level = (f"{kind}_{k}" for kind in ("covers", "candidates") for k in range(1, depth + 1))
    return Drop([*_made_for_pairs(counting), *by_level])


def _first_level(source: Source, guide: LevelGuide) -> Iterator[Step]:
    arguments = {"source": source, "head": guide.head}
    yield Step("baskets", "mine/baskets", arguments, 1)
    arguments = arguments | {"had_repeats": guide.had_repeats()}
    yield Step("level_1", "mine/level_1", arguments, 1, "Level 1: the frequent items.")


def _occurring_pairs(source: Source, counting: Counting, guide: LevelGuide) -> Generator[Step | Drop, None, Counting]:
    """Makes level_2 with no candidates. Returns the plan, which then says whether the masks give covers too."""
    guide.check_pairs()
    arguments = {"source": source, "counting": counting}
    if counting.buckets:
        yield Step("buckets", "mine/buckets", arguments, 2)
    if counting.pairs == "baskets":
        yield Step("level_2", "mine/count_pairs", arguments, 2, "Level 2: count the pairs that occur.")
        return counting
    yield Step("tail_pairs", "mine/count_pairs", arguments, 2)
    counting = replace(counting, tail_partners=guide.tail_partners())
    arguments = {"source": source, "counting": counting}
    for part, table in enumerate(_parts("transposed", counting.mask_cuts), 1):
        yield Step(table, "mine/masks/transposed", arguments | {"part": part}, 2)
    yield Step("level_2", "mine/masks/count_pairs", arguments, 2)
    return counting


def _parents_covers(source: Source, k: int, counting: Counting, guide: LevelGuide) -> Iterator[Step | Drop]:
    """Makes covers_(k-1), from which level k is counted."""
    arguments = {"counting": counting, "k": k}
    if k == 2:
        yield Step("covers_1", "mine/covers_of_items", arguments, k)
    elif k == 3:
        yield from _covers_of_pairs(source, counting, guide)
        yield Drop([*_made_for_pairs(counting), "covers_1"])
    else:
        yield Step(f"covers_{k - 1}", "mine/covers", arguments | {"k": k - 1}, k)
        yield Drop([f"covers_{k - 2}"])


def _covers_of_pairs(source: Source, counting: Counting, guide: LevelGuide) -> Iterator[Step | Drop]:
    """Makes covers_2: out of the transposed masks, by a sort, or from the covers of the items."""
    if counting.tail_partners is not None:
        yield Step("covers_2", "mine/masks/covers_of_pairs", {"counting": counting}, 3)
        return
    if counting.pairs == "masks":
        yield _unmasked(source, counting, 3)
    if guide.projects_covers():
        yield from _sorted_covers(counting)
        return
    if counting.pairs != "covers":
        yield Step("covers_1", "mine/covers_of_items", {"counting": counting, "k": 3}, 3)
    yield Step("covers_2", "mine/covers", {"counting": counting, "k": 2}, 3)


def _sorted_covers(counting: Counting) -> Iterator[Step | Drop]:
    parts = _parts("sorted", counting.sort_cuts) if counting.sort_cuts else ["covers_2"]
    for part, table in enumerate(parts, 1):
        yield Step(table, "mine/covers_of_pairs", {"counting": counting, "part": part}, 3)
    if counting.sort_cuts:
        yield Step("covers_2", "mine/covers_from_parts", {"counting": counting}, 3)
        yield Drop(parts)


def _unmasked(source: Source, counting: Counting, k: int) -> Step:
    return Step("baskets", "mine/masks/unmasked", {"source": source, "head": counting.head}, k)


def _parts(name: str, cuts: Sequence[int]) -> list[str]:
    return [f"{name}_{part}" for part in range(1, len(cuts) + 2)]


def _made_for_pairs(counting: Counting) -> list[str]:
    return ["baskets", "buckets", "tail_pairs", *_parts("transposed", counting.mask_cuts)]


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


def take(work: Workspace, step: Step | Drop) -> None:
    if isinstance(step, Drop):
        work.drop(*step.tables)
    else:
        work.create(step.table, work.render(step.template, **step.arguments), step.level)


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
    queries["levels"] = work.render("store/levels", figures=figures, max_length=task.settings.max_length)
    if rhs_depth:
        sides = task.sides.numbered()
        # A rule that could grow no further was made only with the right rhs.
        sides = Sides(sides.lhs) if rhs_depth == 1 else sides
        queries["rules"] = work.render("store/rules", rhs_depth=rhs_depth, lengths=task.settings, sides=sides)
    return queries
