"""The definitions, by brute force and in exact arithmetic. Nothing here is clever, on purpose."""

import random
from collections import Counter
from fnmatch import fnmatchcase
from fractions import Fraction
from itertools import combinations, pairwise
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


def holding(baskets, items):
    return sum(items <= set(basket) for basket in baskets)


def figures(baskets, lhs, rhs):
    """A rule's count, support, confidence and lift."""
    both, left, right = (holding(baskets, items) for items in (lhs | rhs, lhs, rhs))
    n = len(baskets)
    return both, both / n, both / left if left else None, both * n / (left * right) if left * right else None


def difference_p(a, tries_a, b, tries_b):
    if not (tries_a and tries_b):
        return None
    n = tries_a + tries_b
    return float(min(1, 2 * min(fisher_p(a, tries_a, a + b, n), fisher_p(b, tries_b, a + b, n))))


def passing(ps, alpha, adjust):
    """The keys whose p is significant."""
    alpha, ranked = Fraction(str(alpha)), sorted(ps.values())
    if adjust == "bh":
        alpha = max((p for place, p in enumerate(ranked, 1) if p * len(ps) <= alpha * place), default=-1)
    return {key for key, p in ps.items() if p * (len(ps) if adjust == "bonferroni" else 1) <= alpha}


def substitutes(baskets, min_count, alpha, adjust=None):
    items, n, ps, found = frequent(baskets, min_count, 1), len(baskets), {}, {}
    for (one, a), (other, b) in combinations(items.items(), 2):
        pair, both = one | other, holding(baskets, one | other)
        ps[pair] = Fraction(sum(comb(b, x) * comb(n - b, a - x) for x in range(both + 1)), comb(n, a))
        if both * n < a * b:
            found[pair] = both, a * b / n, both * n / (a * b), float(ps[pair])
    return {pair: found[pair] for pair in passing(ps, alpha, adjust) & found.keys()}


def popular(baskets, min_count):
    """An item that is not frequent goes by its lines."""
    lines = Counter(item for basket in baskets for item in basket)
    counts = {item: holding(baskets, {item}) for item in lines}
    size = {item: counts[item] if counts[item] >= min_count else min(lines[item], min_count - 1) for item in lines}
    return sorted(lines, key=lambda item: (-size[item], item))


def suggestions(itemsets, n, min_confidence, basket, best_sellers=()):
    """Best first, and then any `best_sellers`."""
    ranks = [
        (-Fraction(both, itemsets[lhs]), -Fraction(both * n, itemsets[lhs] * itemsets[rhs]), -both, len(lhs), min(rhs))
        for (lhs, rhs), both in rules(itemsets, min_confidence).items()
        if len(rhs) == 1 and lhs <= basket
    ]
    offered = [*(rank[-1] for rank in sorted(ranks)), *best_sellers]
    return [item for item in dict.fromkeys(offered) if item not in basket]


def evaluation(baskets, suggest, best_sellers, top):
    cases = [(item, set(basket) - {item}) for basket in baskets if len(set(basket)) > 1 for item in set(basket)]
    given = [(item, suggest(rest)[:top]) for item, rest in cases]
    hits = sum(item in some for item, some in given)
    popular_hits = sum(item in [each for each in best_sellers if each not in rest][:top] for item, rest in cases)
    return len(cases), hits, hits / len(cases), sum(bool(some) for _, some in given), popular_hits / len(cases)


def order_pairs(lines):
    """From (tid, item, customer, time), baskets of (is_later, item)."""
    items, times, histories = {}, {}, {}
    for tid, item, customer, time in lines:
        items.setdefault(tid, set()).update({item} - {None})
        times[tid] = min(time, times.get(tid, time))
        histories.setdefault(customer, set()).add(tid)
    return [
        {(False, item) for item in items[earlier]} | {(True, item) for item in items[later]}
        for customer, tids in histories.items()
        if customer is not None
        for earlier, later in pairwise(sorted(tids, key=lambda tid: (times[tid], tid)))
    ]


def next_rules(pairs, min_count, min_confidence):
    return {
        tuple(frozenset(item for _, item in side) for side in (lhs, rhs)): both
        for (lhs, rhs), both in rules(frequent(pairs, min_count), min_confidence).items()
        if not any(is_later for is_later, _ in lhs) and all(is_later for is_later, _ in rhs)
    }


def random_orders(seed, count, items=4):
    """Lines with tied times, several times in one order, and orders with no customer."""
    chance = random.Random(seed)
    return [
        (tid, item, customer, day + chance.randrange(2))
        for tid, basket in enumerate(random_baskets(seed, count, items))
        for customer, day in [(chance.choice([None, *range(count // 6)]), chance.randrange(5))]
        for item in basket or [None]
    ]


def by_rule(result, *columns):
    rows = result.fetch()
    found = {(frozenset(row.lhs), frozenset(row.rhs)): tuple(row[name] for name in columns) for row in rows}
    assert len(found) == len(rows)
    return found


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
