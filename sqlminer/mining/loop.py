"""The steps of the level loop, and of counting given itemsets in the same ways."""

from collections.abc import Generator, Iterator, Sequence
from dataclasses import replace

from sqlminer.mining.task import Drop, LevelGuide, Step, Task
from sqlminer.model.plan import Counting
from sqlminer.model.source import Source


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
