// The address keeps the segment and the filters, so that a reload or a link shows the same rules.

const picker = byId("segment");
const chosenPart = () => picker?.selectedIndex ?? 0;

function readAddress() {
  const kept = new URLSearchParams(location.hash.slice(1));
  if (picker) picker.selectedIndex = Math.max(0, parts.findIndex((part) => part.name === kept.get("segment")));
  fillForm(kept);
}

function writeAddress(filters) {
  const kept = new URLSearchParams(chosenPart() ? [["segment", parts[chosenPart()].name], ...filters] : filters);
  history.replaceState(null, "", `#${kept}`);
}
