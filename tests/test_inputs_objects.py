"""Data frames and lists of baskets."""

import subprocess
import sys
from datetime import date

import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from inputs_support import BASKETS, read

from sqlminer.model.errors import UsageError

LISTS = [sorted(basket) for basket in BASKETS]
PADDED = [basket + [None] * (3 - len(basket)) for basket in LISTS]
LONG = {"tid": [i for i, basket in enumerate(LISTS) for _ in basket], "item": [i for b in LISTS for i in b]}
ONEHOT = {item: [item in basket for basket in BASKETS] for item in ("milk", "bread", "jam", "tea")}


@pytest.mark.parametrize("make", [pd.DataFrame, pl.DataFrame, pl.LazyFrame, pa.table])
@pytest.mark.parametrize("columns", [LONG, ONEHOT, {"basket": LISTS}], ids=["long", "onehot", "list"])
def test_frames(make, columns):
    assert read(make(columns)).baskets == BASKETS


@pytest.mark.parametrize(
    "frame",
    [
        pd.DataFrame(PADDED),
        pd.DataFrame(LONG).set_index("tid"),
        pd.DataFrame(LONG).astype({"item": "category"}),
        pd.DataFrame(LONG).assign(n=2).pivot_table(index="tid", columns="item", values=["n"]),
        pd.DataFrame(ONEHOT, index=[5, 5, 6, 6]),
        pd.DataFrame(ONEHOT).astype(pd.SparseDtype(bool, False)),
        pd.DataFrame(ONEHOT).astype(pd.SparseDtype(float, 0)).assign(tid=[1, 2, 3, 4]),
        pd.DataFrame(ONEHOT).astype({"tea": pd.SparseDtype(bool, False)}),
        pd.Series(LISTS),
        pd.DataFrame(PADDED).to_numpy(),
    ],
    ids=[
        "padded",
        "index",
        "category",
        "pivot",
        "repeated index",
        "sparse",
        "sparse with id",
        "part sparse",
        "series",
        "array",
    ],
)
def test_pandas(frame):
    assert read(frame).baskets == BASKETS


def test_callers_frame_is_unchanged():
    frame = pd.DataFrame(PADDED)
    read(frame)
    assert frame.equals(pd.DataFrame(PADDED))


def test_nan_is_not_a_purchase():
    assert read(pl.DataFrame({"a": [1.0, float("nan")], "b": [0.0, 1.0]})).baskets == [{"a"}, {"b"}]


@pytest.mark.parametrize("items", [{1, 2}, {"007", " 7"}, {0.5, 2.0}, {date(2024, 1, 2)}])
def test_items_in_lists_keep_their_type(items):
    assert read(basket for basket in (items, [], [None])).baskets == [items, set(), set()]


def test_mapping_gives_the_keys():
    assert read({"A1": ["x"], "B2": ("x", "y")}).by_key == {"A1": {"x"}, "B2": {"x", "y"}}


@pytest.mark.parametrize("source", [["milk", "tea"], [{"milk": 1}, {"tea": 2}], [[["a"]]], 7], ids=str)
def test_things_that_are_not_baskets(source):
    with pytest.raises(UsageError, match=r"list"):
        read(source)


def test_optional_libraries_are_not_imported():
    code = "import sys, sqlminer.sources.data; print({'pandas', 'polars', 'pyarrow', 'arff'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"
