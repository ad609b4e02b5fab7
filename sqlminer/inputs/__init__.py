"""Turns data as people have it into one query with a row for each item of each transaction."""

from sqlminer.inputs.data import files_of, load, load_lookup
from sqlminer.inputs.database import find_table, from_database, long_query, long_rows
from sqlminer.inputs.files import is_stream, matching_files
from sqlminer.inputs.identity import Items
from sqlminer.inputs.names import find_column
from sqlminer.inputs.notes import case_note
from sqlminer.inputs.returns import returns_sql
from sqlminer.inputs.transactions import Transactions

__all__ = [
    "Items",
    "Transactions",
    "case_note",
    "files_of",
    "find_column",
    "find_table",
    "from_database",
    "is_stream",
    "load",
    "load_lookup",
    "long_query",
    "long_rows",
    "matching_files",
    "returns_sql",
]
