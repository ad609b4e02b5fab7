"""Turns data as people have it into one query with a row for each item of each transaction."""

from sqlminer.inputs.data import from_data, lookup_table
from sqlminer.inputs.database import find_table, from_database, long_query
from sqlminer.inputs.names import find_column
from sqlminer.inputs.notes import case_note
from sqlminer.inputs.reading import Layout, Reading, Transactions

__all__ = [
    "Layout",
    "Reading",
    "Transactions",
    "case_note",
    "find_column",
    "find_table",
    "from_data",
    "from_database",
    "long_query",
    "lookup_table",
]
