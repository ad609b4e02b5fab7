"""Leaves suggestions in a table of the user's choosing, for an application to read."""

from sqlminer.engines.base import Engine
from sqlminer.engines.workspace import Workspace, workspace
from sqlminer.model.arguments import name_parts
from sqlminer.model.errors import SqlminerError, UsageError
from sqlminer.store.publishing import LEAST_PATIENCE_SECONDS

_MARK = "sqlminer suggestions"


def write_table(engine: Engine, name: str, query: str) -> tuple[int, bool]:
    """Replace the table whole, if sqlminer made it. Returns the number of rows, and whether it had to be dropped."""
    macros, parts = engine.dialect.macros, name_parts(name)
    if len(parts) > 2 + engine.dialect.has_catalogs:
        raise UsageError(f"--into takes TABLE or SCHEMA.TABLE, not {name!r}.")
    for part in parts[-2:]:
        engine.dialect.check_new_name(part)
    with engine.mining():
        schema, name = ".".join(parts[:-1]) or engine.rows(f"SELECT {macros.current_schema()}")[0][0], parts[-1]
        if not (schema and engine.has_schema(schema)):
            raise SqlminerError(f"There is no schema {schema!r} for --into. Make it first, or name another.")
        # A name that cannot be had should fail now, and not after the work.
        _own_table(engine, schema, name)
        with workspace(engine, schema) as work:
            rows = work.render("query/all", table=work.create("suggestions", query))
            with engine.publishing(schema):
                old = _own_table(engine, schema, name)
                table = f"{engine.qualify(schema)}.{engine.dialect.identifier(old or name)}"
                fits = old and engine.columns(work.render("query/all", table=table)) == engine.columns(rows)
                if fits and (refill := macros.replace_rows(table, rows)):
                    # This keeps the table's indexes and grants, and the views that read it.
                    engine.run(macros.allow_deletes(table), refill)
                else:
                    _swap_in(work, old or name, rows)
            return work.count("suggestions"), bool(old and not fits)


def _swap_in(work: Workspace, name: str, rows: str) -> None:
    """Any old table goes only once the new one is whole."""
    engine, dialect, macros = work.engine, work.engine.dialect, work.engine.dialect.macros
    schema, mark = engine.qualify(work.schema), dialect.literal(_MARK)
    table, staged = (f"{schema}.{dialect.identifier(each)}" for each in (name, f"_{work.token}_suggestions"))
    engine.run(macros.create("TABLE", staged, rows, mark), macros.mark("TABLE", staged, mark))
    engine.run(macros.wait_for_readers([table], LEAST_PATIENCE_SECONDS), macros.drop("TABLE", table))
    engine.run(macros.rename(staged, schema, dialect.identifier(name)))


def _own_table(engine: Engine, schema: str, name: str) -> str | None:
    """The name as the database has it, if the table exists."""
    found = [relation for relation in engine.relations(schema) if relation.name.lower() == name.lower()]
    if any(relation.comment != _MARK for relation in found):
        raise SqlminerError(f"{schema}.{found[0].name} is not sqlminer's to replace. Give --into another name.")
    return found[0].name if found else None
