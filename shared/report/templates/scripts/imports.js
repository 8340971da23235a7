// The dialog of import blocks. The CLI has written every piece, and they are joined here as `import_blocks` joins them.

/**
 * @typedef {{blocks?: [string, string], withRegion?: [string, string], variables?: string, lacking?: string,
 *   reason?: string, comment?: string}} Piece
 * @typedef {{id: string, type: string, account: string, region: string, status: string, address?: string, label?: string,
 *   matchedAs?: string, ignored?: boolean, driftUnknown?: boolean, notCompared?: string[], stack?: string, note?: string,
 *   findings?: string[], ignoredBy?: {note: string}[], owner?: string, ownerSource?: string, firstSeen?: string, piece?: Piece, partOf?: number,
 *   changes?: {path: string, severity: string, ignored: boolean, hunks: Hunk[]}[]}} Resource
 * @typedef {{rows: Resource[], headings: Record<string, Record<string, string>>,
 *   gaps: {account: string, region?: string, type?: string, detail: string}[]}} Reconciled
 */

/** A browser takes seconds to lay out more. Copy and Download always have it all. */
const LONGEST_PREVIEW = 200000;

/** @param {Resource[]} chosen Of one account. @param {Record<string, string>} headings @returns {string} */
function importDocument(chosen, headings) {
  const written = chosen.filter((row) => row.piece.blocks);
  const regions = [...new Set(written.map((row) => row.region))].filter((region) => region !== "global");
  const blocks = written.map(({ piece }) => (regions.length > 1 && piece.withRegion) || piece.blocks);
  const parts = [
    blocks.map(([block]) => block),
    blocks.map(([, stanza]) => stanza),
    written.map(({ piece }) => piece.variables),
    chosen.map(({ piece }) => piece.comment ?? "").join(""),
  ];
  const heading = written.length ? headings[regions.length > 1 ? "*" : (regions[0] ?? "")] : "";
  return heading + parts.flat().filter(Boolean).join("\n");
}

/** @param {Resource[]} chosen @param {number} accounts @returns {string} */
function importSummary(chosen, accounts) {
  const count = (field) => chosen.filter(({ piece }) => piece[field]).length;
  return [
    `${counted(count("blocks"), "resource")} to import.`,
    count("comment") && `${number(count("comment"))} left out, with the reason at the end.`,
    count("lacking") && `${number(count("lacking"))} with a setting to add by hand.`,
    accounts > 1 && `The selection spans ${accounts} accounts, and each has its own document.`,
  ].filter(Boolean).join(" ");
}

/** @param {Reconciled} reconciled @param {Set<Resource>} selected */
function openImports({ rows, headings }, selected) {
  const chosen = rows.filter((row) => selected.has(row) || (row.piece && selected.has(rows[row.partOf])));
  const [picker, preview, accounts] = [byId("imports-account"), byId("imports-text"), new Set(chosen.map((row) => row.account))];
  let text = "";
  picker.replaceChildren();
  offer(picker, accounts);
  picker.hidden = accounts.size < 2;
  picker.oninput = () => {
    const own = chosen.filter((row) => row.account === picker.value);
    text = importDocument(own, headings[picker.value]);
    const isLong = text.length > LONGEST_PREVIEW;
    preview.textContent = isLong ? `${text.slice(0, LONGEST_PREVIEW)}\n… Copy or download it to see the rest.` : text;
    byId("imports-summary").textContent = importSummary(own, accounts.size);
  };
  picker.oninput();
  byId("imports-copy").onclick = () => copy(byId("imports-copy"), text, preview);
  byId("imports-download").onclick = () => {
    const href = URL.createObjectURL(new Blob([text], { type: "application/octet-stream" }));
    Object.assign(el("a", ""), { href, download: "imports.tf" }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60000);
  };
  byId("imports-close").onclick = () => byId("imports").close();
  byId("imports").showModal();
}

