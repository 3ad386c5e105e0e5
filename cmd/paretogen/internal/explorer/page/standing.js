// The heading: what the run is doing, whether it is worth going on, and what awaits a person.
import { byId, headRow, row, say } from "#page/dom.js";
import { counted, settingOf } from "#page/numbers.js";
import { conditioned, on, state } from "#page/state.js";
import { sentence } from "#page/words.js";

/** @param {Standing} standing */
function countsOf({ calls, budget, in_progress: busy, failed }) {
  const { evaluations, byHand, counts, objectives } = state.run, noun = byHand ? "experiment" : "evaluation";
  return [
    budget && calls <= budget ? `${calls.toLocaleString("en-GB")} of ${counted(budget, noun)}` : calls > 0 || evaluations === 0 ? counted(calls, noun) : "",
    evaluations > calls ? counted(evaluations - calls, "earlier result") : "",
    busy ? `${busy} ${byHand ? "still to be measured" : "in progress"}` : "",
    failed ? `${failed} failed` : "",
    objectives > 1 && !conditioned() ? `${counted(counts.front ?? 0, "design")} on the front of best trade-offs` : "",
  ].filter(Boolean).join(", ");
}

function showStanding() {
  const { standing, live, run } = state;
  byId("status").className = `tag ${standing?.state ?? ""}`;
  say("status", standing ? `${live ? "" : "Report. When it was made: "}${sentence(standing.state).slice(0, -1)}` : "Not updating");
  if (!standing) return;
  say("summary", countsOf(standing));
  say("outlook", [sentence(standing.reason), run.trend.replace(/calls\b/, run.byHand ? "experiments" : "evaluations")].filter(Boolean).join(" "));
}

function showRun() {
  const { name, counts, start, noisy, pending, variables } = state.run;
  document.title = `${name || "Trade-offs"} · paretogen`;
  say("name", name || "Trade-offs");
  const trouble = start ? "No design meets the constraints yet. The closest one is shown." : "No evaluation has given a result to choose from yet.";
  say("banner", counts.front ? "" : trouble);
  say("noise", noisy && start ? "The results are noisy, so the page shows each design's estimated mean, and not what was measured." : "");
  byId("page").hidden = false;
  byId("choosing").hidden = !start;
  byId("along").hidden = !start || state.run.objectives === 1;
  byId("pending").hidden = pending.length === 0;
  byId("pending-designs").replaceChildren(
    headRow(["Design", ...variables.map((v) => v.name)]),
    ...pending.map((d) => row(String(d.id), variables.map((v, j) => settingOf(v, d, j)))),
  );
}

export function mountStanding() {
  on(["run"], showRun);
  on(["run", "standing"], showStanding);
}
