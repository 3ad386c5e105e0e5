// Designs and requests, in a manager's words.
import { el } from "#page/dom.js";
import { faithful, quantities, wordsFor } from "#page/limits.js";
import { digitsFor, format, significant, withUnit, written } from "#page/numbers.js";
import { conditioned, isSet, objectivesOf, state } from "#page/state.js";

/** @param {string} text */
export const sentence = (text) => (text ? `${text[0].toUpperCase()}${text.slice(1).replace(/\.$/, "")}.` : "");

export const tested = () => (state.run.byHand ? "measured" : "simulated");

/** @param {number} p */
export const percent = (p) => `${p > 0.99 && p < 1 ? "over 99" : Math.floor(100 * p)}%`;

/** @param {Design} design */
export function sourceOf(design) {
  if (design.y.length === 0) return "No values";
  if (design.kind === "predicted") return "Predicted";
  return `${design.id === state.run.baseline?.id ? "The baseline: evaluation" : "Evaluation"} ${design.id}${state.run.noisy ? ", estimated" : ""}`;
}

/** The value of variable j in a design, without its unit. Unless it is exact, it has a few digits more than the variable's range calls for. @param {Design} design @param {number} j */
export function settingOf(design, j, exact = state.everyDigit) {
  const v = state.run.variables[j], x = design.x[j];
  if (design.absent?.includes(j)) return "none";
  if (v.choices) return v.choices[x];
  return exact || v.whole || v.values || v.step ? written(x) : faithful(x, state.run.outputs.length + j, 2 + digitsFor(x, [v.min, v.max, v.log]));
}

/** @param {Design} design @param {number} j */
export const settingWithUnit = (design, j, exact = state.everyDigit) =>
  (design.absent?.includes(j) ? "none" : withUnit(settingOf(design, j, exact), state.run.variables[j]));

/** An output's value, with two standard deviations. It has as many digits as those call for, or as the deviations of another design do. @param {Design | InCase} design @param {number} k @param {Design | InCase} beside */
export function valueOf(design, k, beside = design, unit = state.run.outputs[k].unit) {
  const y = design.y[k], sd = design.sd?.[k], finest = sd || beside.sd?.[k];
  if (typeof y !== "number") return el("span", { className: "value" }, "–");
  const digits = finest && y ? Math.min(Math.floor(Math.log10(Math.abs(y))) - Math.floor(Math.log10(2 * finest)) + 1, 8) : 4;
  const shown = faithful(y, k, digitsFor(y, state.spans[k], Math.max(digits, 2)));
  // The deviation has the value's power of ten, so that the two can be compared.
  const power = shown.split("e")[1] ?? "", range = Number(((2 * (sd ?? 0)) / 10 ** Number(power)).toPrecision(2));
  const spread = range >= 1e-6 && range < 1e6 ? `${range}${power && `e${power}`}` : significant(2 * (sd ?? 0), 2);
  return el("span", { className: "value" }, el("b", {}, shown), el("small", {}, withUnit(sd ? ` ± ${spread}` : "", { unit })));
}

/** Names a design by its objectives. @param {(number | null)[]} values */
const listed = (values) => values.flatMap((y, k) => (y === null ? [] : `${state.run.outputs[k].name} ${withUnit(format(y, state.spans[k]), state.run.outputs[k])}`)).join(", ");

/** @param {Design} design */
export const nameOf = (design) => listed(objectivesOf(design));

/** @param {Wish} wish */
function aimOf({ near, stay, best, own }) {
  if (own) return "A design of your own";
  if (near) return stay ? "As near as can be to the design that you had" : `As near as can be to ${listed(near)}`;
  const objective = state.run.outputs[best ?? 0], { name, maximize, target } = objective;
  if (best === undefined && state.run.objectives > 1) return "A balanced compromise";
  return target === undefined ? `The ${maximize ? "highest" : "lowest"} ${name}` : `The ${name} nearest to ${withUnit(written(target), objective)}`;
}

/** What the chosen design answers. One that is left over from other conditions answers nothing. @param {Design} choice */
export function request(choice) {
  const { wish, limits, run, offer } = state, front = run.counts.front ?? 0;
  const others = run.variables.flatMap((v, j) => (v.given && choice.x[j] !== state.given[j] ? `${v.name} ${settingWithUnit(choice, j)}` : []));
  if (others.length > 0) return `A design under other conditions: ${others.join(", ")}.`;
  if (!wish && !conditioned() && front === 0) return "The design that comes closest to meeting the constraints.";
  if (!wish && !conditioned() && (run.objectives === 1 || front === 1)) return "A suggested start: the best design so far.";
  const bounds = limits.flatMap((limit, k) => (isSet(limit) ? `${quantities()[k].name} ${wordsFor(limit, quantities()[k])}` : []));
  const aim = `${aimOf(wish ?? {})}${bounds.length > 0 ? `, with ${bounds.join(", and ")}` : ""}.`;
  const preface = !wish ? "A suggested start: " : offer ? "Before the latest results: " : "";
  return preface ? `${preface}${aim[0].toLowerCase()}${aim.slice(1)}` : aim;
}

const sources = new Map(Object.entries({
  "First sample": ["initial"], "Designs that you gave": ["start"], "The baseline": ["baseline"], "Completing designs": ["complete"], "Earlier results": ["imported"], "Checks of answers": ["verify"],
  "Mixing good designs": ["sbx", "de", "genome"], "Changing good designs": ["mutation", "jump", "branch"], "Chance": ["random"],
  "Learned models": ["anchor", "invgp", "invtgp", "invrbf", "dae", "walkpull"], "Looking around": ["probe"], "Repeats": ["repeat", "control", "recheck", "finer"],
}).flatMap(([words, operators]) => operators.map((operator) => [operator, words])));

/** @param {string} operator */
export const originOf = (operator) => sources.get(operator) ?? operator.replace(/^prior(:|$)/, "Advice$1 ");
