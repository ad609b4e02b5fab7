"""The command line. Each command is one library call; sqlminer itself is imported only when one runs."""

import atexit
import gc
import os
import signal
import sys
import warnings
from types import FrameType

from sqlminer.cli import mining, questions, recounts, runs  # noqa: F401 (they add their commands to the app)
from sqlminer.cli.app import app
from sqlminer.cli.output import say
from sqlminer.model.errors import SqlminerError, UsageError


def main() -> None:
    warnings.simplefilter("ignore", FutureWarning)  # Libraries' advice to programmers is noise here.
    # Looking for garbage among the imported modules, as they load and again at exit, slows a short command.
    gc.set_threshold(200_000)
    atexit.register(gc.freeze)
    signal.signal(signal.SIGTERM, _interrupt)
    try:
        app(prog_name="sqlminer")
    except SqlminerError as error:
        say(f"Error: {error}")
        sys.exit(2 if isinstance(error, UsageError) else 1)
    except OSError as error:
        say(f"Error: {error.strerror or error}{f': {error.filename}' if error.filename else ''}.")
        # Python would try again to flush what could not be written.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        sys.exit(1)


def _interrupt(_number: int, _frame: FrameType | None) -> None:
    raise KeyboardInterrupt
