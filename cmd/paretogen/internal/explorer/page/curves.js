// The chosen design's arrays as curves: each with its band, its limits, any data, and the baseline's.
import { baselineFor } from "#page/baseline.js";
import { Plane, disc, ink, line, looks, penOf, text, widthOf } from "#page/canvas.js";
import { byId, el, say } from "#page/dom.js";
import { extent, format, titleOf, widen } from "#page/numbers.js";
import { on, sameDesign, state } from "#page/state.js";

/** @typedef {{from: number, to: number, value: number, own: boolean}} Level */

/** The limits that hold of an array's values, with own for the user's. @param {Curve} array @returns {Level[]} */
function levelsOf({ bounds }) {
  return bounds.flatMap(({ output, from, to, greatest, least, absolute }) => [state.run.outputs[output], state.limits[output]].flatMap(({ min, max }, own) => {
    const values = [greatest ? max : undefined, least ? min : undefined, absolute && max !== undefined ? -max : undefined];
    return values.filter((value) => value !== undefined).map((value) => ({ from, to, value, own: own === 1 }));
  }));
}

/** @param {Trace} trace @param {number} sds how many deviations to add */
const valuesOf = ({ y, sd }, sds = 0) => y.map((value, i) => (value ?? NaN) + sds * (sd?.[i] ?? 0));

/** All that the picture of one array shows. @param {Curve} array @param {number} a @param {Design} choice */
function sceneOf(array, a, choice) {
  const [own, ...others] = choice.detail?.curves[a] ?? [], base = baselineFor(choice);
  const today = sameDesign(base, choice) ? undefined : base?.detail?.curves[a].find((trace) => trace.name === own.name);
  return { own, others, today, data: array.data, levels: levelsOf(array), color: (own.sd ? looks.get("predicted") : looks.get("front"))?.color ?? ink.text };
}

/** @param {HTMLCanvasElement} canvas @param {Curve} array @param {ReturnType<typeof sceneOf>} scene */
function draw(canvas, { size }, { own, others, today, data, levels, color }) {
  const pen = penOf(canvas), context = [...others, ...data, ...(today ? [today] : [])];
  const [low, high] = extent([...valuesOf(own, -2), ...valuesOf(own, 2), ...context.flatMap((t) => valuesOf(t)), ...levels.map((l) => l.value)].filter(Number.isFinite));
  if (low > high) return;
  const room = low < high ? 0 : Math.abs(low) / 10 || 1, span = widen([low - room, high + room], 0.08);
  const left = Math.max(...[low, high].map((y) => widthOf(format(y, span))), 24) + 14;
  const plane = new Plane([left, canvas.clientWidth - 14], [canvas.clientHeight - 36, 6], widen([0, size - 1], 0.03), span);
  const pointsOf = (/** @type {Trace} */ trace, sds = 0) => valuesOf(trace, sds).map((y, i) => plane.at(trace.at[i], y));
  plane.grid(pen, plane.levels(36), Number.isInteger);
  text(pen, "position in the array", [(left + plane.across[1]) / 2, canvas.clientHeight - 7]);
  for (const trace of others) line(pen, pointsOf(trace), ink.faint);
  line(pen, [...pointsOf(own, 2), ...pointsOf(own, -2).reverse()], "transparent");
  pen.fillStyle = `${color}44`;
  pen.fill();
  if (today) line(pen, pointsOf(today), ink.baseline, 1.6, [5, 3]);
  for (const { from, to, value, own: asked } of levels) {
    const reach = 0.02 * (size - 1);
    line(pen, [plane.at(from - reach, value), plane.at(to - 1 + reach, value)], ink.text, 1.5, asked ? [6, 4] : []);
  }
  line(pen, pointsOf(own), color, 2.2);
  for (const point of size <= 16 ? pointsOf(own) : []) disc(pen, point, 3, color);
  for (const trace of data) for (const point of pointsOf(trace)) disc(pen, point, trace.at.length > 60 ? 1.3 : 2.6, ink.choice);
}

/** @param {ReturnType<typeof sceneOf>} scene */
function keyOf({ own, others, today, data, levels }) {
  const limits = (/** @type {boolean} */ asked) => [...new Set(levels.filter((l) => l.own === asked).map((l) => format(l.value, [l.value, l.value], 6)))].join(", ");
  const entries = [
    [own.sd ? "expected" : "measured", `${own.sd ? "Expected, with its likely range" : "Result"}${own.name && `, in ${own.name}`}`],
    ["others", others.length > 0 ? "Other cases" : ""],
    ["today", today ? "Baseline" : ""],
    ["required", limits(false) && `Limit ${limits(false)}`],
    ["asked", limits(true) && `Your limit ${limits(true)}`],
    ...data.map(({ name }) => ["data", name]),
  ];
  return el("div", { className: "key" }, ...entries.flatMap(([className, words]) => (words ? el("span", { className }, words) : [])));
}

export function mountCurves() {
  /** @type {{canvas: HTMLCanvasElement, key: HTMLElement}[]} */
  let parts = [];
  on(["problem"], () => {
    const { arrays } = state.run;
    parts = arrays.map(({ name }) => ({ canvas: el("canvas", { role: "img", ariaLabel: `The curve of ${name}` }), key: el("div") }));
    byId("curves").replaceChildren(...arrays.map((array, a) => el("figure", {}, el("figcaption", {}, titleOf(array)), parts[a].canvas, parts[a].key)));
  });
  on(["choice", "limits", "view"], () => {
    const { choice, live, run: { arrays, cases } } = state;
    byId("detail").hidden = !choice || (arrays.length === 0 && cases < 2);
    byId("curves").hidden = !choice?.detail;
    say("detail-note", choice?.detail ? "" : live ? "The run has not described this design yet." : "A report has room for the details of only some designs, and this is not one. The explorer shows them all.");
    if (!choice?.detail) return;
    arrays.forEach((array, a) => {
      const scene = sceneOf(array, a, choice);
      parts[a].key.replaceChildren(keyOf(scene));
      draw(parts[a].canvas, array, scene);
    });
  });
}
