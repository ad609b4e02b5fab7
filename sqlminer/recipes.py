"""What a run stores so that `refresh` can mine it again, and the request that comes of it."""

import glob
from os import PathLike
from pathlib import Path
from typing import Any

from attrs import asdict, evolve

from sqlminer.engines import connect, driver_for, is_address
from sqlminer.inputs.files import is_stream
from sqlminer.model.errors import SqlminerError
from sqlminer.model.reading import ReadingOptions
from sqlminer.model.record import Recipe, Record
from sqlminer.model.requests import MineRequest
from sqlminer.model.secrets import redacted
from sqlminer.model.settings import InMemory
from sqlminer.sources.origin import Origin


def of_request(request: MineRequest, origin: Origin, table: str | None) -> Recipe:
    """`table` is the one that was read. It is named, since its database may gain others."""
    typed = filter(None, (request.query, request.where))
    lacking = {
        "the password in its SQL": any(redacted(sql) != sql for sql in typed),
        "its hierarchy, which was in memory": isinstance(request.hierarchy, InMemory),
        "its labels, which were in memory": isinstance(request.labels, InMemory),
    }
    reading = request.only(ReadingOptions)
    address = origin.server.address if origin.server else _in_full(origin.path)
    return Recipe(
        evolve(reading, table=request.table or table, query=request.query and redacted(request.query)),
        in_place=origin.in_place,
        source=None if origin.in_place else address,
        hierarchy=_side_table(request.hierarchy),
        labels=_side_table(request.labels),
        lacks=next((what for what, is_lacking in lacking.items() if is_lacking), None),
        threads=request.threads,
        memory_limit=request.memory_limit,
    )


def _in_full(path: Path | None) -> str | None:
    """A link such as latest.csv stays a link, and a glob stays a glob."""
    if path is None or is_stream(path):
        return None
    return str(path.absolute() if path.exists() else Path(glob.escape(str(Path.cwd())), path))


def _side_table(name: str | InMemory | None) -> str | None:
    if not isinstance(name, str):
        return None
    return str(Path(name).absolute()) if Path(name).is_file() else name


def _has_tables(source: object, recipe: Recipe) -> bool:
    """Whether it is a database, or a file of the kind that the run was read from."""
    if is_address(source) or driver_for(source):
        return True
    is_alike = isinstance(source, str | PathLike) and Path(source).suffix == Path(recipe.source or "").suffix
    return is_alike or connect(source) is not None


def request_again(record: Record, db: object, source: object, **others: Any) -> MineRequest:
    """`source` takes the place of the run's own, if it is given."""
    recipe, start = record.details.recipe, f"Run {record.name!r} cannot be refreshed:"
    if recipe is None:
        raise SqlminerError(
            f"{start} it was stored by a script or an earlier sqlminer, which did not note how to read its source. "
            "Run `sqlminer mine` for it once."
        )
    if recipe.lacks:
        raise SqlminerError(f"{start} sqlminer did not store {recipe.lacks}. Run `sqlminer mine` again.")
    reading = recipe.reading if source is None or _has_tables(source, recipe) else evolve(recipe.reading, table=None)
    if source is None:
        source = db if recipe.in_place else recipe.source
    if source is None:
        raise SqlminerError(f"{start} its source had no name that could be stored. Give the rows with --source.")
    options = asdict(reading, recurse=False) | asdict(record.settings, recurse=False)
    options |= {name: getattr(recipe, name) for name in ("hierarchy", "labels", "threads", "memory_limit")}
    options |= {name: value for name, value in others.items() if value is not None}
    return MineRequest(source, db=None if source is db else db, run=record.name, **options)
