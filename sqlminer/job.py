"""One call of `mine`: take the rows, mine them, publish the run."""

from contextlib import nullcontext
from dataclasses import replace
from time import monotonic

from attrs import evolve

from sqlminer import recipes
from sqlminer.engines.duckdb import DuckDBEngine
from sqlminer.engines.workspace import Workspace, workspace
from sqlminer.inputs.transactions import Transactions
from sqlminer.items.notes import item_notes
from sqlminer.items.side_tables import SideTables
from sqlminer.mining.miner import Miner
from sqlminer.mining.steps import stored_depth, tables_to_store
from sqlminer.mining.task import Task
from sqlminer.model.errors import LimitError
from sqlminer.model.level import Level
from sqlminer.model.plan import Plan
from sqlminer.model.reading import SEGMENT_COLUMN, Reading
from sqlminer.model.record import Details, Record
from sqlminer.model.requests import MineRequest
from sqlminer.model.secrets import redacted
from sqlminer.model.settings import InMemory, Settings
from sqlminer.run import Run
from sqlminer.sources.intake import Intake, take_rows
from sqlminer.sources.origin import Origin
from sqlminer.store.catalogue import Catalogue
from sqlminer.store.permissions import restrict_readers
from sqlminer.store.publishing import publisher


class Job:
    def __init__(self, origin: Origin, request: MineRequest, refreshes: Record | None = None) -> None:
        self.origin, self.request, self.refreshes = origin, request, refreshes
        self.settings = request.only(Settings)
        self.catalogue = Catalogue(origin.target, request.schema)

    def run(self) -> Run:
        origin, engine, schema = self.origin, self.origin.target, self.request.schema
        started = monotonic()
        if self.request.run is not None:
            self.catalogue.check_name(self.request.run)
        with engine.mining(schema), workspace(engine, schema) as work:
            reading = self.request.only(Reading)
            sides = SideTables(work, origin, self.settings, reading)
            mended = self.refreshes.details.mended if self.refreshes else ()
            intake = take_rows(work, origin, evolve(reading, label=sides.label_column, mended_before=mended))
            # A name that cannot be had should fail now, and not after mining.
            self._choose_name(intake.found)
            miner = self._mine(work, intake, sides)
            intake.files |= sides.files
            with engine.publishing(schema):
                if intake.sql_again is None and isinstance(engine, DuckDBEngine):
                    unknown_readers = origin.is_warehouse or intake.files.incomplete
                    intake.notes += restrict_readers(engine, intake.files.paths, unknown_readers)
                record, queries = self._record(intake, miner)
                kept_rules = self._kept_rules(queries)
                replaced = publisher(self.catalogue).publish(record, queries, monotonic() - started)
            if replaced and self.refreshes:
                replaced = replaced._replace(refreshed=True, kept_rules=kept_rules)
            return Run(self.catalogue, record, replaced)

    def _kept_rules(self, queries: dict[str, str]) -> int | None:
        """How many of the refreshed run's rules the new one has too."""
        old = self.refreshes and self.catalogue.find(self.refreshes.name).tables(self.catalogue.qualified)
        if not old or "rules" not in old.tables:
            return None
        if "rules" not in queries:
            raise LimitError(
                f"The rules would now pass the limit of {self.settings.max_rows:,} rows, so the run stays as it was. "
                "Run `sqlminer mine` with a higher threshold or --max-rows."
            )
        new = {name: f"({query})" for name, query in queries.items()}
        return int(self.origin.target.ask("store/kept_rules", old=old.tables, new=new, segmented=old.segmented)[0][0])

    def _mine(self, work: Workspace, intake: Intake, sides: SideTables) -> Miner:
        source = sides.prepare(intake.source, intake.found.label)
        work.engine.release_sources()
        task, plan = (
            Task(source, sides.settings, self.settings.exclude, self.settings.sides),
            self.request.plan or Plan(),
        )
        miner = Miner(
            work, task, plan, lambda: sides.name_items(source), self.request.progress, intake.found.succession
        )
        miner.mine(snapshot=nullcontext() if intake.is_copied else work.engine.transaction())
        miner.notes[:0] = sides.notes
        items = work.render("query/all", table=work.tables["items"])
        miner.notes += item_notes(work.engine, items, "source_item", source.ignores or (), self.settings.exclude)
        return miner

    def _identity(self, found: Transactions) -> str | None:
        request = self.request
        if self.refreshes:
            return self.refreshes.details.identity
        if isinstance(request.hierarchy, InMemory):
            return None
        # In a database, the query names the table in full, however the user spelled it.
        in_full = self.origin.database and found.layout == "long"
        query, where = (sql and redacted(sql) for sql in (request.query, request.where))
        rows = redacted(found.sql) if in_full else (request.table, query, where)
        by = request.by if found.by == SEGMENT_COLUMN else found.by
        shape = found.tid, found.item, by, found.layout, request.sheet, request.skip_column
        # A run for a target answers fewer questions, so it does not take the place of another.
        narrowed_by = filter(None, (request.hierarchy_column, request.target, *found.succession))
        return self.origin.identity(rows, shape, found.table, request.hierarchy, request.roll_up, *narrowed_by)

    def _choose_name(self, found: Transactions) -> str:
        return self.catalogue.choose_name(self.request.run, self.origin.default_run(found.table), self._identity(found))

    def _record(self, intake: Intake, miner: Miner) -> tuple[Record, dict[str, str]]:
        work, task, found = miner.work, replace(miner.task, source=miner.source), intake.found
        figures = work.render("names/literal_table", columns=Level._fields, rows=miner.levels)
        queries = tables_to_store(work, task, miner.rhs_depth, figures)
        queries["statements"] = work.render("store/statements", statements=work.statements)
        if intake.sql_again is None:
            queries["transactions"] = intake.source.sql
        details = Details(
            source=evolve(task.source, sql=intake.sql_again or ""),
            tables=list(queries),
            # Other people's views may read any level that the run has had.
            depth=max(stored_depth(task, len(miner.levels)), self.refreshes.details.depth if self.refreshes else 0),
            title=self.origin.title(found.table),
            identity=self._identity(found),
            files=sorted(map(str, intake.files.paths)),
            unknown_files=intake.files.incomplete,
            how=found.how,
            mended=found.mended,
            notes=[*intake.notes, *miner.notes],
            basket_sizes=miner.basket_sizes,
            recipe=recipes.of_request(self.request, self.origin, found.table),
        )
        name, source = self._choose_name(found), self.origin.describe(found.table)
        return Record(name, work.token, source, task.settings.to_store(), details), queries
