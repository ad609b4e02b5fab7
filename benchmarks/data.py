"""Synthetic (tid, item) tables. Each is a DuckDB query whose randomness is a hash, so it never varies."""

UNIFORM = "CREATE OR REPLACE TEMP MACRO uniform(a, b, c) AS (hash(hash(a * 1000003 + b) // 16 + c) >> 11) / 2 ^ 53"


def shop(baskets, items=50_000, mean_size=10):
    """Zipf popularity, geometric basket sizes, and 2,000 bundles of which a buyer takes most."""

    def popular(u):
        return f"floor(10 * (({items} / 10 + 1) ^ {u} - 1))::INT"

    return f"""
        SELECT tid, 'product-' || (rank::BIGINT * 7919 % {items}) AS item
        FROM (
            SELECT tid, unnest(list_distinct(loose || flatten(list_transform(bundles, lambda bundle: [
                {popular("uniform(bundle, j, 4)")} FOR j IN range(2 + bundle % 5) IF uniform(tid, j, bundle + 9) < 0.75
            ])))) AS rank
            FROM (
                SELECT
                    tid,
                    [{popular("uniform(tid, j, 1)")} FOR j IN range((size + 1) // 2)] AS loose,
                    [
                        floor(2000 * uniform(tid, j, 2) ^ 3)::INT
                        FOR j IN range(floor(size / 6 + uniform(tid, 0, 3))::INT)
                    ] AS bundles
                FROM (
                    SELECT range AS tid, 1 + floor(-{mean_size} * ln(1 - uniform(range, 0, 0)))::INT AS size
                    FROM range({baskets})
                )
            )
        )"""


def flat(baskets, items=70_000):
    """A grocer's long tail: thousands of items are about as popular as each other, and few pairs meet twice.

    A basket has 9 items on average, and one in ten has a bundle.
    """

    def popular(u):
        return f"floor(2000 / (1 - {1 - (1 + items / 2000) ** -0.5} * {u}) ^ 2 - 2000)::INT"

    return f"""
        SELECT tid, 'product-' || (rank::BIGINT * 7919 % {items}) AS item
        FROM (
            SELECT tid, unnest(list_distinct(
                [{popular("uniform(tid, j, 1)")} FOR j IN range(size)]
                || [{popular("uniform(bundle, j, 4)")} FOR j IN range(2 + bundle % 3) IF uniform(tid, 0, 3) < 0.1]
            )) AS rank
            FROM (
                SELECT
                    range AS tid,
                    1 + floor(6.6 * (-ln(1 - uniform(range, 0, 0))) ^ 1.5)::INT AS size,
                    floor(2000 * uniform(range, 0, 2) ^ 3)::INT AS bundle
                FROM range({baskets})
            )
        )"""


def census(rows):
    """One value each of 13 skewed attributes, which lean on one of six hidden kinds of person."""
    return f"""
        SELECT tid, 'a' || attribute || '=' || CASE
            WHEN uniform(tid, attribute, 1) < 0.3 THEN floor(choices * uniform(kind, attribute, 2) ^ 2)
            ELSE floor(choices * uniform(tid, attribute, 3) ^ 3)
        END::INT AS item
        FROM (SELECT range AS tid, floor(6 * uniform(range, 0, 0) ^ 2)::INT AS kind FROM range({rows})),
            (SELECT range AS attribute, [2, 5, 16, 7, 14, 6, 2, 9, 40, 3, 4, 2, 5][range + 1] AS choices FROM range(13))
        ORDER BY tid"""


def ratings(users=600, films=9000, mean_size=165):
    """Few baskets, and long ones."""
    return f"""
        SELECT tid, unnest(list_distinct([
            floor(40 * (({films} / 40 + 1) ^ uniform(tid, j, 1) - 1))::INT
            FOR j IN range(20 + floor(-{mean_size} * 1.1 * ln(1 - uniform(tid, 0, 0)))::INT)
        ])) AS item
        FROM range({users}) AS users (tid)"""


def with_huge_baskets(query, baskets=8):
    """Adds a few transactions that hold nearly every item."""
    return f"""
        WITH ordinary AS MATERIALIZED ({query})
        FROM ordinary
        UNION ALL
        SELECT -1 - range, item FROM range({baskets}), (SELECT DISTINCT item FROM ordinary)
        WHERE hash(item, range) % 10 > 0"""


def untidy(query):
    """Text tids, a tenth of the rows twice, and all of them shuffled."""
    return f"""
        SELECT 'order-' || (1000000000 + tid) AS tid, item
        FROM (SELECT *, unnest(range(1 + (hash(tid, item) % 10 = 0)::INT)) AS copy FROM ({query}))
        ORDER BY hash(item, tid, copy)"""
