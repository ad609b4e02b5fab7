"""Files that an answer reads. An answer is a query, so they must stay for as long as it may be run."""

import shutil
import weakref
from pathlib import Path
from tempfile import mkdtemp


class Spool:
    """Folders that go when nothing refers to this any more."""

    def folder(self) -> Path:
        path = Path(mkdtemp(prefix="sqlminer-"))
        weakref.finalize(self, shutil.rmtree, path, ignore_errors=True)
        return path
