// What the page knows, and who is told when it changes.
// Of a chosen or pinned design, only its variables are the user's. The rest is what the run last said, and asking.js renews it.
import { extent, least, reversed, share } from "#page/numbers.js";

export const state = {
  /** It is set before any listener is called. */
  run: /** @type {Run} */ ({}),
  standing: /** @type {Standing | null} */ (null),
  /** Whether a server answers, or the page is a report. */
  live: false,
  /** The latest forecast: its designs, its baseline, the extremes of noisy designs, and the version of the run that its models know. */
  predicted: /** @type {Design[]} */ ([]),
  foreseenBaseline: /** @type {Design | null} */ (null),
  estimated: /** @type {Forecast["estimated"]} */ ({}),
  fitted: 0,
  /** The value of each condition, by the variable's position, and the cell of the evaluations that are under like ones. */
  given: /** @type {(number | null)[]} */ ([]),
  cell: 0,
  /** The range of each output on the front. */
  spans: /** @type {Span[]} */ ([]),
  /** The user's limits: on each output, and then on each variable. */
  limits: /** @type {Limit[]} */ ([]),
  /** Why each field that holds a slip is not applied, by its id. */
  refused: /** @type {Map<string, string>} */ (new Map()),
  tolerances: /** @type {(Tolerance | null)[]} */ ([]),
  /** null is for the suggested start, which follows the run. granted is the latest wish that was not refused. */
  wish: /** @type {Wish | null} */ (null),
  granted: /** @type {Wish | null} */ (null),
  choice: /** @type {Design | null} */ (null),
  /** What newer results would answer instead. The choice never changes unasked. */
  offer: /** @type {Design | null} */ (null),
  /** What was predicted of the choice, if it has been verified. */
  promised: /** @type {Design | null} */ (null),
  pins: /** @type {Pin[]} */ ([]),
  everyDigit: false,
};

/** @typedef {"problem" | "run" | "standing" | "given" | "limits" | "tolerances" | "wish" | "choice" | "pins" | "view" | "reset"} Topic */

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

/** All that the controls are built from. @param {Run} run */
export const problemOf = (run) => JSON.stringify([run.variables, run.outputs?.map((o) => ({ ...o, log: false })), run.objectives, run.arrays?.map((a) => [a.name, a.unit])]);

export const conditioned = () => state.run.variables.some((v) => v.given);

/** @param {Design} a @param {Design} b */
export const likeConditions = (a, b) => state.run.variables.every((v, j) => !v.given || a.x[j] === b.x[j]);

/** @param {Run} run @param {() => void} [carryOver] is given for another problem, and is called before anyone is told of it. */
export function setRun(run, carryOver) {
  if (run.era !== state.run.era) Object.assign(state, { predicted: [], foreseenBaseline: null, estimated: {}, offer: null });
  const { era } = state.run;
  state.run = run;
  if (carryOver) {
    state.promised = null;
    state.refused.clear();
    carryOver();
  }
  if (!state.wish && !conditioned() && (era !== run.era || !sameDesign(state.choice, run.start))) state.choice = run.start;
  state.spans = run.outputs.map((_, k) => spanOf(k));
  announce(...(carryOver ? /** @type {Topic[]} */ (["problem", "reset"]) : []), "run", "choice", "pins");
}

/** @param {Forecast} forecast */
export function setForecast({ predicted, cell, baseline, estimated, version }) {
  Object.assign(state, { predicted, cell, foreseenBaseline: baseline, estimated, fitted: version });
  setRun(state.run);
}

/** @param {Wish} wish */
export function setWish(wish) {
  state.wish = wish;
  announce("wish");
}

/** The wish to stay near a design. @param {Design} design @returns {Wish} */
export const stayNear = (design) => (design.y.length > 0 ? { near: objectivesOf(design), stay: true } : {});

/** Asks for the same as before, under changed limits. From the start, that is to stay near it. */
export function wishAgain() {
  if (state.choice) setWish(state.wish ?? (state.run.objectives === 1 ? { best: 0 } : stayNear(state.choice)));
}

/** @param {number} k @param {Limit} limit */
export function setLimit(k, limit) {
  state.limits[k] = limit;
  announce("limits");
  wishAgain();
}

/** @param {Design | null} choice @param {Design | null} promised */
export function setChoice(choice, promised = null) {
  Object.assign(state, { choice, promised, offer: null });
  announce("choice");
}

/** @param {Limit} limit */
export const isSet = ({ min, max }) => min !== undefined || max !== undefined;

/** The least and the greatest value of an output that a limit on it applies to. @param {Design} design @param {number} k @returns {[Extreme, Extreme]} */
export function extremesOf(design, k) {
  const overall = { y: design.y[k], sd: design.sd?.[k] };
  return (design.extremes ?? state.estimated[design.id])?.[k] ?? [overall, overall];
}

/** The extreme with less room to the study's and the user's limits, as in moea.Problem.Governing. @param {Design} design @param {number} k */
export function worstOf(design, k) {
  const [lowest, highest] = extremesOf(design, k), limits = [state.run.outputs[k], state.limits[k]];
  const roomBelow = lowest.y - Math.max(...limits.map(({ min = -Infinity }) => min));
  const roomAbove = Math.min(...limits.map(({ max = Infinity }) => max)) - highest.y;
  return roomBelow < roomAbove ? lowest : highest;
}

/** A design with the values that count under the user's limits, as an answer has them. @param {Design} design @returns {Design} */
export function governed(design) {
  if (state.run.cases < 2) return design;
  const { y, sd, detail } = design, worst = y.map((_, k) => (isSet(state.limits[k]) ? worstOf(design, k) : undefined));
  return {
    ...design,
    y: y.map((value, k) => worst[k]?.y ?? value),
    sd: sd?.map((own, k) => (worst[k] ? (worst[k].sd ?? 0) : own)),
    detail: detail && { ...detail, governing: detail.governing.map((name, k) => name && (worst[k]?.case ?? name)) },
  };
}

/** With conditions, only the evaluations under like ones count. @param {Kind} kind */
export const designsOf = (kind) => (kind === "predicted" ? state.predicted : state.run.designs.filter((d) => d.kind === kind && d.cell === state.cell)).map(governed);

/** The front: as evaluated or, under conditions, as predicted. With nothing feasible, it is whatever has a result. */
function leaders() {
  if (conditioned() && state.predicted.length > 0) return designsOf("predicted");
  return designsOf(state.run.counts.front ? "front" : "infeasible");
}

/** The designs that a user chooses among. */
export const candidates = () => [...(conditioned() ? [] : leaders()), ...designsOf("predicted")];

/** @param {Design} design */
export const objectivesOf = (design) => design.y.slice(0, state.run.objectives);

/** @param {Design | null} a @param {Design | null} b */
export const sameDesign = (a, b) => a !== null && b !== null && String(a.x) === String(b.x);

/** A span on an output's own scale. @param {number} k @param {Span} span @returns {Span} */
export const scaled = (k, [low, high]) => [low, high, state.run.outputs[k].log && Math.sign(low) * Math.sign(high) > 0];

/** The range of an output over some designs. @param {number} k @param {Design[]} designs */
export const spanOver = (k, designs) => scaled(k, roomy(extent(designs.flatMap((d) => d.y.slice(k, k + 1)))));

/** With cases or levels, a design takes several calls. */
export const staged = () => state.run.cases > 1 || state.run.levels.length > 0;

/** The range of an output on the front, widened to some other designs. @param {number} k @param {Design[]} designs */
export const spanWith = (k, designs) => scaled(k, extent([state.spans[k][0], state.spans[k][1], ...designs.flatMap((d) => d.y.slice(k, k + 1))]));

/** @param {number} k */
export const fullSpan = (k) => spanOver(k, [...state.run.designs, ...state.predicted]);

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

/** The squared distance of a design from some objective values, on the front's scale. @param {Design} design @param {(number | null)[]} near */
export function missOf(design, near) {
  return near.reduce((/** @type {number} */ sum, y, k) => (y === null ? sum : sum + (shortfall(k, design.y[k]) - shortfall(k, y)) ** 2), 0);
}

/** @param {Design} design */
export const nearestEvaluated = (design) => least(designsOf("front"), (d) => missOf(d, objectivesOf(design)));
