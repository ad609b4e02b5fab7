"""Shop exports and spreadsheets are read as their owners mean them, and what only looks like them is left alone."""

import csv
import gzip
import io
import json
import random
import re
import shlex
import unicodedata
from collections import Counter
from itertools import pairwise

import duckdb
import openpyxl
import pandas
import pytest
from inputs_support import read, save

import sqlminer
from sqlminer.model.errors import SqlminerError

NAMES = ["oat bar", "plum jam", "rye loaf", "mint tea", "fig roll", "crème fraîche"]
_draw = random.Random(7)
ORDERS = [{name: _draw.randint(1, 3) for name in _draw.sample(NAMES, _draw.randint(1, 4))} for _ in range(24)]
LINES = [[500 + place, name, number] for place, order in enumerate(ORDERS) for name, number in order.items()]
LONG = [["order_id", "product", "quantity"], *LINES]
BASKETS = [list(order) for order in ORDERS]
TOTAL = sum(number for *_, number in LINES)


def text(rows, gap=","):
    written = io.StringIO()
    csv.writer(written, delimiter=gap, lineterminator="\n").writerows(rows)
    return written.getvalue()


def bag(baskets):
    return Counter(frozenset(map(str, basket)) for basket in baskets)


def found_in(result):
    return bag(basket for key, basket in result.by_key.items() if key is not None)


def lists(form="{name}", gap=", ", orders=ORDERS):
    cells = (gap.join(form.format(name=name, n=n) for name, n in order.items()) for order in orders)
    return [["order_id", "items"], *enumerate(cells, 500)]


def onehot(yes=1, no=0):
    def cell(order, name):
        return no if name not in order else {"quantity": order[name], "name": name}.get(yes, yes)

    return [NAMES, *([cell(order, name) for name in NAMES] for order in ORDERS)]


def pivot(yes=1, label="Grand Total", ids="T{}", row=True, column=True):
    rows = onehot(yes, "")[1:]
    rows += [[sum(cell or 0 for cell in cells) for cells in zip(*rows, strict=True)]] * row
    rows = [[*cells, *[sum(cell or 0 for cell in cells)] * column] for cells in rows]
    keys = [ids.format(place, chr(97 + place)) for place in range(len(ORDERS))] + [label] * row
    return [["Row Labels", *NAMES, *[label] * column], *([key, *cells] for key, cells in zip(keys, rows, strict=True))]


def first_line_only(rows, *places):
    return rows[:1] + [
        ["" if place in places and row[0] == above[0] else cell for place, cell in enumerate(row)]
        for above, row in pairwise(rows)
    ]


def quoted(rows, gap=","):
    return "".join(gap.join(f"'{cell}'" if cell in NAMES else str(cell) for cell in row) + "\n" for row in rows)


def decomposed(rows):
    return [[unicodedata.normalize("NFD", str(cell)) for cell in row] if n % 2 else row for n, row in enumerate(rows)]


QUANTITY_FORMS = [
    "{n}× {name}",
    "{n} x {name}",
    "{n}x{name}",
    "{name} x {n}",
    "{name} ×{n}",
    "{name}*{n}",
    "{name} ({n})",
    "{name} (Menge: {n})",
    "{name} {n}x",
    "{name}: {n}",
    "{name} - {n} pcs",
    "{n} Stk. {name}",
    "{name} {n} pcs",
    "{n} {name}",
]
MENDED = {
    **{form: ("quantities", lists(form)) for form in QUANTITY_FORMS},
    "quantities in baskets": ("quantities", [[f"{n}× {name}" for name, n in order.items()] for order in ORDERS]),
    "one goes unsaid": ("quantities", [[f"{n} x " * (n > 1) + name for name, n in each.items()] for each in ORDERS]),
    "total": ("totals", [*LONG, ["Total", "", TOTAL]]),
    "total as an item": ("totals", [*LONG, ["", "Summe", TOTAL]]),
    "total with no gap": ("totals", [*LONG, ["合计", "全部", TOTAL]]),
    "count of lines": ("totals", [row[:2] for row in LONG] + [["Lines", len(LINES)]]),
    "subtotals": ("totals", [*LONG[:3], ["500 Total", "", 9], *LONG[3:], ["Made on Monday", "", ""]]),
    "pivot": ("totals", pivot()),
    "pivot of quantities": ("totals", pivot("quantity", "Gesamtergebnis")),
    "pivot by name": ("totals", pivot(ids="guest {1}", label="Sum", column=False)),
    "pivot with totals first": ("totals", [pivot()[0], pivot()[-1], *pivot()[1:-1]]),
    "pivot with more": ("totals", [*pivot(column=False), ["Share", *[0.4] * 6], ["Made on Monday", *[""] * 6]]),
    "a subtotal for each order": (
        "totals",
        [*LONG, *([tid, "Subtotal", sum(order.values())] for tid, order in enumerate(ORDERS, 500))],
    ),
    "pivot with a column": ("totals", pivot(row=False)),
    "pivot with no ids": ("totals", [[cell or 0 for cell in row[1:]] for row in pivot(column=False)]),
    "units": ("units", [LONG[0], ["no.", "name", "pcs"], *LINES]),
    "units with a gap": ("units", [LONG[0], ["", "", "[m2]"], *LINES]),
    "units and total": ("units", [LONG[0], ["Nr.", "Name", "Stk."], *LINES, ["Summe", "", TOTAL]]),
    "units of one-hot": ("units", [NAMES, ["pcs"] * len(NAMES), *onehot()[1:]]),
    "first line": ("blanks", first_line_only(LONG, 0)),
    "first line and total": ("blanks", [*first_line_only(LONG, 0), ["", "Total", TOTAL]]),
    "padding": ("nulls", [basket + ["NA"] * (4 - len(basket)) for basket in BASKETS]),
    "missing ids": ("nulls", [*LONG, ["NULL", "oat bar", 1], ["#N/A", "plum jam", 1], LINES[-1]]),
    "quotes in a list": ("quotes", lists("'{name}'", "|")),
    "accents": ("accents", decomposed(LONG)),
    "accents in baskets": ("accents", decomposed(BASKETS)),
    "hard spaces": ("accents", [*LONG, [500, LINES[0][1].replace(" ", "\xa0"), 1]]),
}


def as_workbook(folder, rows):
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append([None if cell == "" else cell for cell in row])
    book.save(folder / "data.xlsx")
    return folder / "data.xlsx"


SAVINGS = {
    "semicolons": lambda folder, rows: save(folder, "\ufeff" + text(rows, ";").replace("\n", "\r\n") + ";;\r\n"),
    "mixed line ends": lambda folder, rows: save(folder, text(rows).replace("\n", "\r\n", 2)),
    "gzip": lambda folder, rows: save(folder, gzip.compress(text(rows, "\t").encode()), "data.tsv.gz"),
    "workbook": as_workbook,
}


@pytest.mark.parametrize("name", MENDED)
def test_what_is_mended_is_said_and_can_be_kept(tmp_path, name):
    kind, rows = MENDED[name]
    path = save(tmp_path, text(rows))
    result = read(path)
    assert found_in(result) == bag(BASKETS)
    assert any(f"--keep {kind}." in note for note in result.transactions.notes)
    try:
        kept = read(path, keep=kind)
    except SqlminerError:
        return  # As typed, it has no reading without further flags.
    assert kept.by_key != result.by_key
    assert not any(f"--keep {kind}." in note for note in kept.transactions.notes)


@pytest.mark.sampled
@pytest.mark.parametrize("saving", SAVINGS)
@pytest.mark.parametrize("name", MENDED)
@pytest.mark.slow
def test_it_is_mended_however_it_was_saved(tmp_path, name, saving):
    assert found_in(read(SAVINGS[saving](tmp_path, MENDED[name][1]))) == bag(BASKETS)


@pytest.mark.parametrize("name", ["total", "total as an item", "units and total", "first line", "pivot", "accents"])
def test_it_is_mended_past_the_first_rows(tmp_path, name):
    rows = MENDED[name][1]
    if name == "pivot":
        more = [[f"U{n}", 1, 1, "", "", "", "", 2] for n in range(1500)]
        last = [rows[-1][0], *(a + 1500 * (b or 0) for a, b in zip(rows[-1][1:], more[0][1:], strict=True))]
        rows = [rows[0], *more, *rows[1:-1], last]
    else:
        start = 1 + (name == "units and total")
        rows = [*rows[:start], *([n, "oat bar", 1] for n in range(2000, 3500)), *rows[start:]]
        rows[-1] = [cell + 1500 if cell == TOTAL else cell for cell in rows[-1]]
    early = ["oat bar", "plum jam"] if name == "pivot" else ["oat bar"]
    assert found_in(read(save(tmp_path, text(rows)))) == bag(BASKETS + [early] * 1500)


def with_extra(extra):
    return [*BASKETS, [*extra], [*extra, "oat bar"]]


SCREWS = [[f"M{3 + len(name) % 4} screw x {10 * n}" for name, n in order.items()] for order in ORDERS]
TIMBER = [[f"{n} x {len(name) % 5 + 2} timber" for name, n in order.items()] for order in ORDERS]
PACKS = [[f"{6 * n} x " * (n < 3) + name for name, n in order.items()] for order in ORDERS]
CODES = [[100 + NAMES.index(name) for name in basket] for basket in BASKETS]
LEFT_ALONE = {
    "one name with a size": with_extra(["2 x 4 timber"]),
    "sizes after all names": SCREWS,
    "sizes before all names": TIMBER,
    "multipacks": PACKS,
    "models": [[f"{name} X{2 * n + 1}" for name, n in order.items()] for order in ORDERS],
    "weights": [[f"{n} kg {name}" for name, n in order.items()] for order in ORDERS],
    "numbered courses": [[f"{name} {n}" for name, n in order.items()] for order in ORDERS],
    "weights in another file": [[f"{name}={n}" for name, n in order.items()] for order in ORDERS],
    "NA among names": with_extra(["NA", "NULL"]),
    "a word among codes": [*CODES, ["POST", 100], ["POST"]],
    "one quoted name": with_extra(["'special'", "'nduja"]),
    "other accents": with_extra(["creme fraiche", "créme fraîche"]),
    "a hard space": with_extra(["7\xa0up"]),
}


@pytest.mark.parametrize("layout", ["long", "list", "baskets"])
@pytest.mark.parametrize("name", LEFT_ALONE)
def test_items_that_only_look_untidy_stay(tmp_path, name, layout):
    baskets = LEFT_ALONE[name]
    rows = {
        "long": [["tid", "item"], *([tid, item] for tid, basket in enumerate(baskets) for item in basket)],
        "list": [["tid", "items"], *enumerate("|".join(map(str, basket)) for basket in baskets)],
        "baskets": baskets,
    }
    result = read(save(tmp_path, text(rows[layout])), layout=layout, header=layout != "baskets")
    assert (found_in(result), result.transactions.notes) == (bag(baskets), ())


def test_numbered_answers_are_no_quantities(tmp_path):
    answers = [{name: order.get(name, 1) for name in NAMES} for order in ORDERS]
    result = read(save(tmp_path, text(lists("{name}:{n}", "|", answers))), layout="list")
    assert found_in(result) == bag([f"{name}:{n}" for name, n in each.items()] for each in answers)


@pytest.mark.parametrize(
    ("rows", "more"),
    [
        ([*LONG, ["Total", "oat bar", TOTAL + 1]], [["oat bar"]]),
        ([*LONG, [999, "oat bar", TOTAL]], [["oat bar"]]),
        ([*LONG, [999, "", TOTAL]], [[]]),
        ([LONG[0], ["guest", "oat bar", "two"], *LINES], [["oat bar"]]),
        ([LONG[0], [499, "saffron", "two"], *LINES], [["saffron"]]),
        ([LONG[0], ["ann", "saffron", ""], *LINES * 20, ["bob", "saffron", ""], LINES[0]], [["saffron"]] * 2),
        ([*LONG, ["", "saffron", 1], LINES[-1]], []),
        ([*onehot(), [9] * len(NAMES)], [NAMES]),
    ],
    ids=["other sum", "large order", "empty order", "known item", "usual id", "later text", "lost id", "large row"],
)
def test_rows_that_only_look_untidy_stay(tmp_path, rows, more):
    result = read(save(tmp_path, text(rows)))
    assert (found_in(result), result.transactions.notes) == (bag(BASKETS + more), ())


def test_last_column_that_is_no_sum_stays(tmp_path):
    rows = [["whole milk", "skim milk", "any milk"], *[[1, 0, 1], [0, 1, 1], [0, 0, 0]] * 4]
    assert read(save(tmp_path, text(rows))).baskets[0] == {"whole milk", "any milk"}


@pytest.mark.parametrize("form", ["{n}× {name}", "{n} x {name}", "{name} x {n}"])
def test_names_keep_their_sizes_and_commas_among_quantities(tmp_path, form):
    extra = {"2 x 4 timber": 1, "Mug, red": 2}
    rows = lists(form, orders=[*ORDERS, extra])
    assert found_in(read(save(tmp_path, text(rows)))) == bag([*BASKETS, extra])


@pytest.mark.parametrize("name", ["2 x 4 timber", "gift wrap"])
def test_one_part_may_lack_its_quantity(tmp_path, name):
    rows = [*lists("{n} x {name}"), [999, f"1 x oat bar, {name}"]]
    assert found_in(read(save(tmp_path, text(rows)))) == bag([*BASKETS, ["oat bar", name]])


@pytest.mark.parametrize(("form", "name"), [("0,{n} x {name}", "ham"), ("{name}", "pizza (large, thin)")])
def test_commas_in_decimals_and_brackets_divide_nothing(tmp_path, form, name):
    rows = lists(form, orders=[*ORDERS, {name: 1, "oat bar": 1}])
    assert found_in(read(save(tmp_path, text(rows, ";")))) == bag([*BASKETS, [name, "oat bar"]])


@pytest.mark.parametrize("minus_one", ["(1)", "\N{MINUS SIGN}1"])
def test_other_ways_to_write_a_return(tmp_path, minus_one):
    path = save(tmp_path, text([["order_id", "product", "Net quantity"], *LINES, [999, "oat bar", minus_one]]))
    assert sqlminer.mine(path, min_count=2, db=":memory:").transactions == len(ORDERS)


def test_a_few_other_rows_have_quantities_if_the_runs_had(tmp_path):
    db = duckdb.connect()
    run = sqlminer.mine(save(tmp_path, text(lists("{name} ({n})"))), min_count=2, min_confidence=0.1, db=db)
    few = save(tmp_path, text([["order_id", "items"], [1, "oat bar (2), plum jam (3)"]]), "few.csv")
    assert run.validate(few, layout="list", having="new_count = 1")
    with pytest.raises(SqlminerError, match="for `sqlminer mine`"):
        sqlminer.refresh(db, source=save(tmp_path, text(onehot("sim", "nao")), "other.csv"))


def test_a_returned_part_is_no_item(tmp_path):
    path = save(tmp_path, text([*lists("{n}× {name}"), [999, "1× oat bar, -1× plum jam"]]))
    assert read(path).by_key["999"] == {"oat bar"}
    assert read(path, keep_returns=True).by_key["999"] == {"oat bar", "plum jam"}


def test_weights_in_a_basket_file(tmp_path):
    rows = [[name + f"={n}" * (n > 1) for name, n in order.items()] for order in ORDERS]
    assert found_in(read(save(tmp_path, text(rows), "shop.basket"))) == bag(BASKETS)


@pytest.mark.parametrize("form", ["{}", "SKU-{}", "{}A"])
@pytest.mark.parametrize("mark", ["NULL", "#N/A", "#NV", "\\N", "-", "nan"])
def test_missing_marks_among_codes(tmp_path, form, mark):
    baskets = [list(map(form.format, basket)) for basket in CODES]
    rows = [["tid", "sku"], *([tid, code] for tid, codes in enumerate(baskets) for code in codes), [3, mark]]
    assert found_in(read(save(tmp_path, text(rows)))) == bag(baskets)


@pytest.mark.parametrize("gap", [",", ", ", " ", ";"])
@pytest.mark.parametrize("rows", [BASKETS, LONG, onehot("t", "?")], ids=["baskets", "long", "onehot"])
def test_single_quotes(tmp_path, rows, gap):
    assert found_in(read(save(tmp_path, quoted(rows, gap)))) == bag(BASKETS)


@pytest.mark.parametrize(("typed", "meant"), [("'salt, fine'", "salt, fine"), ("'cook's tea'", "cook's tea")])
def test_commas_and_apostrophes_inside_single_quotes(tmp_path, typed, meant):
    path = save(tmp_path, quoted([*BASKETS, ["oat bar", typed]]))
    assert found_in(read(path)) == bag([*BASKETS, ["oat bar", meant]])


@pytest.mark.parametrize("no", ["", "nein", "0"])
def test_cells_that_hold_their_own_columns_name(tmp_path, no):
    assert found_in(read(save(tmp_path, text(onehot("name", no))))) == bag(BASKETS)


def test_a_full_row_of_own_names_is_no_repeated_header(tmp_path):
    assert found_in(read(save(tmp_path, text([*onehot("name", "no"), NAMES])))) == bag([*BASKETS, NAMES])
    with pytest.raises(SqlminerError, match="--header"):
        read(path := save(tmp_path, text([*onehot("name", ""), NAMES])))
    assert found_in(read(path, header=True)) == bag([*BASKETS, NAMES])


def following_advice(source, start):
    """Read with the flags that the error gives first, from the one that has `start`."""
    with pytest.raises(SqlminerError) as error:
        read(source)
    advice = re.search(rf"{start}(?:'[^']*'|[^.;,'])*?(?=[.;,]| or |$)", str(error.value))
    assert advice, str(error.value)
    flags = {}
    words = shlex.split(advice[0])
    for flag, value in zip(words[::2], words[1::2], strict=True):
        name = flag[2:].replace("-", "_")
        flags[name] = value if name in ("layout", "delimiter") else (*flags.get(name, ()), value)
    return read(source, **flags)


def beside(rows, *columns):
    return [[*(column[0] if n == 0 else column[1](n) for column in columns), *row] for n, row in enumerate(rows)]


SINGLES = [[NAMES[n % 6]] for n in range(1100)]
AMBIGUOUS = {
    "code": ("--skip-column", beside(onehot(), ("pay", lambda n: 1 + n % 3))),
    "code from zero": ("--skip-column", beside(onehot(), ("id", str), ("pay", lambda n: n % 4))),
    "two codes": ("--skip-column", beside(onehot(), ("year", lambda n: 2024), ("till", lambda n: 1 + n % 2))),
    "sim": ("--true", onehot("sim", "não")),
    "ja": ("--true", beside(onehot("Ja", "Nein"), ("Kunde", "K{}".format))),
    "s and n": ("--true", onehot("S", "N")),
    "ticks": ("--true", onehot("✓", "")),
    "o and x": ("--true", onehot("O", "X")),
    "one and two": ("--true", [["tid", *NAMES], *([n, *row] for n, row in enumerate(onehot(1, 2)[1:]))]),
    "remarks last": ("--skip-column", [[*basket, *[""] * (4 - len(basket)), "paid"] for basket in BASKETS]),
    "a discount": ("--skip-column", beside(onehot(), ("discount", lambda n: 1.5 * (n % 8 == 0)))),
    "each day": (
        "--tid",
        [["day", *LONG[0]], *([f"2024-05-0{tid // 6 - 82}", tid % 6, *rest] for tid, *rest in LINES)],
    ),
    "names first": ("--tid", [[f"plant {chr(97 + n)}", *basket] for n, basket in enumerate(BASKETS)]),
    "customers first": (
        "--skip-column",
        [[["ann", "bo", "cy", "di", "ed", "flo"][n % 6], *b] for n, b in enumerate(BASKETS)],
    ),
}


@pytest.mark.parametrize("name", AMBIGUOUS)
def test_advice_leads_to_the_right_reading(tmp_path, name):
    flag, rows = AMBIGUOUS[name]
    assert found_in(following_advice(save(tmp_path, text(rows)), flag)) == bag(BASKETS)


def test_a_few_quantities_are_no_code(tmp_path):
    rows = onehot()
    rows[1] = [2 * cell for cell in rows[1]]
    assert found_in(read(save(tmp_path, text(rows)))) == bag(BASKETS)


def test_unknown_mark_does_not_cost_an_item(tmp_path):
    rows = [*onehot("x", ""), ["ok", "", "", "", "", "x"]]
    with pytest.raises(SqlminerError, match="--true") as error:
        read(path := save(tmp_path, text(rows)))
    assert "--skip-column" not in str(error.value)
    assert found_in(read(path, true=["x", "ok"])) == bag([*BASKETS, [NAMES[0], NAMES[5]]])
    with pytest.raises(SqlminerError, match="No column of marks holds --true 'si'"):
        read(path, true="si")


@pytest.mark.parametrize(
    ("flag", "rows"),
    [
        ("--layout list", [["tid", "product"], *enumerate(map("|".join, SINGLES + BASKETS))]),
        ("--delimiter", [[";".join(basket).replace(" ", "_")] for basket in SINGLES + BASKETS]),
        ("--delimiter", [["tid", "items"], *enumerate([*map("|".join, BASKETS * 46), *map(";".join, BASKETS)])]),
    ],
    ids=["long", "baskets", "list"],
)
def test_late_separator(tmp_path, flag, rows):
    path = save(tmp_path, text(rows))
    if rows[0] == ["tid", "items"]:
        with pytest.raises(SqlminerError, match="seems to be several items"):
            read(path)
    else:
        found = following_advice(path, flag).baskets
        assert bag({item.replace("_", " ") for item in basket} for basket in found) == bag(SINGLES + BASKETS)


def test_late_comma_in_a_name_is_no_separator(tmp_path):
    baskets = [*SINGLES, ["oat bar, large"]]
    assert found_in(read(save(tmp_path, text([["tid", "item"], *enumerate(b[0] for b in baskets)])))) == bag(baskets)


def months(folder, ending, parts):
    for name, rows in zip(("feb", "jan"), parts, strict=True):
        path = folder / f"{name}.{ending}"
        if ending == "csv":
            path.write_text(text([LONG[0], *rows]))
        elif ending == "json":
            path.write_text(json.dumps([dict(zip(LONG[0], row, strict=True)) for row in rows]))
        elif ending == "xlsx":
            as_workbook(folder, [LONG[0], *rows]).rename(path)
        else:
            pandas.DataFrame(rows, columns=LONG[0]).to_parquet(path)
    return f"{folder}/*.{ending}"


@pytest.mark.parametrize("ending", ["csv", "json", "xlsx", "parquet"])
def test_ids_that_start_again_in_each_file(tmp_path, ending):
    parts = [[[tid % 12, *rest] for tid, *rest in LINES if (tid < 512) == is_first] for is_first in (True, False)]
    files = months(tmp_path, ending, parts)
    assert found_in(following_advice(files, "--tid")) == bag(BASKETS)
    assert len(read(files, keep="ids").baskets) == 12
    assert found_in(read(files, where=f"filename = 'feb.{ending}'")) == bag(BASKETS[:12])
    assert set(read(files, by="filename").column("filename")) == {f"feb.{ending}", f"jan.{ending}"}
    query = "SELECT filename || order_id AS tid, product AS item FROM source"
    assert found_in(read(files, query=query)) == bag(BASKETS)


def test_orders_that_files_share_are_one(tmp_path):
    cut = next(n for n in range(20, 60) if LINES[n][0] == LINES[n - 1][0])
    overlapping = [[line for line in LINES if line[0] < 516], [line for line in LINES if line[0] > 508]]
    for parts in ([LINES[:cut], LINES[cut:]], overlapping):
        result = read(months(tmp_path, "csv", parts))
        assert (found_in(result), list(result.rows[0])) == (bag(BASKETS), LONG[0])
    assert found_in(read(months(tmp_path, "parquet", [LINES[::2], LINES[1::2]]))) == bag(BASKETS)


@pytest.mark.parametrize("rows", [BASKETS, lists(), onehot()], ids=["baskets", "list", "onehot"])
def test_every_layout_has_a_filename(tmp_path, rows):
    for name in ("a.csv", "b.csv"):
        save(tmp_path, text(rows), name)
    assert found_in(read(f"{tmp_path}/*.csv", where="filename = 'b.csv'")) == bag(BASKETS)
    assert set(read(tmp_path / "a.csv", by="filename").column("filename")) == {"a.csv"}


def test_a_files_own_filename_stays(tmp_path):
    assert read(save(tmp_path, "FileName,item\nx,a\nx,b\ny,a\n"), tid="filename").by_key == {
        "x": {"a", "b"},
        "y": {"a"},
    }


def test_each_file_of_a_glob_has_its_margins(tmp_path):
    parts = [[line for line in LINES if (line[0] < 512) == is_first] for is_first in (True, False)]
    parts = [[["no.", "", "pcs"], *part, ["", "Total", sum(line[2] for line in part)]] for part in parts]
    files = months(tmp_path, "csv", parts)
    for result in (read(files), read(files, query="FROM source")):
        assert (found_in(result), len(result.rows), len(result.transactions.notes)) == (bag(BASKETS), len(LINES), 2)


def test_margins_of_a_data_frame():
    lines = pandas.DataFrame(LINES, columns=LONG[0]).astype({"order_id": str})
    assert found_in(read(pandas.crosstab(lines["order_id"], lines["product"], margins=True))) == bag(BASKETS)
    assert found_in(read(pandas.DataFrame(lists("{n}× {name}")[1:], columns=["tid", "items"]))) == bag(BASKETS)


SHOPIFY = first_line_only(
    [
        ["Name", "Financial Status", "Total", "Lineitem quantity", "Lineitem name", "Lineitem sku", "Receipt Number"],
        *([f"#{tid}", "paid" if tid < 512 else "voided", 9.5, n, name, "", 7 * tid] for tid, name, n in LINES),
    ],
    *(1, 2, 6),
)
_PLACES = [(tid, name, n, BASKETS[tid - 500].index(name) + 1) for tid, name, n in LINES]
EXPORTS = {
    "Shopify": SHOPIFY,
    "WooCommerce": [
        ["Date", "Order #", "Status", "Customer type", "Product(s)", "Items sold", "Net sales"],
        *(["2024-05-01", tid, "completed", "new", cell, 3, 9.5] for tid, cell in lists("{n}× {name}")[1:]),
    ],
    "a row a line": [
        ["Order Number", "Order Status", "SKU", "Item #", "Item Name", "Quantity (- Refund)"],
        *([tid, "Completed", "", place, name, n] for tid, name, n, place in _PLACES),
    ],
    "columns for each line": [
        [
            "order_id",
            "order_number",
            "status",
            *(f"Product Item {n} {of}" for n in range(1, 5) for of in ("Name", "id")),
        ],
        *(
            [n, n, "completed", *(cell for name in (b + [""] * 3)[:4] for cell in (name, name and 7))]
            for n, b in enumerate(BASKETS)
        ),
    ],
    "lines in one cell": [
        ["order_id", "status", "order_total", "line_items"],
        *([tid, "completed", 9.5, cell] for tid, cell in lists("id:1|name:{name}|sku:|quantity:{n}|total:2", ";")[1:]),
    ],
    "id and number": [["order_id", "order_number", "product"], *([7 * tid, tid, name] for tid, name, _ in LINES)],
    "few codes": [
        ["order_id", "SKU", "Product name"],
        *([tid, "J1" * ("jam" in name), name] for tid, name, _ in LINES),
    ],
}


@pytest.mark.parametrize("name", EXPORTS)
def test_shop_exports_need_no_flags(tmp_path, name):
    assert found_in(read(save(tmp_path, text(EXPORTS[name])))) == bag(BASKETS)


@pytest.mark.parametrize("ending", ["csv", "parquet"])
def test_what_holds_for_an_order_holds_for_its_lines(tmp_path, ending):
    path = save(tmp_path, text(SHOPIFY))
    if ending == "parquet":
        pandas.read_csv(path).to_parquet(path := tmp_path / "data.parquet")
    assert found_in(read(path, where=""""Financial Status" = 'paid'""")) == bag(BASKETS[:12])
    result = read(path, by="Financial Status")
    assert None not in result.column("Financial Status")
    assert sum(filter(None, result.column("Total"))) == 9.5 * len(ORDERS)


def test_what_holds_for_one_line_is_not_filled(tmp_path):
    first = next(n for n, line in enumerate(LINES, 1) if LINES[n][0] == line[0])
    rows = beside(LONG, ("coupon", lambda n: "SPRING" * (n == first)))
    assert len(read(save(tmp_path, text(rows)), where="coupon = 'SPRING'").rows) == 1


@pytest.mark.sampled
@pytest.mark.parametrize(
    "header",
    [
        "Bestell-Nr.,Artikelbezeichnung,Menge",
        "N° de commande,Produit,Quantité",
        "Número de pedido,Nombre del producto,Cantidad",
        "ID_PEDIDO,DESCRICAO,QTD",
        "Numero ordine,Articolo,Quantità",
        "Numer zamówienia,Nazwa produktu,Ilość",
        "Sipariş No,ÜRÜN ADI,Adet",
        "Номер заказа,Товар,Кол-во",
        "رقم الطلب,اسم المنتج,الكمية",
        "订单编号,商品名称,数量",
        "注文番号,商品名,個数",
        "주문번호,상품명,수량",
    ],
)
def test_usual_names_in_other_languages(tmp_path, header):
    found = read(save(tmp_path, text([header.split(","), *LINES]))).transactions
    assert [*found.tid, found.item, found.quantity] == header.split(",")


def test_orange_tab(tmp_path):
    rows = (
        "name\tsize\tcolour\nstring\tsmall large\td\nmeta\t\tclass\nant\tsmall\tred\nbee\tlarge\tNA\nelk\tlarge\tred\n"
    )
    run = sqlminer.mine(save(tmp_path, rows, "zoo.tab"), min_count=1, max_length=1, db=":memory:")
    assert {row.items[0] for row in run.itemsets()} == {"size=small", "size=large", "colour=red", "colour=NA"}
    assert any("--exclude '*=NA'" in note for note in run.notes)


def test_arff_with_dates(tmp_path):
    arff = '@relation r\n@attribute day date "yyyy-MM-dd"\n@attribute sky {sun,rain}\n@data\n2024-01-02,sun\n'
    assert read(save(tmp_path, arff, "a.arff")).baskets == [{"day=2024-01-02", "sky=sun"}]


def test_hidden_sheet_is_passed_over(tmp_path):
    book = openpyxl.load_workbook(path := as_workbook(tmp_path, LONG))
    hidden = book.create_sheet("Lists")
    hidden.append(["a"])
    hidden.sheet_state = "hidden"
    book.save(path)
    assert found_in(read(path)) == bag(BASKETS)


@pytest.mark.parametrize("line", ["milk,bread,jam", "milk,goods,7 up", "3 7 9"])
def test_one_basket(tmp_path, line):
    assert read(save(tmp_path, line)).baskets == [set(line.split("," if "," in line else " "))]


def test_long_cell(tmp_path):
    assert read(save(tmp_path, f'tid,item,remark\n1,a,"{"x" * 140_000}"\n1,b,\n')).baskets == [{"a", "b"}]
    with pytest.raises(SqlminerError, match="over 2 MB"):
        read(save(tmp_path, f'tid,item,remark\n1,a,"{"x" * 2_100_000}"\n'))


@pytest.mark.slow
def test_a_run_reads_other_rows_as_it_read_its_own(tmp_path):
    for rows, flags in ((onehot("sim", "nao"), {"true": "sim"}), (lists("{n}× {name}"), {"keep": "quantities"})):
        path, db = save(tmp_path, text(rows)), duckdb.connect()
        run = sqlminer.mine(path, min_count=2, min_confidence=0.1, db=db, **flags)
        counts = [(row.count, row.new_count) for row in run.validate(path)]
        assert counts
        assert all(old == new for old, new in counts)
        assert len(sqlminer.refresh(db).rules()) == len(counts)


def test_either_form_of_an_accent_names_the_item(tmp_path):
    path = save(tmp_path, unicodedata.normalize("NFD", text(LONG)))
    assert sqlminer.mine(path, min_count=2, db=":memory:").itemsets(contains="crème fraîche")
