// The filters of a view live in the address, so that a reload, Back and a link all bring the view back.

/** @returns {HTMLElement} */
const shownSection = () => document.querySelector("section:not([hidden])");

/** @returns {(HTMLInputElement | HTMLSelectElement)[]} */
const filterControls = () => [...shownSection().querySelectorAll("[data-filter]")];

/** @returns {Record<string, string>} Those that are set. */
const filters = () => Object.fromEntries(filterControls().filter((it) => it.value).map((it) => [it.dataset.filter, it.value]));

/** @param {string} view @param {Record<string, string>} [wanted] @returns {string} */
const address = (view, wanted = {}) => `#${[view, String(new URLSearchParams(wanted))].filter(Boolean).join("?")}`;

/** @param {Child} label @param {string} href @returns {HTMLAnchorElement} */
const link = (label, href) => Object.assign(el("a", "", label), { href });

/** @param {URLSearchParams} wanted */
function fillControls(wanted) {
  for (const control of filterControls()) {
    const value = wanted.get(control.dataset.filter) ?? "";
    control.value = value;
    // A list must show a filter that is applied, even one that fits nothing here.
    if (control.value !== value && control.options) offer(control, [value]);
    control.value = value;
  }
}

/** Sets one filter as if it had been typed. @param {string} name @param {string} value */
function setFilter(name, value) {
  const control = filterControls().find((it) => it.dataset.filter === name);
  control.value = value;
  control.dispatchEvent(new Event("input"));
}

function clearFilters() {
  const [first] = filterControls();
  fillControls(new URLSearchParams());
  setFilter(first.dataset.filter, "");
  first.focus();
}

/** Spells out the filters that have no control of their own. */
function showFilters() {
  const [clear, unseen] = [".clear", ".applied"].map((name) => shownSection().querySelector(name));
  if (!clear) return;
  const hidden = filterControls().filter((it) => it.type === "hidden" && it.value);
  unseen.replaceChildren(...hidden.map((it) => badge("tool", `${it.dataset.filter}: ${it.value}`)));
  clear.hidden = !Object.keys(filters()).length;
}

/** @returns {HTMLElement} */
const nothingMatches = () => emptyState("Nothing matches these filters", "Clear them to see the rest.");

