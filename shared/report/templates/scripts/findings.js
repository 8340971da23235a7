// The findings of the stacks, grouped by cause.

/**
 * @typedef {{name: string, source: string, account: string, region: string, standing: string, checkedAt: ?string, compared: [number, number],
 *   open: number, tool: ?string, code: ?string, note: ?string, commands: ?Record<string, string>}} Stack
 * @typedef {{stack: number, id: string, shelf: string, tier: string, severity: string, cause: string, label: string, type: string,
 *   physicalId: ?string, notes: string[], hunks: Hunk[], openedAt: ?string, history: [string, string][], verbs: string[], option: string,
 *   changedBy: ?{actor: ?string, action: ?string, time: ?string, confidence: string, note?: string}}} Finding
 */

/** @type {{stacks: Stack[], findings: Finding[]}} */
const { stacks, findings } = embedded("findings");
const SEVERITIES = ["high", "medium", "low", "info"];
const TIERS = {
  deleted: "gone from AWS",
  added: "in no template",
  declared: "differs from the template",
  undeclared: "differs from the baseline",
  potential: "no baseline says whether it is intended",
  skipped: "not read",
  readGap: "cannot be read back",
  unresolved: "cannot be compared",
};
const BEFORE = { declared: "Template", undeclared: "Baseline", added: "Baseline", deleted: "Template" };

/** @param {Finding} finding @returns {string} */
const shelfOf = ({ shelf }) => (shelf === "confirmed" || shelf === "potential" ? "open" : shelf);

/** @param {Finding} finding @returns {number} */
const urgency = ({ severity, shelf }) => 2 * SEVERITIES.indexOf(severity) + Number(shelf === "potential");

/** @param {Finding} finding @returns {Child[]} */
function changedBy({ changedBy: by, shelf }) {
  if (shelf === "gap") return [];
  if (!by?.actor) return [el("span", "muted", by?.note ? `Unknown: ${by.note}` : "Not looked up; try driftfold check --who")];
  return [el("strong", "", by.actor), ` with ${by.action} at ${exactly(by.time ?? "")} (${by.confidence})`];
}

/** @param {string} verb @param {string} line @returns {HTMLElement} */
function commandView(verb, line) {
  const text = el("code", "", line);
  const trigger = button("Copy", () => copy(trigger, inert(line), text));
  trigger.ariaLabel = `Copy the ${verb} command`;
  return el("div", "command", el("span", "muted", verb[0].toUpperCase() + verb.slice(1)), text, trigger);
}

/** @param {Finding} finding @returns {HTMLElement} */
function findingDetail(finding) {
  const stack = stacks[finding.stack];
  const verbs = stack.commands ? finding.verbs : [];
  const about = facts([
    ["Type", finding.type],
    ["Physical id", finding.physicalId],
    ["Changed by", ...changedBy(finding)],
    ["Opened", finding.openedAt && exactly(finding.openedAt)],
    ["Checked", stack.checkedAt && exactly(stack.checkedAt)],
    ["Fix it in", verbs.length > 0 && stack.code],
  ]);
  const history = finding.history.map(([at, what]) => [exactly(at), what]);
  const change = [
    finding.hunks.length > 0 && legend(BEFORE[finding.tier] ?? "Before"),
    ...finding.hunks.map((hunk) => hunkView(hunk)),
    ...finding.notes.map((note) => el("p", "", note)),
  ];
  const commands = verbs.map((verb) => commandView(verb, `${stack.commands[verb]} ${finding.option}`));
  return el(
    "div",
    "detail",
    el("div", "", ...change, !change.some(Boolean) && el("p", "muted", finding.cause)),
    el("div", "", about, history.length > 0 && el("h4", "", "History"), history.length > 0 && facts(history)),
    commands.length > 0 && el("div", "across", ...commands),
  );
}

/** @param {Finding} finding @param {boolean} isOpen @returns {HTMLElement} */
function findingRow(finding, isOpen) {
  const { name, account, region } = stacks[finding.stack];
  const summary = [
    el("span", "title", finding.label),
    finding.shelf === "potential" && badge("info", "potential"),
    el("span", "reach", [name, account, region].filter(Boolean).join(" · ")),
  ];
  return opening(summary, () => findingDetail(finding), isOpen);
}

/** @param {Finding[]} alike The most urgent first. @returns {HTMLElement} */
function causeRow(alike) {
  const [first] = alike;
  const places = [...new Set(alike.map((finding) => stacks[finding.stack]))];
  const accounts = new Set(places.map((stack) => stack.account));
  const reach = [
    alike.length > 1 && counted(alike.length, "finding"),
    places.length > 1 ? counted(places.length, "stack") : places[0].name,
    accounts.size > 1 ? counted(accounts.size, "account") : places[0].account,
  ];
  const tiers = [...new Set(alike.map(({ shelf, tier }) => (shelf === "potential" ? shelf : tier)))];
  const summary = [
    shelfOf(first) === "open" ? badge(first.severity) : badge("info", first.shelf),
    el("span", "title", first.cause, el("span", "aside", tiers.map((tier) => `${tier}: ${TIERS[tier]}`).join(" · "))),
    el("span", "reach", reach.filter(Boolean).join(" · ")),
  ];
  return opening(summary, () => {
    const [list, foot] = [el("div", ""), el("div", "foot")];
    fill(list, foot, alike, (finding) => findingRow(finding, finding === first));
    return el("div", "", list, foot);
  });
}

/** @param {Finding[]} sorted @returns {Finding[][]} */
function byCause(sorted) {
  /** @type {Map<string, Finding[]>} */
  const groups = new Map();
  for (const finding of sorted) groups.get(finding.cause)?.push(finding) ?? groups.set(finding.cause, [finding]);
  return [...groups.values()].sort((one, other) => urgency(one[0]) - urgency(other[0]) || other.length - one.length);
}

/** @param {string} shelf @returns {HTMLElement} */
function bareShelf(shelf) {
  const code = (text) => el("code", "", text);
  if (shelf === "ignored") return emptyState("Nothing is ignored", code("driftfold ignore STACK"), " stops a finding from being reported.");
  if (!stacks.length) return emptyState("No stack was checked", "Make the page again with another ", code("--region"), " or ", code("--store"), ".");
  if (shelf === "gap") return emptyState("No gaps", "Every resource was read, so there is nothing to fix here.");
  if (stacks.some((stack) => stack.standing === "unchecked")) return emptyState("No drift in what was read", "Some stacks were not read in full: see Gaps.");
  if (stacks.some((stack) => stack.standing === "unwatched")) return emptyState("No drift", "Run ", code("driftfold record"), " to watch undeclared values too.");
  return emptyState("No drift", "Every stack matches its template and its baseline. There is nothing to do.");
}

/** @returns {(shelf: string) => void} Draws a shelf. */
function startFindings() {
  const controls = ["search", "account", "severity", "tier"].map((name) => byId(`finding-${name}`));
  const [search, account, severity, tier] = controls;
  const sorted = [...findings].sort((one, other) => urgency(one) - urgency(other));
  const searched = searching(search, (finding) => {
    const { stack, cause, label, type, physicalId, id, notes, hunks, changedBy: by } = finding;
    const { name, account, region } = stacks[stack];
    return [cause, label, type, physicalId, id, name, account, region, by?.actor, ...notes, ...hunks.flatMap((it) => [it.path, ...it.lines])];
  });
  offer(account, [...new Set(stacks.map((stack) => stack.account))].sort());
  offer(severity, SEVERITIES);
  offer(tier, Object.keys(TIERS));
  let shelf = "open";
  const redraw = () => {
    const [hasWords, wanted] = [searched(), { account: account.value, severity: severity.value, tier: tier.value }];
    const fitting = sorted.filter(
      (finding) =>
        (!wanted.account || stacks[finding.stack].account === wanted.account) &&
        (!wanted.severity || finding.severity === wanted.severity) &&
        (!wanted.tier || finding.tier === wanted.tier || finding.shelf === wanted.tier) &&
        hasWords(finding),
    );
    for (const link of document.querySelectorAll("[data-shelf]")) {
      link.lastElementChild.textContent = number(fitting.filter((it) => shelfOf(it) === link.dataset.shelf).length);
      link.ariaCurrent = link.dataset.shelf === shelf ? "true" : null;
    }
    const shown = fitting.filter((finding) => shelfOf(finding) === shelf);
    const causes = byCause(shown);
    byId("finding-tally").textContent = `${counted(shown.length, "finding")} with ${counted(causes.length, "cause")}`;
    const whenEmpty = () => (sorted.some((it) => shelfOf(it) === shelf) ? nothingMatches(controls, redraw) : bareShelf(shelf));
    fill(byId("causes"), byId("cause-foot"), causes, causeRow, whenEmpty);
  };
  for (const control of controls) control.addEventListener("input", redraw);
  return (chosen) => {
    shelf = chosen;
    redraw();
  };
}

