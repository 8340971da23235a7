// What every section is built from. An account's text only ever becomes a text node.

/** @typedef {Node | string | null | undefined | false} Child */
/** @typedef {{path: string, lines: string[]}} Hunk */

const PAGE_SIZE = 50;
const UNPRINTABLE = /[\u0000-\u001f\u007f-\u009f\u2028-\u202e\u2066-\u2069\ufeff]/g;

/** @param {string} id @returns {any} */
const byId = (id) => document.getElementById(id);

/** @param {string} name @returns {any} */
const embedded = (name) => JSON.parse(byId(`${name}-data`).textContent);

/** Spells out what could hide or reorder the text around it. @param {string} text @returns {string} */
const inert = (text) => text.replace(UNPRINTABLE, (letter) => `\\u{${letter.charCodeAt(0).toString(16)}}`);

/** @param {string} tag @param {string} className @param {...Child} children @returns {any} */
function el(tag, className, ...children) {
  const element = document.createElement(tag);
  if (className) element.className = className;
  for (const child of children) if (child) element.append(typeof child === "string" ? inert(child) : child);
  return element;
}

/** @param {string} label @param {() => void} onClick @param {string} [className] @returns {HTMLButtonElement} */
function button(label, onClick, className = "") {
  return Object.assign(el("button", className, label), { type: "button", onclick: onClick });
}

/** @param {string} tone @param {string} [text] @returns {HTMLElement} */
const badge = (tone, text = tone) => el("span", `badge ${tone}`, text);

/** @param {number} count @returns {string} */
const number = (count) => count.toLocaleString("en");

/** @param {number} count @param {string} noun @returns {string} */
const counted = (count, noun) => `${count ? number(count) : "no"} ${noun}${count === 1 ? "" : "s"}`;

/** As of when the page is looked at, and not of when it was made. @param {HTMLTimeElement} time @returns {HTMLTimeElement} */
function showAge(time) {
  const minutes = Math.max(0, Math.floor((Date.now() - Date.parse(time.dateTime)) / 60000));
  const [count, unit] = minutes < 90 ? [minutes, "min"] : minutes < 2880 ? [minutes / 60, "h"] : [minutes / 1440, "days"];
  time.textContent = minutes === 0 ? "just now" : `${Math.round(count)} ${unit} ago`;
  time.title = time.dateTime;
  return time;
}

/** @param {string | null | undefined} instant @returns {Child} */
const age = (instant) => instant && showAge(Object.assign(el("time", ""), { dateTime: instant }));

/** @param {string} instant @returns {string} */
const exactly = (instant) => `${instant.slice(0, 16).replace("T", " ")} UTC`;

/** On a phone a row is a card, in which each cell needs its column's name. @param {HTMLTableRowElement} row */
function labelCells(row) {
  const headings = row.closest("table").tHead.rows[0].cells;
  for (const cell of row.cells) if (cell.cellIndex > 0 && !cell.matches(".name")) cell.dataset.label = headings[cell.cellIndex].textContent;
}

/**
 * Shows the first items, and more on request, so that a list of any length is drawn at once.
 * @template T
 * @param {HTMLElement} list @param {HTMLElement} foot @param {T[]} items @param {(item: T) => HTMLElement} render
 * @param {() => HTMLElement} [whenEmpty]
 */
function fill(list, foot, items, render, whenEmpty) {
  let shown = 0;
  const more = () => {
    const next = items.slice(shown, shown + (shown ? 4 * PAGE_SIZE : PAGE_SIZE)).map(render);
    list.append(...next);
    if (list.tagName === "TBODY") next.forEach(labelCells);
    // The button is about to go, and the keyboard carries on from the first new item.
    if (shown) next[0].querySelector("summary, input, button, a")?.focus();
    shown += next.length;
    foot.replaceChildren(...(shown < items.length ? [button(`Show more (${number(items.length - shown)} left)`, more)] : []));
  };
  list.replaceChildren();
  more();
  if (!items.length && whenEmpty) foot.append(whenEmpty());
}

/** @param {string} title @param {...Child} advice @returns {HTMLElement} */
const emptyState = (title, ...advice) => el("div", "empty", el("h3", "", title), el("p", "", ...advice));

/** Its body is made when it first opens. @param {Child[]} summary @param {() => Node} body @param {boolean} [isOpen] @returns {HTMLDetailsElement} */
function opening(summary, body, isOpen = false) {
  const row = el("details", "row", el("summary", "", ...summary));
  row.addEventListener("toggle", () => row.append(body()), { once: true });
  row.open = isOpen;
  return row;
}

/** @param {HTMLSelectElement} select @param {Iterable<string>} values @param {(value: string) => string} [label] */
function offer(select, values, label = (value) => value) {
  for (const value of values) if (value) select.append(Object.assign(el("option", "", label(value)), { value }));
}

/**
 * Whether an item has every word that is typed. Each item's text is worked out once.
 * @template {object} T
 * @param {HTMLInputElement} input @param {(item: T) => unknown[]} textsOf @returns {() => (item: T) => boolean}
 */
function searching(input, textsOf) {
  /** @type {Map<T, string>} */
  const known = new Map();
  return () => {
    const words = input.value.toLowerCase().split(/\s+/).filter(Boolean);
    return (item) => {
      if (words.length && !known.has(item)) known.set(item, textsOf(item).join("\n").toLowerCase());
      return words.every((word) => known.get(item).includes(word));
    };
  };
}

/** @param {[string, ...Child[]][]} entries @returns {HTMLElement} */
function facts(entries) {
  const told = entries.filter(([, ...values]) => values.some(Boolean));
  return el("dl", "", ...told.flatMap(([name, ...values]) => [el("dt", "", name), el("dd", "", ...values)]));
}

/** @param {string} before @returns {HTMLElement} */
const legend = (before) => el("h4", "legend", el("span", "tinted removed", `− ${before}`), el("span", "tinted inserted", "+ Live"));

/** @param {Hunk} hunk @param {string} [above] @returns {HTMLElement} */
function hunkView({ path, lines }, above = "") {
  const tone = (line) => ({ "-": "removed", "+": "inserted" })[line[0]] ?? "";
  const place = above + (above && /^[^[]/.test(path) ? "." : "") + path;
  return el("div", "hunk", place && el("div", "path", place), ...lines.map((line) => el("div", tone(line), line)));
}

/** Where the clipboard is refused, the text is left selected. @param {HTMLButtonElement} trigger @param {string} text @param {HTMLElement} shownIn */
async function copy(trigger, text, shownIn) {
  trigger.dataset.label ??= trigger.textContent;
  try {
    await navigator.clipboard.writeText(text);
    trigger.textContent = "Copied";
  } catch {
    shownIn.textContent = text;
    getSelection().selectAllChildren(shownIn);
    trigger.textContent = "Press Ctrl+C";
  }
  byId("announcement").textContent = trigger.textContent;
  setTimeout(() => (trigger.textContent = trigger.dataset.label), 2000);
}

/** @param {string} verb @param {string} line @returns {HTMLElement} */
function commandView(verb, line) {
  const text = el("code", "", line);
  const trigger = button("Copy", () => copy(trigger, inert(line), text));
  trigger.ariaLabel = `Copy the ${verb} command`;
  return el("div", "command", el("span", "muted", verb[0].toUpperCase() + verb.slice(1)), text, trigger);
}

/** @param {?{by?: string, at?: string, until?: string, reason?: string}} decision @returns {[string, Child][]} */
const decisionFacts = (decision) => [
  ["Decided by", decision?.by],
  ["Decided at", decision?.at && exactly(decision.at)],
  ["Until", decision?.until],
  ["Reason", decision?.reason],
];

