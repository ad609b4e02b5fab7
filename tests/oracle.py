"""The definitions, by brute force and in exact arithmetic. Nothing here is clever, on purpose."""

import random
from collections import Counter
from fnmatch import fnmatchcase
from fractions import Fraction
from itertools import combinations
from math import comb, exp, hypot, inf, log, sqrt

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


def matches(items, patterns):
    return {item for item in items for pattern in patterns if fnmatchcase(str(item), str(pattern))}


def has_sides(rule, flags):
    """`flags` maps lhs, lhs_any, lhs_only and the same for rhs to lists of patterns."""
    return all(
        all(matches(side, [pattern]) for pattern in flags.get(name, ()))
        and (not flags.get(f"{name}_any") or matches(side, flags[f"{name}_any"]))
        and (not flags.get(f"{name}_only") or matches(side, flags[f"{name}_only"]) == side)
        for name, side in zip(("lhs", "rhs"), rule, strict=True)
    )


def rules_for(itemsets, min_confidence, flags):
    return {rule: count for rule, count in rules(itemsets, min_confidence).items() if has_sides(rule, flags)}


def wanted(itemsets, flags):
    """Those with a match for each flag, and with nothing that neither side may have."""
    sets = [[pattern] for name in ("lhs", "rhs") for pattern in flags.get(name, ())]
    sets += [patterns for name, patterns in flags.items() if "_" in name]
    allowed = [*flags.get("lhs_only", "*"), *flags.get("rhs_only", "*")]
    return {
        itemset: count
        for itemset, count in itemsets.items()
        if all(matches(itemset, patterns) for patterns in sets) and matches(itemset, allowed) == itemset
    }


def wilson(a, b):
    z, share = 1.959963984540054, a / b
    middle, half = share + z * z / (2 * b), z * sqrt(share * (1 - share) / b + z * z / (4 * b * b))
    return [(middle + sign * half) / (1 + z * z / b) for sign in (-1, 1)]


def intervals(count, lhs_count, rhs_count, n):
    confidence, usual = count / lhs_count, rhs_count / n
    (low, high), (usual_low, usual_high) = wilson(count, lhs_count), wilson(rhs_count, n)
    return {
        "confidence_low": low,
        "confidence_high": high,
        "lift_low": confidence / usual / exp(hypot(log(confidence / low), log(usual_high / usual))),
        "lift_high": confidence / usual * exp(hypot(log(high / confidence), log(usual / usual_low))),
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
        **intervals(itemsets[lhs | rhs], itemsets[lhs], itemsets[rhs], n),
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
