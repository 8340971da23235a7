// The overview's list of stacks.

const STANDINGS = ["drifted", "unchecked", "unwatched", "clean"];

/** @param {Stack} stack */
function showFindingsOf(stack) {
  byId("finding-search").value = `${stack.name} ${stack.account} ${stack.region}`;
  for (const name of ["account", "severity", "tier"]) byId(`finding-${name}`).value = "";
  location.hash = stack.open ? "findings" : "gaps";
}

/** @param {Stack} stack @returns {HTMLElement} */
function stackRow(stack) {
  const hasFindings = stack.open > 0 || stack.standing === "unchecked";
  const name = hasFindings ? button(stack.name, () => showFindingsOf(stack), "plain") : stack.name;
  return el(
    "tr",
    "",
    el("td", "name", name, stack.note && el("span", "aside", stack.note)),
    el("td", "", badge(stack.standing)),
    el("td", "mono", stack.account),
    el("td", "", stack.region),
    el("td", "", stack.tool),
    el("td", "number", number(stack.open)),
    el("td", "number", stack.checkedAt && stack.compared.map(number).join(" of ")),
    el("td", "number", age(stack.checkedAt) || "never"),
  );
}

function startStacks() {
  const search = byId("stack-search");
  if (!search) return;
  const rank = (stack) => STANDINGS.indexOf(stack.standing);
  const sorted = stacks.filter(({ source }) => source === "stack").sort((one, other) => rank(one) - rank(other) || other.open - one.open);
  const searched = searching(search, ({ name, account, region, standing, tool }) => [name, account, region, standing, tool]);
  const tiles = [...document.querySelectorAll("[data-standing]")];
  const redraw = () => {
    const standing = search.value.trim().toLowerCase();
    const fits = STANDINGS.includes(standing) ? (stack) => stack.standing === standing : searched();
    for (const tile of tiles) tile.ariaPressed = String(tile.dataset.standing === standing);
    fill(byId("stack-rows"), byId("stack-foot"), sorted.filter(fits), stackRow, () => nothingMatches([search], redraw));
  };
  for (const tile of tiles) {
    tile.addEventListener("click", () => {
      search.value = tile.ariaPressed === "true" ? "" : tile.dataset.standing;
      redraw();
      if (search.value) byId("stacks-card").scrollIntoView({ block: "nearest" });
    });
  }
  search.addEventListener("input", redraw);
  redraw();
}

