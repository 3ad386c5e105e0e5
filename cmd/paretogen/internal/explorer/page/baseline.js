// Today's design, and what another gains on it.
import { difference, digitsFor, withUnit } from "#page/numbers.js";
import { conditioned, governed, likeConditions, state } from "#page/state.js";

/** It is null until it has values. With conditions they are for the present ones. @returns {Design | null} */
export function baseline() {
  const { run: { baseline: measured }, foreseenBaseline: foreseen } = state;
  if (conditioned()) return foreseen && governed(foreseen);
  if (!measured?.y.length) return null;
  return governed(foreseen?.id === measured.id ? { ...measured, detail: foreseen.detail, extremes: foreseen.extremes } : measured);
}

/** The baseline, if a design is under the same conditions. Otherwise they cannot be compared. @param {Design} design */
export function baselineFor(design) {
  const base = baseline();
  return base && likeConditions(design, base) ? base : null;
}

/** How much better or worse a design is in an objective, or "" if that cannot be said. @param {Design} design @param {number} k */
export function gainOf(design, k) {
  const base = baselineFor(design), objective = state.run.outputs[k], { target, maximize } = objective;
  if (!base || k >= state.run.objectives || design.y.length === 0) return "";
  const [own, today] = [design, base].map(({ y }) => (target === undefined ? y[k] : Math.abs(y[k] - target)));
  if (own === today) return "the same";
  const step = Math.abs(own - today), size = Math.max(Math.abs(design.y[k]), Math.abs(base.y[k]));
  const lastDigit = 10 ** (Math.floor(Math.log10(size)) + 1 - digitsFor(size, state.spans[k], 4));
  if (step < lastDigit / 2) return "about the same";
  // As in the command, a share goes only with a scale that starts from 0.
  const part = own > 0 && today > 0 && target === undefined && !objective.unit.startsWith("dB") ? ` (${difference((100 * step) / today, 100)}%)` : "";
  return `${withUnit(difference(step, size), objective)} ${own > today === maximize ? "better" : "worse"}${part}`;
}

/** The limits that keep every objective at least as good as the baseline's. @param {Design} base @returns {Limit[]} */
export const limitsFrom = (base) => state.run.outputs.slice(0, state.run.objectives).map(({ target, maximize }, k) => {
  const y = base.y[k];
  if (target === undefined) return maximize ? { min: y } : { max: y };
  return { min: Math.min(y, 2 * target - y), max: Math.max(y, 2 * target - y) };
});
