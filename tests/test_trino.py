"""What is particular to Trino: its URLs, its scripts, and plans that stay spread over a cluster."""

import json
import re
from urllib.parse import urlsplit
from urllib.request import Request, urlopen

import oracle
import pytest
from oracle import itemsets_of, random_baskets, rules_of
from servers import free_port

import sqlminer
from sqlminer import UsageError
from sqlminer.engines import connect
from sqlminer.engines.shared_parts import with_tables


def api(url, path):
    request = Request(f"http://127.0.0.1:{urlsplit(url).port}/v1/{path}", headers={"X-Trino-User": "analyst"})
    with urlopen(request) as answer:
        return json.load(answer)


def gathered_rows(stage):
    """The most rows that any stage took in which runs on one node."""
    kind = stage["plan"]["partitioning"]["connectorHandle"].get("partitioning")
    own = stage["stageStats"]["processedInputPositions"] if kind in ("SINGLE", "COORDINATOR_ONLY") else 0
    return max([own, *map(gathered_rows, stage["subStages"])])


def test_full_words_and_no_stage_on_one_node_takes_the_transactions(trino, trino_url, duck, cli):
    # Each transaction has the items of the bits of its number, so words of every pattern occur.
    bits = "SELECT a * 200 + b AS tid, item FROM {} AS a (a), {} AS b (b), {} AS items (item) WHERE "
    bits += "item = 4 OR floor((a * 200 + b + 1) / power(2, item * 3)) % 2 = 1"
    ranges = ((0, 99), (0, 199), (0, 4))
    trino.run(f"CREATE TABLE {trino.schema}.bits AS " + bits.format(*(f"UNNEST(sequence{each})" for each in ranges)))
    before = {query["queryId"] for query in api(trino_url, "query")}
    schema = f"memory.{trino.schema}"
    cli(
        "mine",
        trino_url,
        "--table",
        f"{schema}.bits",
        "--schema",
        schema,
        "--min-count",
        9,
        "--no-rules",
        "--max-length",
        4,
    )

    ids = [query["queryId"] for query in api(trino_url, "query") if query["queryId"] not in before]
    stages = list(filter(None, (api(trino_url, f"query/{id}").get("outputStage") for id in ids)))
    assert len(stages) > 20 and 0 < max(map(gathered_rows, stages)) < 2000
    expected = duck.mine(
        None, query=bits.format(*(f"generate_series{each}" for each in ranges)), min_count=9, max_length=4
    )
    assert itemsets_of(sqlminer.open(trino_url, schema=schema).itemsets()) == itemsets_of(expected.itemsets())


def test_a_script_runs_twice(trino):
    baskets = random_baskets(1, 150, items=5)
    table = trino.load_baskets(baskets)

    def run(**options):
        script = sqlminer.script(engine="trino", schema=trino.schema, min_count=6, **options)
        for statement in re.split(r";\n", script)[:-1]:
            trino.connection.cursor().execute(statement).fetchall()

    run(table=table, max_length=1)
    run(table=table, max_length=3, exclude="0")
    expected = oracle.frequent([set(basket) - {0} for basket in baskets], 6, max_length=3)
    with pytest.raises(Exception, match="--keep-returns"):
        run(query=f'SELECT *, -1 AS "Order Qty" FROM {table}', run=table, max_length=1)
    assert rules_of(sqlminer.open(trino.connection, schema=trino.schema).rules()) == oracle.rules(expected, 0.5)


def test_a_shared_part_is_worked_out_once_and_leaves_no_table(trino):
    trino.run()
    trino.engine.home = trino.schema
    query = """WITH base AS (SELECT n FROM UNNEST(sequence(1, 50)) AS t (n)),
    drawn AS /* shared */ (SELECT random() AS r, ') AS (' AS text FROM base) -- (
    SELECT count(*) FROM drawn AS a JOIN drawn AS b ON a.r = b.r"""
    with with_tables(trino.engine, query) as short:
        assert "random" not in short
    assert trino.engine.rows(query) == [(50,)]
    assert trino.relations() == set()


@pytest.mark.parametrize(
    ("url", "words"),
    [
        ("trino://me@127.0.0.1:8080", "catalogs"),
        ("trino://me:hunter2@127.0.0.1:8080/memory?http_scheme=http", "only over https"),
        ("trino://me:1/hunter2@127.0.0.1/memory", "Percent-encode"),
    ],
)
def test_a_url_that_cannot_be_used(url, words):
    pytest.importorskip("trino", reason="needs the trino extra")
    with pytest.raises(UsageError, match=words) as raised:
        connect(url)
    assert "hunter2" not in str(raised.value)


def test_a_server_that_is_not_there(cli):
    pytest.importorskip("trino", reason="needs the trino extra")
    said = cli("runs", f"trino://me:hunter2@127.0.0.1:{free_port()}/memory", code=1).stderr
    assert "Cannot reach Trino" in said and "hunter2" not in said
