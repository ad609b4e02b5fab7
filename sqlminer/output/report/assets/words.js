// The page's data, and how its numbers and names are written. The scripts share one module scope.

const { names, parts } = JSON.parse(document.getElementById("data").textContent);
const byId = (id) => document.getElementById(id);
const BASKETS = document.body.dataset.noun;

const formatter = (options) => new Intl.NumberFormat("en", options).format;
const whole = formatter();
const decimal = formatter({ minimumFractionDigits: 2, maximumFractionDigits: 2 });
const percent = formatter({ style: "percent", minimumSignificantDigits: 3, maximumSignificantDigits: 3 });
const listed = (items) => items.map((item) => names[item]).join(", ");

const FONT = { family: getComputedStyle(document.body).fontFamily, size: 11, color: "#3c4956" };
const ruler = Object.assign(document.createElement("canvas").getContext("2d"), { font: `${FONT.size}px ${FONT.family}` });
const widthOf = (text) => ruler.measureText(text).width;

function shortened(text, pixels) {
  const letters = [...text];
  for (let kept = Math.ceil((letters.length * pixels) / widthOf(text)); kept > 1 && widthOf(text) > pixels; kept--) {
    text = `${letters.slice(0, Math.ceil(kept / 2)).join("")}…${letters.slice(-Math.floor(kept / 2)).join("")}`;
  }
  return text;
}

// Plotly reads tags in any text, so every name that it gets goes through here.
const plotText = (text, pixels) =>
  shortened(text, pixels).replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;");
const label = (item, pixels = 260) => plotText(names[item], pixels);

function twoLineLabel(item, pixels) {
  const name = names[item];
  const offCentre = (position) => Math.abs(position - name.length / 2);
  const [cut] = [...name.matchAll(/ /g)].map((space) => space.index).sort((a, b) => offCentre(a) - offCentre(b));
  if (!cut || widthOf(name) <= pixels) return label(item, pixels);
  return `${plotText(name.slice(0, cut), pixels)}<br>${plotText(name.slice(cut + 1), pixels)}`;
}

function ruleTip(rule) {
  const lines = (items) => items.map((item) => `<b>${label(item)}</b>`).join("<br>and ");
  return [
    `If ${lines(rule.lhs)}`,
    `then ${lines(rule.rhs)}`,
    `${whole(rule.count)} ${BASKETS} (${percent(rule.support)})`,
    `confidence ${percent(rule.confidence)}, lift ${decimal(rule.lift)}`,
  ].join("<br>");
}
