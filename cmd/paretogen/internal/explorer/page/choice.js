// The chosen design: what it answers, what to expect of it, and what it misses.
import { onceSettled } from "#page/asking.js";
import { baselineFor, gainOf } from "#page/baseline.js";
import { governing } from "#page/cases.js";
import { byId, el, headRow, row, say } from "#page/dom.js";
import { download } from "#page/download.js";
import { limited, missed } from "#page/limits.js";
import { conditioned, governed, isSet, nearestEvaluated, objectivesOf, on, sameDesign, setChoice, setWish, state, stayNear } from "#page/state.js";
import { nameOf, percent, request, sentence, sourceOf, tested, valueOf } from "#page/words.js";

/** The part of a value by which an exact prediction may miss it, as in the command. */
const roundingShare = 1e-9;

/** What a result takes, beyond one call. */
const thoroughly = () => `${state.run.cases > 1 ? " in every case" : ""}${state.run.levels.length > 0 ? ` at ${state.run.levels.at(-1)?.name}` : ""}`;

/** @param {Design} choice */
function verdictOn(choice) {
  const { promised, run, refused } = state;
  if (choice.y.length === 0) return "";
  if (promised) {
    const close = objectivesOf(choice).filter((y, k) => Math.abs(y - promised.y[k]) <= 2 * (promised.sd?.[k] ?? 0) + roundingShare * Math.abs(y)).length;
    return `Simulated and saved. ${close} of ${run.objectives} objectives came within the predicted range.${choice.kind === "dominated" ? " Another design beats it." : ""}`;
  }
  const standing = choice.kind === "predicted" ? `Not ${tested()}${thoroughly()} yet.` : `It has been ${tested()}${thoroughly()}${run.noisy ? ", and these are its estimated means" : ""}.`;
  if (!choice.sd?.some(Boolean)) return standing;
  const odds = refused.size === 0 && (limited() || run.outputs.some(isSet)) ? ` It meets every limit with a probability of ${percent(choice.p)}.` : "";
  return `${standing} ± gives the likely range (95%).${odds}`;
}

/** A request to stay near a design names no values, so none can be out of reach. @param {Design} choice */
function noteOn({ note = "" }) {
  return sentence(state.wish?.stay ? note.replace(/^the wanted values .*? design(; |$)/, "") : note);
}

/** @param {Design} choice */
function gainsOf(choice) {
  const { run } = state, base = baselineFor(choice);
  if (run.baseline && !base) return conditioned() ? "" : "The baseline has no result to compare with.";
  const gains = run.outputs.flatMap((o, k) => (gainOf(choice, k) ? `${o.name} is ${gainOf(choice, k)}` : []));
  if (!base || gains.length === 0 || sameDesign(base, choice)) return "";
  const predicted = [base, choice].some((d) => d.kind === "predicted") ? ", as predicted" : "";
  return `Against the baseline${predicted}: ${gains.join("; ")}.${base.breaks ? " The baseline breaks a constraint." : ""}`;
}

/** The design to set beside the choice, and the titles of both. @param {Design} choice @returns {[Design | undefined, string[]]} */
function companionOf(choice) {
  const base = baselineFor(choice), nearest = choice.kind === "predicted" && choice.y.length > 0 && !conditioned() ? nearestEvaluated(choice) : undefined;
  if (state.promised) return [governed(state.promised), ["Actual", "Predicted"]];
  if (base && !sameDesign(base, choice)) return [base, ["This design", "Baseline"]];
  return [nearest, ["This design", ...(nearest ? [`Nearest: evaluation\u00a0${nearest.id}`] : [])]];
}

/** @param {Design} choice @param {number} k */
function valueAndCase(choice, k) {
  const where = governing(choice, k);
  return el("span", {}, valueOf(choice, k, state.promised ?? choice), where === undefined ? "" : el("small", { className: "where" }, where ? `in ${where}` : "mean of the cases"));
}

function showChoice() {
  const { choice, promised, offer, run, refused } = state;
  byId("choice").hidden = !choice;
  if (!choice) return;
  const [other, titles] = companionOf(choice), faults = missed(choice);
  byId("source").className = `tag ${faults.length > 0 ? "infeasible" : choice.kind}`;
  say("source", promised ? `Verified: evaluation ${choice.id}` : sourceOf(choice));
  say("request", request(choice));
  say("verdict", verdictOn(choice));
  say("missed", [...faults.map((fault) => `Not met: ${fault}.`), refused.size > 0 ? "Something that you typed is not applied, so this design may not meet it." : ""].join("\n").trim());
  say("gain", gainsOf(choice));
  say("note", noteOn(choice));
  say("yield", choice.within === undefined ? "" : `Made within your tolerances, about ${percent(choice.within)} of parts meet the limits.`);
  byId("tolerate").hidden = (choice.within ?? 1) >= run.confidence;
  byId("offer").hidden = !offer;
  if (offer) say("offered", `Newer results give another answer: ${nameOf(offer)}.`);
  byId("choice").classList.toggle("verified", promised !== null);
  byId("outputs").replaceChildren(
    headRow(["Results", ...titles]),
    ...run.outputs.map((o, k) => row(o.name, [valueAndCase(choice, k), ...(other ? [valueOf(other, k)] : [])])),
  );
}

export function mountChoice() {
  on(["choice", "limits"], showChoice);
  byId("take-offer").onclick = () => state.offer && setChoice(state.offer);
  onceSettled("tolerate", () => state.choice && setWish(state.wish?.own || !state.wish ? stayNear(state.choice) : state.wish));
  for (const type of /** @type {const} */ (["csv", "json"])) onceSettled(type, () => state.choice && download("design", type, [{ design: state.choice }]));
}
