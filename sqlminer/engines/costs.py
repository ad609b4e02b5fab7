"""What an engine takes for each kind of work. The planner chooses how to count by these."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Costs:
    """Nanoseconds a row, of which only the ratios matter. The defaults were measured on DuckDB."""

    count_pair: float = 12
    look_up_pair: float = 12
    compare_covers: float = 36
    candidate_pair: float = 60
    set_bit: float = 45
    number_occurrence: float = 80
    project_pair: float = 7
    seek_partner: float = 10
    compare_code: float = 0.4
    values_sorted_at_once: int | None = None
    """A sort of more values than this is better done in parts."""
    masks_from: int | None = None
    """The number of rows from which masks save more than their long statement takes to plan, if they ever do."""
    keys_in_array: int = 0
    """GROUP BY is several times as fast on a key with fewer values than this."""
    rows_per_thread: int = 0
    """A table of no more rows than this is scanned by one thread."""
    hashes_text_keys: bool = False
    """Whether grouping by a text's hash saves more than it costs to check that no two texts share one."""
