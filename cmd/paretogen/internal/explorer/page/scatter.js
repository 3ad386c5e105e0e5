// The front of two objectives.
import { Plane, badge, ink, line, mark, text } from "#page/canvas.js";
import { goalOf, share } from "#page/numbers.js";
import { setWish, state } from "#page/state.js";

/** @param {number} width @param {number} height @param {Span[]} spans @returns {View} */
export function scatter(width, height, spans) {
  const plane = new Plane([68, width - 14], [height - 46, 10], spans[0], spans[1]);
  const [left, right] = plane.across, [bottom, top] = plane.up;
  const at = (/** @type {Design} */ d) => plane.at(d.y[0], d.y[1]);
  const title = (/** @type {Output} */ o) => `${o.name}  (${goalOf(o)})`;
  const clip = (/** @type {Pen} */ pen) => {
    pen.save();
    pen.beginPath();
    pen.rect(left, top, right - left, bottom - top);
    pen.clip();
  };
  return {
    hint: "Click or drag along the front to choose a design.",
    frame(pen) {
      plane.grid(pen);
      const options = { color: ink.text, bold: true };
      text(pen, title(state.run.outputs[0]), [(left + right) / 2, height - 11], { ...options, room: right - left });
      text(pen, title(state.run.outputs[1]), [10, (top + bottom) / 2], { ...options, room: bottom - top, turn: -Math.PI / 2 });
    },
    holds: (d) => d.y.length > 0 && [0, 1].every((k) => Math.abs(share(d.y[k], spans[k]) - 0.5) <= 0.5),
    draw: (pen, d) => mark(pen, d.kind, at(d)),
    finish(pen) {
      clip(pen);
      for (const k of [0, 1]) {
        for (const value of [state.limits[k].min, state.limits[k].max]) {
          if (value === undefined) continue;
          const [x, y] = plane.at(value, value);
          line(pen, k === 0 ? [[x, top], [x, bottom]] : [[left, y], [right, y]], ink.text, 1.2, [6, 4]);
        }
      }
      pen.restore();
    },
    highlight(pen, d, color, label) {
      clip(pen);
      const [x, y] = at(d);
      if (!label) line(pen, [[left, y], [x, y], [x, bottom]], ink.axis, 1, [2, 3]);
      if (d.sd) {
        const [x2, y2] = plane.at(d.y[0] + 2 * d.sd[0], d.y[1] + 2 * d.sd[1]);
        line(pen, [[2 * x - x2, y], [x2, y]], color, 2);
        line(pen, [[x, 2 * y - y2], [x, y2]], color, 2);
      }
      badge(pen, [x, y], color, label);
      pen.restore();
    },
    distance: (d, [x, y]) => Math.hypot(at(d)[0] - x, at(d)[1] - y),
    drag: () => (to) => setWish(plane.valuesAt(to)),
    click(point) {
      setWish(plane.valuesAt(point));
      return true;
    },
  };
}
