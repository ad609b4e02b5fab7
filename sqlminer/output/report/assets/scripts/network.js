// The strongest rules as a network in three columns: "if" items, rules, "then" items.

const MOST_RULES = 12;
const MOST_ROWS = 16;
const LINE_PIXELS = 1.3 * FONT.size;

function strongest(rules) {
  const chosen = new Map();
  const sides = { lhs: new Set(), rhs: new Set() };
  for (const rule of rules.toSorted((a, b) => a.redundant - b.redundant)) {
    const itemset = String([...rule.lhs, ...rule.rhs].sort());
    if (chosen.has(itemset)) continue;
    for (const side of SIDES) rule[side].forEach((item) => sides[side].add(item));
    if (chosen.size && Math.max(sides.lhs.size, sides.rhs.size) > MOST_ROWS) break;
    if (chosen.set(itemset, rule).size === MOST_RULES) break;
  }
  return [...chosen.values()];
}

// Heights from 0 to 1, found as in figures/drawing.py. The page needs its own, since the filters change the rules.
function arranged(rules) {
  const mean = (values) => values.reduce((sum, value) => sum + value) / values.length;
  const spread = (nodes, neighbours) =>
    new Map(nodes.toSorted((a, b) => mean(neighbours(a)) - mean(neighbours(b))).map((node, i) => [node, (i + 0.5) / nodes.length]));
  const heights = { rules: spread(rules, () => [0]) };
  for (let round = 0; round < looks.NETWORK.rounds; round++) {
    for (const side of SIDES) {
      const neighbours = (item) => rules.filter((rule) => rule[side].includes(item)).map((rule) => heights.rules.get(rule));
      heights[side] = spread([...new Set(rules.flatMap((rule) => rule[side]))], neighbours);
    }
    heights.rules = spread(rules, (rule) => SIDES.flatMap((side) => rule[side].map((item) => heights[side].get(item))));
  }
  return heights;
}

function drawNetwork(matches, frame) {
  const look = looks.NETWORK;
  const rules = strongest(matches);
  const heights = arranged(rules);
  const besideItems = (frame.width * (1 - look.sides.rhs.x)) / 2 - 2 * FONT.size;
  const labelled = labels([...heights.lhs.keys(), ...heights.rhs.keys()], besideItems);
  const [traces, shapes, room] = [[], [], [HEIGHT]];
  for (const [side, column] of Object.entries(look.sides)) {
    const [{ x }, items] = [column, [...heights[side].keys()]];
    const lines = items.map((item) => labelled.get(item));
    room.push(40 + items.length * (8 + LINE_PIXELS * Math.max(...lines.map((label) => label.length))));
    const nodes = { x: items.map(() => x), y: [...heights[side].values()], text: lines.map(asLabel) };
    traces.push({ ...look.items, ...column, ...nodes, hovertext: items.map(itemTip) });
    for (const [rule, end] of heights.rules) {
      for (const start of rule[side].map((item) => heights[side].get(item))) {
        shapes.push({ ...look.link, path: `M ${x},${start} C ${x / 2},${start} ${x / 2},${end} 0,${end}` });
      }
    }
  }
  const size = rules.map((rule) => rule.support);
  const marker = { ...look.marker, size, sizeref: Math.max(...size) / look.largest };
  traces.push(ruleDots(rules, marker, { x: rules.map(() => 0), y: rules.map((rule) => heights.rules.get(rule)) }));
  // The scatter plot beside it has the key to the colours.
  const coloraxis = { ...looks.LAYOUT.coloraxis, showscale: false };
  plot("network", traces, { ...look.layout, shapes, coloraxis, height: Math.max(...room) }, frame);
}
