// Numbers as people read and type them, and their places on an axis.

/** Every digit of x. A very small or large one has a power of a thousand, as engineers read it. @param {number} x */
export function written(x) {
  const size = Math.abs(x);
  if (!(size > 0 && size < Infinity) || (size >= 1e-3 && size < 1e6)) return String(x);
  const [mantissa, exponent] = size.toExponential().split("e"), power = 3 * Math.floor(Number(exponent) / 3), whole = Number(exponent) - power + 1;
  const digits = mantissa.replace(".", "").padEnd(whole, "0");
  return `${x < 0 ? "-" : ""}${digits.slice(0, whole)}${digits.length > whole ? "." : ""}${digits.slice(whole)}e${power}`;
}

/** @param {number} x @param {number} digits */
export const significant = (x, digits) => written(Number(x.toPrecision(digits)));

/** Three digits of a difference. It has a power of ten only if the value that it is read beside has one. @param {number} x @param {number} beside */
export const difference = (x, beside) =>
  (written(beside).includes("e") ? significant(x, 3) : x.toLocaleString("en-GB", { maximumSignificantDigits: 3, useGrouping: false }));

/** @param {string} number @param {{unit: string}} quantity */
export const withUnit = (number, { unit }) => (unit ? `${number}\u00a0${unit}` : number);

/** A name with its unit and a remark, for an axis or a column. @param {{name: string, unit: string}} quantity */
export const titleOf = ({ name, unit }, remark = "") => (unit || remark ? `${name} (${[unit, remark].filter(Boolean).join(", ")})` : name);

/** The digits of x that tell apart the values of a span, and no fewer than the least. @param {number} x @param {Span} span */
export function digitsFor(x, [low, high, byRatios], leastDigits = 3) {
  if (x === 0 || (byRatios && Math.abs(Math.log10(high / low)) >= 1)) return Math.max(leastDigits, 3);
  const width = Math.abs(high - low) || Math.abs(x);
  return Math.min(Math.max(Math.floor(Math.log10(Math.abs(x))) - Math.floor(Math.log10(width / 3)) + 3, leastDigits), 15);
}

/** Writes x for an axis over a span. @param {number} x @param {Span} span */
export function format(x, span, leastDigits = 3) {
  const digits = digitsFor(x, span, leastDigits);
  return digits < 1 || (!span[2] && Math.abs(x) < Math.abs(span[1] - span[0]) * 1e-9) ? "0" : significant(x, digits);
}

/** @param {number} n @param {string} noun */
export const counted = (n, noun) => `${n.toLocaleString("en-GB")} ${noun}${n === 1 ? "" : "s"}`;

/** Returns undefined for an empty text and NaN for any but a plain number. @param {string} text */
export function parse(text) {
  const plain = text.trim().replace("\u2212", "-");
  if (plain === "") return undefined;
  return /^[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d+)?$/i.test(plain) && Number.isFinite(Number(plain)) ? Number(plain) : NaN;
}

/** @param {number[]} values @returns {Span} */
export const extent = (values) => [values.reduce((a, b) => Math.min(a, b), Infinity), values.reduce((a, b) => Math.max(a, b), -Infinity)];

/** @param {Span} span @param {number} by a share of its width @returns {Span} */
export const widen = (span, by) => [along(-by, span), along(1 + by, span), span[2]];

/** @param {Span} span @returns {Span} */
export const reversed = ([low, high, byRatios]) => [high, low, byRatios];

/** How far along a span x is, from 0 to 1. @param {number} x @param {Span} span */
export function share(x, [low, high, byRatios]) {
  if (high === low) return 0.5;
  return byRatios ? Math.log(Math.max(x / low, Number.MIN_VALUE)) / Math.log(high / low) : (x - low) / (high - low);
}

/** The reverse of share. @param {number} t @param {Span} span */
export const along = (t, [low, high, byRatios]) => (byRatios ? low * (high / low) ** t : low * (1 - t) + high * t);

/** Round values within a span, about count of them. @param {Span} span @param {number} count */
export function ticks(span, count) {
  const [low, high] = extent([span[0], span[1]]);
  if (span[2] && Math.abs(Math.log10(high / low)) >= 1) {
    const [first, last] = extent([low, high].map((x) => Math.floor(Math.log10(Math.abs(x)))));
    const stride = Math.ceil((last - first) / Math.max(count, 1)), digits = 2 * (last - first) <= count ? [1, 3] : [1];
    const powers = Array.from({ length: Math.floor((last - first) / stride) + 1 }, (_, i) => first + i * stride);
    return powers.flatMap((power) => digits.map((digit) => Math.sign(low) * Number(`${digit}e${power}`))).filter((x) => low <= x && x <= high);
  }
  const rough = (high - low) / Math.max(count, 1);
  const power = 10 ** Math.floor(Math.log10(rough));
  const step = power * ([1, 2, 5].find((factor) => 1.4 * factor * power >= rough) ?? 10);
  const first = Math.ceil(low / step - 1e-9);
  return Array.from({ length: Math.floor(high / step + 1e-9) - first + 1 }, (_, i) => (first + i) * step);
}

/** The item of least cost. @template T @param {T[]} items @param {(item: T) => number} cost */
export function least(items, cost) {
  let best, lowest = Infinity;
  for (const item of items) {
    const c = cost(item);
    if (c < lowest) [best, lowest] = [item, c];
  }
  return best;
}

/** @param {Variable} variable @param {number} x */
export function formatVariable(variable, x) {
  if (variable.choices) return variable.choices[x];
  if (variable.whole || variable.values || variable.step) return written(x);
  return variable.log ? significant(x, 4) : format(x, [variable.min, variable.max]);
}

/** @param {Output} objective */
export const goalOf = ({ maximize, target }) => (target === undefined ? `${maximize ? "higher" : "lower"} is better` : `${significant(target, 6)} is best`);

/** Where a value lies in its variable's range, from 0 to 1. @param {Variable} variable @param {number} x */
export function placeOf({ min, max, log, values }, x) {
  if (!values || values.length < 2) return share(x, [min, max, log]);
  // A catalogue's values lie at equal steps.
  const at = Math.min(Math.max(values.findLastIndex((value) => value <= x), 0), values.length - 2);
  return (at + share(x, [values[at], values[at + 1]])) / (values.length - 1);
}

/** The reverse of placeOf: an allowed value, in few digits. @param {Variable} variable @param {number} place */
export function valueAt({ min, max, log, whole, step, values, choices }, place) {
  const t = Math.min(Math.max(place, 0), 1), x = along(t, [min, max, log]), stride = step || Number(whole || Boolean(choices));
  if (values) return values[Math.round(t * (values.length - 1))];
  if (stride) return Number((min + stride * Math.min(Math.round((x - min) / stride), Math.floor((max - min) / stride + 1e-9))).toPrecision(14));
  return Math.min(Math.max(Number(format(x, [min, max, log])), min), max);
}
