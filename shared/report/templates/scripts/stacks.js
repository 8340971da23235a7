// The overview's list of stacks.

const STANDINGS = ["drifted", "unchecked", "unwatched", "clean"];

/** @param {Stack} stack @returns {HTMLElement} */
function stackRow(stack) {
  const hasFindings = stack.open > 0 || stack.standing === "unchecked";
  const own = { stack: stack.name, account: stack.account, region: stack.region };
  const name = hasFindings ? link(stack.name, address(stack.open ? "findings" : "gaps", own)) : stack.name;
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

/** @returns {(() => void) | undefined} */
function startStacks() {
  const search = byId("stack-search");
  if (!search) return;
  const rank = (stack) => STANDINGS.indexOf(stack.standing);
  const sorted = stacks.filter(({ source }) => source === "stack").sort((one, other) => rank(one) - rank(other) || other.open - one.open);
  const searched = searching(search, ({ name, account, region, standing, tool }) => [name, account, region, standing, tool]);
  const tiles = [...document.querySelectorAll("[data-standing]")];
  for (const tile of tiles) {
    tile.addEventListener("click", () => {
      setFilter("standing", tile.ariaPressed === "true" ? "" : tile.dataset.standing);
      if (filters().standing) byId("stacks-card").scrollIntoView({ block: "nearest" });
    });
  }
  return () => {
    const [hasWords, { standing }] = [searched(), filters()];
    for (const tile of tiles) tile.ariaPressed = String(tile.dataset.standing === standing);
    const shown = sorted.filter((stack) => (!standing || stack.standing === standing) && hasWords(stack));
    fill(byId("stack-rows"), byId("stack-foot"), shown, stackRow, nothingMatches);
  };
}

