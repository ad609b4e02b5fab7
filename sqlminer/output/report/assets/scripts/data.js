// What the page holds. The scripts share one module scope, and an item is its position in `names`.

const byId = (id) => document.getElementById(id);
const data = JSON.parse(byId("data").textContent);
const { names, parts, looks } = data;
const SIDES = ["lhs", "rhs"];

const positions = new Map(names.map((name, item) => [name, item]));
const ratio = (top, bottom) => (bottom ? top / bottom : null);

// A segment's rules, with the highest lift first. Their fields are named as the command's columns are.
function rulesOf({ rules, transactions: n, check }) {
  return rules.map(([lhs, rhs, count, lhs_count, rhs_count, redundant, new_count, newLhs, newRhs, held]) => ({
    ...{ lhs, rhs, count, lhs_count, rhs_count, n, redundant },
    support: count / n,
    confidence: count / lhs_count,
    lift: (count * n) / (lhs_count * rhs_count),
    ...(check && {
      ...{ new_count, held },
      new_support: ratio(new_count, check[0]),
      new_confidence: ratio(new_count, newLhs),
      new_lift: ratio(new_count * check[0], newLhs * newRhs),
    }),
  }));
}

function extent(rules, measure) {
  const values = rules.map((rule) => rule[measure]);
  return [Math.min(...values), Math.max(...values)];
}
