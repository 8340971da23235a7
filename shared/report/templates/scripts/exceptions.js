// The ignore rules and recorded values.

/**
 * @typedef {{id: string, kind: string, stack: ?string, account: ?string, region: ?string, path: string, by: ?string, at: ?string,
 *   reason?: string, until?: string, matches: ?number, flags: string[],
 *   hides: {id: string, label: string, stack: {name: string, account: string}}[]}} Exception
 */

const FLAGS = { expired: "expired", unused: "unused", tooWide: "too wide" };
const KINDS = { ignore: "ignore rule", record: "recorded value" };

/** @param {Exception} exception @returns {HTMLElement} */
function exceptionDetail(exception) {
  const hidden = exception.hides.map(({ id, label, stack }) => el("li", "", link(`${stack.account} ${stack.name} ${label}`, `#finding=${id}`)));
  const command = (option) => `driftfold exceptions ${option} ${decisions.storeOption}`;
  return el(
    "div",
    "detail",
    el("div", "", facts([["Kind", KINDS[exception.kind]], ...decisionFacts(exception)])),
    el("div", "", hidden.length > 0 && el("h4", "", "It hides"), el("ul", "", ...hidden)),
    el(
      "div",
      "across",
      commandView("remove", command(`--remove ${exception.id}`)),
      exception.until && commandView("renew", command(`--renew ${exception.id} --until 30d`)),
    ),
  );
}

/** @param {Exception} exception @returns {HTMLElement} */
function exceptionRow(exception) {
  const { path, stack, account, region, reason, matches, flags } = exception;
  const scope = [stack, account, region].filter(Boolean).join(" · ") || "everywhere";
  const summary = [
    el("span", "title", path, el("span", "aside", [scope, reason].filter(Boolean).join(": "))),
    ...flags.map((flag) => badge("medium", FLAGS[flag])),
    el("span", "reach", matches === null ? "not looked at" : `hides ${counted(matches, "finding")}`),
  ];
  return opening(summary, () => exceptionDetail(exception));
}

/** @returns {() => void} */
function startExceptions() {
  const sorted = [...decisions.exceptions].sort((one, other) => other.flags.length - one.flags.length);
  const searched = searching(byId("exception-search"), (it) => [it.id, it.path, it.stack, it.account, it.region, it.by, it.reason]);
  offer(byId("exception-kind"), Object.keys(KINDS), (kind) => KINDS[kind]);
  offer(byId("exception-flag"), Object.keys(FLAGS), (flag) => FLAGS[flag]);
  return () => {
    const [hasWords, { kind, flag }] = [searched(), filters()];
    const shown = sorted.filter((it) => (!kind || it.kind === kind) && (!flag || it.flags.includes(flag)) && hasWords(it));
    byId("exception-tally").textContent = shown.length ? counted(shown.length, "exception") : "";
    const none = () => emptyState("There is no exception", el("code", "", "driftfold ignore"), " and ", el("code", "", "record"), " make them.");
    fill(byId("exception-rows"), byId("exception-foot"), shown, exceptionRow, sorted.length ? nothingMatches : none);
  };
}

