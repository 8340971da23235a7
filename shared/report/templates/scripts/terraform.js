// What Terraform manages, and what it does not.

/** In the order of the table. */
const STATUSES = {
  drifted: "Drifted",
  unmanaged: "Unmanaged",
  stateOnly: "In state only",
  undetermined: "Undetermined",
  managed: "Managed",
  managedElsewhere: "In a stack",
  awsDefault: "Made by AWS",
};
const TILES = {
  managed: "in a state, with no difference found",
  drifted: "live differs from the state",
  unmanaged: "live, and in no state or stack",
  stateOnly: "in a state, and gone from AWS",
};
const OWNER_SOURCES = { command: "set by a command", tag: "from a tag", cloudTrail: "made it" };

/** @param {Resource} row @returns {HTMLElement} */
function resourceDetail(row) {
  const changes = (row.changes ?? []).flatMap(({ path, ignored, hunks }) =>
    hunks.map((hunk) => hunkView(hunk, ignored ? `(ignored) ${path}` : path)),
  );
  const about = facts([
    ["Address", row.address],
    ["State", row.label],
    ["Stack", row.stack],
    ["Not compared", row.notCompared?.join(", ")],
    ["No import", row.piece?.reason],
    ["Note", row.note],
    ...(row.ignoredBy ?? []).flatMap((rule) => [["Ignored", rule.note], ...decisionFacts(rule)]),
    ...(row.findings ?? []).map((id) => ["Link", link(id, `#finding=${id}`)]),
    ["First seen", row.firstSeen && exactly(row.firstSeen)],
  ]);
  const diff = changes.length > 0 && el("div", "", legend("State"), ...changes);
  return el("tr", "", Object.assign(el("td", "opened", el("div", "detail", diff, el("div", "", about))), { colSpan: 7 }));
}

/** @param {Resource} row @param {Set<Resource>} selected @param {() => void} onSelect @returns {HTMLElement} */
function resourceRow(row, selected, onSelect) {
  const box = row.piece && Object.assign(el("input", ""), { type: "checkbox", checked: selected.has(row) });
  if (box) {
    box.ariaLabel = `Select ${row.type} ${row.id}`;
    box.oninput = () => {
      selected[box.checked ? "add" : "delete"](row);
      onSelect();
    };
  }
  const toggle = () => {
    const wasOpen = name.ariaExpanded === "true";
    name.ariaExpanded = String(!wasOpen);
    if (wasOpen) line.nextElementSibling.remove();
    else line.after(resourceDetail(row));
  };
  const name = Object.assign(button(row.address ?? row.type, toggle, "plain"), { ariaExpanded: "false" });
  const remark = row.driftUnknown ? "drift unknown" : row.ignored ? "ignored" : row.changes?.map((it) => it.path).join(", ");
  const line = el(
    "tr",
    "",
    el("td", "pick", box),
    el("td", "name", name, el("span", "aside", row.id)),
    el("td", "", badge(row.status, STATUSES[row.status]), remark && el("span", "aside", remark.length > 32 ? `${remark.slice(0, 31)}…` : remark)),
    el("td", "", row.matchedAs),
    el("td", "", row.region, el("span", "aside", row.account)),
    el("td", "owner", row.owner, row.owner && el("span", "aside", OWNER_SOURCES[row.ownerSource])),
    el("td", "number", row.firstSeen?.slice(0, 10)),
  );
  return line;
}

/** @param {Reconciled["gaps"]} gaps */
function showCoverageGaps(gaps) {
  const banner = byId("coverage-gaps");
  const [summary, list, foot] = banner.children;
  banner.hidden = !gaps.length;
  banner.open = gaps.length < 6;
  summary.textContent = `${counted(gaps.length, "coverage gap")}: what is there may be missing from this table`;
  const line = ({ type, account, region, detail }) => el("li", "", el("code", "", [type, account, region].filter(Boolean).join(" ")), `: ${detail}`);
  fill(list, foot, gaps, line);
}

/** @param {Resource[]} rows @returns {HTMLElement[]} */
function statusTiles(rows) {
  return Object.entries(TILES).map(([name, meaning]) => {
    const choose = () => setFilter("status", filters().status === name ? "" : name);
    const [tile, count] = [button("", choose, `tile ${name}`), rows.filter((row) => row.status === name).length];
    tile.value = name;
    tile.append(el("span", "tile-name", STATUSES[name]), el("span", "figure", number(count)), el("span", "muted", meaning));
    return tile;
  });
}

/** @returns {(() => void) | undefined} */
function startTerraform() {
  if (!byId("resource-rows")) return;
  /** @type {Reconciled} */
  const reconciled = embedded("terraform");
  const [search, account, status] = ["search", "account", "status"].map((name) => byId(`resource-${name}`));
  const sorted = Object.keys(STATUSES).flatMap((name) => reconciled.rows.filter((row) => row.status === name));
  const searched = searching(search, (row) => [row.type, row.id, row.address, row.label, row.stack, row.owner, row.account, row.region, STATUSES[row.status]]);
  /** @type {Set<Resource>} */
  const selected = new Set();
  let [shown, selectable] = [sorted, sorted];
  const isAllSelected = () => selected.size > 0 && selectable.every((row) => selected.has(row));
  const showSelection = () => {
    byId("resource-tally").textContent = counted(shown.length, "resource") + (selected.size ? `, ${number(selected.size)} selected` : "");
    byId("generate").disabled = !selected.size;
    byId("select-all").disabled = !selected.size && !selectable.length;
    byId("select-all").textContent = isAllSelected() ? "Clear selection" : "Select all";
  };
  const redraw = () => {
    const [hasWords, wanted] = [searched(), filters()];
    shown = sorted.filter(
      (row) =>
        (!wanted.account || row.account === wanted.account) &&
        (!wanted.status || row.status === wanted.status) &&
        (!wanted.finding || row.findings?.includes(wanted.finding)) &&
        hasWords(row),
    );
    selectable = shown.filter((row) => row.piece && !row.ignored);
    for (const tile of byId("status-tiles").children) tile.ariaPressed = String(tile.value === wanted.status);
    const whenEmpty = () => (sorted.length ? nothingMatches() : emptyState("No resources were found", "Try other regions with --regions."));
    fill(byId("resource-rows"), byId("resource-foot"), shown, (row) => resourceRow(row, selected, showSelection), whenEmpty);
    if (wanted.finding) byId("resource-rows").querySelector("button")?.click();
    showSelection();
  };
  byId("select-all").onclick = () => {
    if (isAllSelected()) selected.clear();
    else for (const row of selectable) selected.add(row);
    redraw();
  };
  byId("generate").onclick = () => openImports(reconciled, selected);
  byId("status-tiles").append(...statusTiles(sorted));
  offer(account, Object.keys(reconciled.headings).sort());
  offer(status, Object.keys(STATUSES), (name) => STATUSES[name]);
  showCoverageGaps(reconciled.gaps);
  return redraw;
}

