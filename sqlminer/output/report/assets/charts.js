// The scatter plot, the item bars and the heat map, and what all plots share.

const HEIGHT = 440;
const ACCENT = "#0f6f7c";
const LINE = "#e2e7ec";
const LIFT_COLOURS = [[0, "#f2cf7e"], [0.35, "#5fb3a1"], [0.7, "#1b6f8f"], [1, "#22235f"]];
const HIDDEN_AXIS = { visible: false, fixedrange: true };
const COLOUR_BAR = { title: { text: "lift" }, thickness: 10, outlinewidth: 0, len: 0.8, xpad: 4 };

const axis = (options) => ({ gridcolor: LINE, zeroline: false, automargin: true, fixedrange: true, ...options });
const pixelsIn = (id, share) => byId(id).clientWidth * share;

function extent(rules, measure) {
  const values = rules.map((rule) => rule[measure]);
  return [Math.min(...values), Math.max(...values)];
}

function plot(id, traces, layout) {
  const shared = {
    width: byId(id).clientWidth,
    height: HEIGHT,
    margin: { l: 4, r: 4, t: 12, b: 4 },
    font: FONT,
    hoverlabel: { bgcolor: "white", bordercolor: "#b9c4ce", align: "left", font: { color: "#1c2733" } },
    hovermode: "closest",
    showlegend: false,
  };
  return Plotly.react(id, traces, { ...shared, ...layout }, { displayModeBar: false });
}

function plotNothing(id, text = "No rule passes the filters.") {
  return plot(id, [], { xaxis: HIDDEN_AXIS, yaxis: HIDDEN_AXIS, annotations: [{ text, showarrow: false }] });
}

function ruleDots(rules, [cmin, cmax], marker) {
  return {
    mode: "markers",
    hoverinfo: "text",
    hovertext: rules.map(ruleTip),
    marker: { color: rules.map((rule) => rule.lift), colorscale: LIFT_COLOURS, cmin, cmax, ...marker },
  };
}

// A dot for each occupied cell of a grid keeps the plot quick without WebGL, which many office machines lack.
function drawScatter(rules, lifts) {
  if (!rules.length) return plotNothing("scatter");
  const [[left, right], [low, high]] = [extent(rules, "support"), extent(rules, "confidence")];
  const place = (value, from, to) => Math.round((80 * (value - from)) / (to - from || 1));
  const logarithmic = right > 5 * left;
  const scale = logarithmic ? Math.log : Number;
  const cell = (rule) => `${place(scale(rule.support), scale(left), scale(right))} ${place(rule.confidence, low, high)}`;
  const weakestFirst = rules.toReversed();
  const dots = [...new Map(weakestFirst.map((rule) => [cell(rule), rule])).values()].sort((a, b) => a.lift - b.lift);
  const trace = {
    ...ruleDots(dots, lifts, { size: dots.length > 300 ? 6 : 9, opacity: 0.85, colorbar: COLOUR_BAR }),
    x: dots.map((rule) => rule.support),
    y: dots.map((rule) => rule.confidence),
  };
  const spacing = logarithmic ? { type: "log", dtick: "D2" } : { type: "linear" };
  return plot("scatter", [trace], {
    xaxis: axis({ title: { text: "support" }, tickformat: ".3~p", ...spacing }),
    yaxis: axis({ title: { text: "confidence" }, tickformat: ".3~p" }),
  });
}

// Items lie at numbered places, so that two with the same shortened name stay apart.
function itemAxis(items, pixels, options) {
  const ticktext = items.map((item) => label(item, pixels));
  return axis({ tickvals: [...items.keys()], ticktext, showgrid: false, ticks: "", ticklabelstandoff: 4, ...options });
}

function drawItems(counts, transactions) {
  const items = [...counts.keys()];
  const shares = items.map((item) => counts.get(item) / transactions);
  const trace = {
    type: "bar",
    orientation: "h",
    x: shares,
    y: [...items.keys()],
    text: shares.map(percent),
    textposition: "outside",
    hoverinfo: "text",
    hovertext: items.map((item) => `<b>${label(item)}</b><br>${whole(counts.get(item))} ${BASKETS}`),
    marker: { color: ACCENT },
  };
  return plot("items", [trace], {
    bargap: 0.3,
    xaxis: { ...HIDDEN_AXIS, range: [0, shares[0] * 1.4] },
    yaxis: itemAxis(items, pixelsIn("items", 0.48), { autorange: "reversed" }),
  });
}

function drawPairs(counts, pairs, transactions) {
  if (!pairs.length) return plotNothing("pairs", "The run has no frequent pair of these items.");
  const items = [...counts.keys()];
  const grid = () => items.map(() => items.map(() => null));
  const [z, hovertext] = [grid(), grid()];
  for (const [[a, b], count] of pairs) {
    const lift = (count * transactions) / (counts.get(a) * counts.get(b));
    const [i, j] = [items.indexOf(a), items.indexOf(b)];
    // On a log scale, half the usual rate is as far from it as double.
    z[i][j] = z[j][i] = Math.log2(lift);
    hovertext[i][j] = hovertext[j][i] =
      `<b>${label(a)}</b><br>and <b>${label(b)}</b><br>${whole(count)} baskets, lift ${decimal(lift)}`;
  }
  const reach = Math.max(0.1, ...z.flat().map(Math.abs));
  const tickvals = [-reach, -reach / 2, 0, reach / 2, reach];
  const trace = {
    type: "heatmap",
    z,
    hovertext,
    hoverinfo: "text",
    hoverongaps: false,
    xgap: 1,
    ygap: 1,
    zmin: -reach,
    zmax: reach,
    colorscale: [[0, "#c9711a"], [0.5, "#eceeec"], [1, ACCENT]],
    colorbar: { ...COLOUR_BAR, tickvals, ticktext: tickvals.map((value) => decimal(2 ** value)) },
  };
  return plot("pairs", [trace], {
    xaxis: itemAxis(items, 110, { tickangle: -90 }),
    yaxis: itemAxis(items, pixelsIn("pairs", 0.32), { autorange: "reversed" }),
  });
}
