// The main chart: its views, its legend, and what the pointer does on it.
import { baseline } from "#page/baseline.js";
import { badge, ink, layers, looks, mark, penOf, today, trace } from "#page/canvas.js";
import { cube } from "#page/cube.js";
import { byId, el, inputById, say } from "#page/dom.js";
import { excess } from "#page/limits.js";
import { extent, least, widen } from "#page/numbers.js";
import { parallel, parallelWidth } from "#page/parallel.js";
import { scatter } from "#page/scatter.js";
import { announce, candidates, conditioned, designsOf, extremesOf, fullSpan, objectivesOf, on, scaled, setWish, spanOver, state } from "#page/state.js";

const { back, front, element } = layers("The trade-offs between the objectives");
/** @type {Set<Kind>} */
const hidden = new Set();
/** @type {View} */
let view;

/** A single objective is drawn against a constraint. */
const pointsFit = () => state.run.objectives <= 3 && state.run.outputs.length > 1;
const inParallel = () => !pointsFit() || inputById("view-parallel").checked;

/** A design of the user's own may lie far from the front, and the axes then reach to it. */
const ownDesign = () => (state.granted?.own ? state.choice : null);
/** @type {Design | null} */
let reached = null;

/** @param {number} k */
function axisSpan(k) {
  // An axis that takes a brush has room for every case, so that it holds still when a limit makes another count.
  const reachOf = (/** @type {Design} */ d) => (d.y.length === 0 ? [] : inParallel() ? extremesOf(d, k).map(({ y }) => y) : [d.y[k]]);
  if (inputById("zoom-out").checked) {
    const [first, last] = fullSpan(k);
    return widen(scaled(k, extent([first, last, ...[...looks.keys()].flatMap(designsOf).flatMap(reachOf)])), 0.04);
  }
  const { min, max } = state.run.outputs[k];
  const bounds = k < state.run.objectives ? [] : [min, max].filter((bound) => bound !== undefined);
  // Under conditions the axes hold still, so that the front is seen to move.
  const [low, high] = conditioned() ? spanOver(k, state.run.designs.filter((d) => d.kind === "front")) : state.spans[k];
  const shown = [...candidates(), ...designsOf("front"), baseline(), ownDesign()].filter((d) => d !== null);
  return widen(scaled(k, extent([low, high, ...bounds, ...shown.flatMap(reachOf)])), 0.06);
}

function drawDesigns() {
  reached = ownDesign();
  const spans = state.run.outputs.map((_, k) => axisSpan(k));
  const single = state.run.objectives === 1, withVariables = single || inputById("with-variables").checked;
  // Axes that would crowd each other get a chart that scrolls.
  element.style.minWidth = inParallel() ? `${parallelWidth(withVariables)}px` : "";
  const [width, height] = [back.clientWidth, back.clientHeight];
  if (inParallel()) view = parallel(width, height, spans, withVariables);
  else if (state.run.objectives === 3) view = cube(width, height, spans);
  else view = scatter(width, height, spans, single ? [Number(inputById("versus").value), 0] : [0, 1]);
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
  element.tabIndex = view.nudge || width > byId("chart").clientWidth ? 0 : -1;
  byId("with-variables-label").hidden = !inParallel() || state.run.objectives === 1;
  byId("views").hidden = !pointsFit();
  byId("versus-label").hidden = !single || inParallel();
  byId("chart").classList.toggle("wide", width > byId("chart").clientWidth);
  say("view-points-name", state.run.objectives < 3 ? "Scatter" : "3-D");
  say("front-title", single ? "The designs" : "The trade-offs");
}

/** The designs that stand out in every chart, the choice on top. */
export function highlights() {
  const all = [
    { design: baseline(), color: ink.baseline, label: today },
    ...state.pins.map(({ design, label }) => ({ design, color: ink.pin, label })),
    { design: state.choice, color: ink.choice, label: "" },
  ];
  return all.flatMap(({ design, ...look }) => (design?.y.length ? { design, ...look } : []));
}

function drawChoice() {
  const pen = penOf(front);
  for (const { design, color, label } of highlights()) view.highlight(pen, design, color, label);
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
const choiceSample = el("canvas"), baselineSample = el("canvas");

function drawLegend() {
  for (const { kind, sample, count, label } of legend) {
    const drawn = designsOf(kind).length, n = kind === "predicted" || conditioned() ? drawn : (state.run.counts[kind] ?? 0);
    label.hidden = n === 0;
    count.textContent = `${drawn < n ? `${drawn.toLocaleString("en-GB")} of ` : ""}${n.toLocaleString("en-GB")}`;
    if (inParallel() && kind !== "failed") trace(penOf(sample), kind, [[0, 8], [20, 8]]);
    else mark(penOf(sample), kind, [10, 8]);
  }
  badge(penOf(choiceSample), [10, 8], ink.choice, "", 7);
  byId("legend-baseline").hidden = !baseline();
  badge(penOf(baselineSample), [10, 8], ink.baseline, today, 4.5);
}

/** @param {PointerEvent | Touch} event @returns {Point} */
function pointOf(event) {
  const box = element.getBoundingClientRect();
  return [event.clientX - box.left, event.clientY - box.top];
}

/** @param {Point} at */
function click(at) {
  const single = state.run.objectives === 1 && state.live;
  const pool = single ? [...designsOf("front"), ...designsOf("dominated"), ...designsOf("infeasible")] : candidates().filter((d) => excess(d) === 0);
  const nearest = least(pool.filter((d) => !hidden.has(d.kind)), (d) => view.distance(d, at));
  const onEvaluated = nearest && nearest.kind === "front" && !inParallel() && view.distance(nearest, at) < 5;
  if (!onEvaluated && view.click?.(at)) return;
  if (nearest) setWish(single ? { own: nearest.x.map((x, j) => state.given[j] ?? x) } : { near: objectivesOf(nearest) });
}

/** @param {PointerEvent} press */
function follow(press) {
  if (press.button !== 0) return;
  const from = pointOf(press), drag = view.drag(from);
  let dragged = false;
  element.setPointerCapture(press.pointerId);
  element.onpointermove = (event) => {
    const to = pointOf(event);
    const [across, down] = [Math.abs(to[0] - from[0]), Math.abs(to[1] - from[1])];
    // Away from an axis, a finger that moves up or down is scrolling the page, and so is any on a chart that scrolls.
    dragged ||= press.pointerType === "touch" && !view.brushes?.(from) ? across > 20 && across > 2 * down && !byId("chart").classList.contains("wide") : Math.hypot(across, down) > 4;
    if (dragged) drag?.(to);
  };
  element.onpointerup = () => dragged || click(from);
  element.onlostpointercapture = () => (element.onpointermove = element.onpointerup = null);
}

/** @type {Record<string, Point>} */
const arrows = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

export function mountChart() {
  byId("chart").append(element);
  byId("legend").append(el("span", {}, choiceSample, "Your choice"), el("span", { id: "legend-baseline" }, baselineSample, "Baseline"), ...legend.map((entry) => entry.label));
  byId("chart-options").onchange = () => announce("view");
  element.onpointerdown = follow;
  element.addEventListener("touchstart", (event) => view.brushes?.(pointOf(event.touches[0])) && event.preventDefault(), { passive: false });
  element.onkeydown = (event) => {
    if (!view.nudge || !arrows[event.key]) return;
    event.preventDefault();
    view.nudge(arrows[event.key]);
  };
  on(["problem"], () => byId("versus").replaceChildren(...state.run.outputs.map((o, k) => el("option", { value: String(k) }, o.name)).slice(1)));
  on(["run", "view"], drawLegend);
  on(["run", "limits", "view"], drawDesigns);
  on(["choice"], () => reached !== ownDesign() && drawDesigns());
  on(["run", "limits", "view", "choice", "pins"], drawChoice);
}
