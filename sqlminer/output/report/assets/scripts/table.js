// The table of rules: sorted by any column, a page at a time.

const PAGE_ROWS = 15;
const table = { rules: [], sorted: [], key: "lift", descending: true, first: 0 };
const headings = [...document.querySelectorAll("#rules th")];

// The signs between the names are text, so that a copied row can be read.
const itemsCell = (items) => element("td", ...items.flatMap((item) => [" + ", element("bdi", nameOf(item))]).slice(1));

function checkedCell({ new_confidence, held }) {
  if (new_confidence === null) return element("td", "not seen");
  const cell = element("td", `${percent(new_confidence)} ${held ? "✓" : "✗"}`);
  return Object.assign(cell, { className: held ? "held" : "failed" });
}

const CELLS = {
  lhs: (rule) => itemsCell(rule.lhs),
  rhs: (rule) => itemsCell(rule.rhs),
  count: (rule) => element("td", whole(rule.count)),
  support: (rule) => element("td", percent(rule.support)),
  confidence: (rule) => element("td", percent(rule.confidence)),
  lift: (rule) => element("td", decimal(rule.lift)),
  new_confidence: checkedCell,
};

function showInTable(rules) {
  const { key, descending } = table;
  const isText = SIDES.includes(key);
  const values = new Map(rules.map((rule) => [rule, isText ? rule[key].map(nameOf).join(", ") : (rule[key] ?? -1)]));
  const compare = isText ? alphabetically : (a, b) => a - b;
  table.rules = rules;
  table.sorted = rules.toSorted((a, b) => compare(values.get(a), values.get(b)) * (descending ? -1 : 1));
  for (const heading of headings) {
    heading.setAttribute("aria-sort", heading.dataset.key !== key ? "none" : descending ? "descending" : "ascending");
  }
  byId("download").textContent = `Download ${counted(rules.length, "rule")} (CSV)`;
  turnTo(0);
}

function turnTo(first) {
  const total = table.sorted.length;
  const last = Math.min(total, first + PAGE_ROWS);
  table.first = first;
  byId("rules").tBodies[0].replaceChildren(...table.sorted.slice(first, last).map(tableRow));
  byId("shown").textContent = `Showing ${whole(first + 1)} to ${whole(last)} of ${whole(total)}`;
  byId("previous").disabled = first === 0;
  byId("next").disabled = last === total;
}

function tableRow(rule) {
  const row = element("tr", ...headings.map((heading) => CELLS[heading.dataset.key](rule)));
  row.classList.toggle("redundant", rule.redundant);
  return row;
}

for (const heading of headings) {
  heading.onclick = () => {
    const { key } = heading.dataset;
    table.descending = key === table.key ? !table.descending : !SIDES.includes(key);
    table.key = key;
    showInTable(table.rules);
  };
}
byId("previous").onclick = () => turnTo(table.first - PAGE_ROWS);
byId("next").onclick = () => turnTo(table.first + PAGE_ROWS);
