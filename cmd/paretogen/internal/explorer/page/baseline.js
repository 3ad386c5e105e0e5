// Today's design, and what another gains on it.
import { significant, withUnit } from "#page/numbers.js";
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
  // As in the command, a share goes only with a scale that starts from 0.
  const step = Math.abs(own - today), part = own > 0 && today > 0 && target === undefined && !objective.unit.startsWith("dB") ? ` (${significant((100 * step) / today, 3)}%)` : "";
  return `${withUnit(significant(step, 3), objective)} ${own > today === maximize ? "better" : "worse"}${part}`;
}

/** The limits that keep every objective at least as good as the baseline's. @param {Design} base @returns {Limit[]} */
export const limitsFrom = (base) => state.run.outputs.slice(0, state.run.objectives).map(({ target, maximize }, k) => {
  const y = base.y[k];
  if (target === undefined) return maximize ? { min: y } : { max: y };
  return { min: Math.min(y, 2 * target - y), max: Math.max(y, 2 * target - y) };
});
