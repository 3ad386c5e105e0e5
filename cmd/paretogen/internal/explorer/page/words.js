// Designs and requests, in a manager's words.
import { el } from "#page/dom.js";
import { faithful, isSet, quantities, wordsFor } from "#page/limits.js";
import { digitsFor, format, significant } from "#page/numbers.js";
import { objectivesOf, state } from "#page/state.js";

/** @param {string} text */
export const sentence = (text) => (text ? `${text[0].toUpperCase()}${text.slice(1).replace(/\.$/, "")}.` : "");

export const tested = () => (state.run.byHand ? "measured" : "simulated");

/** @param {number} p */
export const percent = (p) => `${p > 0.99 && p < 1 ? "over 99" : Math.floor(100 * p)}%`;

/** @param {Design} design */
export const retracted = (design) => state.run.aside.includes(design.id);

/** @param {Design} design */
export function sourceOf(design) {
  if (design.kind === "predicted") return "Predicted";
  return `${retracted(design) ? "Retracted: evaluation" : "Evaluation"} ${design.id}${design.once ? ", one measurement" : state.run.noisy ? ", estimated" : ""}`;
}

/** An output's value, with two standard deviations. It has as many digits as those call for, or as the deviations of another design do. @param {Design} design @param {number} k @param {Design} beside */
export function valueOf(design, k, beside = design) {
  const y = design.y[k], sd = design.sd?.[k], finest = sd || beside.sd?.[k];
  const digits = finest && y ? Math.min(Math.floor(Math.log10(Math.abs(y))) - Math.floor(Math.log10(2 * finest)) + 1, 8) : 4;
  const shown = faithful(y, k, digitsFor(y, state.spans[k], Math.max(digits, 2)));
  return el("span", { className: "value" }, el("b", {}, shown), sd ? el("small", {}, ` ± ${significant(2 * sd, 2)}`) : "");
}

/** Names a design by its objectives. @param {(number | null)[]} values */
const listed = (values) => values.flatMap((y, k) => (y === null ? [] : `${state.run.outputs[k].name} ${format(y, state.spans[k])}`)).join(", ");

/** @param {Design} design */
export const nameOf = (design) => listed(objectivesOf(design));

/** @param {Wish} wish */
function aimOf({ near, stay, best, own }) {
  if (own) return "A design of your own";
  if (near) return stay ? "As near as can be to the design that you had" : `As near as can be to ${listed(near)}`;
  const { name, maximize, target } = state.run.outputs[best ?? 0];
  if (best === undefined && state.run.objectives > 1) return "A balanced compromise";
  return target === undefined ? `The ${maximize ? "highest" : "lowest"} ${name}` : `The ${name} nearest to ${target}`;
}

/** What the chosen design answers. */
export function request() {
  const { wish, limits, run } = state, front = run.counts.front ?? 0;
  if (!wish && front === 0) return "The design that comes closest to meeting the constraints.";
  if (!wish) return run.objectives === 1 || front < 3 ? "A suggested start: the best design so far." : "A suggested start: a balanced compromise.";
  const bounds = limits.flatMap((limit, k) => (isSet(limit) ? `${quantities()[k].name} ${wordsFor(limit)}` : []));
  return `${aimOf(wish)}${bounds.length > 0 ? `, with ${bounds.join(", and ")}` : ""}.`;
}

const sources = new Map(Object.entries({
  "First sample": ["initial"], "Designs that you gave": ["start"], "Earlier results": ["imported"], "Checks of answers": ["verify"],
  "Mixing good designs": ["sbx", "de", "genome"], "Changing good designs": ["mutation", "jump", "branch"], "Chance": ["random"],
  "Learned models": ["anchor", "invgp", "invtgp", "invrbf", "dae", "walkpull"], "Looking around": ["probe"], "Repeats": ["repeat", "control", "recheck"],
}).flatMap(([words, operators]) => operators.map((operator) => [operator, words])));

/** @param {string} operator */
export const originOf = (operator) => sources.get(operator) ?? operator.replace(/^prior(:|$)/, "Advice$1 ");
