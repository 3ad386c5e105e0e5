// Answers for a report, which has no models: the best of the designs that it holds. The losses are those of package preference, and a test holds them to that.
import { chance, excess } from "#page/limits.js";
import { least } from "#page/numbers.js";
import { candidates, conditioned, designsOf, objectivesOf, shortfall, state } from "#page/state.js";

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
  const closest = state.run.counts.front ? least([...(conditioned() ? state.predicted : designsOf("front")), ...others], excess) : state.run.start;
  if (!closest) throw new Error("the report holds no design for these conditions");
  return { ...closest, p: chance(closest), note: "no design meets the limits and constraints; this one comes closest" };
}
