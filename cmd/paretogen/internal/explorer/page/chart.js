// The main chart: its views, its legend, and what the pointer does on it.
import { badge, ink, layers, looks, mark, penOf, trace } from "#page/canvas.js";
import { cube } from "#page/cube.js";
import { byId, el, inputById, say } from "#page/dom.js";
import { extent, least, widen } from "#page/numbers.js";
import { parallel } from "#page/parallel.js";
import { scatter } from "#page/scatter.js";
import { announce, candidates, designsOf, excess, fullSpan, objectivesOf, on, scaled, setWish, state } from "#page/state.js";

const { back, front, element } = layers("The trade-offs between the objectives");
/** @type {Set<Kind>} */
const hidden = new Set();
/** @type {View} */
let view;

const pointsFit = () => state.run.objectives === 2 || state.run.objectives === 3;
const inParallel = () => !pointsFit() || inputById("view-parallel").checked;

/** @param {number} k */
function axisSpan(k) {
  if (inputById("zoom-out").checked) return widen(fullSpan(k), 0.04);
  const { min, max } = state.run.outputs[k];
  const bounds = k < state.run.objectives ? [] : [min, max].filter((bound) => bound !== undefined);
  return widen(scaled(k, extent([state.spans[k][0], state.spans[k][1], ...state.predicted.map((d) => d.y[k]), ...bounds])), 0.06);
}

function drawDesigns() {
  const spans = state.run.outputs.map((_, k) => axisSpan(k));
  const make = inParallel() ? parallel : state.run.objectives === 2 ? scatter : cube;
  view = make(back.clientWidth, back.clientHeight, spans, state.run.objectives === 1 || inputById("with-variables").checked);
  const pen = penOf(back);
  view.frame(pen);
  for (const kind of looks.keys()) {
    for (const design of hidden.has(kind) ? [] : designsOf(kind).filter(view.holds)) {
      pen.globalAlpha = excess(design) > 0 ? 0.15 : 1;
      view.draw(pen, design);
    }
  }
  pen.globalAlpha = 1;
  view.finish?.(pen);
  say("hint", view.hint);
  element.tabIndex = view.nudge ? 0 : -1;
  byId("with-variables-label").hidden = !inParallel() || state.run.objectives === 1;
  byId("views").hidden = !pointsFit();
  say("view-points-name", state.run.objectives === 2 ? "Scatter" : "3-D");
}

function drawChoice() {
  const pen = penOf(front);
  for (const { label, design } of state.pins) view.highlight(pen, design, ink.pin, label);
  if (state.choice) view.highlight(pen, state.choice, ink.choice, "");
}

/** Each entry is made once, so that it keeps the focus while a run goes on. */
const legend = [...looks].reverse().map(([kind, { name }]) => {
  const box = el("input", { type: "checkbox", checked: true });
  box.onchange = () => {
    if (!hidden.delete(kind)) hidden.add(kind);
    announce("view");
  };
  const sample = el("canvas"), count = el("small");
  const label = el("label", { id: `legend-${kind}` }, box, sample, name, count);
  return { kind, sample, count, label };
});
const choiceSample = el("canvas");

function drawLegend() {
  for (const { kind, sample, count, label } of legend) {
    const n = kind === "predicted" ? state.predicted.length : (state.run.counts[kind] ?? 0);
    const drawn = designsOf(kind).length;
    label.hidden = n === 0;
    count.textContent = `${drawn < n ? `${drawn.toLocaleString("en-GB")} of ` : ""}${n.toLocaleString("en-GB")}`;
    if (inParallel() && kind !== "failed") trace(penOf(sample), kind, [[0, 8], [20, 8]]);
    else mark(penOf(sample), kind, [10, 8]);
  }
  badge(penOf(choiceSample), [10, 8], ink.choice, "", 7);
}

/** @param {PointerEvent} event @returns {Point} */
function pointOf(event) {
  const box = element.getBoundingClientRect();
  return [event.clientX - box.left, event.clientY - box.top];
}

/** @param {Point} at */
function click(at) {
  const nearest = least(candidates().filter((d) => !hidden.has(d.kind) && excess(d) === 0), (d) => view.distance(d, at));
  const onEvaluated = nearest && nearest.kind === "front" && !inParallel() && view.distance(nearest, at) < 5;
  if (!onEvaluated && view.click?.(at)) return;
  if (nearest) setWish(objectivesOf(nearest));
}

/** @param {PointerEvent} press */
function follow(press) {
  if (press.button !== 0) return;
  const from = pointOf(press), drag = view.drag(from);
  let dragged = false;
  element.setPointerCapture(press.pointerId);
  element.onpointermove = (event) => {
    const to = pointOf(event);
    dragged ||= Math.hypot(to[0] - from[0], to[1] - from[1]) > 4;
    if (dragged) drag?.(to);
  };
  element.onpointerup = () => dragged || click(from);
  element.onlostpointercapture = () => (element.onpointermove = element.onpointerup = null);
}

/** @type {Record<string, Point>} */
const arrows = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

export function mountChart() {
  byId("chart").append(element);
  byId("legend").append(el("span", {}, choiceSample, "Your choice"), ...legend.map((entry) => entry.label));
  byId("chart-options").onchange = () => announce("view");
  element.onpointerdown = follow;
  element.onkeydown = (event) => {
    if (!view.nudge || !arrows[event.key]) return;
    event.preventDefault();
    view.nudge(arrows[event.key]);
  };
  on(["run", "view"], drawLegend);
  on(["run", "limits", "view"], drawDesigns);
  on(["run", "limits", "view", "choice", "pins"], drawChoice);
}
