// The form of filters: reading it, filling it in, and picking items by their whole names.

const form = byId("filters");
const changed = () => form.dispatchEvent(new Event("input"));
const picked = (side) => [...byId(`${side}-picked`).children].map((chip) => chip.value);

function readForm() {
  const filters = new URLSearchParams();
  for (const side of SIDES) for (const name of picked(side)) filters.append(side, name);
  for (const measure in THRESHOLDS) if (byId(measure).value) filters.set(measure, byId(measure).value);
  for (const name in SWITCHES) if (byId(name).checked) filters.set(name, "yes");
  return filters;
}

function fillForm(filters) {
  for (const side of SIDES) {
    byId(`${side}-picked`).replaceChildren(...[...new Set(filters.getAll(side))].map(chip));
    byId(side).value = byId(`${side}-hint`).textContent = "";
  }
  for (const measure in THRESHOLDS) byId(measure).value = filters.get(measure);
  for (const name in SWITCHES) byId(name).checked = filters.has(name) && !byId(name).parentNode.hidden;
}

function chip(name) {
  const button = element("button", element("bdi", inWords(name)), " ×");
  const onclick = () => {
    button.remove();
    changed();
  };
  return Object.assign(button, { type: "button", value: name, ariaLabel: `Remove ${inWords(name)}`, onclick });
}

// Offers the items that the segment's rules have on each side, and shows where each measure starts.
function offer(part, rules) {
  for (const side of SIDES) {
    const items = new Set([...rules.flatMap((rule) => rule[side]), ...Object.keys(part.tallies[side]).map(Number)]);
    const options = document.createDocumentFragment();
    for (const name of [...items].map(nameOf).sort(alphabetically)) options.append(new Option("", name));
    byId(`${side}-items`).replaceChildren(options);
  }
  for (const [measure, { unit }] of Object.entries(THRESHOLDS)) {
    const range = extent(rules, measure).map((value) => (unit ? percent(value).replace("%", "") : decimal(value)));
    byId(measure).placeholder = [...new Set(range)].join("–");
  }
}

function itemCalled(text) {
  const shown = names.map((_, item) => nameOf(item));
  const alike = [...shown.keys()].filter((item) => shown[item].toLowerCase() === text.trim().toLowerCase());
  return shown.includes(text) ? shown.indexOf(text) : alike.length === 1 ? alike[0] : null;
}

function pick(side) {
  const text = byId(side).value;
  const item = itemCalled(text);
  const unknown = `This page has no item called “${isolated(text)}”, so it is not a filter. Pick one from the list.`;
  byId(`${side}-hint`).textContent = text && item === null ? unknown : "";
  if (item === null) return;
  if (!picked(side).includes(names[item])) byId(`${side}-picked`).append(chip(names[item]));
  byId(side).value = "";
  changed();
}

for (const side of SIDES) byId(side).onchange = () => pick(side);
byId("clear").onclick = () => {
  fillForm(new URLSearchParams());
  changed();
};
