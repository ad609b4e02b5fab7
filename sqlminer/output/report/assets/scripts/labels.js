// Names and tips for Plotly, made to fit.

const FONT = { family: getComputedStyle(document.body).fontFamily, size: 11 };
const ruler = Object.assign(element("canvas").getContext("2d"), { font: `${FONT.size}px ${FONT.family}` });
const TIP_PIXELS = 220;

// Plotly reads tags in any text, and TeX between dollar signs, so every name that it gets goes through here.
const plotText = (text) => isolated(text.replace(/[&<>$]/g, (sign) => `&#${sign.charCodeAt(0)};`));

// Breaks at spaces, and inside a word only if it is wider than a line.
function wrapped(text, pixels) {
  const fits = (line) => ruler.measureText(line.trim()).width <= pixels;
  const pieces = text.split(/(?<=[ /])/).flatMap((word) => (fits(word) ? [word] : [...word]));
  const lines = [""];
  for (const piece of pieces) lines.push(...(fits(lines.at(-1) + piece) ? [lines.pop() + piece] : [piece]));
  return lines.map((line) => line.trim());
}

// A long name loses its middle, since such names often differ only at their ends.
function linesOf(item, pixels, most) {
  const lines = wrapped(nameOf(item), pixels);
  return lines.length <= most ? lines : [...lines.slice(0, most - 2), `${lines[most - 2]}…`, lines.at(-1)];
}

// The lines of each item's label. Any that have become alike get a number.
function labels(items, pixels) {
  const every = new Map(items.map((item) => [item, linesOf(item, pixels, 3)]));
  const numbered = ([item, lines]) => {
    const alike = [...every.keys()].filter((other) => String(every.get(other)) === String(lines));
    return [item, alike.length > 1 ? [...lines, `(${alike.indexOf(item) + 1})`] : lines];
  };
  return new Map([...every].map(numbered));
}

const asLabel = (lines) => lines.map(plotText).join("<br>");
// Thousands of dots name the same few items, and measuring text is slow.
const tips = [];
const itemTip = (item) => (tips[item] ??= asLabel(linesOf(item, TIP_PIXELS, 8)));

function ruleTip(rule) {
  const listed = (items) => items.map((item) => `<b>${itemTip(item)}</b>`).join("<br>and ");
  return [
    `If ${listed(rule.lhs)}`,
    `then ${listed(rule.rhs)}`,
    `${counted(rule.count, BASKET)} (${percent(rule.support)})`,
    `confidence ${percent(rule.confidence)}, lift ${decimal(rule.lift)}`,
  ].join("<br>");
}
