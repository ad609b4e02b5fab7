"""A run's SQL, for reading."""

from sqlminer.model.errors import SqlminerError
from sqlminer.model.secrets import redacted
from sqlminer.queries.stored import StoredRun


def _check_level(run: StoredRun, level: int | None) -> None:
    if level is not None and not 1 <= level <= len(run.levels):
        raise SqlminerError(f"Run {run.record.name!r} has levels 1 to {len(run.levels)}, not {level}.")


def executed(run: StoredRun, level: int | None) -> str:
    _check_level(run, level)
    if "statements" not in run.tables:
        raise SqlminerError(f"Run {run.record.name!r} was made by a script, which holds its statements. Try --explore.")
    return "\n\n".join(
        f"-- {f'Level {k}: ' if k else ''}{step} ({seconds:.3f} s)\n{redacted(sql)};"
        for _, k, step, sql, seconds in run.ask("query/all", table=run.tables["statements"], order="position")
        if level in (None, k)
    )


def explore(run: StoredRun, level: int | None) -> str:
    _check_level(run, level)
    queries, shown = [], run.in_levels
    for k in [level] if level else range(1, len(run.levels) + 1):
        if k > 1:
            pruning = run.engine.render("query/candidates", run=shown, k=k, prune=True)
            queries += [
                (
                    f"Level {k}, join step: every candidate",
                    run.engine.render("query/candidates", run=shown, k=k, prune=False),
                ),
                (
                    f"Level {k}, prune step: the candidates ruled out, each with its infrequent subset",
                    run.render("query/ordered", query=pruning, condition="pruned", order=None, limit=None),
                ),
            ]
        queries.append((f"Level {k}: the frequent itemsets", run.engine.render("query/level", run=shown, k=k)))
    return "\n\n".join(f"-- {title}\n{run.engine.dialect.macros.standalone(query)};" for title, query in queries)
