// Parallel coordinates: an axis for each output and variable, and a line for each design. Brushing an axis sets its limits.
import { badge, disc, ink, line, lineHeight, mark, text, trace, widthOf, wrap } from "#page/canvas.js";
import { limitable } from "#page/limits.js";
import { along, extent, format, formatVariable, goalOf, placeOf, share, ticks, titleOf, valueAt } from "#page/numbers.js";
import { isSet, setLimit, state, towardsBetter } from "#page/state.js";

/** The most variables that get an axis, and the most choices that are named on one. */
const mostVariables = 12, mostChoices = 16;

/** How near to an axis a brush starts, and the least room of an axis, in pixels. */
const grip = 14, leastGap = 64;

/**
 * @typedef {object} Axis
 * @property {string} name
 * @property {string} remark
 * @property {number} k its place among the limits, or -1 if it takes none
 * @property {(value: number) => number} place from 0 at the bottom to 1 at the top
 * @property {(place: number) => number} value
 * @property {(d: Design) => number} of a design's value, or NaN
 * @property {[number, string][]} labels
 */

/** @param {number} k @param {Span} range @returns {Axis} */
function outputAxis(k, range) {
  const output = state.run.outputs[k], span = towardsBetter(k, range);
  return {
    name: titleOf(output), k, remark: output.target !== undefined ? goalOf(output) : k < state.run.objectives ? "↑ better" : isSet(output) ? "constraint" : "",
    place: (y) => share(y, span), value: (t) => Number(format(along(t, span), span)), of: (d) => d.y[k] ?? NaN,
    labels: ticks(span, 4).map((y) => [y, format(y, span)]),
  };
}

/** @param {Variable} v @param {number} j @returns {Axis} */
function variableAxis(v, j) {
  const listed = v.choices ? [...v.choices.keys()] : v.values;
  return {
    name: titleOf(v), k: limitable(v) ? state.run.outputs.length + j : -1, remark: "",
    place: (x) => placeOf(v, x), value: (t) => valueAt(v, t), of: (d) => (d.absent?.includes(j) ? NaN : d.x[j]),
    labels: (listed && listed.length <= mostChoices ? listed : [v.min, v.max]).map((x) => [x, formatVariable(v, x)]),
  };
}

/** @param {Span[]} spans @param {boolean} withVariables */
const axesOf = (spans, withVariables) => [
  ...spans.map((span, k) => outputAxis(k, span)),
  ...state.run.variables.map(variableAxis).slice(0, withVariables ? mostVariables : 0),
];

/** The room that each axis needs, for its labels on one line and its name on three. @param {Axis[]} axes */
const gapFor = (axes) => Math.min(Math.max(leastGap, ...axes.flatMap((a) => [widthOf(a.name, true) / 2.5, ...a.labels.map(([, label]) => widthOf(label) + 12)])), 220);

/** @param {boolean} withVariables */
export function parallelWidth(withVariables) {
  const axes = axesOf(state.spans, withVariables);
  return gapFor(axes) * axes.length;
}

/** @param {number} width @param {number} height @param {Span[]} spans @param {boolean} withVariables @returns {View} */
export function parallel(width, height, spans, withVariables) {
  const axes = axesOf(spans, withVariables), { outputs } = state.run, gap = width / axes.length;
  const heading = lineHeight * Math.max(...axes.map((a) => wrap(a.name, gap - 6, true).length));
  /** @type {Span} */
  const up = [height - 14, heading + 34];
  const xOf = (/** @type {number} */ i) => (i + 0.5) * gap;
  const yOf = (/** @type {Axis} */ axis, /** @type {number} */ value) => along(Math.min(Math.max(axis.place(value), 0), 1), up);
  const axisAt = (/** @type {Point} */ [x]) => axes.find((axis, i) => axis.k >= 0 && Math.abs(x - xOf(i)) <= grip);
  const pointsOf = (/** @type {Design} */ d) => axes.map((axis, i) => /** @type {Point} */ ([xOf(i), yOf(axis, axis.of(d))]));

  /** @param {Pen} pen @param {Axis} axis @param {number} i */
  function drawAxis(pen, axis, i) {
    const x = xOf(i);
    line(pen, [[x, up[0]], [x, up[1]]], ink.text, 1.2);
    text(pen, axis.name, [x, 10], { color: ink.text, bold: true, room: gap - 6, hang: true });
    text(pen, axis.remark, [x, up[1] - 16], { room: gap - 2 });
    for (const [value, label] of axis.labels) {
      const y = yOf(axis, value), fits = widthOf(label) < gap / 2 - 6;
      line(pen, [[x - 3, y], [x, y]], ink.text);
      text(pen, label, [fits ? x - 5 : x, y], { align: fits ? "right" : "center", color: ink.text, halo: true, room: gap - 4 });
    }
    const { min, max } = state.limits[axis.k] ?? {};
    if (isSet({ min, max })) {
      const [low, high] = extent([axis.value(0), axis.value(1)]), [top, bottom] = extent([yOf(axis, min ?? low), yOf(axis, max ?? high)]);
      const brim = bottom - top < 8 ? 6 : 0; // a single choice has no height
      Object.assign(pen, { fillStyle: "#1b273330", strokeStyle: ink.text, lineWidth: 1.5 });
      pen.fillRect(x - 8, top - brim, 16, bottom - top + 2 * brim);
      pen.strokeRect(x - 8, top - brim, 16, bottom - top + 2 * brim);
    }
    for (const bound of [outputs[i]?.min, outputs[i]?.max]) {
      if (bound === undefined || Math.abs(axis.place(bound) - 0.5) > 0.5) continue;
      line(pen, [[x - 3, yOf(axis, bound)], [x + 8, yOf(axis, bound)]], ink.text, 3);
      text(pen, "limit", [x + 10, yOf(axis, bound)], { align: "left", color: ink.text, halo: true });
    }
  }

  return {
    hint: "Each line is a design: click one to choose it. Drag along an axis to set limits, and click the axis to clear them.",
    frame() {},
    holds: (d) => (d.kind === "failed" ? withVariables : d.y.every((y, k) => Math.abs(axes[k].place(y) - 0.5) <= 0.5)),
    draw(pen, d) {
      const points = pointsOf(d);
      pen.globalAlpha *= d.kind === "front" ? Math.min(Math.max(25 / (state.run.counts.front ?? 1), 0.22), 0.75) : 0.45;
      trace(pen, d.kind, points);
      if (d.kind === "failed") for (const point of points) mark(pen, d.kind, point, 3);
    },
    finish: (pen) => axes.forEach((axis, i) => drawAxis(pen, axis, i)),
    highlight(pen, d, color, label) {
      const points = pointsOf(d).filter(([, y]) => !Number.isNaN(y)), [x, y] = points[points.length - 1];
      line(pen, points, "#fff", label ? 4.5 : 6);
      line(pen, points, color, label ? 2 : 3);
      d.sd?.forEach((sd, k) => line(pen, [[xOf(k), yOf(axes[k], d.y[k] - 2 * sd)], [xOf(k), yOf(axes[k], d.y[k] + 2 * sd)]], color, 4));
      for (const point of points) disc(pen, point, label ? 3 : 5, color);
      if (label) badge(pen, [x + 15, y], color, label);
    },
    distance(d, [x, y]) {
      const points = pointsOf(d), i = Math.min(Math.max(Math.floor(x / gap - 0.5), 0), axes.length - 2);
      return d.kind === "failed" ? Infinity : Math.abs(along(share(x, [xOf(i), xOf(i + 1)]), [points[i][1], points[i + 1][1]]) - y);
    },
    brushes: (from) => axisAt(from) !== undefined,
    drag(from) {
      const axis = axisAt(from);
      if (!axis) return null;
      return (to) => {
        // A brush that reaches an end of the axis leaves that side open.
        const ends = [from[1], to[1]].map((y) => share(y, up)).sort((a, b) => a - b).map((t) => (t > 0 && t < 1 ? axis.value(t) : undefined));
        const [min, max] = axis.value(0) < axis.value(1) ? ends : ends.reverse();
        setLimit(axis.k, { min, max });
      };
    },
    click(point) {
      const axis = axisAt(point);
      if (!axis || !isSet(state.limits[axis.k])) return false;
      setLimit(axis.k, {});
      return true;
    },
  };
}
