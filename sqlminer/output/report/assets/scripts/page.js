// Ties the segment picker, the filters and the address to all that they drive.

// Two such plots fit side by side on paper in landscape, and one in portrait.
const PRINT_WIDTH = 440;
let rules;

function showPart() {
  const part = parts[chosenPart()];
  rules = rulesOf(part);
  for (const block of document.querySelectorAll("[data-part]")) block.hidden = Number(block.dataset.part) !== chosenPart();
  byId("explorer").hidden = !rules.length;
  showCommon(part);
  offer(part, rules);
  applyFilters();
}

function applyFilters() {
  const filters = readForm();
  const matches = passing(rules, filters);
  writeAddress(filters);
  if (rules.length) showCoverage(parts[chosenPart()], rules, filters, matches);
  byId("plots").hidden = byId("listing").hidden = !matches.length;
  showInTable(matches);
  drawPlots();
}

function drawPlots(width = byId("scatter").clientWidth) {
  if (!table.rules.length) return;
  // Colours keep their meaning whatever the filters.
  const frame = { width, lifts: extent(rules, "lift") };
  drawScatter(table.rules, frame);
  drawNetwork(table.rules, frame);
}

function onceSettled(action) {
  let timer;
  return () => {
    clearTimeout(timer);
    timer = setTimeout(action, 60);
  };
}

function showAddress() {
  readAddress();
  showPart();
}

form.oninput = onceSettled(applyFilters);
picker?.addEventListener("change", showPart);
addEventListener("hashchange", showAddress);
addEventListener("beforeprint", () => drawPlots(PRINT_WIDTH));
for (const event of ["resize", "afterprint"]) addEventListener(event, onceSettled(drawPlots));
showAddress();
