"""Every macro of the engine contract, on every engine. See sql/engines/required.sql and standard.sql."""

import re
from collections import Counter
from datetime import UTC, datetime

import jinja2.meta
import oracle
import pytest
from conftest import ROOT
from jinja2 import nodes
from oracle import itemsets_of, random_baskets, rules_of

from sqlminer import EngineError, Plan
from sqlminer.engines.dialects import DIALECTS, TEMPLATES, Dialect
from sqlminer.store.catalogue import Catalogue
from sqlminer.store.publishing import publisher

pytestmark = pytest.mark.on_trino


def parsed(path):
    environment = jinja2.Environment()
    environment.filters.update(name=str, literal=str)
    return environment.parse(path.read_text())


def macros_in(path):
    """With those that it takes from a file which several engines share."""
    paths = [path, *(TEMPLATES / each.template.value for each in parsed(path).find_all(nodes.Import))]
    found = (macro for each in paths for macro in parsed(each).find_all(nodes.Macro))
    return [(macro.name, [each.name for each in macro.args]) for macro in found]


REQUIRED, STANDARD = (dict(macros_in(TEMPLATES / "engines" / f"{name}.sql")) for name in ("required", "standard"))
CONTRACT = REQUIRED | STANDARD

# Each case is SQL in which {{ … }} calls macros, and the rows that it must give, in any order.
ROWS = """(VALUES (1, 'b', 20), (1, 'B', 10), (1, 'a', 20), (2, 'é', 30)) AS t (k, word, n)"""
LISTS = "WITH lists AS (SELECT k, {{ gather('n') }} AS a, {{ gather('n + 1') }} AS b FROM " + ROWS + " GROUP BY k)"
CASES = {
    "types": (
        "SELECT {{ text(12) }}, CAST(1 AS {{ text_type() }}), {{ real(1) }} / 4, {{ text(wide(2 ** 62) ~ ' * 8') }}",
        [("12", "1", 0.25, str(2**65))],
    ),
    "times": (
        "SELECT CAST('2027-01-02 03:04:05' AS {{ timestamp_type() }}), "
        "CAST('2027-01-01 12:00:00+02:00' AS {{ zoned_timestamp_type() }}) "
        "= CAST('2027-01-01 10:00:00Z' AS {{ zoned_timestamp_type() }})",
        [(datetime(2027, 1, 2, 3, 4, 5), True)],
    ),
    "nulls": (
        """SELECT {{ is_blank("' '") }}, {{ is_blank(text('NULL')) }}, {{ is_blank(0) }},
        {{ same(text('NULL'), text('NULL')) }}, {{ same(1, 2) }}""",
        [(True, True, False, True, False)],
    ),
    "moments": (
        """SELECT {{ moment("'2027-01-01T12:00:00+02:00'") }} = {{ moment("'2027-01-01 10:00:00Z'") }},
        {{ moment("'2027-01-01'") }} = {{ moment("'2027-01-02'") }}""",
        [(True, False)],
    ),
    "numbers and text": (
        """SELECT {{ without_nan(real("'NaN'")) }}, {{ without_nan(real(2)) }}, {{ equals_text(7, "'7'") }},
        {{ plain_decimal("'100'") }}, {{ plain_decimal("'07.50'") }}, {{ spelling(real("'1.5'")) }},
        {{ lower("'A'") }}, {{ character(13) }}, {{ current_schema() }} <> ''""",
        [(None, 2.0, True, "100", "7.5", "1.5", "a", "\r", True)],
    ),
    "arrays or none": (
        """SELECT {{ array_if('1 = 1', array([5])) }}, {{ array_if('1 = 2', array([5])) }},
        replace({{ array_text(array([5, 6])) }}, ' ', '') LIKE '%5,6%'""",
        [([5], None, True)],
    ),
    "settings": ("""{{ standalone('SELECT * FROM ' ~ as_written('(SELECT 1 AS one) AS source')) }}""", [(1,)]),
    "exists": (
        f"WITH known AS {{{{ shared() }}}}(SELECT k, nullif(n, 10) AS n FROM {ROWS}) "
        """SELECT k, n FROM known AS own
        WHERE NOT {{ exists('known AS other', {'other.k': 'own.k'}, 'other.k < 2', {'other.n': 'own.n'}) }}
            AND NOT {{ exists('known AS other', {'other.n': 'own.k'}) }}""",
        [(2, 30)],
    ),
    "order": (f"SELECT word FROM {ROWS} ORDER BY {{{{ byte_order('word') }}}} LIMIT 2", [("B",), ("a",)]),
    "equality": (
        """SELECT {{ spelling(7) }}, {{ spelling("'a'") }} = {{ spelling("'A'") }},
        {{ folded("'Cafe'", ['case', 'form', 'accents']) }} = {{ folded("'CAFÉ'", ['case', 'form', 'accents']) }},
        {{ folded("'é'", ['form']) }} = {{ folded("'e\u0301'", ['form']) }},
        {{ folded("'é'", ['form']) }} = {{ folded("'e'", ['form']) }}""",
        [("7", False, True, True, False)],
    ),
    "quotient": ("SELECT {{ quotient('3 + 4', 2) }}, {{ quotient(wide(2 ** 62) ~ ' * 9', 18) }}", [(3, 2**61)]),
    "remainder": ("SELECT {{ remainder('3 + 4', 5) }}, {{ remainder(2 ** 40 + 1, 2) }}", [(2, 1)]),
    "hash": (f"SELECT count(DISTINCT {{{{ hash(['k', 'n']) }}}}) FROM {ROWS}", [(3,)]),
    "checksum": (
        f"SELECT count(DISTINCT c), max(abs(c)) <= {2**24} "
        f"FROM (SELECT {{{{ checksum(['k', 'n'], false) }}}} AS c FROM {ROWS}) AS sums",
        [(3, True)],
    ),
    "patterns": (
        """SELECT {{ matches("'a12'", '[0-9]+') }}, {{ matches("'a12'", '^[0-9]') }},
        {{ all_matches("'a1b22'", '[0-9]+') }},
        {{ split("'a|b||c'", '|') }}, {{ json_text("'\\"a b\\"'") }}""",
        [(True, False, ["1", "22"], ["a", "b", "", "c"], "a b")],
    ),
    "every bit of a word": (
        """SELECT {{ popcount('word') }}, {{ popcount(bit_and('word', bit(63))) }},
        {{ popcount(bit_or([bit(0), bit(31), bit(32), bit(63)])) }}
        FROM (
            SELECT {{ bit_or_agg(bit('place')) }} AS word
            FROM {{ unnest('(SELECT 1 AS one)', place=series(0, 63)) }} AS places
        ) AS words""",
        [(64, 1, 4)],
    ),
    "moving bits": (
        """SELECT {{ shift_left(bit(31), 32) }} = {{ bit(63) }}, {{ bit_and(shift_right(bit(63), 62), 3) }},
        {{ bit_xor(bit_or([bit(63), bit(1)]), bit(63)) }}""",
        [(True, 2, 2)],
    ),
    "negative positions": (
        "SELECT {{ shift_right(-65, 6) }}, {{ bit_and(-65, 63) }}, {{ shift_right(2 ** 40, 6) }}",
        [(-2, 63, 2**34)],
    ),
    "arrays": (
        """SELECT {{ length('a') }}, {{ element('a', 1) }}, {{ element('a', 4) }}, {{ after('a', 1) }},
        {{ append('a', 8) }}, {{ overlaps('a', array([1, 7])) }}, {{ overlaps('a', array([1])) }}
        FROM (SELECT {{ array([5, 6, 7]) }} AS a) AS arrays""",
        [(3, 5, None, [6, 7], [5, 6, 7, 8], True, False)],
    ),
    "has and concat": (
        f"""WITH arrays AS (
            SELECT {{{{ gather('n', 'k = 1') }}}} AS a, {{{{ gather('n', 'k = 3') }}}} AS none FROM {ROWS}
        )"""
        "SELECT {{ has('a', 10) }}, {{ has('a', 30) }}, {{ concat('a', 'a') }}, {{ concat('none', 'a') }} FROM arrays",
        [(True, False, [10, 20, 10, 20], [10, 20])],
    ),
    "collect": (
        f"""WITH lists AS (
            SELECT {{{{ collect('word') }}}} AS a, {{{{ collect('n', 'n > 0') }}}} AS b FROM {ROWS} {{{{ fence() }}}}
        )"""
        "SELECT x, y FROM {{ streamed(unnest('lists', x='a', y='b')) }} AS pairs",
        [("b", 20), ("B", 10), ("a", 20), ("é", 30)],
    ),
    "mapped": (
        """SELECT {{ mapped('a', 'nullif(cell, 6)') }},
        {{ mapped('a', 'CAST(cell * place AS INTEGER)', with_place=true) }}
        FROM (SELECT {{ array([5, 6, 7]) }} AS a) AS arrays""",
        [([5, 7], [5, 12, 21])],
    ),
    "aggregates": (
        f"""SELECT {{{{ gather('n') }}}}, {{{{ item_list('word') }}}}, {{{{ item_list('word', 'k = 1 AND n = 20') }}}},
        {{{{ list_by_item('n', 'word') }}}} FROM {ROWS}""",
        [([10, 20, 30], ["B", "a", "b", "é"], ["a", "b"], [10, 20, 20, 30])],
    ),
    "unnest": (
        LISTS + " SELECT k, x, y FROM {{ unnest('lists', where='source.k = 1', x='a', y='b') }} AS pairs",
        [(1, 10, 11), (1, 20, 21)],
    ),
    "enumerate": (
        LISTS + " SELECT k, x, place FROM {{ enumerate('lists', 'a', 'x', 'place') }} AS members",
        [(1, 10, 1), (1, 20, 2), (2, 30, 1)],
    ),
    "unnest_or_null": (
        LISTS + " SELECT k, x FROM {{ unnest_or_null('lists', after('a', 1), 'x') }} AS members",
        [(1, 20), (2, None)],
    ),
    "numbers": (
        f"""WITH words AS {{{{ shared() }}}}(SELECT *, {{{{ row_id() }}}} AS id FROM {ROWS})
        SELECT count(DISTINCT id), count(DISTINCT place), min(place) > 0
        FROM {{{{ numbered('words', 'place', by='n') }}}} AS words""",
        [(4, 4, True)],
    ),
    "steady_id": (
        LISTS
        + """, ids AS {{ shared() }}(SELECT k, {{ steady_id(['k']) }} AS id FROM lists)
        SELECT count(*) FROM ids AS a JOIN ids AS b ON a.id = b.id AND a.id > 0""",
        [(2,)],
    ),
}


def rendered(warehouse, sql):
    return jinja2.Template(sql).render(vars(warehouse.engine.dialect.macros))


@pytest.mark.parametrize("case", CASES)
def test_an_expression(every_engine, case):
    sql, rows = CASES[case]
    assert sorted(every_engine.engine.rows(rendered(every_engine, sql)), key=repr) == sorted(rows, key=repr)


def test_utc_now(every_engine):
    [(now,)] = every_engine.engine.rows(f"SELECT {every_engine.engine.dialect.macros.utc_now()}")
    assert abs(now.replace(tzinfo=UTC) - datetime.now(UTC)).total_seconds() < 1800


def test_fail(every_engine):
    sql = f"""SELECT CASE WHEN k = 2 THEN {{{{ fail("'no ' || word") }}}} ELSE word END FROM {ROWS}"""
    with pytest.raises(EngineError, match="no é"):
        every_engine.engine.rows(rendered(every_engine, sql))


def test_cell_named(every_engine):
    macros, query = every_engine.engine.dialect.macros, f"SELECT * FROM {ROWS} WHERE k = 2"
    cells = f"{macros.cell_named(query, '^WO')} AS a, {macros.cell_named(query, 'none')} AS b"
    source = f"SELECT *, {macros.text('NULL')} AS sqlminer_null FROM ({query}) AS lines"
    if every_engine.engine.dialect.name == "trino":
        with pytest.raises(EngineError, match="--keep-returns"):
            every_engine.engine.rows(f"SELECT {cells} FROM ({source}) AS source")
    else:
        assert every_engine.engine.rows(f"SELECT {cells} FROM ({source}) AS source") == [("é", None)]


def test_working_tables_and_marked_relations(every_engine):
    engine, macros, schema = every_engine.engine, every_engine.engine.dialect.macros, every_engine.schema
    work, table, view = macros.work_table(schema, "work"), f"{schema}.kept", f"{schema}.shown"
    engine.run(macros.create_schema(schema), macros.create_schema(schema))
    engine.run(macros.create_work(work, "SELECT 7 AS n"), macros.analyze(work))
    engine.run(macros.create("TABLE", table, f"SELECT * FROM {work}", "'a'"), macros.mark("TABLE", table, "'a'"))
    for number in (1, 2):
        engine.run(macros.create("VIEW", view, f"SELECT n * {number} AS n FROM {table}", "'b'", replace=True))
    engine.run(macros.mark("VIEW", view, "'b'"), macros.drop_work(work))
    assert engine.rows(f"SELECT * FROM {view}") == [(14,)]
    engine.run(macros.replace_view(view, "SELECT 'x' AS other", "'b'"), macros.mark("VIEW", view, "'b'"))
    assert engine.rows(f"SELECT other FROM {view}") == [("x",)]
    engine.run(macros.allow_deletes(table), refill := macros.replace_rows(table, "SELECT 5"))
    engine.run(macros.rename(table, schema, "moved"))
    table = f"{schema}.moved"
    assert engine.rows(f"SELECT * FROM {table}") == [(5 if refill else 7,)]
    assert len(engine.rows(macros.relations(schema))) >= 2
    assert sorted(each[1:4] for each in engine.relations(schema)) == [("moved", "TABLE", "a"), ("shown", "VIEW", "b")]
    engine.run(macros.drop("VIEW", view), macros.drop("VIEW", view), macros.drop("TABLE", table))
    assert engine.relations(schema) == []


def test_the_catalogues_rows(every_engine):
    catalogue = Catalogue(every_engine.engine, every_engine.schema)
    publishing, macros = publisher(catalogue), every_engine.engine.dialect.macros
    publishing.create_catalogue()
    for name, number in (("one", 1), ("two", 2)):
        row = f"'{name}' AS run, {number} AS transactions, 0 AS items, 0 AS min_count, 0 AS itemsets, 0 AS rules"
        row += f", '' AS source, '' AS settings, CAST({macros.utc_now()} AS {macros.timestamp_type()}) AS time"
        publishing._record(name, f"SELECT {row}, 2 AS format_version, 'x' AS store, '' AS details")
    publishing._forget("one")
    assert [(row["run"], row["transactions"]) for row in catalogue.rows()] == [("two", 2)]


# Each stands only inside a statement of the catalogue, as above.
IN_CATALOGUE = {"catalogue_options", "mark_if_new", "primary_key", "record_run", "forget_run"}
# These do something only where tables have locks and owners. test_postgres_guest.py has them.
FOR_OTHERS_SAKE = {"take_turn", "wait_for_readers", "share_catalogue", "copy_grants", "hand_over", "sweep", "release"}
# Only a script has these, and test_script.py runs one on each engine.
IN_SCRIPTS = {"begin", "commit", "check_own", "drop_own_views", "script_start", "tune"}


def test_every_macro_of_the_contract_is_tried():
    here = (ROOT / "tests" / "test_contract.py").read_text()
    untried = {name for name in CONTRACT if not re.search(rf"\b{name}\(", here)}
    assert untried == IN_CATALOGUE | FOR_OTHERS_SAKE | IN_SCRIPTS


@pytest.mark.parametrize("engine", DIALECTS)
def test_an_engine_defines_what_is_required_once_and_as_declared(engine):
    defined = macros_in(TEMPLATES / "engines" / engine / "macros.sql")
    assert [name for name, times in Counter(name for name, _ in defined).items() if times > 1] == []
    assert REQUIRED.keys() <= dict(defined).keys()
    assert [name for name, arguments in defined if CONTRACT.get(name, arguments) != arguments] == []


def test_nothing_outside_an_engine_uses_more_than_the_contract():
    templates = [path for path in TEMPLATES.rglob("*.sql") if path.parent.parent.name != "engines"]
    code = [path for path in (ROOT / "sqlminer").rglob("*.py") if path.parent.name != "engines"]
    used = {name for path in templates for name in re.findall(r"\bengine\.(\w+)\(", path.read_text())}
    used |= {name for path in code for name in re.findall(r"\bmacros\.(\w+)\(", path.read_text())}
    assert used <= CONTRACT.keys()


@pytest.mark.parametrize("plan", [Plan("baskets", "projected", long_basket=6), Plan("covers", "whole")], ids=str)
def test_unnest_can_stand_in_a_join(postgres, monkeypatch, plan):
    """Some engines have no other unnest. PostgreSQL has both, so it mines here with the standard one."""
    standard = Dialect("postgres")._environment.get_template("engines/standard.sql").module
    for name in ("unnest", "enumerate", "unnest_or_null"):
        monkeypatch.setattr(DIALECTS["postgres"].macros, name, getattr(standard, name))
    baskets = [*random_baskets(1, 200), range(9)]
    table = postgres.load([(tid, ",".join(map(str, basket))) for tid, basket in enumerate(baskets)])
    run = postgres.mine(table, layout="list", min_count=4, plan=plan)
    counts = oracle.frequent([map(str, basket) for basket in baskets], 4)
    assert "CROSS JOIN UNNEST" in run.sql()
    assert itemsets_of(run.itemsets()) == counts
    rules = {rule for rule in oracle.rules(counts, 0.3) if oracle.improvement(counts, *rule) > 0}
    assert set(rules_of(run.rules(min_confidence=0.3, non_redundant=True, measures="all"))) == rules


@pytest.mark.parametrize(
    "path",
    sorted([*TEMPLATES.glob("query/*.sql"), *TEMPLATES.glob("report/*.sql")]),
    ids=lambda path: f"{path.parent.name}/{path.stem}",
)
def test_a_query_template_names_all_that_it_takes(path):
    tree = parsed(path)
    assigned = {name.name for name in tree.find_all(nodes.Name) if name.ctx != "load"}
    takes = jinja2.meta.find_undeclared_variables(tree) - assigned - {"engine"}
    assert takes <= set(re.findall(r"`(\w+)`", path.read_text().partition("#}")[0]))
