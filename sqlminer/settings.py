"""What a run is asked to find."""

import json
from dataclasses import asdict, dataclass
from fractions import Fraction
from numbers import Integral
from typing import Any, Self

from sqlminer.arguments import Number, decimal_text, one_of, proportion, texts, whole
from sqlminer.errors import UsageError

DEFAULT_SCHEMA = "sqlminer"
DEFAULT_CONFIDENCE = 0.5
DEFAULT_MAX_ROWS = 20_000_000
HANDFUL = 5
"""A count below this says little, and in a small segment it makes nearly every subset frequent."""


@dataclass(frozen=True)
class Settings:
    min_support: Fraction | None = None
    min_count: int | None = None
    top_k: int | None = None
    min_confidence: Fraction = Fraction(DEFAULT_CONFIDENCE)
    max_length: int | None = None
    rules: bool = True
    max_lhs: int | None = None
    max_rhs: int | None = None
    max_rows: int = DEFAULT_MAX_ROWS
    exclude: tuple[str, ...] = ()
    order: str = "frequency"
    where: str | None = None
    by: str | None = None
    ignore_case: bool = False
    hierarchy: str | None = None
    roll_up: str | None = None
    labels: str | None = None

    def __post_init__(self) -> None:
        whole(min_count=self.min_count, top_k=self.top_k, max_length=self.max_length, max_rows=self.max_rows)
        whole(max_lhs=self.max_lhs, max_rhs=self.max_rhs)
        one_of(self.order, ("frequency", "name"), "--order")
        if not isinstance(self.by, str | None):
            raise UsageError("--by takes one column. To split by several, join them into one with --query.")
        if self.roll_up and not self.hierarchy:
            raise UsageError("--roll-up names a column of --hierarchy, so give that too.")
        if self.min_support == 0:
            raise UsageError("--min-support must be above 0. For every itemset that occurs, use --min-count 1.")

    @classmethod
    def parse(cls, min_support: Number | None, min_confidence: Number, exclude: object, **others: Any) -> Self:
        return cls(
            min_support=None if min_support is None else proportion(min_support, "--min-support", "--min-count"),
            min_confidence=proportion(min_confidence, "--min-confidence"),
            exclude=tuple(name.lower() if others.get("ignore_case") else name for name in texts(exclude)),
            **{name: _plain(value) for name, value in others.items()},
        )

    @property
    def has_threshold(self) -> bool:
        return bool(self.min_support or self.min_count or self.top_k)

    def to_json(self) -> str:
        given = {name: value for name, value in asdict(self).items() if value not in (None, ())}
        return json.dumps(given, default=decimal_text, ensure_ascii=False)

    @classmethod
    def from_json(cls, text: str) -> Self:
        given = json.loads(text)
        for name, kind in (("min_support", Fraction), ("min_confidence", Fraction), ("exclude", tuple)):
            if name in given:
                given[name] = kind(given[name])
        return cls(**given)


def _plain(value: Any) -> Any:
    """A NumPy integer as Python's own."""
    return int(value) if isinstance(value, Integral) and not isinstance(value, int) else value
