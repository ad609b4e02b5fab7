"""Keeps compiled templates between commands, since compiling them takes longer than mining a small table."""

import os
from contextlib import suppress

import jinja2
from jinja2.bccache import Bucket
from platformdirs import user_cache_path


class _IfPossible(jinja2.FileSystemBytecodeCache):
    """A cache that is damaged, full or read-only costs only time."""

    def load_bytecode(self, bucket: Bucket) -> None:
        try:
            super().load_bytecode(bucket)
        except Exception:
            bucket.reset()

    def dump_bytecode(self, bucket: Bucket) -> None:
        with suppress(OSError):
            super().dump_bytecode(bucket)


def template_cache() -> jinja2.BytecodeCache | None:
    """Jinja checks an entry against its template's text. Entries are code, so no one else may be able to write them."""
    with suppress(OSError):
        folder = user_cache_path("sqlminer", appauthor=False)
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        status = folder.stat()
        if os.name != "posix" or (status.st_uid == os.geteuid() and not status.st_mode & 0o022):
            return _IfPossible(str(folder), f"jinja-{jinja2.__version__}-%s")
    return None
