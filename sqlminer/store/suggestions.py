"""Leaves suggestions in a table of the user's choosing, for an application to read."""

from sqlminer.engines.base import Engine
from sqlminer.engines.workspace import workspace
from sqlminer.inputs.database import name_parts
from sqlminer.model.errors import SqlminerError, UsageError

_MARK = "sqlminer suggestions"


def write_table(engine: Engine, name: str, query: str) -> tuple[int, bool]:
    """Replace the table whole, if sqlminer made it. Returns the number of rows, and whether it had to be dropped."""
    macros, parts = engine.dialect.macros, name_parts(name)
    if len(parts) > 2:
        raise UsageError(f"--into takes TABLE or SCHEMA.TABLE, not {name!r}.")
    for part in parts:
        engine.dialect.check_new_name(part)
    with engine.mining():
        schema, name = parts if len(parts) == 2 else (engine.rows("SELECT current_schema()")[0][0], parts[0])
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
                if fits:
                    # This keeps the table's indexes and grants, and the views that read it.
                    engine.run(macros.replace_rows(table, rows))
                else:
                    mark = engine.dialect.literal(_MARK)
                    engine.run(macros.drop("TABLE", table) if old else "")
                    engine.run(macros.create("TABLE", table, rows, mark), macros.mark("TABLE", table, mark))
            return work.count("suggestions"), bool(old and not fits)


def _own_table(engine: Engine, schema: str, name: str) -> str | None:
    """The name as the database has it, if the table exists."""
    found = [relation for relation in engine.relations(schema) if relation.name.lower() == name.lower()]
    if any(relation.comment != _MARK for relation in found):
        raise SqlminerError(f"{schema}.{found[0].name} is not sqlminer's to replace. Give --into another name.")
    return found[0].name if found else None
