// What the study and the user require of a design, and how it stands with that.
import { significant } from "#page/numbers.js";
import { state } from "#page/state.js";

/** All that can be limited: the outputs, and then the variables. */
export const quantities = () => [...state.run.outputs, ...state.run.variables];

/** @param {Variable} v */
export const limitable = (v) => !v.choices && !v.given && !v.optional && v.min < v.max;

/** @param {Limit} limit */
export const isSet = ({ min, max }) => min !== undefined || max !== undefined;

export const limited = () => state.limits.some(isSet);

/** A design's value of each quantity. A failure has none for the outputs. @param {Design} d @returns {(number | undefined)[]} */
const valuesOf = (d) => [...state.run.outputs.map((_, k) => d.y[k]), ...d.x];

/** By how much a design breaks the user's limits, as a share of each range. @param {Design} design */
export function excess(design) {
  const ranges = [...state.spans, ...state.run.variables.map((v) => [v.min, v.max])];
  return valuesOf(design).reduce((/** @type {number} */ sum, value, k) => {
    const { min = -Infinity, max = Infinity } = state.limits[k];
    return value === undefined || (min <= value && value <= max) ? sum : sum + Math.max(min - value, value - max) / (ranges[k][1] - ranges[k][0]);
  }, 0);
}

/** @param {Limit} limit */
export const wordsFor = ({ min, max }) => [min === undefined ? "" : `at least ${min}`, max === undefined ? "" : `at most ${max}`].filter(Boolean).join(" and ");

/** Writes an output with more than the wanted digits, if rounding would carry it across a limit. @param {number} value @param {number} k @param {number} digits */
export function faithful(value, k, digits) {
  const bounds = [state.limits[k], state.run.outputs[k] ?? {}].flatMap(({ min, max }) => [min ?? NaN, max ?? NaN]).filter(Number.isFinite);
  const crosses = (/** @type {number} */ shown) => bounds.some((bound) => Math.sign(shown - bound) !== Math.sign(value - bound));
  while (digits < 17 && crosses(Number(value.toPrecision(digits)))) digits++;
  return significant(value, digits);
}

/** Says which constraints and limits a design misses. @param {Design} design */
export function missed(design) {
  return valuesOf(design).flatMap((value, k) => {
    const wanted = /** @type {[Limit, string][]} */ ([[state.run.outputs[k] ?? {}, "the study requires"], [state.limits[k], "you asked for"]]);
    return wanted
      .filter(([{ min = -Infinity, max = Infinity }]) => value !== undefined && (value < min || value > max))
      .map(([limit, by]) => `${quantities()[k].name} is ${faithful(value ?? 0, k, 4)}, but ${by} ${wordsFor(limit)}`);
  });
}

/** The normal distribution function, to 1e-5 (Abramowitz and Stegun, 26.2.16). @param {number} z */
function below(z) {
  const t = 1 / (1 + 0.33267 * Math.abs(z));
  const tail = (Math.exp((-z * z) / 2) / Math.sqrt(2 * Math.PI)) * t * (0.4361836 + t * (-0.1201676 + t * 0.937298));
  return z > 0 ? 1 - tail : tail;
}

/** Notes on an answer that its probability is for the limits as they are now. @param {Design} design @returns {Design} */
export const underLimits = (design) => ({ ...design, under: JSON.stringify(state.limits) });

/** The probability that a design meets the constraints and the present limits. Unless the models have said so, its errors are taken as normal. @param {Design} design */
export function chance(design) {
  if (design.under === JSON.stringify(state.limits)) return design.p;
  return valuesOf(design).reduce((/** @type {number} */ p, value = NaN, k) => {
    /** @type {Limit} */
    const own = design.under === undefined ? {} : (state.run.outputs[k] ?? {}); // otherwise p allows for the constraints
    const min = Math.max(state.limits[k].min ?? -Infinity, own.min ?? -Infinity), max = Math.min(state.limits[k].max ?? Infinity, own.max ?? Infinity);
    const sd = design.sd?.[k];
    return p * (sd ? Math.max(below((max - value) / sd) - below((min - value) / sd), 0) : Number(min <= value && value <= max));
  }, design.under === undefined ? design.p : 1);
}
