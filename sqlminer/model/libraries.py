"""Tells whose an object is, without importing that library."""


def libraries_of(thing: object) -> list[str]:
    """The packages of its class and of those that it is made from."""
    return [kind.__module__.partition(".")[0] for kind in type(thing).__mro__]


def is_a(thing: object, library: str, *classes: str) -> bool:
    return any(c.__module__.partition(".")[0] == library and c.__name__ in classes for c in type(thing).__mro__)
