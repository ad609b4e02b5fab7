"""A process's peak memory. Run as a module, it is the sqlminer command, which then prints its own."""

import atexit
import re
import sys
from pathlib import Path


def peak_gb():
    # Not getrusage(), whose figure a process inherits from its parent.
    return int(re.search(r"VmHWM:\s*(\d+)", Path("/proc/self/status").read_text())[1]) / 2**20


if __name__ == "__main__":
    from sqlminer.cli import main

    atexit.register(lambda: print(peak_gb(), file=sys.stderr))
    main()
