// What the page knows, and who is told when it changes.
import { extent, least, reversed, share } from "#page/numbers.js";

export const state = {
  /** It is set before any listener is called. */
  run: /** @type {Run} */ ({}),
  predicted: /** @type {Design[]} */ ([]),
  /** The range of each output on the evaluated front. */
  spans: /** @type {Span[]} */ ([]),
  /** The user's limits on each output. */
  limits: /** @type {Limit[]} */ ([]),
  /** null asks for the suggested start. */
  wish: /** @type {Wish | null} */ (null),
  choice: /** @type {Design | null} */ (null),
  /** What was predicted of the choice, if it has just been verified. */
  promised: /** @type {Design | null} */ (null),
  pins: /** @type {{label: string, design: Design}[]} */ ([]),
};

/** @typedef {"problem" | "run" | "limits" | "wish" | "choice" | "pins" | "view"} Topic */

/** @type {{topics: Topic[], listener: () => void}[]} */
const listeners = [];

/** @param {Topic[]} topics @param {() => void} listener */
export function on(topics, listener) {
  listeners.push({ topics, listener });
}

/** Calls each listener to any of the topics once. @param {Topic[]} changed */
export function announce(...changed) {
  for (const { topics, listener } of listeners) if (topics.some((topic) => changed.includes(topic))) listener();
}

/** @param {Run} run @param {Design[]} predicted */
export function setRun(run, predicted) {
  const problemOf = (/** @type {Run} */ r) => JSON.stringify([r.variables, r.outputs, r.objectives]);
  const another = problemOf(run) !== problemOf(state.run);
  // Predictions that were carried over from another problem would not fit this one.
  Object.assign(state, { run, predicted: another && predicted === state.predicted ? [] : predicted });
  if (another) Object.assign(state, { limits: run.outputs.map(() => ({})), wish: null, promised: null, pins: [] });
  state.spans = run.outputs.map((_, k) => spanOf(k));
  if (state.wish === null) state.choice = run.start;
  announce(...(another ? /** @type {Topic[]} */ (["problem", "pins"]) : []), "run", "choice");
}

/** @param {Wish} wish */
export function setWish(wish) {
  state.wish = wish;
  announce("wish");
}

/** @param {number} k @param {Limit} limit */
export function setLimit(k, limit) {
  state.limits[k] = limit;
  state.wish ??= state.choice && objectivesOf(state.choice);
  announce("limits", "wish");
}

/** @param {Design | null} choice @param {Design | null} promised */
export function setChoice(choice, promised = null) {
  Object.assign(state, { choice, promised });
  announce("choice");
}

/** @param {Kind} kind */
export const designsOf = (kind) => (kind === "predicted" ? state.predicted : state.run.designs.filter((d) => d.kind === kind));

/** The evaluated front or, with nothing feasible, whatever has a result. */
export const leaders = () => designsOf(state.run.counts.front ? "front" : "infeasible");

/** The designs that a user chooses among. */
export const candidates = () => [...leaders(), ...state.predicted];

/** @param {Design} design */
export const objectivesOf = (design) => design.y.slice(0, state.run.objectives);

/** A span on an output's own scale. @param {number} k @param {Span} span @returns {Span} */
export const scaled = (k, [low, high]) => [low, high, state.run.outputs[k].log && Math.sign(low) * Math.sign(high) > 0];

/** The range of an output over every design with a result. @param {number} k */
export const fullSpan = (k) => scaled(k, roomy(extent([...state.run.designs, ...state.predicted].flatMap((d) => d.y.slice(k, k + 1)))));

/** @param {number} k */
function spanOf(k) {
  const span = extent(leaders().map((d) => d.y[k]));
  return span[0] < span[1] ? scaled(k, span) : fullSpan(k);
}

/** @param {Span} span @returns {Span} */
function roomy([low, high]) {
  if (low > high) return [0, 1];
  const room = low < high ? 0 : Math.abs(low) / 10 || 1;
  return [low - room, high + room];
}

/** A span of an output, from worse to better. @param {number} k @param {Span} span @returns {Span} */
export const towardsBetter = (k, span) => (k < state.run.objectives && !state.run.outputs[k].maximize ? reversed(span) : span);

/** How far a value falls short of the best on the front, as a share of its range. @param {number} k @param {number} y */
export function shortfall(k, y) {
  const { target } = state.run.outputs[k], [low, high] = state.spans[k];
  return target === undefined ? 1 - share(y, towardsBetter(k, state.spans[k])) : Math.abs(y - target) / (high - low);
}

/** The squared distance of a design from a wish, on the front's scale. @param {Design} design @param {(number | null)[]} wish */
export function missOf(design, wish) {
  return wish.reduce((/** @type {number} */ sum, y, k) => (y === null ? sum : sum + (shortfall(k, design.y[k]) - shortfall(k, y)) ** 2), 0);
}

/** @param {Design} design */
export function nearestEvaluated(design) {
  const wish = objectivesOf(design);
  return least(leaders(), (d) => missOf(d, wish));
}

/** By how much a design breaks some limits, on the front's scale. @param {Design} design @param {Limit[]} limits */
export function excess(design, limits = state.limits) {
  return design.y.reduce((sum, y, k) => {
    const { min = -Infinity, max = Infinity } = limits[k];
    return sum + Math.max(min - y, y - max, 0) / (state.spans[k][1] - state.spans[k][0]);
  }, 0);
}

export const limited = () => state.limits.some((limit) => limit.min !== undefined || limit.max !== undefined);
