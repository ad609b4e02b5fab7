"""Options are fields of frozen classes. One field declares both the library's keyword and the command's flag."""

import inspect
from collections.abc import Callable
from enum import Enum
from functools import wraps
from operator import index
from typing import Any, Concatenate, NamedTuple, ParamSpec, TypeVar

import attrs

from sqlminer.model.arguments import whole
from sqlminer.model.errors import did_you_mean

_Keywords = ParamSpec("_Keywords")
_Options = TypeVar("_Options", bound="Options")
_Self = TypeVar("_Self")
_Answer = TypeVar("_Answer")


class Flag(NamedTuple):
    heading: "Heading"
    help: str
    metavar: str | None
    """What --help calls its value. A switch has none."""
    least: int | None
    """For a whole number, the lowest that it may be."""
    repeats: bool


class Heading(Enum):
    """The sections of --help, in their order."""

    READ = "What to read"
    FORMAT = "How to read it"
    FIND = "What to find"
    ITEMS = "What the items are"
    RUN = "The run"
    OUTPUT = "Output"

    def flag(
        self, help: str, metavar: str | None = None, *, least: int | None = None, repeats: bool = False
    ) -> dict[type, Flag]:
        """The metadata of a field that is also a flag."""
        return {Flag: Flag(self, help, metavar, least, repeats)}


@attrs.frozen(slots=False)
class Options:
    def __attrs_post_init__(self) -> None:
        for field in attrs.fields(type(self)):
            flag, value = field.metadata.get(Flag), getattr(self, field.name)
            if flag and flag.least is not None and value is not None:
                whole(flag.least, **{field.name: value})
                object.__setattr__(self, field.name, index(value))  # It may be NumPy's.
        self.check()

    def check(self) -> None:
        """Refuse values that are wrong whatever the data."""

    def only(self, kind: type[_Options]) -> _Options:
        """Those of these options that `kind` has."""
        return kind(**{name: getattr(self, name) for name in attrs.fields_dict(kind) if hasattr(self, name)})


def like(other: "attrs.Attribute[Any]") -> Any:
    """A field that means what another class's does."""
    return attrs.field(default=other.default, converter=other.converter, metadata=other.metadata)


def function_of(
    options: Callable[_Keywords, _Options],
) -> Callable[[Callable[[_Options], _Answer]], Callable[_Keywords, _Answer]]:
    """Lets callers give a function its `options` as the arguments of their class."""

    def decorate(function: Callable[[_Options], _Answer]) -> Callable[_Keywords, _Answer]:
        @wraps(function)
        def call(*arguments: _Keywords.args, **keywords: _Keywords.kwargs) -> _Answer:
            return function(_made(options, *arguments, **keywords))

        _show_keywords(call, options)
        return call

    return decorate


def method_of(
    options: Callable[_Keywords, _Options],
) -> Callable[[Callable[[_Self, _Options], _Answer]], Callable[Concatenate[_Self, _Keywords], _Answer]]:
    """As `function_of`, for a method."""

    def decorate(method: Callable[[_Self, _Options], _Answer]) -> Callable[Concatenate[_Self, _Keywords], _Answer]:
        @wraps(method)
        def call(self: _Self, /, *arguments: _Keywords.args, **keywords: _Keywords.kwargs) -> _Answer:
            return method(self, _made(options, *arguments, **keywords))

        _show_keywords(call, options)
        return call

    return decorate


def method_with(options: type[_Options]) -> Callable[[Callable[..., _Answer]], Callable[..., _Answer]]:
    """As `method_of`, for a method that has arguments of its own after its options."""

    def decorate(method: Callable[..., _Answer]) -> Callable[..., _Answer]:
        own = list(inspect.signature(method).parameters)[2:]

        @wraps(method)
        def call(self: object, /, *arguments: object, **keywords: object) -> _Answer:
            named = {name: keywords.pop(name) for name in own if name in keywords}
            return method(self, _made(options, **keywords), *arguments, **named)

        _show_keywords(call, options, place=1)
        return call

    return decorate


def _made(options: Callable[..., _Options], /, *arguments: object, **keywords: object) -> _Options:
    """Python's own message about a wrong keyword would name a class that callers never see."""
    known = inspect.signature(options).parameters
    if unknown := next((name for name in keywords if name not in known), None):
        raise TypeError(f"There is no argument {unknown!r}.{did_you_mean(unknown, known)}")
    return options(*arguments, **keywords)


def _show_keywords(function: Any, options: Callable[..., object], place: int = -1) -> None:
    """For help() and a notebook's completion. The parameter at `place` is the options."""
    own = inspect.signature(function)
    parameters = list(own.parameters.values())
    del parameters[place]
    function.__signature__ = own.replace(parameters=[*parameters, *inspect.signature(options).parameters.values()])
