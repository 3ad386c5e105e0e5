// How the search went: the front's growth, the operators, the priors and the failures.
import { Plane, disc, ink, line, mark, penOf, text } from "#page/canvas.js";
import { bar, byId, el, headRow, row, say } from "#page/dom.js";
import { counted, settingOf } from "#page/numbers.js";
import { designsOf, on, state } from "#page/state.js";

/** Draws a share from 0 to 1 against the evaluations. @param {HTMLCanvasElement} canvas @param {Milestone[]} curve */
function drawCurve(canvas, curve) {
  const pen = penOf(canvas), { clientWidth: width, clientHeight: height } = canvas;
  const plane = new Plane([44, width - 20], [height - 38, 8], [0, Math.max(state.run.evaluations, 1)], [0, 1]);
  plane.grid(pen, [0, 0.5, 1].map((y) => [y, `${100 * y}%`]), Number.isInteger);
  text(pen, "evaluations", [(width + 24) / 2, height - 8]);
  const points = curve.map((m) => plane.at(m.evaluations, m.value));
  line(pen, points, "#0072b2", 2.2);
  for (const last of points.slice(-1)) disc(pen, last, 3.5, "#0072b2");
  if (points.length === 0) text(pen, "No feasible design yet", plane.at(state.run.evaluations / 2, 0.7), { color: ink.text });
  return { pen, plane };
}

function showCurves() {
  const { progress, priors } = state.run;
  const { pen, plane } = drawCurve(/** @type {HTMLCanvasElement} */ (byId("hypervolume")), progress);
  for (const d of designsOf("failed")) mark(pen, "failed", plane.at(Math.min(d.id, state.run.evaluations), 0), 3);
  const nearlyThere = progress.find((m) => m.value >= 0.99);
  say("growth", nearlyThere ? `It reached 99% of its present size after ${counted(nearlyThere.evaluations, "evaluation")}.` : "");

  byId("priors-part").hidden = priors.length === 0;
  const canvases = priors.map(({ name }) => el("canvas", { role: "img", ariaLabel: `The weight of ${name}` }));
  byId("priors").replaceChildren(...priors.map(({ name, weights }, i) => {
    const now = `: ${Math.round(100 * weights[weights.length - 1].value)}% now`;
    return el("figure", {}, el("figcaption", {}, name, el("small", {}, now)), canvases[i]);
  }));
  priors.forEach(({ weights }, i) => drawCurve(canvases[i], weights));
}

function showOperators() {
  const { operators, counts } = state.run;
  const rows = operators.map((o) => row(o.operator, [String(o.evaluations), el("span", { className: "value" }, String(o.front), bar(o.front / (counts.front ?? 1)))]));
  byId("operators").replaceChildren(headRow(["Operator", "Evaluations", "On the front"]), ...rows);
}

/** @param {Design} d */
function failureOf(d) {
  const settings = state.run.variables.map((v, j) => `${v.name} = ${settingOf(v, d, j)}`).join(", ");
  const summary = el("summary", {}, el("b", {}, `Evaluation ${d.id}`), ` ${d.error ?? ""}`);
  return el("details", { id: `failure-${d.id}` }, summary, el("p", {}, settings), d.log ? el("pre", { tabIndex: 0 }, d.log) : "");
}

/** Entries that are already shown are left alone, so that a log stays open while the run goes on. */
function showFailures() {
  const failures = designsOf("failed"), total = state.run.counts.failed ?? 0, list = byId("failures");
  byId("failures-part").hidden = total === 0;
  say("failure-count", `${counted(total, "evaluation")} failed${failures.length < total ? `; these are the latest ${failures.length}` : ""}.`);
  const current = new Set(failures.map((d) => `failure-${d.id}`));
  for (const entry of [...list.children]) if (!current.has(entry.id)) entry.remove();
  for (const d of failures) if (!document.getElementById(`failure-${d.id}`)) list.prepend(failureOf(d));
}

export function mountProgress() {
  on(["problem"], () => byId("failures").replaceChildren());
  on(["run", "view"], showCurves);
  on(["run"], showOperators);
  on(["run"], showFailures);
}
