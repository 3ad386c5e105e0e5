// Verifying a design. The server keeps the check, so the page shows it after a reload too, and always with the design that it is about.
import { onceSettled } from "#page/asking.js";
import { byId, reasonOf, say } from "#page/dom.js";
import { missed } from "#page/limits.js";
import { cancelCheck, verify } from "#page/server.js";
import { announce, governed, on, sameDesign, setChoice, state, stayNear } from "#page/state.js";
import { nameOf, sentence } from "#page/words.js";

/** The latest check whose end the page has taken in. It is null until the server has been heard. @type {number | null} */
let concluded = null;
let running = false;

/** @param {Design} design @param {string} text */
function tell(design, text) {
  byId("check").hidden = text === "";
  byId("cancel").hidden = !running;
  byId("dismiss").hidden = running;
  say("check-text", text && `The design with ${nameOf(design)} ${text}`);
}

/** @param {Check} check */
function conclude({ promised, actual, apart, error }) {
  if (!actual) return tell(promised, `is not verified: ${error}.`);
  const result = actual.y.length > 0 ? [nameOf(actual), ...missed(governed(actual))].join("; ") : actual.error;
  if (apart) return tell(promised, `is not verified: the simulator has changed since the run. Its result (${result}) is kept apart in the run file, and is not on the front.`);
  if (actual.y.length === 0) return tell(promised, `gave no result in evaluation ${actual.id}: ${result}. See Failures, below.`);
  if (state.run.noisy) return tell(promised, `was measured once, as evaluation ${actual.id}: ${result}. That is noisy, and goes into its estimated means.`);
  // The simulator may have rounded the design.
  for (const pin of state.pins) if (sameDesign(pin.design, promised)) pin.design = actual;
  announce("pins");
  if (!sameDesign(state.choice, promised) && !sameDesign(state.choice, actual)) return tell(promised, `is verified, as evaluation ${actual.id}: ${result}.`);
  setChoice(actual, promised);
  tell(promised, "");
}

/** @param {Check | null} check */
export function hearOf(check) {
  // One that ended before the page was opened matters only if it is about the choice.
  concluded ??= !check ? 0 : check.running || (!state.run.noisy && state.choice?.id === check.actual?.id) ? check.number - 1 : check.number;
  if (!check || check.number <= concluded || check.promised.y.length !== state.run.outputs.length) return;
  running = check.running;
  if (running) tell(check.promised, `is being simulated, for ${check.seconds} s so far. ${sentence(check.waiting ?? "")}`);
  else {
    concluded = check.number;
    conclude(check);
  }
  showButton();
}

function showButton() {
  const { choice, run } = state;
  byId("verify").hidden = !run.canVerify;
  byId("verify").ariaDisabled = String(running || !choice?.y.length || (!run.noisy && choice.kind !== "predicted"));
}

async function verifyChoice() {
  const design = state.choice;
  if (!design || byId("verify").ariaDisabled === "true") return;
  running = true;
  state.granted = state.wish ??= stayNear(design);
  tell(design, "is being simulated.");
  showButton();
  try {
    hearOf(await verify(design));
  } catch (error) {
    running = false;
    tell(design, `could not be followed up: ${reasonOf(error)}.`);
    showButton();
  }
}

export function mountVerify() {
  on(["choice"], showButton);
  onceSettled("verify", verifyChoice);
  byId("cancel").onclick = () => cancelCheck().catch(() => {}); // the heading says if the explorer has gone
  byId("dismiss").onclick = () => (byId("check").hidden = true);
}
