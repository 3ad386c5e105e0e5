// What the study and the user require of a design, and how it stands with that.
import { significant, withUnit, written } from "#page/numbers.js";
import { isSet, state } from "#page/state.js";

/** All that can be limited: the outputs, and then the variables. */
export const quantities = () => [...state.run.outputs, ...state.run.variables];

/** @param {Variable} v */
export const limitable = (v) => !v.given && !v.optional && v.min < v.max;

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

/** @param {Variable | Output} quantity */
export const choicesOf = (quantity) => ("choices" in quantity ? quantity.choices : undefined);

/** A limit with more digits than anyone types was taken from a result. @param {number} end */
const typed = (end) => Number(end.toPrecision(12)) === end;

/** A limit keeps the digits that were typed, and otherwise these. */
const limitDigits = 6;

/** @param {number} end */
const short = (end) => (typed(end) ? written(end) : significant(end, limitDigits));

/** @param {Limit} limit @param {Variable | Output} quantity */
export function wordsFor({ min, max }, quantity) {
  const side = (/** @type {string} */ words, /** @type {number | undefined} */ end) => (end === undefined ? [] : `${words} ${withUnit(short(end), quantity)}`);
  return choicesOf(quantity)?.slice(min, (max ?? Infinity) + 1).join(" or ") ?? [side("at least", min), side("at most", max)].flat().join(" and ");
}

/** Writes an output with more than the wanted digits, if rounding would carry it across a limit. @param {number} value @param {number} k @param {number} digits */
export function faithful(value, k, digits) {
  const limits = [state.limits[k], state.run.outputs[k] ?? {}];
  // The result that a limit was taken from is rounded with it.
  if (!typed(value) && limits.some(({ min, max }) => value === min || value === max)) return significant(value, Math.max(digits, limitDigits));
  const crosses = (/** @type {number} */ shown) => limits.some(({ min = -Infinity, max = Infinity }) => shown < min !== value < min || shown > max !== value > max);
  while (digits < 17 && crosses(Number(value.toPrecision(digits)))) digits++;
  return significant(value, digits);
}

/** The limits that a value of a quantity breaks, and whose they are. In one case, the user's on an objective do not apply. @param {number} value @param {number} k */
export function brokenBy(value, k, inOneCase = false) {
  const wanted = /** @type {[Limit, string][]} */ ([[state.run.outputs[k] ?? {}, "the study requires"], [state.limits[k], "you asked for"]]);
  return wanted.slice(0, inOneCase && k < state.run.objectives ? 1 : 2).filter(([{ min = -Infinity, max = Infinity }]) => value < min || value > max);
}

/** Says which constraints and limits a design misses. Where its own value misses none, that of a case may. @param {Design} design */
export function missed(design) {
  return valuesOf(design).flatMap((overall, k) => {
    const quantity = quantities()[k];
    const words = (/** @type {number} */ value, /** @type {string} */ where) => brokenBy(value, k, where !== "")
      .map(([limit, by]) => `${quantity.name} is ${choicesOf(quantity)?.[value] ?? withUnit(faithful(value, k, 4), quantity)}${where}, but ${by} ${wordsFor(limit, quantity)}`);
    return [words(overall ?? NaN, ""), ...(design.detail?.cases ?? []).map((own) => words(own.y[k] ?? NaN, ` in ${own.name}`))].find((faults) => faults.length > 0) ?? [];
  });
}
