// The table's rules as CSV, written as the command writes it: a side is a JSON list, which no spreadsheet runs.

const quoted = (text) => `"${text.replaceAll('"', '""')}"`;
const inert = (text) => text.replace(/^[-=+@'\t\r]/, "'$&");

function asCsv(part, rules) {
  const checked = part.check ? ["new_count", "new_support", "new_confidence", "new_lift", "held"] : [];
  const figures = ["count", "support", "confidence", "lift", ...checked];
  const segment = (cell) => (part.name ? [cell] : []);
  const row = (rule) => [
    ...segment(quoted(inert(part.name))),
    ...SIDES.map((side) => quoted(JSON.stringify(rule[side].map((item) => names[item])))),
    ...figures.map((figure) => rule[figure]),
  ];
  return [[...segment("segment"), ...SIDES, ...figures], ...rules.map(row)].map((cells) => `${cells}\r\n`).join("");
}

byId("download").onclick = () => {
  // Without the byte order mark, Excel would not read the names as UTF-8.
  const file = new Blob(["\ufeff", asCsv(parts[chosenPart()], table.sorted)], { type: "text/csv" });
  Object.assign(element("a"), { href: URL.createObjectURL(file), download: "rules.csv" }).click();
};
