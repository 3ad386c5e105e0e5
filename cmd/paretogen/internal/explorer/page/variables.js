// How each variable changes along the front: a small chart of it against one objective.
import { baseline } from "#page/baseline.js";
import { Plane, badge, ink, layers, lineHeight, mark, penOf, widthOf, wrap } from "#page/canvas.js";
import { highlights } from "#page/chart.js";
import { byId, el, inputById } from "#page/dom.js";
import { excess } from "#page/limits.js";
import { formatVariable, placeOf, titleOf, widen } from "#page/numbers.js";
import { candidates, designsOf, on, spanWith, state } from "#page/state.js";

/** The most designs of a kind in one small chart. */
const mostDrawn = 300;
const alwaysDrawn = 15;

/** @typedef {ReturnType<typeof layers> & {variable: Variable, j: number, visible: boolean}} Panel */

/** @type {Panel[]} */
let panels = [];

const against = () => Number(inputById("against").value);

/** The values that are named on a variable's axis. @param {Variable} v */
function levelsOf(v) {
  const listed = v.choices ? [...v.choices.keys()] : v.values;
  return (listed && listed.length <= 24 ? listed : [v.min, v.max]).map((x) => /** @type {[number, string]} */ ([placeOf(v, x), formatVariable(v, x)]));
}

/** Makes the panel as tall as its labels need. @param {Panel} panel */
function planeOf({ back, element, variable }) {
  const labels = levelsOf(variable).map(([, label]) => label);
  const left = Math.min(Math.max(...labels.map((label) => widthOf(label)), 30) + 8, back.clientWidth / 2);
  const lines = Math.max(...labels.map((label) => wrap(label, left - 6).length));
  element.style.height = `${Math.max(130, 1.16 * labels.length * (lineHeight * lines + 3) + 28)}px`;
  return new Plane([left, back.clientWidth - 22], [back.clientHeight - 22, 6], widen(spanWith(against(), [...state.predicted, baseline() ?? []].flat()), 0.05), [-0.08, 1.08]);
}

/** @param {Panel} panel */
function drawDesigns(panel) {
  const { variable, j } = panel, plane = planeOf(panel), pen = penOf(panel.back);
  plane.grid(pen, levelsOf(variable));
  for (const designs of [candidates().toReversed(), designsOf("failed")]) {
    for (const d of designs.filter((_, i) => i % Math.ceil(designs.length / mostDrawn) === 0 && !designs[i].absent?.includes(j))) {
      const [x, y] = plane.at(d.y[against()], placeOf(variable, d.x[j]));
      pen.globalAlpha = excess(d) > 0 ? 0.15 : 1;
      // A failure has no objective values, so it goes in the margin.
      mark(pen, d.kind, [d.kind === "failed" ? plane.across[1] + 12 : x, y], 2.6);
    }
  }
}

/** @param {Panel} panel */
function drawChoice(panel) {
  const plane = planeOf(panel), pen = penOf(panel.front);
  const at = (/** @type {Design} */ d) => plane.at(d.y[against()], d.absent?.includes(panel.j) ? NaN : placeOf(panel.variable, d.x[panel.j]));
  for (const { design, color, label } of highlights()) badge(pen, at(design), color, label, color === ink.pin ? 8 : 6.5);
}

/** @param {Panel[]} some */
function drawVisible(some) {
  for (const panel of some.filter((p) => p.visible)) {
    drawDesigns(panel);
    drawChoice(panel);
  }
}

export function mountVariables() {
  // A problem may have hundreds of variables, so the later charts are drawn only when in sight.
  const watcher = new IntersectionObserver((entries) => {
    for (const { target, isIntersecting } of entries) {
      const moved = panels.filter((panel) => panel.element === target);
      for (const panel of moved) panel.visible = isIntersecting;
      drawVisible(moved);
    }
  }, { rootMargin: "600px" });
  on(["problem"], () => {
    const { variables, outputs, objectives } = state.run;
    byId("against").replaceChildren(...outputs.slice(0, objectives).map((o, k) => el("option", { value: String(k) }, titleOf(o))));
    panels = variables
      .map((variable, j) => ({ ...layers(`${variable.name} along the front`), variable, j, visible: j < alwaysDrawn }))
      .filter(({ variable }) => !variable.given && objectives > 1);
    byId("panels").replaceChildren(...panels.map((p) => el("figure", { className: p.variable.choices ? "broad" : "" }, el("figcaption", {}, titleOf(p.variable)), p.element)));
    watcher.disconnect();
    for (const panel of panels.filter((p) => !p.visible)) watcher.observe(panel.element);
  });
  byId("against").onchange = () => drawVisible(panels);
  on(["run", "limits", "view"], () => drawVisible(panels));
  on(["choice", "pins"], () => panels.filter((panel) => panel.visible).forEach(drawChoice));
}
