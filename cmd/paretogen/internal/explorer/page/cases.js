// The chosen design in each case.
import { byId, el, headRow, row, say } from "#page/dom.js";
import { brokenBy } from "#page/limits.js";
import { titleOf } from "#page/numbers.js";
import { on, state } from "#page/state.js";
import { valueOf } from "#page/words.js";

/** The case that governs an output: "" for a mean, and undefined if the cases cannot be told apart. @param {Design} design @param {number} k */
export const governing = ({ detail }, k) => detail?.governing[k] ?? undefined;

function showCases() {
  const { choice, run: { outputs, cases: count, byHand } } = state, cases = choice?.detail?.cases ?? [];
  byId("cases-part").hidden = cases.length === 0;
  if (!choice) return;
  /** @param {InCase} own @param {number} k */
  const cell = (own, k) => el("span", { className: brokenBy(own.y[k], k, true).length > 0 ? "fault" : "" },
    valueOf(own, k, own, ""), governing(choice, k) === own.name ? el("span", { className: "tag governs" }, "governs") : "");
  byId("cases").replaceChildren(
    headRow(["Case", ...outputs.map((o, k) => titleOf(o, governing(choice, k) === "" ? "the mean counts" : "")), "Source"]),
    ...cases.map((own) => row(own.name, [...outputs.map((_, k) => cell(own, k)), own.id ? `${byHand ? "Experiment" : "Call"} ${own.id}` : "Predicted"])),
  );
  say("cases-note", [
    outputs.some((_, k) => governing(choice, k) === undefined) ? "Where no case is marked, they are too close to tell apart." : "",
    cases.length < count ? `These are ${cases.length} of the ${count} cases. The command query gives them all.` : "",
  ].join(" ").trim());
}

export const mountCases = () => on(["choice", "limits"], showCases);
