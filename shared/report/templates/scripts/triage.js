// Everything that is open, by cause: the same change by the same actor.

/**
 * @typedef {{id: ?string, cause: string, actor: ?string, severity: string, potential: boolean, count: number, accounts: string[],
 *   teams: string[], openedAt: ?string, findings: [string, string][]}} Cause
 */

/** @type {{causes: Cause[], exceptions: Exception[], storeOption: string}} */
const decisions = embedded("decisions");

/** @param {Cause} cause @returns {HTMLElement} */
function causeDetail({ id, count, accounts, teams, findings }) {
  const named = findings.map(([finding, place]) => el("li", "", link(place, `#finding=${finding}`)));
  const accept = `driftfold triage --accept ${id} ${decisions.storeOption} --reason`;
  return el(
    "div",
    "detail",
    el("div", "", el("ul", "", ...named, count > named.length && el("li", "muted", `and ${number(count - named.length)} more`))),
    el("div", "", facts([["Accounts", accounts.join(", ")], ["Teams", teams.join(", ")]])),
    id && el("div", "across", commandView("accept", `${accept} accepted`), commandView("snooze", `${accept} snoozed --until 7d`)),
  );
}

/** @param {Cause} cause @returns {HTMLElement} */
function triageRow(cause) {
  const about = [cause.actor ? `by ${cause.actor}` : "by someone unknown", cause.openedAt && ", opened ", age(cause.openedAt)];
  const summary = [
    badge(cause.severity),
    el("span", "title", cause.cause, el("span", "aside", ...about)),
    cause.potential && badge("info", "potential"),
    el("span", "reach", `${counted(cause.count, "finding")} · ${counted(cause.accounts.length, "account")}`),
  ];
  return opening(summary, () => causeDetail(cause));
}

/** @returns {() => void} */
function startTriage() {
  const { causes } = decisions;
  const searched = searching(byId("triage-search"), (it) => [it.cause, it.actor, it.severity, ...it.teams, ...it.findings.flat()]);
  offer(byId("triage-account"), [...new Set(causes.flatMap((cause) => cause.accounts))].sort());
  offer(byId("triage-team"), [...new Set(causes.flatMap((cause) => cause.teams))].sort());
  offer(byId("triage-severity"), SEVERITIES);
  return () => {
    const [hasWords, { account, team, severity, days }] = [searched(), filters()];
    const shown = causes.filter(
      (cause) =>
        (!account || cause.accounts.includes(account)) &&
        (!team || cause.teams.includes(team)) &&
        (!severity || cause.severity === severity) &&
        (!days || Date.now() - Date.parse(cause.openedAt) > days * 86400000) &&
        hasWords(cause),
    );
    byId("triage-tally").textContent = shown.length ? counted(shown.length, "cause") : "";
    const none = () => emptyState("Nothing is open", el("code", "", "driftfold triage"), " shows the same for the store.");
    fill(byId("triage-rows"), byId("triage-foot"), shown, triageRow, causes.length ? nothingMatches : none);
  };
}

