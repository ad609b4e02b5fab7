"""Renders the templates in sql/ for one engine. Names and values are quoted here and nowhere else."""

import re
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from types import SimpleNamespace
from typing import cast

import jinja2

from sqlminer.engines.template_cache import template_cache
from sqlminer.model.errors import UsageError

_PACKAGE = Path(__file__).parent.parent
# A wheel carries sql/ inside the package; a checkout has it beside.
TEMPLATES = _PACKAGE / "sql" if (_PACKAGE / "sql").is_dir() else _PACKAGE.parent / "sql"
# Quoted text and comments are matched first, so that only blank lines outside them are dropped.
_BLANK_LINES = re.compile(r"""('[^']*'|"[^"]*"|`[^`]*`|--[^\n]*)|\n\s*(?=\n)""")


def _escaped(text: str, escapes: dict[str, str]) -> str:
    return text.translate({ord(character): escape for character, escape in escapes.items()})


@dataclass(frozen=True)
class Dialect:
    """How an engine spells things. The rest is in sql/engines/<name>/."""

    name: str
    quote: str = '"'
    escapes: dict[str, str] = field(default_factory=lambda: {"'": "''"}, hash=False)
    escape_prefix: str = ""
    escapes_in_names: dict[str, str] = field(default_factory=dict, hash=False)
    max_name_bytes: int = 1024
    forbidden_in_names: str = "\0"
    plain_new_names: bool = False
    array_text_start: str = "["
    """How a text starts that the engine reads as an array."""
    transactional: bool = True
    """Whether tables that are made in a transaction go when it fails."""
    deletes_rows: bool = True
    """Whether any table can have a row taken out or replaced at once."""
    has_catalogs: bool = False
    """Whether a schema may be named as catalog.schema."""
    queries_comments: bool = True
    """Whether a query can see the comment on a relation."""
    views_follow_renames: bool = False
    """Whether a view holds on to its tables, and not to their names."""

    def identifier(self, name: str) -> str:
        if len(name.encode()) > self.max_name_bytes:
            raise UsageError(
                f"The name {name!r} is longer than the {self.max_name_bytes} bytes that {self.name} allows."
            )
        if not name or re.search(self.forbidden_in_names, name):
            raise UsageError(f"{name!r} cannot be used as a name in {self.name}.")
        return self.quote + _escaped(name, {self.quote: self.quote * 2, **self.escapes_in_names}) + self.quote

    def schema_parts(self, schema: str) -> list[str]:
        return schema.split(".", 1) if self.has_catalogs else [schema]

    def check_new_name(self, name: str) -> None:
        """Refuse a name that this engine cannot give to a schema or a relation."""
        self.identifier(name)
        if self.plain_new_names and not re.fullmatch(r"[A-Za-z0-9_]{1,128}", name):
            raise UsageError(f"A new name in {self.name} takes only letters, digits and _, unlike {name!r}.")

    def literal(self, value: object) -> str:
        if value is None:
            return "NULL"
        if isinstance(value, bool | int | float):
            return str(value).upper()
        text = str(value)
        prefix = self.escape_prefix if "\\" in text else ""
        return f"{prefix}'{_escaped(text, self.escapes)}'"

    def render(self, template: str, /, **context: object) -> str:
        """The SQL of sql/<template>.sql, or of the engine's own sql/engines/<name>/overrides/<template>.sql."""
        sql = self._environment.get_template(f"{template}.sql").render(context)
        return _BLANK_LINES.sub(lambda match: match[1] or "", sql).strip()

    def purpose(self, template: str) -> str:
        """What a step writes, in the words that its template opens with."""
        opening = (TEMPLATES / f"{template}.sql").read_text(encoding="utf-8").partition("#}")[0].removeprefix("{#")
        sentences = re.split(r"(?<=\.) (?=[A-Z])", " ".join(opening.replace("`", "").split()))
        return next((sentence for sentence in sentences if not sentence.startswith("Reads")), sentences[0])

    @property
    def macros(self) -> SimpleNamespace:
        """The spellings in standard.sql, overridden by the engine's own. Templates call them `engine`."""
        return cast(SimpleNamespace, self._environment.globals["engine"])

    @cached_property
    def _environment(self) -> jinja2.Environment:
        shared = jinja2.FileSystemLoader(TEMPLATES)
        own = jinja2.FileSystemLoader(TEMPLATES / "engines" / self.name / "overrides")
        environment = jinja2.Environment(
            # An override that changes only some blocks extends shared/<template>.sql.
            loader=jinja2.ChoiceLoader([own, shared, jinja2.PrefixLoader({"shared": shared})]),
            undefined=jinja2.StrictUndefined,
            trim_blocks=True,
            lstrip_blocks=True,
            auto_reload=False,
            bytecode_cache=template_cache(),
        )
        # Taking the context keeps Jinja from applying these as it compiles, so that compiled code suits any dialect.
        environment.filters.update(
            name=jinja2.pass_context(lambda _, name: self.identifier(name)),
            literal=jinja2.pass_context(lambda _, value: self.literal(value)),
        )
        macros = environment.globals["engine"] = SimpleNamespace()
        for name in ("standard", f"{self.name}/macros"):
            module = environment.get_template(f"engines/{name}.sql").module
            vars(macros).update({key: value for key, value in vars(module).items() if key[0] != "_"})
        return environment


DUCKDB = Dialect("duckdb")
# E'…' reads the same whatever standard_conforming_strings says.
POSTGRES = Dialect(
    "postgres",
    escapes={"'": "''", "\\": "\\\\"},
    escape_prefix="E",
    max_name_bytes=63,
    array_text_start="{",
    views_follow_renames=True,
)
# Spark expands ${…} anywhere in a statement, even inside quotes.
SPARK = Dialect(
    "spark",
    quote="`",
    escapes={"'": "\\u0027", "\\": "\\\\", "$": "\\u0024", "\n": "\\n"},
    forbidden_in_names=r"\x00|\$\{",
    plain_new_names=True,
    transactional=False,
    has_catalogs=True,
    queries_comments=False,
)
CLICKHOUSE = Dialect(
    "clickhouse",
    escapes={"'": "''", "\\": "\\\\"},
    escapes_in_names={"\\": "\\\\"},
    transactional=False,
    deletes_rows=False,
)
TRINO = Dialect("trino", transactional=False, deletes_rows=False, has_catalogs=True)
DIALECTS = {dialect.name: dialect for dialect in (DUCKDB, POSTGRES, SPARK, CLICKHOUSE, TRINO)}
