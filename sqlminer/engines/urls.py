"""The parts of a server's URL. It may hold a password, so it is never repeated."""

import os
import re
from collections.abc import Mapping
from typing import NamedTuple
from urllib.parse import parse_qsl, quote, unquote, urlencode, urlsplit

from sqlminer.model.errors import UsageError

_SECRET = re.compile("pass|pwd|secret|token|key|credential|auth|odbc_connect", re.IGNORECASE)


class Url(NamedTuple):
    scheme: str
    user: str | None
    password: str | None
    host: str
    port: int | None
    path: list[str]
    options: dict[str, str]

    @property
    def location(self) -> str:
        user, host = (
            f"{quote(self.user, safe='')}@" if self.user else "",
            f"[{self.host}]" if ":" in self.host else self.host,
        )
        path = "".join(f"/{quote(part, safe='')}" for part in self.path)
        return f"{self.scheme}://{user}{host}{f':{self.port}' if self.port else ''}{path}"

    @property
    def address(self) -> str:
        """What reaches the server again, once its password comes from elsewhere."""
        return self.location + query_without_secrets(self.options)


def query_without_secrets(options: Mapping[str, object]) -> str:
    kept = {name: value for name, value in options.items() if not _SECRET.search(name)}
    return f"?{urlencode(kept, doseq=True)}" if kept else ""


def parse(text: str, form: str, password_variable: str) -> Url:
    """`form` shows a valid one."""
    try:
        parts = urlsplit(text)
        # Part of a password that is not encoded would be taken for the host, and be repeated in an error.
        if not parts.hostname or "@" in parts.path + parts.query + parts.fragment:
            raise ValueError
        options = dict(parse_qsl(parts.query))
        user = unquote(parts.username or "") or options.pop("user", "")
        password = unquote(parts.password or "") or options.pop("password", "") or os.environ.get(password_variable)
        path = [unquote(part) for part in parts.path.split("/") if part]
        return Url(parts.scheme, user, password, parts.hostname, parts.port, path, options)
    except ValueError:
        raise UsageError(
            f"The URL is not valid. Its form is {form}. "
            f"Percent-encode any @ / ? or # in the password, or put it in {password_variable}."
        ) from None
