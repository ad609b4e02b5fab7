"""What a question gives: rows that also print, convert and write themselves."""

from collections.abc import Callable
from html import escape
from os import PathLike
from typing import TYPE_CHECKING, Any, BinaryIO, Literal, cast

from sqlminer.model.errors import import_extra
from sqlminer.model.text import printable
from sqlminer.output import display, export, frames
from sqlminer.output.graph import Graph
from sqlminer.output.rows import Rows

if TYPE_CHECKING:
    import networkx
    import pandas
    import polars
    import pyarrow
    from duckdb import DuckDBPyRelation
    from plotly.graph_objects import Figure


class Result(Rows):
    def _convert(self, package: str, convert: Callable[["DuckDBPyRelation"], Any]) -> Any:
        import_extra(package)
        with self.in_duckdb() as (engine, sql):
            return engine.call(sql, lambda connection: convert(connection.sql(sql)))

    def to_pandas(self, items: Literal["tuple", "list", "frozenset", "text"] = "tuple") -> "pandas.DataFrame":
        """A frame in which each set of items takes the form that `items` names."""
        return frames.to_pandas(self, items)

    def to_mlxtend(self) -> "pandas.DataFrame":
        """The frame that mlxtend gives for itemsets or rules."""
        return frames.to_mlxtend(self)

    def to_networkx(self) -> "networkx.DiGraph[str]":
        """The rules as the graph that GraphML holds: lhs item → rule → rhs item."""
        return Graph(self).to_networkx()

    def plot(self, kind: Literal["scatter", "network", "matrix"] = "scatter") -> "Figure":
        """A Plotly figure of the first rules, in their order. Itemsets have only the scatter plot."""
        from sqlminer.output.figures import plot

        return plot(self, kind)

    def to_polars(self) -> "polars.DataFrame":
        return cast("polars.DataFrame", self._convert("polars", lambda relation: relation.pl()))

    def to_arrow(self) -> "pyarrow.Table":
        return self._convert("pyarrow", lambda relation: relation.to_arrow_table())

    def __arrow_c_stream__(self, requested_schema: object = None) -> object:
        """With this, PyArrow, Polars, DuckDB and dbt take the rows as they are."""
        return self.to_arrow().__arrow_c_stream__(requested_schema)

    def write(self, target: str | PathLike[str] | BinaryIO, format: str | None = None) -> None:
        """Write all the rows to a binary stream, or to a file, whose ending gives the format."""
        export.write(self, target, format)

    def __repr__(self) -> str:
        return "\n".join([display.text(self), *map(printable, filter(None, [self.summary, *self.notes]))])

    def _repr_html_(self) -> str:
        return display.html(self) + "".join(f"<p>{escape(text)}</p>" for text in (self.summary, *self.notes) if text)
