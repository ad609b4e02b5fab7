// Which rules pass the reader's filters. The filters are URLSearchParams, and mean what the flags of `sqlminer rules` do.

// Like the command, the page compares exact fractions, so a rule that is just on a threshold passes.
const THRESHOLDS = {
  support: { unit: "%", of: (rule) => [BigInt(rule.count), BigInt(rule.n)] },
  confidence: { unit: "%", of: (rule) => [BigInt(rule.count), BigInt(rule.lhs_count)] },
  lift: { unit: "", of: (rule) => [BigInt(rule.count) * BigInt(rule.n), BigInt(rule.lhs_count) * BigInt(rule.rhs_count)] },
};
const SWITCHES = {
  "non-redundant": { words: "not redundant", passes: (rule) => !rule.redundant },
  held: { words: "held when checked", passes: (rule) => rule.held },
};

const atLeast = ([a, b], [c, d]) => a * d >= c * b;

// The fraction that was typed for a measure, if any. A number input gives only decimals, perhaps with an exponent.
function threshold(filters, measure) {
  const text = filters.get(measure);
  if (!text) return null;
  if (Number(text) <= 0) return [0n, 1n];
  const [, units, decimals, exponent = 0] = text.match(/^\+?(\d*)\.?(\d*)(?:e(.+))?$/i);
  const power = Number(exponent) - decimals.length - (THRESHOLDS[measure].unit ? 2 : 0);
  return [BigInt(units + decimals) * 10n ** BigInt(Math.max(power, 0)), 10n ** BigInt(Math.max(-power, 0))];
}

// Each filter that is on, with its test and its wording.
function conditions(filters) {
  const ofItems = SIDES.flatMap((side) =>
    filters.getAll(side).map((name) => ({
      words: `“${side === "lhs" ? "if" : "then"}” has ${isolated(inWords(name))}`,
      passes: (rule) => rule[side].includes(positions.get(name)),
    })),
  );
  const ofMeasures = Object.entries(THRESHOLDS).flatMap(([measure, { unit, of }]) => {
    const least = threshold(filters, measure);
    const words = `${measure} at least ${filters.get(measure)}${unit}`;
    return least ? [{ words, passes: (rule) => atLeast(of(rule), least) }] : [];
  });
  return [...ofItems, ...ofMeasures, ...Object.keys(SWITCHES).filter((name) => filters.has(name)).map((name) => SWITCHES[name])];
}

function passing(rules, filters) {
  const tests = conditions(filters);
  return rules.filter((rule) => tests.every(({ passes }) => passes(rule)));
}
