// The chosen design: what it answers, what to expect of it, and what it misses.
import { onceSettled } from "#page/asking.js";
import { byId, headRow, row, say } from "#page/dom.js";
import { download } from "#page/download.js";
import { chance, isSet, limited, missed } from "#page/limits.js";
import { conditioned, nearestEvaluated, objectivesOf, on, setChoice, setWish, state } from "#page/state.js";
import { nameOf, percent, request, retracted, sentence, sourceOf, tested, valueOf } from "#page/words.js";

/** @param {Design} choice */
function verdictOn(choice) {
  const { promised, run, refused } = state;
  if (retracted(choice)) return "This result has been set aside, and no longer counts.";
  if (promised && run.noisy) return "Simulated and saved. This is one noisy measurement, which may well lie outside the range of the mean.";
  if (promised) {
    const close = objectivesOf(choice).filter((y, k) => Math.abs(y - promised.y[k]) <= 2 * (promised.sd?.[k] ?? 0)).length;
    return `Simulated and saved. ${close} of ${run.objectives} objectives came within the predicted range.${choice.kind === "dominated" ? " Another design beats it." : ""}`;
  }
  const standing = choice.kind === "predicted" ? `Not ${tested()} yet.` : `It has been ${tested()}${run.noisy ? ", and these are its estimated means" : ""}.`;
  if (!choice.sd?.some(Boolean)) return standing;
  const odds = refused.size === 0 && (limited() || run.outputs.some(isSet)) ? ` It meets every limit with a probability of ${percent(chance(choice))}.` : "";
  return `${standing} ± gives the likely range (95%).${odds}`;
}

/** A request to stay near a design names no values, so none can be out of reach. @param {Design} choice */
function noteOn({ note = "" }) {
  return sentence(state.wish?.stay ? note.replace(/^the wanted values .*? design(; |$)/, "") : note);
}

function showChoice() {
  const { choice, promised, offer, run, refused, wish } = state;
  byId("choice").hidden = !choice;
  if (!choice) return;
  const verified = promised && !retracted(choice) ? promised : null;
  const other = verified ?? (choice.kind === "predicted" && !conditioned() ? nearestEvaluated(choice) : undefined);
  const titles = verified ? ["Actual", "Predicted"] : ["This design", ...(other ? [`Nearest: evaluation\u00a0${other.id}`] : [])];
  const faults = missed(choice);
  byId("source").className = `tag ${faults.length > 0 || retracted(choice) ? "infeasible" : choice.kind}`;
  say("source", `${verified ? "Verified: e" + sourceOf(choice).slice(1) : sourceOf(choice)}`);
  say("request", request());
  say("verdict", verdictOn(choice));
  say("missed", [...faults.map((fault) => `Not met: ${fault}.`), refused.size > 0 ? "Something that you typed is not applied, so this design may not meet it." : ""].join("\n").trim());
  say("note", noteOn(choice));
  say("yield", choice.within === undefined ? "" : `Made within your tolerances, about ${percent(choice.within)} of parts meet the limits.`);
  byId("tolerate").hidden = (choice.within ?? 1) >= run.confidence;
  byId("offer").hidden = !offer;
  if (offer) say("offered", `Newer results ${wish ? "give another answer" : "suggest another start"}: ${nameOf(offer)}.`);
  byId("choice").classList.toggle("verified", verified !== null);
  byId("outputs").replaceChildren(
    headRow(["Results", ...titles]),
    ...run.outputs.map((o, k) => row(o.name, [valueOf(choice, k, verified ?? choice), ...(other ? [valueOf(other, k)] : [])])),
  );
}

export function mountChoice() {
  on(["choice", "limits"], showChoice);
  byId("take-offer").onclick = () => state.offer && setChoice(state.offer);
  onceSettled("tolerate", () => state.choice && setWish(state.wish?.own || !state.wish ? { near: objectivesOf(state.choice), stay: true } : state.wish));
  for (const type of /** @type {const} */ (["csv", "json"])) onceSettled(type, () => state.choice && download("design", type, [{ design: state.choice }]));
}
