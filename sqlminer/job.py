"""One call of `mine`: take the rows, mine them, publish the run."""

from collections.abc import Callable
from contextlib import nullcontext
from dataclasses import dataclass, replace
from pathlib import Path

from sqlminer import inputs
from sqlminer.catalogue import Catalogue
from sqlminer.inputs import Reading, Transactions
from sqlminer.mining.levels import Level
from sqlminer.mining.miner import Miner
from sqlminer.mining.names import SideTables
from sqlminer.mining.plan import Plan
from sqlminer.mining.results import stored_queries
from sqlminer.mining.source import Source, narrowed
from sqlminer.mining.steps import Steps
from sqlminer.origin import Origin
from sqlminer.record import Details, Record
from sqlminer.run import Run
from sqlminer.settings import Settings
from sqlminer.workspace import Workspace, workspace


@dataclass(frozen=True)
class Job:
    origin: Origin
    reading: Reading
    settings: Settings
    schema: str
    name: str | None
    plan: Plan
    progress: Callable[[Level], object] | None

    def run(self) -> Run:
        engine = self.origin.target
        catalogue = Catalogue(engine, self.schema)
        if self.name is not None:
            catalogue.check_name(self.name)
        with engine.mining(self.schema), workspace(engine, self.schema) as work:
            sides = SideTables(work, self.origin.database or engine, self.settings, self.reading.encoding)
            labels = self.settings.labels
            label_column = labels if labels and not sides.exists(labels) else None
            found = self._take_rows(work, replace(self.reading, label=label_column))
            # A name that cannot be had should fail now, and not after mining.
            self._choose_name(catalogue, found)
            miner = self._mine(work, found, sides)
            with engine.transaction():
                engine.lock(self.schema)
                record, queries = self._record(self._choose_name(catalogue, found), found, miner)
                catalogue.publish(record, queries)
            return Run(catalogue, record)

    def _take_rows(self, work: Workspace, reading: Reading) -> Transactions:
        """Find the rows, and copy them unless they are sure to be the same at each read."""
        database = self.origin.database
        if database is None:
            with inputs.from_data(work, self.origin.data, reading) as found:
                work.create("transactions", found.sql)
            return found
        found = inputs.from_database(database, reading)
        if not self.origin.in_place:
            with work.engine.scratch() as folder:
                # From a warehouse, only what mining needs crosses the network.
                local = database.dialect is work.engine.dialect
                work.create("transactions", database.export(found.sql if local else narrowed(database, found), folder))
        elif not (found.stable and database.repeatable_reads):
            work.create("transactions", narrowed(database, found))
        return found

    def _mine(self, work: Workspace, found: Transactions, sides: SideTables) -> Miner:
        engine = work.engine
        sql = (
            work.render("query/all", table=work.tables["transactions"]) if "transactions" in work.tables else found.sql
        )
        texts = [column.name for column in engine.columns(sql) if column.kind == "text"]
        source = Source(sql, found.tid, found.item, found.by, [name for name in found.tid if name in texts])
        if self.settings.hierarchy:
            source = sides.add_hierarchy(source, self.settings.hierarchy)

        miner = Miner(Steps(work, source, self.settings), self.plan, self.progress)
        with nullcontext() if "transactions" in work.tables else engine.transaction():
            miner.read(name_items=lambda: sides.name_items(source, found.label))
        miner.mine()
        if found.item in texts:
            miner.notes += inputs.case_note(engine, work.render("query/all", table=work.tables["items"]), "source_item")
        return miner

    def _identity(self, found: Transactions) -> str | None:
        reading = self.reading
        # In a database, the query names the table in full, however the user spelled it.
        in_full = self.origin.database and found.layout == "long"
        rows = found.sql if in_full else (reading.table, reading.query, reading.where)
        shape = found.tid, found.item, found.by, found.layout, reading.sheet, reading.skip_column
        return self.origin.identity(rows, shape, found.table, self.settings.hierarchy, self.settings.roll_up)

    def _choose_name(self, catalogue: Catalogue, found: Transactions) -> str:
        return catalogue.choose_name(self.name, self.origin.default_run(found.table), self._identity(found))

    def _record(self, name: str, found: Transactions, miner: Miner) -> tuple[Record, dict[str, str]]:
        work = miner.work
        figures = work.render("names/literal_table", columns=Level._fields, rows=miner.levels)
        queries = stored_queries(miner.steps, miner.rule_tables, figures)
        queries["statements"] = work.render("store/statements", statements=work.statements)
        keeps_rows = not self.origin.in_place or found.layout != "long"
        if keeps_rows:
            queries["transactions"] = work.render("query/all", table=work.tables["transactions"])
        sides = self.settings.hierarchy, self.settings.labels
        side_files = [str(Path(side).resolve()) for side in sides if side and Path(side).is_file()]
        details = Details(
            source=replace(miner.steps.source, sql="" if keeps_rows else found.sql, lineage=None),
            tables=list(queries),
            depth=len(miner.levels),
            identity=self._identity(found),
            files=self.origin.files + side_files,
            how=found.how,
            notes=[*found.notes, *miner.notes],
        )
        return Record(name, work.token, self.origin.describe(found.table), self.settings, details), queries
