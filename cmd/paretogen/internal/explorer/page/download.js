// Designs as files, with the columns that `paretogen query` prints, and whatever else the page says of them.
import { el } from "#page/dom.js";
import { missed } from "#page/limits.js";
import { state } from "#page/state.js";

/** @typedef {string | number | null} Cell */

/** @param {{label?: string, design: Design}} entry @param {boolean} faulted whether any design of the file misses a limit */
function cellsOf({ label, design }, faulted) {
  const { variables, outputs } = state.run, known = design.y.length > 0;
  /** @type {Map<string, Cell>} */
  const cells = new Map(variables.map((v, j) => [v.name, design.absent?.includes(j) ? null : v.choices ? v.choices[design.x[j]] : design.x[j]]));
  /** A column of paretogen's gives way to a user's of the same name. @param {string} name @param {Cell} value */
  const add = (name, value) => {
    while (cells.has(name) || outputs.some((output) => output.name === name)) name += "_";
    cells.set(name, value);
  };
  outputs.forEach(({ name }, k) => {
    cells.set(name, design.y[k] ?? null);
    add(`${name}_sd`, known ? (design.sd?.[k] ?? 0) : null);
  });
  add("p_feasible", known ? design.p : null);
  if (state.tolerances.some(Boolean)) add("p_within", design.within ?? null);
  add("source", !known ? null : design.kind === "predicted" ? "predicted" : "evaluated");
  add("id", design.id || null);
  if (state.run.noisy) add("values", "estimated means");
  if (faulted) add("not_met", missed(design).join("; "));
  if (label) add("pin", label);
  return cells;
}

/** An apostrophe keeps a spreadsheet from reading text as a formula, also after a semicolon. @param {Cell} cell */
function csvField(cell) {
  const text = String(cell ?? "");
  if (/^[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d+)?$/i.test(text)) return text;
  const guarded = text.replace(/(^|;)('*[\s"]*[=+\-@])/g, "$1'$2");
  return /[",\r\n]|^\s/.test(guarded) ? `"${guarded.replaceAll('"', '""')}"` : guarded;
}

/** @param {string} name @param {"csv" | "json"} type @param {{label?: string, design: Design}[]} entries */
export function download(name, type, entries) {
  const rows = entries.map((entry) => cellsOf(entry, entries.some(({ design }) => missed(design).length > 0)));
  const content = type === "json"
    ? JSON.stringify(rows.map((cells) => Object.fromEntries(cells)), null, 2)
    : [rows[0].keys(), ...rows.map((cells) => cells.values())].map((cells) => [...cells].map(csvField).join(",")).join("\n");
  const href = URL.createObjectURL(new Blob([content, "\n"], { type: type === "json" ? "application/json" : "text/csv" }));
  el("a", { href, download: `${name}.${type}` }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
