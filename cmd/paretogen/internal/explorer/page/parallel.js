// Parallel coordinates: an axis for each output, and a line for each design. Brushing an axis sets its limits.
import { badge, disc, ink, line, mark, text, trace } from "#page/canvas.js";
import { along, extent, format, formatVariable, goalOf, placeOf, share, ticks } from "#page/numbers.js";
import { setLimit, state, towardsBetter } from "#page/state.js";

/** The most variables that get an axis. */
const mostVariables = 12;

/** How near to an axis a brush starts, in pixels. */
const grip = 14;

/** @param {number} width @param {number} height @param {Span[]} spans @param {boolean} withVariables @returns {View} */
export function parallel(width, height, spans, withVariables) {
  const { outputs, objectives } = state.run;
  const variables = withVariables ? state.run.variables.slice(0, mostVariables) : [];
  const count = outputs.length + variables.length;
  const margin = Math.min(Math.max(width / count / 2, 30), 90);
  const gap = (width - 2 * margin) / (count - 1);
  // Crowded names take turns on two rows.
  const crowded = gap < 80;
  /** @type {Span} */
  const up = [height - 14, crowded ? 58 : 46];
  const axes = spans.map((span, k) => towardsBetter(k, span));
  const xOf = (/** @type {number} */ k) => margin + k * gap;
  const yOf = (/** @type {number} */ k, /** @type {number} */ value) => along(Math.min(Math.max(share(value, axes[k]), 0), 1), up);
  const axisAt = (/** @type {Point} */ [x]) => outputs.findIndex((_, k) => Math.abs(x - xOf(k)) <= Math.min(grip, gap / 3));
  /** @param {Design} d @returns {Point[]} */
  const pointsOf = (d) => [
    ...d.y.map((y, k) => /** @type {Point} */ ([xOf(k), yOf(k, y)])),
    ...variables.map((v, j) => /** @type {Point} */ ([xOf(outputs.length + j), along(placeOf(v, d.x[j]), up)])),
  ];

  /** @param {Pen} pen @param {number} k @param {string} name @param {string} remark @param {[number, string][]} labels */
  function drawAxis(pen, k, name, remark, labels) {
    const x = xOf(k);
    line(pen, [[x, up[0]], [x, up[1]]], ink.text, 1.2);
    const room = Math.min((crowded ? 2 : 1) * gap - 6, 2 * Math.min(x, width - x));
    text(pen, name, [x, crowded && k % 2 === 1 ? 27 : 11], { color: ink.text, bold: k < outputs.length, room });
    text(pen, crowded ? remark.replace(/ .*/, "") : remark, [x, up[1] - 15], { room: gap - 2 });
    for (const [y, label] of labels) {
      line(pen, [[x - 3, y], [x, y]], ink.text);
      text(pen, label, [x - 5, y], { align: "right", color: ink.text, halo: true, room: Math.min(gap, x) - 5 });
    }
  }

  /** @param {Pen} pen @param {number} k */
  function drawBounds(pen, k) {
    const { min = -Infinity, max = Infinity } = state.limits[k];
    if (Number.isFinite(min) || Number.isFinite(max)) {
      const [top, bottom] = extent([yOf(k, min), yOf(k, max)]);
      Object.assign(pen, { fillStyle: "#1b273330", strokeStyle: ink.text, lineWidth: 1.5 });
      pen.fillRect(xOf(k) - 8, top, 16, bottom - top);
      pen.strokeRect(xOf(k) - 8, top, 16, bottom - top);
    }
    for (const bound of [outputs[k].min, outputs[k].max]) {
      if (bound === undefined || Math.abs(share(bound, axes[k]) - 0.5) > 0.5) continue;
      line(pen, [[xOf(k) - 3, yOf(k, bound)], [xOf(k) + 12, yOf(k, bound)]], ink.text, 3);
      text(pen, "limit", [xOf(k) + 15, yOf(k, bound)], { align: "left", color: ink.text, halo: true });
    }
  }

  return {
    hint: `Each line is a design${crowded ? ", and ↑ is better" : ""}: click one to choose it. Drag along an axis to set limits, and click the axis to clear them.`,
    frame() {},
    holds: (d) => (d.kind === "failed" ? withVariables : d.y.every((y, k) => Math.abs(share(y, axes[k]) - 0.5) <= 0.5)),
    draw(pen, d) {
      const points = pointsOf(d);
      pen.globalAlpha *= d.kind === "front" ? Math.min(Math.max(25 / (state.run.counts.front ?? 1), 0.22), 0.75) : 0.45;
      trace(pen, d.kind, points);
      if (d.kind === "failed") for (const point of points) mark(pen, d.kind, point, 3);
    },
    finish(pen) {
      outputs.forEach(({ name }, k) => {
        const labels = ticks(axes[k], 4).map((value) => /** @type {[number, string]} */ ([yOf(k, value), format(value, axes[k])]));
        drawAxis(pen, k, name, outputs[k].target !== undefined ? goalOf(outputs[k]) : k < objectives ? "↑ better" : crowded ? "" : "constraint", labels);
        drawBounds(pen, k);
      });
      variables.forEach((v, j) => {
        const values = v.choices && v.choices.length <= 12 ? [...v.choices.keys()] : [v.min, v.max];
        drawAxis(pen, outputs.length + j, v.name, "", values.map((x) => [along(placeOf(v, x), up), formatVariable(v, x)]));
      });
    },
    highlight(pen, d, color, label) {
      const points = pointsOf(d);
      line(pen, points, "#fff", label ? 4.5 : 6);
      line(pen, points, color, label ? 2 : 3);
      d.sd?.forEach((sd, k) => line(pen, [[xOf(k), yOf(k, d.y[k] - 2 * sd)], [xOf(k), yOf(k, d.y[k] + 2 * sd)]], color, 4));
      for (const point of points) disc(pen, point, label ? 3 : 5, color);
      if (label) badge(pen, [points[points.length - 1][0] + 15, points[points.length - 1][1]], color, label);
    },
    distance(d, [x, y]) {
      if (d.kind === "failed") return Infinity;
      const points = pointsOf(d);
      const k = Math.min(Math.max(Math.floor((x - margin) / gap), 0), count - 2);
      return Math.abs(along(share(x, [xOf(k), xOf(k + 1)]), [points[k][1], points[k + 1][1]]) - y);
    },
    drag(from) {
      const k = axisAt(from);
      if (k < 0) return null;
      return (to) => {
        const [low, high] = extent([from[1], to[1]].map((y) => Number(format(along(share(y, up), axes[k]), axes[k]))));
        // A brush that reaches an end of the axis leaves that side open.
        setLimit(k, { min: low > spans[k][0] ? low : undefined, max: high < spans[k][1] ? high : undefined });
      };
    },
    click(point) {
      const k = axisAt(point);
      if (k < 0 || (state.limits[k].min === undefined && state.limits[k].max === undefined)) return false;
      setLimit(k, {});
      return true;
    },
  };
}
