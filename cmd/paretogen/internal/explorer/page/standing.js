// The heading: what the run is doing, whether it is worth going on, and what awaits a person.
import { byId, headRow, row, say } from "#page/dom.js";
import { counted, titleOf } from "#page/numbers.js";
import { conditioned, on, staged, state } from "#page/state.js";
import { sentence, settingOf } from "#page/words.js";

/** With levels, a budget counts cost. @param {Standing} standing */
function effortOf({ calls, cost: spent, budget }) {
  const { evaluations, byHand, levels } = state.run, noun = byHand ? "experiment" : staged() ? "call" : "evaluation";
  if (levels.length > 0) {
    const fine = levels[levels.length - 1], cost = `${Number(spent.toFixed(1))}${budget && spent <= budget ? ` of ${budget.toLocaleString("en-GB")}` : ""}`;
    return `Cost ${cost}: ${fine.calls.toLocaleString("en-GB")} fine and ${counted(calls - fine.calls, `coarse ${noun}`)}`;
  }
  if (budget && calls <= budget) return `${calls.toLocaleString("en-GB")} of ${counted(budget, noun)}`;
  return calls > 0 || evaluations === 0 ? counted(calls, noun) : "";
}

/** @param {Standing} standing */
function countsOf(standing) {
  const { evaluations, byHand, counts, objectives, cases } = state.run, { calls, in_progress: busy } = standing;
  return [
    `${effortOf(standing)}${cases > 1 ? ` in ${cases} cases` : ""}`,
    evaluations > calls ? counted(evaluations - calls, "earlier result") : "",
    busy ? `${busy} ${byHand ? "still to be measured" : "in progress"}` : "",
    counts.failed ? `${counts.failed} failed` : "",
    counts.incomplete ? `${counts.incomplete} incomplete` : "",
    objectives > 1 && !conditioned() ? `${counted(counts.front ?? 0, "design")} on the front of best trade-offs` : "",
  ].filter(Boolean).join(", ");
}

function showStanding() {
  const { standing, live, run } = state;
  byId("status").className = `tag ${standing?.state ?? ""}`;
  say("status", standing ? `${live ? "" : "Report. When it was made: "}${sentence(standing.state).slice(0, -1)}` : "Not updating");
  if (!standing) return;
  say("summary", countsOf(standing));
  say("outlook", [sentence(standing.reason), standing.trend.replace(/calls\b/, run.byHand ? "experiments" : staged() ? "calls" : "evaluations")].filter(Boolean).join(" "));
}

function showRun() {
  const { name, counts, start, noisy, pending, variables, cases, levels } = state.run;
  document.title = `${name || "Trade-offs"} · paretogen`;
  say("name", name || "Trade-offs");
  const none = staged() ? "No design has had all the calls that a result takes yet." : "No evaluation has given a result to choose from yet.";
  say("banner", counts.front ? "" : start ? "No design meets the constraints yet." : none);
  say("stages", [cases > 1 ? "A design's values are those of its worst case, unless the study asks for the mean." : "", levels.length > 0 ? `Only fine calls (${levels.at(-1)?.name}) are results; coarse ones inform the predictions.` : ""].join(" ").trim());
  say("noise", noisy && start ? "The results are noisy, so the page shows each design's estimated mean, and not what was measured." : "");
  byId("page").hidden = false;
  byId("choosing").hidden = !start;
  byId("along").hidden = !start || state.run.objectives === 1;
  byId("pending").hidden = pending.length === 0;
  byId("pending-designs").replaceChildren(
    headRow(["Design", ...variables.map((v) => titleOf(v)), ...(staged() ? ["Case and level"] : [])]),
    ...pending.map((d) => row(String(d.id), [...variables.map((_, j) => settingOf(d, j, true)), ...(d.stage ? [d.stage] : [])])),
  );
}

export function mountStanding() {
  on(["run"], showRun);
  on(["run", "standing"], showStanding);
}
