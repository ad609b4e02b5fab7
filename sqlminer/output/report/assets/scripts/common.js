// The commonest items and the lift of their pairs. They are tables, in which names of any length and script fit.

const [MORE, LESS] = ["32 160 140", "226 135 40"];
const numberedName = (item, place) => element("th", `${place + 1}. `, element("bdi", nameOf(item)));

function showCommon({ common, transactions }) {
  const ofLength = (length) => common.filter(([items]) => items.length === length);
  const counts = new Map(ofLength(1).map(([[item], count]) => [item, count]));
  byId("common").hidden = !counts.size;
  byId("pairs-card").hidden = !ofLength(2).length;
  showItems(counts, transactions);
  showPairs(counts, ofLength(2), transactions);
}

function showItems(counts, transactions) {
  const [most] = counts.values();
  const rows = [...counts].map(([item, count], place) => {
    const bar = element("i");
    bar.style.setProperty("--share", count / most);
    return element("tr", numberedName(item, place), element("td", bar), element("td", percent(count / transactions)));
  });
  byId("items").replaceChildren(...rows);
}

function showPairs(counts, pairs, transactions) {
  const items = [...counts.keys()];
  const together = new Map(pairs.flatMap(([[a, b], count]) => [[`${a} ${b}`, count], [`${b} ${a}`, count]]));
  const liftOf = (a, b, count) => (count * transactions) / (counts.get(a) * counts.get(b));
  // On a log scale, half the usual rate is as far from it as double.
  const reach = Math.max(1, ...pairs.map(([[a, b], count]) => Math.abs(Math.log2(liftOf(a, b, count)))));
  const cell = (a, b) => {
    const count = together.get(`${a} ${b}`);
    if (!count) return element("td");
    const lift = liftOf(a, b, count);
    const made = element("td", element("span", lift.toFixed(lift < 9.95 ? 1 : 0)));
    made.title = `${isolated(nameOf(a))} and ${isolated(nameOf(b))}: ${counted(count, BASKET)}, lift ${decimal(lift)}`;
    made.style.background = `rgb(${lift > 1 ? MORE : LESS} / ${0.06 + (0.6 * Math.abs(Math.log2(lift))) / reach})`;
    return made;
  };
  byId("pairs").replaceChildren(
    element("tr", element("td"), ...items.map((_, place) => element("td", place + 1))),
    ...items.map((a, place) => element("tr", numberedName(a, place), ...items.map((b) => cell(a, b)))),
  );
}
