// What the plots share, and the scatter plot. Their looks are those of sqlminer/output/figures/looks.py.

const HEIGHT = 440;
const GRID_CELLS = 80;

// A `frame` has the plot's width, and the lifts at the ends of its colours.
function plot(id, traces, layout, { width, lifts: [cmin, cmax] }) {
  const onThePage = {
    width,
    height: HEIGHT,
    margin: { l: 4, r: 4, t: 12, b: 4 },
    font: FONT,
    paper_bgcolor: "transparent",
    plot_bgcolor: "transparent",
    // This leaves a swipe to the page.
    dragmode: false,
  };
  // Plotly writes into what it is given.
  const figure = structuredClone({ data: traces, layout: { ...looks.LAYOUT, ...onThePage, ...layout } });
  Object.assign(figure.layout.coloraxis, { cmin, cmax });
  Plotly.react(id, { ...figure, config: { displayModeBar: false } });
}

function ruleDots(rules, marker, places) {
  const color = rules.map((rule) => rule.lift);
  return { ...looks.DOTS, ...places, hovertext: rules.map(ruleTip), marker: { ...marker, color } };
}

// A dot for each occupied cell of a grid keeps the plot quick without WebGL, which many office machines lack.
function drawScatter(rules, frame) {
  const [[left, right], [low, high]] = [extent(rules, "support").map(Math.log), extent(rules, "confidence")];
  const place = (value, from, to) => Math.round((GRID_CELLS * (value - from)) / (to - from || 1));
  const cell = (rule) => `${place(Math.log(rule.support), left, right)} ${place(rule.confidence, low, high)}`;
  const weakestFirst = rules.toReversed();
  const dots = [...new Map(weakestFirst.map((rule) => [cell(rule), rule])).values()].sort((a, b) => a.lift - b.lift);
  const places = { x: dots.map((rule) => rule.support), y: dots.map((rule) => rule.confidence) };
  plot("scatter", [ruleDots(dots, looks.SCATTER.marker, places)], looks.SCATTER.layout, frame);
}
