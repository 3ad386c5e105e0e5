// The front of three objectives, in a box that the user turns.
import { badge, ink, line, mark, text } from "#page/canvas.js";
import { format, goalOf, reversed, share, ticks, titleOf } from "#page/numbers.js";
import { announce, state, towardsBetter } from "#page/state.js";

const camera = { yaw: 0.62, pitch: 0.42 };

/** @param {number} yaw @param {number} pitch */
function turnTo(yaw, pitch) {
  Object.assign(camera, { yaw, pitch: Math.min(Math.max(pitch, 0.05), 1.3) });
  announce("view");
}

/** @param {number} width @param {number} height @param {Span[]} spans @returns {View} */
export function cube(width, height, spans) {
  const { yaw, pitch } = camera;
  const [sin, cos] = [Math.sin(yaw), Math.cos(yaw)];
  const tall = Math.min((height - 62) / (Math.cos(pitch) + Math.SQRT2 * Math.sin(pitch)), (width - 110) / Math.SQRT2);
  const wide = Math.min(1.35 * tall, (width - 110) / Math.SQRT2);
  // Each axis runs from its best value, so the ideal is the far corner at first.
  const axes = [0, 1, 2].map((k) => reversed(towardsBetter(k, spans[k])));
  /** @param {number[]} u a place in the unit box @returns {Point} */
  const project = (u) => {
    const [a, b, c] = u.map((t) => t - 0.5);
    return [width / 2 + 14 + wide * (b * cos - a * sin), height / 2 - 20 + tall * ((a * cos + b * sin) * Math.sin(pitch) - c * Math.cos(pitch))];
  };
  const placeOf = (/** @type {Design} */ d) => axes.map((axis, k) => share(d.y[k], axis));
  const far = [cos > 0 ? 0 : 1, sin > 0 ? 0 : 1, 0];
  // Labels go along the two near edges of the floor, and up the leftmost edge.
  const edges = [[0, 1 - far[1], 0], [1 - far[0], 0, 0], [sin > 0 ? 1 : 0, cos > 0 ? 0 : 1, 0]];

  /** @param {Pen} pen @param {number} k */
  function drawWall(pen, k) {
    const [i, j] = [(k + 1) % 3, (k + 2) % 3];
    const corners = [[0, 0], [0, 1], [1, 1], [1, 0], [0, 0]].map(([s, t]) => project(far.with(i, s).with(j, t)));
    line(pen, corners, ink.axis);
    pen.fillStyle = ink.wall;
    pen.fill();
    for (const [ticked, other] of [[i, j], [j, i]]) {
      for (const value of ticks(axes[ticked], 4)) {
        const u = far.with(ticked, share(value, axes[ticked]));
        line(pen, [project(u.with(other, 0)), project(u.with(other, 1))], "#dde3e9");
      }
    }
  }

  /** @param {Pen} pen @param {number} k */
  function drawLabels(pen, k) {
    const [from, to] = [project(edges[k]), project(edges[k].with(k, 1))];
    const slope = Math.atan((to[1] - from[1]) / (to[0] - from[0]));
    const outwards = k === 2 ? [-1, 0] : [-Math.sin(slope), Math.cos(slope)];
    /** @param {number} t @param {number} gap @returns {Point} */
    const beside = (t, gap) => {
      const [x, y] = project(edges[k].with(k, t));
      return [x + gap * outwards[0], y + gap * outwards[1]];
    };
    const length = Math.hypot(to[0] - from[0], to[1] - from[1]);
    for (const value of ticks(axes[k], 4).filter((_, i) => length > 130 || i % 2 === 1)) {
      text(pen, format(value, axes[k]), beside(share(value, axes[k]), k === 2 ? 6 : 15), { align: k === 2 ? "right" : "center" });
    }
    const title = titleOf(state.run.outputs[k], length > 190 ? goalOf(state.run.outputs[k]) : "");
    text(pen, title, beside(0.5, k === 2 ? 56 : 38), { color: ink.text, bold: true, room: Math.max(length, 90), turn: k === 2 ? -Math.PI / 2 : slope });
  }

  return {
    hint: "Click a design to choose it. Drag, or use the arrow keys, to turn the box.",
    frame(pen) {
      for (const k of [0, 1, 2]) drawWall(pen, k);
      for (const k of [0, 1, 2]) drawLabels(pen, k);
    },
    holds: (d) => d.y.length > 0 && placeOf(d).every((t) => t >= 0 && t <= 1),
    draw(pen, d) {
      const [a, b, c] = placeOf(d);
      const nearness = ((a - 0.5) * cos + (b - 0.5) * sin) * Math.cos(pitch) + (c - 0.5) * Math.sin(pitch);
      mark(pen, d.kind, project([a, b, c]), 3.8 + 1.6 * nearness);
    },
    highlight(pen, d, color, label) {
      const u = placeOf(d);
      for (const k of [0, 1, 2]) {
        const reach = (2 * (d.sd?.[k] ?? 0)) / (axes[k][1] - axes[k][0]);
        if (!label) line(pen, [project(u), project(u.with(k, far[k]))], ink.muted, 1, [2, 3]);
        line(pen, [project(u.with(k, u[k] - reach)), project(u.with(k, u[k] + reach))], color, 2);
      }
      badge(pen, project(u), color, label);
    },
    distance(d, [x, y]) {
      const at = project(placeOf(d));
      return Math.hypot(at[0] - x, at[1] - y);
    },
    drag: (from) => (to) => turnTo(yaw - (to[0] - from[0]) / 150, pitch + (to[1] - from[1]) / 150),
    nudge: ([x, y]) => turnTo(yaw - x / 10, pitch + y / 10),
  };
}
