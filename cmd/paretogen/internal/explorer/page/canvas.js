// Drawing that the charts share. Each kind of design has its own shape and dash as well as its colour.
import { el } from "#page/dom.js";
import { along, format, share, ticks } from "#page/numbers.js";

export const ink = { text: "#1b2733", muted: "#566472", grid: "#e8ecf0", axis: "#8b97a3", choice: "#111820", pin: "#00795a", baseline: "#7a3db8", faint: "#b4bfc9", wall: "#f4f7fa" };

/** In the order of drawing, with the colours of Okabe and Ito. @type {Map<Kind, {name: string, color: string, dash: number[]}>} */
export const looks = new Map([
  ["dominated", { name: "Outperformed", color: "#a5afb9", dash: [] }],
  ["infeasible", { name: "Breaks a constraint", color: "#cc79a7", dash: [1.5, 3] }],
  ["failed", { name: "Failed", color: "#c43d00", dash: [9, 3, 2, 3] }],
  ["predicted", { name: "Predicted", color: "#e69f00", dash: [5, 3] }],
  ["front", { name: "Best evaluated", color: "#0072b2", dash: [] }],
]);

/** Clears a canvas and matches it to its size on the screen. @param {HTMLCanvasElement} canvas */
export function penOf(canvas) {
  canvas.width = Math.round(canvas.clientWidth * devicePixelRatio);
  canvas.height = Math.round(canvas.clientHeight * devicePixelRatio);
  const pen = /** @type {Pen} */ (canvas.getContext("2d"));
  pen.scale(devicePixelRatio, devicePixelRatio);
  return pen;
}

/** A chart of two layers, so that moving the choice does not redraw the designs. @param {string} description */
export function layers(description) {
  const back = el("canvas"), front = el("canvas");
  return { back, front, element: el("div", { className: "layers", role: "img", ariaLabel: description }, back, front) };
}

/** @param {Pen} pen @param {Point[]} points @param {string} color @param {number} width @param {number[]} dash */
export function line(pen, points, color, width = 1, dash = []) {
  Object.assign(pen, { strokeStyle: color, lineWidth: width, lineJoin: "round" });
  pen.setLineDash(dash);
  pen.beginPath();
  for (const point of points) pen.lineTo(...point); // one that is not a number is passed over
  pen.stroke();
}

/** @param {Pen} pen @param {Point} at @param {number} radius @param {string} color */
export function disc(pen, at, radius, color) {
  pen.fillStyle = color;
  pen.beginPath();
  pen.arc(...at, radius, 0, 2 * Math.PI);
  pen.fill();
}

/** @param {Pen} pen @param {boolean} bold */
const setFont = (pen, bold) => (pen.font = `${bold ? "600 13px" : "11.5px"} system-ui, sans-serif`);

export const lineHeight = 13;

const ruler = /** @type {Pen} */ (el("canvas").getContext("2d"));

/** @param {string} words */
export function widthOf(words, bold = false) {
  setFont(ruler, bold);
  return ruler.measureText(words).width;
}

/** Breaks text into lines that fit the room: between words where it can, and otherwise within one. @param {string} words @param {number} room */
export function wrap(words, room, bold = false) {
  const lines = [""];
  for (const word of words.split(/(?<=[\s_-])/)) {
    for (const piece of widthOf(word.trimEnd(), bold) > room ? [...word] : [word]) {
      if (lines.at(-1) && widthOf((lines.at(-1) + piece).trimEnd(), bold) > room) lines.push("");
      lines[lines.length - 1] += piece;
    }
  }
  return lines.map((own) => own.trim());
}

/**
 * Writes text, on as many lines as the room calls for. They are centred on the place, or hang from it.
 * @param {Pen} pen @param {string} words @param {Point} at
 * @param {{align?: CanvasTextAlign, color?: string, bold?: boolean, room?: number, halo?: boolean, turn?: number, hang?: boolean}} options
 */
export function text(pen, words, at, { align = "center", color = ink.muted, bold = false, room = Infinity, halo = false, turn = 0, hang = false } = {}) {
  const lines = wrap(words, room, bold);
  pen.save();
  setFont(pen, bold);
  Object.assign(pen, { textAlign: align, textBaseline: "middle", fillStyle: color, strokeStyle: "#fff", lineWidth: 3, lineJoin: "round" });
  pen.translate(...at);
  pen.rotate(turn);
  pen.setLineDash([]);
  lines.forEach((own, i) => {
    const y = lineHeight * (hang ? i : i - (lines.length - 1) / 2);
    if (halo) pen.strokeText(own, 0, y);
    pen.fillText(own, 0, y);
  });
  pen.restore();
}

/** @param {Pen} pen @param {Kind} kind @param {Point} at @param {number} r */
export function mark(pen, kind, [x, y], r = 4) {
  const color = looks.get(kind)?.color ?? ink.text;
  if (kind === "front") disc(pen, [x, y], r, color);
  else if (kind === "dominated") disc(pen, [x, y], r / 2, color);
  else if (kind === "predicted") line(pen, [[x - r, y], [x, y - r], [x + r, y], [x, y + r], [x - r, y]], color, 1.2);
  else if (kind === "infeasible") line(pen, [[x - r, y + 0.8 * r], [x, y - r], [x + r, y + 0.8 * r], [x - r, y + 0.8 * r]], color, 1.2);
  else line(pen, [[x - r, y - r], [x + r, y + r], [x, y], [x + r, y - r], [x - r, y + r]], color, 1.6);
}

/** A design as a line in parallel coordinates. @param {Pen} pen @param {Kind} kind @param {Point[]} points */
export function trace(pen, kind, points) {
  const look = looks.get(kind);
  line(pen, points, look?.color ?? ink.text, kind === "front" ? 1.4 : kind === "dominated" ? 0.6 : 1.1, look?.dash);
}

/** The label of the baseline's badge. */
export const today = "\u25c6";

/** Marks a pin by its letter, the baseline by a diamond or, with no label, the choice. @param {Pen} pen @param {Point} at @param {string} color @param {string} label */
export function badge(pen, at, color, label, radius = 9) {
  if (label === today) {
    const [x, y] = at, r = 1.6 * radius; // its tips show from under another badge
    line(pen, [[x - r, y], [x, y - r], [x + r, y], [x, y + r], [x - r, y]], "#fff", 2);
    pen.fillStyle = color;
    return pen.fill();
  }
  disc(pen, at, radius + 1.5, "#fff");
  disc(pen, at, radius, color);
  if (label) return text(pen, label, [at[0], at[1] + 0.5], { color: "#fff", bold: true });
  disc(pen, at, radius * 0.68, "#fff");
  disc(pen, at, radius * 0.36, color);
}

/** The plotting area of a chart with two axes. */
export class Plane {
  /** @param {Span} across in pixels, left to right @param {Span} up in pixels, bottom to top @param {Span} xs @param {Span} ys */
  constructor(across, up, xs, ys) {
    this.across = across;
    this.up = up;
    this.xs = xs;
    this.ys = ys;
  }

  /** @param {number} x @param {number} y @returns {Point} */
  at(x, y) {
    return [along(share(x, this.xs), this.across), along(share(y, this.ys), this.up)];
  }

  /** The reverse of at. @param {Point} point @returns {Point} */
  valuesAt([x, y]) {
    return [along(share(x, this.across), this.xs), along(share(y, this.up), this.ys)];
  }

  /** Round values of y with their labels, about a gap of pixels apart. @param {number} gap @returns {[number, string][]} */
  levels(gap) {
    return ticks(this.ys, (this.up[0] - this.up[1]) / gap).map((y) => [y, format(y, this.ys)]);
  }

  /** @param {Pen} pen @param {[number, string][]} levels the labelled values of y @param {(x: number) => boolean} allowed the values of x */
  grid(pen, levels = this.levels(60), allowed = () => true) {
    const [left, right] = this.across, [bottom, top] = this.up;
    for (const value of ticks(this.xs, Math.max((right - left) / 90, 3)).filter(allowed)) {
      const [x] = this.at(value, 0);
      line(pen, [[x, top], [x, bottom]], ink.grid);
      text(pen, format(value, this.xs), [x, bottom + 12]);
    }
    for (const [value, label] of levels) {
      const [, y] = this.at(0, value);
      line(pen, [[left, y], [right, y]], ink.grid);
      text(pen, label, [left - 6, y], { align: "right", room: left - 6 });
    }
    line(pen, [[left, top], [left, bottom], [right, bottom]], ink.axis);
  }
}
