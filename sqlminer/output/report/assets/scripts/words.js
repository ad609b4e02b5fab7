// How numbers and names are written.

const BASKET = document.body.dataset.noun;

const formatter = (options) => new Intl.NumberFormat("en", options).format;
const whole = formatter();
const decimal = formatter({ minimumFractionDigits: 2, maximumFractionDigits: 2 });
const roundedPercent = formatter({ style: "percent", minimumSignificantDigits: 3, maximumSignificantDigits: 3 });
const percent = (share) => (share > 0.999 && share < 1 ? ">99.9%" : share ? roundedPercent(share) : "0%");
const counted = (number, noun) => `${whole(number)} ${noun}${number === 1 ? "" : "s"}`;

const alphabetically = new Intl.Collator("en", { numeric: true }).compare;
const nameOf = (item) => data.reworded[item] ?? names[item];
// An address may name an item that the page lacks.
const inWords = (name) => (positions.has(name) ? nameOf(positions.get(name)) : name);
// These marks, like <bdi>, keep a right-to-left name from reordering what is around it.
const isolated = (text) => `\u2068${text}\u2069`;

function element(tag, ...children) {
  const made = document.createElement(tag);
  made.append(...children);
  return made;
}
