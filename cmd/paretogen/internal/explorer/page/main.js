// Starts the page, and keeps it up to date with its run.
import { mountAsking, reconsider } from "#page/asking.js";
import { mountCases } from "#page/cases.js";
import { mountChanges, noteNewStudy } from "#page/changes.js";
import { mountChart } from "#page/chart.js";
import { mountChoice } from "#page/choice.js";
import { chooseConditions, mountConditions, nearestForecast } from "#page/conditions.js";
import { mountControls } from "#page/controls.js";
import { mountCurves } from "#page/curves.js";
import { byId, reasonOf, say } from "#page/dom.js";
import { showExplanation } from "#page/explanation.js";
import { mountMemory, remembered, restore, stored } from "#page/memory.js";
import { lookUpAnswer, lookUpDesigns } from "#page/offline.js";
import { mountPins } from "#page/pins.js";
import { mountProgress } from "#page/progress.js";
import { fetchAnswer, fetchDesigns, fetchExplanation, fetchForecast, fetchPulse, fetchRun } from "#page/server.js";
import { mountSettings } from "#page/settings.js";
import { mountStanding } from "#page/standing.js";
import { announce, on, problemOf, setRun, state } from "#page/state.js";
import { mountVariables } from "#page/variables.js";
import { hearOf, mountVerify } from "#page/verify.js";

/** @type {Offline | null} */
const report = JSON.parse(byId("data").textContent ?? "null");

const pause = (/** @type {number} */ ms) => new Promise((resolve) => setTimeout(resolve, ms));

/** @param {Run} run */
function take(run) {
  if (problemOf(run) === problemOf(state.run)) return setRun(run);
  const first = !state.run.outputs, kept = first ? stored() : remembered();
  setRun(run, () => {
    const lost = restore(kept);
    if (lost.length > 0 || (!first && (state.wish || state.pins.length > 0))) noteNewStudy(lost);
    chooseConditions();
  });
}

let refitting = false, fitted = 0, explained = 0;

/** Brings the predictions and the explanation up to date. It rests between fits, to leave most of the time to a run. */
async function refit() {
  const { version, start } = state.run;
  if (refitting || !start || Math.min(fitted, explained) >= version) return;
  refitting = true;
  const started = performance.now();
  try {
    if (fitted === 0) say("forecast-note", "Learning from the evaluations. Predictions will appear in a moment.");
    if (fitted < version) fitted = await reconsider();
    const problem = String(state.run.variables.map((v) => v.name)), explanation = await fetchExplanation();
    if (problem === String(state.run.variables.map((v) => v.name))) showExplanation(explanation);
    explained = version;
  } catch (error) {
    say("forecast-note", `No predictions: ${reasonOf(error)}.`);
  }
  if (state.standing?.state === "running") await pause(2 * (performance.now() - started));
  refitting = false;
}

async function followRun() {
  for (; ; await pause(700)) {
    if (document.hidden && state.run.version) continue;
    try {
      const pulse = await fetchPulse();
      if (pulse.version !== state.run.version) take(await fetchRun());
      state.standing = pulse.standing;
      hearOf(pulse.check);
      say("run-fault", "");
      refit();
    } catch (error) {
      state.standing = null;
      say("run-fault", `The page is not following the run: ${reasonOf(error)}.`);
    }
    if (state.run.version) announce("standing");
  }
}

state.live = !report;
mountAsking(report
  ? { answer: lookUpAnswer, describe: async (designs) => lookUpDesigns(designs, report.forecasts), forecast: async () => nearestForecast() }
  : { answer: fetchAnswer, describe: fetchDesigns, forecast: fetchForecast });
mountStanding();
mountConditions(report?.forecasts);
for (const mount of [mountChanges, mountControls, mountChoice, mountCurves, mountCases, mountSettings, mountPins, mountVerify, mountChart, mountVariables, mountProgress, mountMemory]) mount();
on(["problem"], () => showExplanation(null));
const sizes = new ResizeObserver(() => state.run.outputs && announce("view"));
for (const id of ["header", "chart"]) sizes.observe(byId(id));

if (report) {
  state.standing = report.standing;
  take(report.run);
  showExplanation(report.explanation);
  if (report.run.start) await reconsider();
} else {
  followRun();
}
