// Which section is shown. Each is set up when it is first opened.

const STARTS = { overview: startStacks, triage: startTriage, findings: startFindings, exceptions: startExceptions, terraform: startTerraform, ecs: startEcs };
/** @type {Map<string, ((view: string) => void) | void>} */
const draws = new Map();
let shownView = "";

/** @param {string} id @returns {string} */
function viewOfFinding(id) {
  const finding = findings.find((it) => it.id === id);
  if (finding) return Object.keys(SHELVES).find((view) => SHELVES[view] === shelfOf(finding));
  return byId("terraform-data").textContent.includes(JSON.stringify(id)) ? "terraform" : "findings";
}

/** An alert links to `#finding=ID`. @returns {[string, URLSearchParams]} */
function wantedView() {
  const [, name, query] = location.hash.match(/^#?([^?]*)\??(.*)/);
  const short = new URLSearchParams(name);
  if (short.get("finding")) return [viewOfFinding(short.get("finding")), short];
  return [Object.hasOwn(SHELVES, name) || Object.hasOwn(STARTS, name) ? name : "overview", new URLSearchParams(query)];
}

/** @param {string} view @returns {string} */
const sectionOf = (view) => (Object.hasOwn(SHELVES, view) ? "findings" : view);

function draw() {
  showFilters();
  draws.get(sectionOf(shownView))?.(shownView);
}

function navigate() {
  const [view, wanted] = wantedView();
  const section = sectionOf(view);
  const wasHidden = byId(`${section}-section`).hidden;
  // A dialog that is hidden with its section would still block the page.
  document.querySelector("dialog[open]")?.close();
  for (const name of Object.keys(STARTS)) byId(`${name}-section`).hidden = name !== section;
  for (const tab of document.querySelectorAll("nav a")) tab.ariaCurrent = tab.hash === `#${section}` ? "page" : null;
  if (!draws.has(section)) draws.set(section, STARTS[section]());
  shownView = view;
  fillControls(wanted);
  draw();
  if (wasHidden) scrollTo(0, 0);
}

for (const control of document.querySelectorAll("[data-filter]")) {
  control.addEventListener("input", () => {
    history.replaceState(null, "", address(shownView, filters()));
    draw();
  });
}
for (const clear of document.querySelectorAll(".clear")) clear.addEventListener("click", clearFilters);
document.querySelectorAll("tbody tr").forEach(labelCells);
const showAges = () => document.querySelectorAll("time").forEach(showAge);
showAges();
setInterval(showAges, 60000);
addEventListener("hashchange", navigate);
navigate();
