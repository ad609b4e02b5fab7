"""The typer application. A command's flags are made from the fields of the library's options."""

import inspect
from collections.abc import Callable
from typing import Annotated, Any, TypeAlias

import attrs
import typer
from typer.core import TyperCommand

from sqlminer.model.options import Flag, Heading, Options
from sqlminer.model.version import __version__

app = typer.Typer(
    add_completion=False,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110},
)


Field: TypeAlias = "attrs.Attribute[Any]"


def flags(options: type[Options], *names: str) -> list[Field]:
    """The flags of a class of options: those named, or else all."""
    return [field for field in attrs.fields(options) if Flag in field.metadata and (not names or field.name in names)]


def command(*fields: Field, examples: list[str]) -> Callable[[Callable[..., None]], Callable[..., None]]:
    """Adds a command with these flags. Its function gets those that were given as keyword arguments."""

    def add(function: Callable[..., None]) -> Callable[..., None]:
        def run(**given: object) -> None:
            function(**{name: value for name, value in given.items() if name in own or value not in (None, [], ())})

        own = {
            name: each for name, each in inspect.signature(function).parameters.items() if each.kind != each.VAR_KEYWORD
        }
        parameters = [*own.values(), *map(_parameter, fields)]
        run.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
        run.__annotations__ = {each.name: each.annotation for each in parameters}
        # Left to itself, the list of commands would cut their sentences short.
        text = function.__doc__ or ""
        brief, epilog = text.partition("\n")[0], _examples(*examples)
        app.command(function.__name__, cls=_WithHeadings, help=text, short_help=brief, epilog=epilog)(run)
        return function

    return add


def option(heading: Heading, help: str, metavar: str | None = None, *names: str) -> Any:
    """A flag that no class of options has."""
    return typer.Option(*names, help=help, metavar=metavar, rich_help_panel=heading.value, show_default=False)


def _parameter(field: Field) -> inspect.Parameter:
    flag, name = field.metadata[Flag], field.name.replace("_", "-")
    kind: Any = bool if flag.metavar is None else int if flag.least is not None else list[str] if flag.repeats else str
    names = [f"--{name}/--no-{name}" if kind is bool and field.default is not False else f"--{name}"]
    required = field.default is attrs.NOTHING
    return inspect.Parameter(
        field.name,
        inspect.Parameter.KEYWORD_ONLY,
        default=inspect.Parameter.empty if required else None,
        annotation=Annotated[kind if required else kind | None, option(flag.heading, flag.help, flag.metavar, *names)],
    )


class _WithHeadings(TyperCommand):
    def format_options(self, ctx: Any, formatter: Any) -> None:
        sections: dict[str, list[tuple[str, str]]] = {"Arguments": [], **{each.value: [] for each in Heading}}
        for parameter in self.get_params(ctx):
            if line := parameter.get_help_record(ctx):
                heading = getattr(parameter, "rich_help_panel", None) or Heading.OUTPUT.value
                sections["Arguments" if parameter.param_type_name == "argument" else heading].append(line)
        for heading, lines in sections.items():
            if lines:
                with formatter.section(heading):
                    formatter.write_dl(lines)


def _examples(*lines: str) -> str:
    return "\b\nExamples:\n" + "\n".join(f"  sqlminer {line}" for line in lines)


def _version(asked: bool) -> None:
    if asked:
        print(f"sqlminer {__version__}")
        raise typer.Exit


@app.callback(
    epilog=_examples(
        "mine orders.csv --min-support 1%",
        "rules orders.duckdb --rhs butter --non-redundant",
        "report orders.duckdb -o report.html",
    )
)
def overview(
    version: Annotated[
        bool, typer.Option("--version", help="Print the version.", callback=_version, is_eager=True)
    ] = False,
) -> None:
    """Frequent itemsets and association rules, mined in SQL inside your database."""


Database = Annotated[str, typer.Argument(metavar="DB", help="A DuckDB file, postgresql://… or sc://…")]
