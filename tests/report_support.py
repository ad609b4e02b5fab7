"""What the tests of the report share."""

import json
import re
from html import unescape
from pathlib import Path

from conftest import SHOP

import sqlminer

BREAKFASTS = [["tea", "scone"]] * 15 + [["tea"], ["scone"]] * 5 + [["coffee"]] * 25
EARLIER, LATER = "order_id <= '1800'", "order_id > '1800'"


def shop(**options):
    return sqlminer.mine(SHOP, **{"db": ":memory:", "min_support": "1%", **options})


def report(run, **options):
    run.report("report.html", **options)
    return Path("report.html").read_text(encoding="utf-8")


def words(html, until="<script"):
    body = html[html.index("<body") : html.index(until)]
    return " ".join(unescape(re.sub("<[^>]*>", "", body)).split())


def data(html):
    return json.loads(re.search('id="data">(.*?)</script>', html)[1])
