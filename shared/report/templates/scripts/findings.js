// The findings of the stacks, grouped by cause.

/**
 * @typedef {{name: string, source: string, account: string, region: string, standing: string, checkedAt: ?string, compared: [number, number],
 *   open: number, tool: ?string, code: ?string, note: ?string, commands: ?Record<string, string>}} Stack
 * @typedef {{stack: number, id: string, shelf: string, tier: string, severity: string, cause: string, label: string, type: string,
 *   physicalId: ?string, notes: string[], hunks: Hunk[], openedAt: ?string, history: [string, string][], verbs: string[], option: string,
 *   summary: ?string, decision: ?object,
 *   changedBy: ?{actor: ?string, action: ?string, time: ?string, confidence: string, note?: string}}} Finding
 */

/** @type {{stacks: Stack[], findings: Finding[]}} */
const { stacks, findings } = embedded("findings");
const SEVERITIES = ["high", "medium", "low", "info"];
const TIERS = {
  deleted: "gone from AWS",
  added: "in no code",
  declared: "differs from the template",
  undeclared: "differs from the baseline",
  potential: "no baseline says whether it is intended",
  skipped: "not read",
  readGap: "cannot be read back",
  unresolved: "cannot be compared",
};
const SHELVES = { findings: "open", gaps: "gap", ignored: "ignored" };
const BEFORE = { declared: "Template", undeclared: "Baseline", added: "Baseline", deleted: "Template" };

/** @param {Finding} finding @returns {string} */
const shelfOf = ({ shelf }) => (shelf === "confirmed" || shelf === "potential" ? "open" : shelf);

/** @param {Finding} finding @returns {number} */
const urgency = ({ severity, shelf }) => 2 * SEVERITIES.indexOf(severity) + Number(shelf === "potential");

/** @param {Finding} finding @returns {Child[]} */
function changedBy({ changedBy: by, shelf }) {
  if (shelf === "gap") return [];
  if (!by) return [el("span", "muted", "Not looked up; try driftfold check --who")];
  if (!by.actor) return [el("span", "muted", `Not known: ${by.note ?? "CloudTrail has no call that fits"}`)];
  return [el("strong", "", by.actor), ` with ${by.action} at ${exactly(by.time ?? "")} (${by.confidence})`];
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
    ...decisionFacts(finding.decision),
    ["Fix it in", verbs.length > 0 && stack.code],
    ["Link", finding.id && link(finding.id, `#finding=${finding.id}`)],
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
    el("span", "title", finding.label, finding.summary && el("span", "aside", finding.summary)),
    finding.shelf === "potential" && badge("info", "potential"),
    el("span", "reach", [name, account, region].filter(Boolean).join(" · ")),
  ];
  return opening(summary, () => findingDetail(finding), isOpen);
}

/** @param {Finding[]} alike The most urgent first. @param {boolean} isOpen @returns {HTMLElement} */
function causeRow(alike, isOpen) {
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
    el("span", "title", first.cause, el("span", "aside", tiers.map((tier) => TIERS[tier]).join(" · "))),
    el("span", "reach", reach.filter(Boolean).join(" · ")),
  ];
  return opening(summary, () => {
    const [list, foot] = [el("div", ""), el("div", "foot")];
    fill(list, foot, alike, (finding) => findingRow(finding, finding === first));
    return el("div", "", list, foot);
  }, isOpen);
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

/** @param {Finding} finding @returns {unknown[]} */
function findingTexts({ stack, cause, summary, label, type, physicalId, id, severity, tier, notes, hunks, changedBy: by }) {
  const { name, account, region, tool, source } = stacks[stack];
  const lines = hunks.flatMap((hunk) => [hunk.path, ...hunk.lines]);
  return [cause, summary, label, type, physicalId, id, severity, TIERS[tier], name, account, region, tool ?? source, by?.actor, by?.action, ...notes, ...lines];
}

/** @returns {(view: string) => void} Draws a shelf. */
function startFindings() {
  const sorted = [...findings].sort((one, other) => urgency(one) - urgency(other));
  const searched = searching(byId("finding-search"), findingTexts);
  offer(byId("finding-account"), [...new Set(stacks.map((stack) => stack.account))].sort());
  offer(byId("finding-severity"), SEVERITIES);
  offer(byId("finding-tier"), Object.keys(TIERS), (tier) => TIERS[tier]);
  return (view) => {
    const [shelf, hasWords, wanted] = [SHELVES[view], searched(), filters()];
    const fitting = sorted.filter((finding) => {
      const { name, account, region } = stacks[finding.stack];
      const own = { stack: name, account, region, severity: finding.severity, finding: finding.id };
      const hasTier = !wanted.tier || finding.tier === wanted.tier || finding.shelf === wanted.tier;
      return hasTier && Object.keys(own).every((key) => !wanted[key] || wanted[key] === own[key]) && hasWords(finding);
    });
    for (const tab of document.querySelectorAll("[data-view]")) {
      tab.lastElementChild.textContent = number(fitting.filter((it) => shelfOf(it) === SHELVES[tab.dataset.view]).length);
      tab.ariaCurrent = tab.dataset.view === view ? "true" : null;
      tab.href = address(tab.dataset.view, wanted);
    }
    const shown = fitting.filter((finding) => shelfOf(finding) === shelf);
    const causes = byCause(shown);
    byId("finding-tally").textContent = shown.length ? `${counted(shown.length, "finding")} with ${counted(causes.length, "cause")}` : "";
    const whenEmpty = () => {
      if (wanted.finding) return emptyState("That finding is not on this page", "It is resolved, or newer than the page.");
      return Object.keys(wanted).length ? nothingMatches() : bareShelf(shelf);
    };
    fill(byId("causes"), byId("cause-foot"), causes, (alike) => causeRow(alike, Boolean(wanted.finding)), whenEmpty);
  };
}

