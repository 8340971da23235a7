// Which section is shown. Each is set up when it is first opened.

const STARTS = { overview: startStacks, findings: startFindings, terraform: startTerraform, ecs: startEcs };
const SHELVES = new Map([["findings", "open"], ["gaps", "gap"], ["ignored", "ignored"]]);
/** @type {Map<string, ((shelf: string) => void) | void>} */
const started = new Map();

function navigate() {
  const wanted = location.hash.slice(1);
  const section = SHELVES.has(wanted) ? "findings" : Object.hasOwn(STARTS, wanted) ? wanted : "overview";
  const wasHidden = byId(`${section}-section`).hidden;
  for (const name of Object.keys(STARTS)) byId(`${name}-section`).hidden = name !== section;
  for (const link of document.querySelectorAll("nav a")) link.ariaCurrent = link.hash === `#${section}` ? "page" : null;
  if (!started.has(section)) started.set(section, STARTS[section]());
  started.get(section)?.(SHELVES.get(wanted));
  if (wasHidden) scrollTo(0, 0);
}

const showAges = () => document.querySelectorAll("time").forEach(showAge);
showAges();
setInterval(showAges, 60000);
addEventListener("hashchange", navigate);
navigate();
