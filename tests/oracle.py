"""The definitions, by brute force and in exact arithmetic. Nothing here is clever, on purpose."""

import random
from collections import Counter
from fractions import Fraction
from itertools import combinations
from math import comb, inf, sqrt

TEXTBOOK = [{1, 2, 5}, {2, 4}, {2, 3}, {1, 2, 4}, {1, 3}, {2, 3}, {1, 3}, {1, 2, 3, 5}, {1, 2, 3}]


def subsets(items, shortest=1, longest=None):
    items = sorted(items)
    for k in range(shortest, (len(items) if longest is None else longest) + 1):
        yield from map(frozenset, combinations(items, k))


def frequent(baskets, min_count, max_length=None):
    counts = Counter(subset for basket in baskets for subset in subsets(set(basket), longest=max_length))
    return {itemset: count for itemset, count in counts.items() if count >= min_count}


def rules(itemsets, min_confidence):
    return {
        (lhs, itemset - lhs): count
        for itemset, count in itemsets.items()
        for lhs in subsets(itemset, longest=len(itemset) - 1)
        if Fraction(count, itemsets[lhs]) >= Fraction(str(min_confidence))
    }


def improvement(itemsets, lhs, rhs):
    general = [Fraction(itemsets[part | rhs], itemsets[part]) for part in subsets(lhs, longest=len(lhs) - 1)]
    return Fraction(itemsets[lhs | rhs], itemsets[lhs]) - max(general, default=0)


def fisher_p(count, lhs_count, rhs_count, n):
    tail = range(count, min(lhs_count, rhs_count) + 1)
    return Fraction(sum(comb(rhs_count, x) * comb(n - rhs_count, lhs_count - x) for x in tail), comb(n, lhs_count))


def measures(itemsets, n, lhs, rhs):
    both, x, y = (Fraction(itemsets[items], n) for items in (lhs | rhs, lhs, rhs))
    confidence, leverage, spread = both / x, both - x * y, x * y * (1 - x) * (1 - y)
    agree, disagree = both * (1 - x - y + both), (x - both) * (y - both)

    def ratio(a, b):
        return a / b if b else None

    return {
        "support": both,
        "confidence": confidence,
        "lift": confidence / y,
        "coverage": x,
        "leverage": leverage,
        "conviction": inf if confidence == 1 else (1 - y) / (1 - confidence),
        "certainty": ratio(confidence - y, 1 - y),
        "jaccard": both / (x + y - both),
        "kulczynski": (both / x + both / y) / 2,
        "cosine": both / sqrt(x * y),
        "imbalance": abs(x - y) / (x + y - both),
        "odds_ratio": inf if agree and not disagree else ratio(agree, disagree),
        "phi": ratio(leverage, sqrt(spread)),
        "chi_squared": ratio(n * leverage**2, spread),
        "fisher_p": fisher_p(itemsets[lhs | rhs], itemsets[lhs], itemsets[rhs], n),
        "zhang": ratio(leverage, max(both * (1 - x), x * (y - both))),
        "added_value": confidence - y,
        "improvement": improvement(itemsets, lhs, rhs),
    }


def random_baskets(seed, count, items=9):
    """Baskets whose items differ in popularity, with repeats and a few empty ones."""
    chance = random.Random(seed)
    weights = [1 / (rank + 2) for rank in range(items)]
    return [chance.choices(range(items), weights, k=chance.randrange(8)) for _ in range(count)]


def itemsets_of(result):
    rows = result.fetch()
    assert all(row.items == sorted(row.items) for row in rows)
    found = {frozenset(row.items): row.count for row in rows}
    assert len(found) == len(rows)
    return found


def rules_of(result):
    rows = result.fetch()
    found = {(frozenset(row.lhs), frozenset(row.rhs)): row.count for row in rows}
    assert len(found) == len(rows)
    return found
