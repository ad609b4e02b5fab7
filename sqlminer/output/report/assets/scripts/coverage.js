// Says which filters are on, and which rules would pass them but are not on the page.

function showCoverage(part, rules, filters, matches) {
  const on = conditions(filters).map(({ words }) => words);
  const share = `${whole(matches.length)} of the ${counted(rules.length, "rule")} on this page`;
  byId("matches").replaceChildren(
    ...(on.length ? [element("b", "Filters are on: "), `${on.join("; ")}. They leave ${share}.`] : ["No filter is on."]),
  );
  byId("listing").classList.toggle("filtered", on.length > 0);
  const sentences = [leftOut(part, rules, filters, matches), ...belowTheRun(part, filters)];
  byId("missing").textContent = sentences.filter(Boolean).join(" ");
  byId("missing").hidden = !byId("missing").textContent;
}

function belowTheRun(part, filters) {
  const [support, confidence] = [threshold(filters, "support"), threshold(filters, "confidence")];
  const rarer = [BigInt(part.min_count - 1), BigInt(part.transactions)];
  const least = data.confidence.map(BigInt);
  return [
    support && part.min_count > 1 && atLeast(rarer, support) &&
      `Rules in fewer than ${counted(part.min_count, BASKET)} were not looked for, so a lower support adds none.`,
    confidence && !atLeast(confidence, least) &&
      `Rules with a confidence under ${percent(Number(least[0]) / Number(least[1]))} are not on this page, so a lower one adds none.`,
  ];
}

function leftOut(part, rules, filters, matches) {
  if (rules.length === part.rule_count) return "";
  const cap = `This page has room for ${whole(rules.length)} of the ${whole(part.rule_count)} rules: those with the highest lift, and those with the highest support.`;
  const tests = conditions(filters);
  if (!tests.length) return cap;
  const lacking = SIDES.flatMap((side) => filters.getAll(side).map((name) => lackingWith(part, rules, side, name)));
  if (lacking.includes(0) || isAboveTheCap(rules, filters)) return "";
  if (tests.length > 1 || !lacking[0]) return `${cap} More may pass these filters.`;
  return `${cap} Of all the rules, ${whole(matches.length + lacking[0])} would pass this filter, and the page lacks ${whole(lacking[0])} of those.`;
}

// How many rules with this item the page lacks, or NaN if it does not know.
function lackingWith(part, rules, side, name) {
  const item = positions.get(name);
  return part.tallies[side][item] - rules.filter((rule) => rule[side].includes(item)).length;
}

// The page has the `data.share` best rules by lift and by support, so it has all that beat the last of those.
function isAboveTheCap(rules, filters) {
  return ["lift", "support"].some((measure) => {
    const least = threshold(filters, measure);
    return least && rules.filter((rule) => atLeast(THRESHOLDS[measure].of(rule), least)).length < data.share;
  });
}
