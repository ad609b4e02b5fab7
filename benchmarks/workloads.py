"""What is mined, and at which thresholds."""

from dataclasses import dataclass, field
from fractions import Fraction
from math import ceil
from pathlib import Path

import duckdb

import sqlminer
from benchmarks import data
from sqlminer.model.arguments import exact

GENERATED = {
    "shop-30M": data.shop(3_000_000),
    "shop-300M": data.shop(30_000_000),
    "shop-1M": data.shop(100_000, items=5000),
    "shop-2M": data.shop(200_000, items=5000),
    "shop-10M": data.shop(1_000_000),
    "shop-20M": data.shop(2_000_000, items=5000),
    "untidy-10M": data.untidy(data.shop(1_000_000)),
    "200-items-10M": data.shop(2_000_000, items=200, mean_size=5),
    "200k-items-10M": data.shop(1_000_000, items=200_000),
    "huge-baskets-2M": data.with_huge_baskets(data.shop(200_000, items=20_000)),
    "flat-1.5M": data.flat(150_000),
    "flat-15M": data.flat(1_500_000),
    "huge-among-short": data.with_huge_baskets(data.shop(25_000, items=4000, mean_size=4), baskets=25),
    "census-50k": data.census(50_000),
    "ratings": data.ratings(),
}
DEFAULT = [
    "shop-30M,1%",
    "shop-30M,0.5%",
    "shop-30M,0.1%",
    "untidy-10M,0.5%",
    "untidy-10M,0.1%",
    "200-items-10M,0.5%",
    "200k-items-10M,0.1%",
    "flat-15M,0.0213%",
    "flat-1.5M,0.0213%",
    "huge-baskets-2M,0.02%",
    "shop-1M,0.1%",
    "census-50k,1%",
    "census-50k,0.4%,confidence=0.5",
    "ratings,15%",
]


@dataclass(frozen=True)
class Workload:
    source: str
    support: Fraction
    confidence: float | None
    title: str
    target: int | None = None
    reading: dict = field(default_factory=dict)

    @classmethod
    def parse(cls, text):
        """SOURCE,SUPPORT[,confidence=C][,target=RANK][,tid=COL][,item=COL]"""
        source, support, *rest = text.split(",")
        options = dict(option.split("=", 1) for option in rest)
        confidence = options.pop("confidence", None)
        target = int(options.pop("target")) if "target" in options else None
        title = f"{source if source in GENERATED else Path(source).stem}, {support}" + (
            f", item {target}" if target else f", rules at {confidence}" if confidence else ""
        )
        return cls(source, exact(support, "SUPPORT"), confidence and float(confidence), title, target, options)

    def min_count(self, transactions):
        return ceil(self.support * transactions)

    def database(self, folder):
        """A DuckDB file whose one table, orders, has the rows as (tid, item). It is made once."""
        path = Path(folder, f"{Path(self.source).name}.duckdb")
        if not path.exists():
            draft = path.with_suffix(".draft")
            draft.unlink(missing_ok=True)
            with duckdb.connect(draft) as connection:
                connection.execute(data.UNIFORM)
                connection.execute(
                    f"CREATE TABLE orders AS {GENERATED.get(self.source) or self._read(connection)}"
                ).fetchall()
                connection.execute("DROP SCHEMA IF EXISTS sqlminer CASCADE").fetchall()
            draft.rename(path)
        return path

    def _read(self, connection):
        run = sqlminer.mine(self.source, db=connection, min_support=1, max_length=1, **self.reading)
        rows = run.stored.render("query/source_rows", source=run.stored.source, value=None)
        return f"SELECT tid_1 AS tid, item FROM ({rows})"
