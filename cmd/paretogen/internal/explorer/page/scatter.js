// Two outputs against each other: the front of two objectives, or a single one against a constraint.
import { Plane, badge, ink, line, lineHeight, mark, text, wrap } from "#page/canvas.js";
import { goalOf, share, titleOf } from "#page/numbers.js";
import { setWish, state } from "#page/state.js";

/** @param {number} width @param {number} height @param {Span[]} spans @param {number[]} axes the output across, and the one up @returns {View} */
export function scatter(width, height, spans, axes) {
  const { outputs, objectives } = state.run;
  const titles = axes.map((k) => titleOf(outputs[k], k < objectives ? goalOf(outputs[k]) : ""));
  const rooms = [width - 110, height - 80], [below, beside] = titles.map((title, i) => lineHeight * wrap(title, rooms[i], true).length);
  const plane = new Plane([58 + beside, width - 20], [height - 34 - below, 10], spans[axes[0]], spans[axes[1]]);
  const [left, right] = plane.across, [bottom, top] = plane.up;
  /** @param {Design} d @param {number} sds how many deviations to add */
  const at = (d, sds = 0) => plane.at(d.y[axes[0]] + sds * (d.sd?.[axes[0]] ?? 0), d.y[axes[1]] + sds * (d.sd?.[axes[1]] ?? 0));
  const clip = (/** @type {Pen} */ pen) => {
    pen.save();
    pen.beginPath();
    pen.rect(left, top, right - left, bottom - top);
    pen.clip();
  };
  return {
    hint: objectives === 1 ? "Each mark is a design. The solid line is the study's limit." : "Click or drag along the front to choose a design.",
    frame(pen) {
      plane.grid(pen);
      const options = { color: ink.text, bold: true, hang: true };
      text(pen, titles[0], [(left + right) / 2, bottom + 34], { ...options, room: rooms[0] });
      text(pen, titles[1], [8, (top + bottom) / 2], { ...options, room: rooms[1], turn: -Math.PI / 2 });
    },
    holds: (d) => d.y.length > 0 && axes.every((k) => Math.abs(share(d.y[k], spans[k]) - 0.5) <= 0.5),
    draw: (pen, d) => mark(pen, d.kind, at(d)),
    finish(pen) {
      clip(pen);
      axes.forEach((k, i) => {
        for (const [{ min, max }, dash] of /** @type {[Limit, number[]][]} */ ([[outputs[k], []], [state.limits[k], [6, 4]]])) {
          for (const value of [min, max].filter((bound) => bound !== undefined)) {
            const [x, y] = plane.at(value, value);
            line(pen, i === 0 ? [[x, top], [x, bottom]] : [[left, y], [right, y]], ink.text, 1.2, dash);
          }
        }
      });
      pen.restore();
    },
    highlight(pen, d, color, label) {
      clip(pen);
      const [[x, y], low, high] = [0, -2, 2].map((sds) => at(d, sds));
      if (!label) line(pen, [[left, y], [x, y], [x, bottom]], ink.axis, 1, [2, 3]);
      line(pen, [[low[0], y], [high[0], y]], color, 2);
      line(pen, [[x, low[1]], [x, high[1]]], color, 2);
      badge(pen, [x, y], color, label);
      pen.restore();
    },
    distance: (d, [x, y]) => Math.hypot(at(d)[0] - x, at(d)[1] - y),
    drag: () => (objectives === 1 ? null : (to) => setWish({ near: plane.valuesAt(to) })),
    click(point) {
      if (objectives > 1) setWish({ near: plane.valuesAt(point) });
      return objectives > 1;
    },
  };
}
