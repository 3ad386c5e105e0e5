// How the search went: the front's growth, the operators, the priors and the failures.
import { baseline } from "#page/baseline.js";
import { Plane, disc, ink, line, mark, penOf, text } from "#page/canvas.js";
import { bar, byId, el, headRow, row, say } from "#page/dom.js";
import { counted, extent, titleOf, widen } from "#page/numbers.js";
import { conditioned, on, scaled, staged, state } from "#page/state.js";
import { originOf, settingWithUnit } from "#page/words.js";

const calls = () => (staged() ? "call" : "evaluation");

const failures = () => state.run.designs.filter((d) => d.kind === "failed");

/** Draws a curve from 0 to an end: of shares from 0 to 1, unless it has a span. @param {HTMLCanvasElement} canvas @param {Milestone[]} curve @param {string} across @param {number} end @param {Span} [span] */
function drawCurve(canvas, curve, across, end, span) {
  const pen = penOf(canvas), { clientWidth: width, clientHeight: height } = canvas;
  const plane = new Plane([60, width - 20], [height - 38, 8], [0, Math.max(end, 1)], span ?? [0, 1]);
  plane.grid(pen, span ? undefined : [0, 0.5, 1].map((y) => [y, `${100 * y}%`]), Number.isInteger);
  text(pen, across, [(width + 24) / 2, height - 8]);
  const points = curve.map((m) => plane.at(m.elapsed, m.value));
  line(pen, points, "#0072b2", 2.2);
  for (const last of points.slice(-1)) disc(pen, last, 3.5, "#0072b2");
  if (points.length === 0) text(pen, "No feasible design yet", plane.at(end / 2, 0.7), { color: ink.text });
  return { pen, plane };
}

function showGrowth() {
  const { progress, objectives, outputs, elapsed, levels } = state.run, single = objectives === 1 && progress.length > 0;
  const today = single ? (baseline()?.y.slice(0, 1) ?? []) : [];
  byId("growth-part").hidden = conditioned();
  if (conditioned()) return;
  say("growth-title", objectives === 1 ? `The best ${titleOf(outputs[0])} so far` : "The quality of the front, as a share of the latest");
  // A best value holds until the next, so its curve has steps.
  const curve = single ? progress.flatMap((m, i) => [m, { ...m, elapsed: progress[i + 1]?.elapsed ?? elapsed }]) : progress;
  const [low, high] = extent([...progress.map((m) => m.value), ...today]);
  const span = single ? widen(low < high ? scaled(0, [low, high]) : state.spans[0], 0.05) : undefined;
  const { pen, plane } = drawCurve(/** @type {HTMLCanvasElement} */ (byId("growth")), curve, levels.length > 0 ? "cost" : `${calls()}s`, elapsed, span);
  for (const y of today) {
    line(pen, [plane.at(0, y), plane.at(elapsed, y)], ink.baseline, 1.6, [5, 3]);
    text(pen, "baseline", plane.at(elapsed, y), { align: "right", color: ink.baseline, halo: true });
  }
  for (const d of failures()) mark(pen, "failed", [plane.at(d.elapsed ?? 0, 0)[0], plane.up[0]], 3);
}

function showPriors() {
  const { priors } = state.run;
  byId("priors-part").hidden = priors.length === 0;
  const canvases = priors.map(({ name }) => el("canvas", { role: "img", ariaLabel: `The weight of ${name}` }));
  byId("priors").replaceChildren(...priors.map(({ name, weights }, i) => {
    const now = `: ${Math.round(100 * weights[weights.length - 1].value)}% now`;
    return el("figure", {}, el("figcaption", {}, name, el("small", {}, now)), canvases[i]);
  }));
  priors.forEach(({ weights }, i) => drawCurve(canvases[i], weights, `${calls()}s`, state.run.evaluations));
}

function showOperators() {
  /** @type {Map<string, number[]>} */
  const origins = new Map();
  for (const { operator, evaluations, front } of state.run.operators) {
    const [made, kept] = origins.get(originOf(operator)) ?? [0, 0];
    origins.set(originOf(operator), [made + evaluations, kept + front]);
  }
  const rows = [...origins].map(([name, [made, kept]]) => row(name, [String(made), el("span", { className: "value" }, String(kept), bar(kept / (state.run.counts.front ?? 1)))]));
  byId("operators").replaceChildren(headRow(["Source", staged() ? "Calls" : "Evaluations", "Among the best"]), ...rows);
}

function showCosts() {
  const { levels, caseCosts, elapsed } = state.run;
  const rowOf = (/** @type {Expense} */ { calls: count, cost }, /** @type {string} */ name) =>
    row(name, [String(count), el("span", { className: "value" }, String(Number(cost.toFixed(1))), bar(cost / (elapsed || 1)))]);
  byId("costs-part").hidden = levels.length + caseCosts.length === 0;
  byId("costs").replaceChildren(
    ...(levels.length > 0 ? [headRow(["Level", "Calls", "Cost"])] : []),
    ...levels.map((level, k) => rowOf(level, `${level.name} (${k < levels.length - 1 ? "coarse" : "fine"})`)),
    ...(caseCosts.length > 0 ? [headRow(["Case", "Calls", "Cost"])] : []),
    ...caseCosts.map((own) => rowOf(own, own.name)),
  );
}

/** @param {Design} d */
function failureOf(d) {
  const settings = state.run.variables.map((v, j) => `${v.name} = ${settingWithUnit(d, j, true)}`).join(", ");
  const summary = el("summary", {}, el("b", {}, `Evaluation ${d.id}`), `${d.stage ? `, in ${d.stage}:` : ""} ${d.error ?? ""}`);
  return el("details", { id: `failure-${d.id}` }, summary, el("p", {}, settings), d.folder ? el("p", {}, `Its files are in ${d.folder}`) : "", d.log ? el("pre", { tabIndex: 0 }, d.log) : "");
}

/** Entries that have not changed are left alone, so that a log stays open while the run goes on. */
function showFailures() {
  const shown = failures(), total = state.run.counts.failed ?? 0, list = byId("failures");
  byId("failures-part").hidden = total === 0;
  say("failure-count", `${counted(total, calls())} failed${shown.length < total ? `; these are the latest ${shown.length}` : ""}.`);
  const current = new Set(shown.map((d) => `failure-${d.id}`));
  for (const entry of [...list.children]) if (!current.has(entry.id)) entry.remove();
  for (const entry of shown.map(failureOf)) {
    const old = document.getElementById(entry.id);
    if (!old) list.prepend(entry);
    else if (old.textContent !== entry.textContent) old.replaceWith(entry);
  }
}

export function mountProgress() {
  on(["run", "view"], showGrowth);
  on(["run", "view"], showPriors);
  on(["run"], showOperators);
  on(["run"], showCosts);
  on(["run"], showFailures);
}
