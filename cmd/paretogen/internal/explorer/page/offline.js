// Answers for a report, which has no models: the best of the designs that it holds. The losses are those of package preference, and a test holds them to that.
import { excess, missed } from "#page/limits.js";
import { least } from "#page/numbers.js";
import { candidates, conditioned, designsOf, extremesOf, governed, objectivesOf, shortfall, state } from "#page/state.js";

/** The normal distribution function, to 1e-5 (Abramowitz and Stegun, 26.2.16). @param {number} z */
function below(z) {
  const t = 1 / (1 + 0.33267 * Math.abs(z));
  const tail = (Math.exp((-z * z) / 2) / Math.sqrt(2 * Math.PI)) * t * (0.4361836 + t * (-0.1201676 + t * 0.937298));
  return z > 0 ? 1 - tail : tail;
}

/** The probability that an error does not use up some room. @param {number} room */
const fits = (room, sd = 0) => (sd ? below(room / sd) : Number(room >= 0));

/** The probability that a held design meets the constraints and the user's limits, if its errors are normal. @param {Design} design */
function chance(design) {
  if (!design.sd?.some(Boolean)) return missed(design).length > 0 ? 0 : design.p;
  /** @type {Extreme[][]} */
  const quantities = [...design.y.map((_, k) => extremesOf(design, k)), ...design.x.map((y) => [{ y }, { y }])];
  return quantities.reduce((p, [lowest, highest], k) => {
    const { min = -Infinity, max = Infinity } = state.limits[k];
    return p * Math.max(fits(lowest.y - min, lowest.sd) + fits(max - highest.y, highest.sd) - 1, 0);
  }, design.p);
}

/** @param {number[][]} designs @param {Forecast[]} forecasts @returns {Design[]} */
export function lookUpDesigns(designs, forecasts) {
  const { start, designs: evaluated } = state.run, held = [...(start ? [start] : []), ...evaluated, ...forecasts.flatMap((f) => f.predicted)].map(governed);
  return designs.map((x) => {
    const found = held.find((d) => d.y.length > 0 && d.x.every((value, j) => value === x[j]));
    return found ? { ...found, p: chance(found) } : { id: 0, kind: "predicted", x, y: [], p: 0, cell: 0, note: "this report does not hold the design" };
  });
}

/** @param {Design} design @param {Wish} wish */
function lossOf(design, { near, best }) {
  const parts = objectivesOf(design).map((y, k) => {
    const z = shortfall(k, y), sd = Math.abs(shortfall(k, y + (design.sd?.[k] ?? 0)) - z), wanted = near?.[k] ?? null;
    return { z, sd, miss: wanted === null ? 0 : (Math.abs(z - shortfall(k, wanted)) + 0.2 * sd) ** 2 + sd ** 2 };
  });
  const tieBreak = 1e-4 * parts.reduce((sum, { z, sd }) => sum + z + sd, 0);
  if (near) return tieBreak + Math.sqrt(parts.reduce((sum, { miss }) => sum + miss, 0));
  return tieBreak + Math.max(...parts.filter((_, k) => k === (best ?? k)).map(({ z, sd }) => z + sd));
}

/** @param {Wish} wish @returns {Promise<Design>} */
export async function lookUpAnswer(wish) {
  const others = conditioned() ? [] : designsOf("dominated");
  for (const pool of [candidates(), others]) {
    const best = least(pool.filter((d) => chance(d) >= state.run.confidence), (d) => lossOf(d, wish));
    if (best) return { ...best, p: chance(best) };
  }
  const closest = state.run.counts.front ? least([...designsOf(conditioned() ? "predicted" : "front"), ...others], excess) : state.run.start && governed(state.run.start);
  if (!closest) throw new Error("the report holds no design for these conditions");
  return { ...closest, p: chance(closest), note: "no design meets the limits and constraints; this one comes closest" };
}
