"""PostgreSQL, through psycopg. A whole run is one transaction, so a failure of any kind leaves nothing."""

import re
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext, suppress
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import quote, urlencode

import psycopg
from psycopg.adapt import Transformer
from psycopg.conninfo import conninfo_to_dict
from psycopg.rows import tuple_row

from sqlminer.engines.base import Column, Engine, set_down, spool_json
from sqlminer.engines.costs import Costs
from sqlminer.engines.dialects import POSTGRES
from sqlminer.model.errors import EngineError, SqlminerError, UsageError
from sqlminer.model.secrets import redacted

_DUCKDB_TYPES = {
    "bool": "BOOLEAN",
    "int2": "SMALLINT",
    "int4": "INTEGER",
    "int8": "BIGINT",
    "float4": "FLOAT",
    "float8": "DOUBLE",
    **{name: name.upper() for name in ("date", "time", "timestamp", "timestamptz", "uuid")},
}
_CHANGED_SETTINGS = [
    "jit",
    "enable_nestloop",
    "enable_mergejoin",
    "client_min_messages",
    "work_mem",
    "join_collapse_limit",
]
# These say how safely to connect, and what names mean there. None is a secret.
_KEPT_IN_ADDRESS = re.compile(
    "ssl(mode|rootcert|cert|key|crl)|channel_binding|require_auth|gssencmode|hostaddr|passfile|service|options"
)
_URL = re.compile(r"\w+://([^@/]*@)?((\[[^\]@]*\]|[^:/?@,]*)(:\d*)?,?)*+(/[^?@]*)?(\?.*)?")


class _Type(NamedTuple):
    """The type of a column or of its array's elements; for a domain, the type that it is made from."""

    name: str
    category: str
    is_array: bool


def connect(target: object) -> "PostgresEngine":
    if isinstance(target, psycopg.Connection):
        return PostgresEngine(target, owned=False)
    if not isinstance(target, str):
        raise UsageError("Pass a psycopg.Connection or a postgresql:// URL.")
    try:
        # libpq would take part of such a password for the host, and repeat it in its error.
        if "://" in target and not _URL.fullmatch(target):
            raise psycopg.ProgrammingError
        conninfo_to_dict(target)
    except psycopg.ProgrammingError:
        raise UsageError(
            "The PostgreSQL URL is not valid. Percent-encode any @ / or % in the password, or put it in PGPASSWORD."
        ) from None
    try:
        connection = psycopg.connect(
            target, autocommit=True, fallback_application_name="sqlminer", client_encoding="utf8"
        )
    except psycopg.Error as error:
        cause = str(error).splitlines()[0]
        fix = ". sqlminer stores none, so give it in the URL, PGPASSWORD or ~/.pgpass." * ("no password" in cause)
        raise SqlminerError(f"Cannot connect to PostgreSQL: {cause}{fix}") from None
    return PostgresEngine(connection, owned=True)


class PostgresEngine(Engine):
    dialect = POSTGRES
    costs = Costs(masks_from=100_000)

    def __init__(self, connection: psycopg.Connection[Any], owned: bool) -> None:
        self.connection = self._handle = connection
        self._owned = owned
        if connection.closed:
            raise SqlminerError("The PostgreSQL connection is closed.")
        info = connection.info
        user, host, database = (quote(part, safe="") for part in (info.user, info.host, info.dbname))
        self.location = f"postgresql://{user}@{f'[{info.host}]' if ':' in info.host else host}:{info.port}/{database}"
        kept = {key: value for key, value in info.get_parameters().items() if _KEPT_IN_ADDRESS.fullmatch(key)}
        self.address = redacted(self.location + f"?{urlencode(kept, quote_via=quote)}" * bool(kept))
        self.holds_unicode = info.parameter_status("server_encoding") == "UTF8"
        self._mining = self._may_commit = self._copies_are_temporary = False
        self._work: list[str] = []
        self._committed: list[str] = []
        self._types: dict[int, _Type] = {}

    @contextmanager
    def _translating(self, sql: str = "") -> Iterator[None]:
        try:
            yield
        except psycopg.Error as error:
            if self.connection.broken:
                raise EngineError(f"The connection to PostgreSQL was lost: {error}", sql) from error
            message = " ".join(filter(None, (error.diag.message_primary, error.diag.message_detail))) or str(error)
            if isinstance(error, psycopg.errors.InsufficientPrivilege | psycopg.errors.ReadOnlySqlTransaction):
                message += f". {_what_is_needed(sql)}"
            raise EngineError(f"PostgreSQL: {message}", sql) from error

    @contextmanager
    def transaction(self) -> Iterator[None]:
        # Inside a caller's transaction this is a savepoint.
        with self._translating(), self.connection.transaction():
            yield

    def _in_scope(self) -> AbstractContextManager[object]:
        """Outside a run, each statement gets a transaction and the settings for itself."""
        return nullcontext() if self._mining else self.mining()

    @contextmanager
    def _cursor(self, sql: str) -> Iterator[psycopg.Cursor[tuple[Any, ...]]]:
        with (
            self._in_scope(),
            self._translating(sql),
            psycopg.Cursor(self.connection, row_factory=tuple_row) as cursor,
        ):
            yield cursor

    def rows(self, sql: str) -> list[tuple[Any, ...]]:
        with self._cursor(sql) as cursor:
            cursor.execute(sql.encode(self.connection.info.encoding), prepare=False)
            described = cursor.description or []
            rows = cursor.fetchall() if described else []
            menders = {place: mend for place, each in enumerate(described) if (mend := self._mender(each.type_code))}
        if not menders:
            return rows
        return [
            tuple(menders[place](value) if value and place in menders else value for place, value in enumerate(row))
            for row in rows
        ]

    def _type(self, oid: int) -> _Type:
        if oid not in self._types:
            self._types[oid] = _Type(*self.rows(self.dialect.macros.describe_type(oid))[0])
        return self._types[oid]

    def _mender(self, oid: int) -> Callable[[Any], Any] | None:
        """psycopg keeps the padding of char(n), and gives an array of a type that it does not know as one text."""
        known = self.connection.adapters.types
        if not known.get(oid):
            kind = self._type(oid)
            if not kind.is_array:
                return None
            array = (known.get(kind.name) or known["text"]).array_oid
            load = Transformer(self.connection).get_loader(array, psycopg.pq.Format.TEXT).load
            mend = self._mender(array) or list
            return lambda text: mend(load(text.encode(self.connection.info.encoding)))
        if oid == known["bpchar"].array_oid:
            return lambda texts: [text and text.rstrip(" ") for text in texts]
        return (lambda text: text.rstrip(" ")) if oid == known["bpchar"].oid else None

    def stream(self, sql: str) -> Iterator[tuple[Any, ...]]:
        return set_down(self._batches(sql))

    def _batches(self, sql: str) -> Iterator[list[tuple[Any, ...]]]:
        with self._in_scope():
            self.run(f"DECLARE sqlminer_rows NO SCROLL CURSOR FOR {sql}")
            while batch := self.rows("FETCH 20000 FROM sqlminer_rows"):
                yield batch
            self.run("CLOSE sqlminer_rows")

    def columns(self, sql: str) -> list[Column]:
        with self._cursor(sql) as cursor, self.connection.transaction():
            # The binary protocol takes one statement only.
            probe = self.render("query/ordered", query=sql, order=None, limit=0)
            cursor.execute(probe.encode(self.connection.info.encoding), prepare=False, binary=True)
            return [_column(each, self._type(each.type_code)) for each in cursor.description or []]

    def private_schema(self) -> str | None:
        if self.rows(self.dialect.macros.may_use_temp())[0][0]:
            return "pg_temp"
        # With no tables there are no statistics, and the order of joins that the planner would guess can be quadratic.
        self.run(self.dialect.macros.set_local({"join_collapse_limit": "1"}))
        return None

    def export(self, sql: str, folder: Path) -> str:
        columns = self.columns(sql)
        statement = self.dialect.macros.copy_json(sql, columns)
        with self._cursor(statement) as cursor, cursor.copy(statement) as lines:
            return spool_json(lines, columns, folder)

    @contextmanager
    def publishing(self, schema: str) -> Iterator[None]:
        with self.transaction():
            self.run(self.dialect.macros.take_turn(schema))
            yield

    def work_table(self, schema: str, name: str) -> str:
        return super().work_table("pg_temp" if self._copies_are_temporary else schema, name)

    def create_work(self, table: str, query: str) -> str:
        statement = super().create_work(table, query)
        self._work.append(table)
        return statement

    def drop_work(self, table: str) -> None:
        super().drop_work(table)
        self._work.remove(table)

    def release_sources(self) -> None:
        if self._may_commit and self._work:
            self._committed, self._copies_are_temporary = list(self._work), False
            self.run(self.dialect.macros.release(self._work))
            self._use_utf8()

    @contextmanager
    def mining(self, schema: str | None = None) -> Iterator[None]:
        macros = self.dialect.macros
        if schema and not self.has_schema(schema):
            # On its own, so that another first run waits for this and not for the whole run.
            with self.mining(), self.publishing(schema):
                self.create_schema(schema)
        idle = self.connection.info.transaction_status == psycopg.pq.TransactionStatus.IDLE
        with self.transaction():
            self._mining, self._may_commit, self._work, self._committed = True, idle, [], []
            try:
                # The catalogue must show what others publish while this run is at work.
                self.run("SET TRANSACTION ISOLATION LEVEL READ COMMITTED" * idle)
                encoding = self.connection.info.parameter_status("client_encoding")
                self._use_utf8()
                before = {} if idle else dict(self.rows(macros.settings(_CHANGED_SETTINGS)))
                self.run(macros.tune())
                if schema and idle:
                    self.run(macros.sweep(schema))
                    # The copies will be committed. As temporary tables, they still go if the connection does.
                    [(self._copies_are_temporary,)] = self.rows(macros.may_use_temp())
                yield
                self.run(macros.set_local(before | {"client_encoding": encoding}) if before else "")
            except BaseException:
                if self._committed:
                    with suppress(EngineError):
                        drops = [macros.drop("TABLE", table) for table in self._committed]
                        self.run("ROLLBACK AND CHAIN", *drops, "COMMIT AND CHAIN")
                raise
            finally:
                self._mining = self._copies_are_temporary = False

    def _use_utf8(self) -> None:
        """Under SQL_ASCII, psycopg would give bytes for text."""
        if self.connection.info.encoding != "utf-8":
            self.run(self.dialect.macros.set_local({"client_encoding": "UTF8"}))

    def close(self) -> None:
        if self._owned:
            self.connection.close()


def _what_is_needed(sql: str) -> str:
    if runs := re.search(r'"(?:[^"]|"")+"\."runs"', sql):
        return f"Its owner can run: GRANT SELECT, INSERT, DELETE ON {runs[0]} TO your role. To read, SELECT is enough."
    if re.search(r'\."_[0-9a-f]{8}_', sql) and not sql.startswith("CREATE"):
        return "To read a run, a role needs SELECT on its tables: GRANT SELECT ON ALL TABLES IN SCHEMA … TO the role."
    return "Mining needs SELECT on the source and CREATE in --schema; with --db FILE, only SELECT."


def _column(column: psycopg.Column, kind: _Type) -> Column:
    """What has no equal in DuckDB travels as text."""
    numeric = kind.name == "numeric"
    fits = numeric and 0 <= (column.scale or 0) <= (column.precision or 99) <= 38
    duckdb_type = f"DECIMAL({column.precision}, {column.scale})" if fits else _DUCKDB_TYPES.get(kind.name, "VARCHAR")
    return Column(
        column.name,
        duckdb_type + "[]" * kind.is_array,
        number_as_text=numeric and not fits,
        foreign=kind.name if duckdb_type == "VARCHAR" and kind.category != "S" else None,
        padded=kind.name == "bpchar" and not kind.is_array,
    )
