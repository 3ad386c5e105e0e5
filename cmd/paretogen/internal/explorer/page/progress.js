// How the search went: the front's growth, the operators, the priors and the failures.
import { Plane, disc, ink, line, mark, penOf, text } from "#page/canvas.js";
import { bar, byId, el, headRow, row, say } from "#page/dom.js";
import { counted, extent, settingOf, widen } from "#page/numbers.js";
import { conditioned, on, scaled, state } from "#page/state.js";
import { originOf } from "#page/words.js";

const failures = () => state.run.designs.filter((d) => d.kind === "failed");

/** Draws a curve against the evaluations: of shares from 0 to 1, unless it has a span. @param {HTMLCanvasElement} canvas @param {Milestone[]} curve @param {Span} [span] */
function drawCurve(canvas, curve, span) {
  const pen = penOf(canvas), { clientWidth: width, clientHeight: height } = canvas;
  const plane = new Plane([60, width - 20], [height - 38, 8], [0, Math.max(state.run.evaluations, 1)], span ?? [0, 1]);
  plane.grid(pen, span ? undefined : [0, 0.5, 1].map((y) => [y, `${100 * y}%`]), Number.isInteger);
  text(pen, "evaluations", [(width + 24) / 2, height - 8]);
  const points = curve.map((m) => plane.at(m.evaluations, m.value));
  line(pen, points, "#0072b2", 2.2);
  for (const last of points.slice(-1)) disc(pen, last, 3.5, "#0072b2");
  if (points.length === 0) text(pen, "No feasible design yet", plane.at(state.run.evaluations / 2, 0.7), { color: ink.text });
  return { pen, plane };
}

function showGrowth() {
  const { progress, objectives, outputs, evaluations } = state.run, single = objectives === 1 && progress.length > 0;
  byId("growth-part").hidden = conditioned();
  if (conditioned()) return;
  say("growth-title", objectives === 1 ? `The best ${outputs[0].name} so far` : "The quality of the front, as a share of today's");
  // A best value holds until the next, so its curve has steps.
  const curve = single ? progress.flatMap((m, i) => [m, { ...m, evaluations: progress[i + 1]?.evaluations ?? evaluations }]) : progress;
  const span = single ? widen(progress.length > 1 ? scaled(0, extent(progress.map((m) => m.value))) : state.spans[0], 0.05) : undefined;
  const { pen, plane } = drawCurve(/** @type {HTMLCanvasElement} */ (byId("growth")), curve, span);
  for (const d of failures()) mark(pen, "failed", [plane.at(Math.min(d.id, evaluations), 0)[0], plane.up[0]], 3);
}

function showPriors() {
  const { priors } = state.run;
  byId("priors-part").hidden = priors.length === 0;
  const canvases = priors.map(({ name }) => el("canvas", { role: "img", ariaLabel: `The weight of ${name}` }));
  byId("priors").replaceChildren(...priors.map(({ name, weights }, i) => {
    const now = `: ${Math.round(100 * weights[weights.length - 1].value)}% now`;
    return el("figure", {}, el("figcaption", {}, name, el("small", {}, now)), canvases[i]);
  }));
  priors.forEach(({ weights }, i) => drawCurve(canvases[i], weights));
}

function showOperators() {
  /** @type {Map<string, number[]>} */
  const origins = new Map();
  for (const { operator, evaluations, front } of state.run.operators) {
    const [made, kept] = origins.get(originOf(operator)) ?? [0, 0];
    origins.set(originOf(operator), [made + evaluations, kept + front]);
  }
  const rows = [...origins].map(([name, [made, kept]]) => row(name, [String(made), el("span", { className: "value" }, String(kept), bar(kept / (state.run.counts.front ?? 1)))]));
  byId("operators").replaceChildren(headRow(["Source", "Evaluations", "Among the best"]), ...rows);
}

/** @param {Design} d */
function failureOf(d) {
  const settings = state.run.variables.map((v, j) => `${v.name} = ${settingOf(v, d, j)}`).join(", ");
  const summary = el("summary", {}, el("b", {}, `Evaluation ${d.id}`), ` ${d.error ?? ""}`);
  return el("details", { id: `failure-${d.id}` }, summary, el("p", {}, settings), d.folder ? el("p", {}, `Its files are in ${d.folder}`) : "", d.log ? el("pre", { tabIndex: 0 }, d.log) : "");
}

/** Entries that are already shown are left alone, so that a log stays open while the run goes on. */
function showFailures() {
  const shown = failures(), total = state.run.counts.failed ?? 0, list = byId("failures");
  byId("failures-part").hidden = total === 0;
  say("failure-count", `${counted(total, "evaluation")} failed${shown.length < total ? `; these are the latest ${shown.length}` : ""}.`);
  const current = new Set(shown.map((d) => `failure-${d.id}`));
  for (const entry of [...list.children]) if (!current.has(entry.id)) entry.remove();
  for (const d of shown) if (!document.getElementById(`failure-${d.id}`)) list.prepend(failureOf(d));
}

export function mountProgress() {
  on(["problem"], () => byId("failures").replaceChildren());
  on(["run", "view"], showGrowth);
  on(["run", "view"], showPriors);
  on(["run"], showOperators);
  on(["run"], showFailures);
}
