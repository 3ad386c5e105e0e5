// Keeps the answer in step with what the user asks. One task runs at a time, and each takes the latest request.
import { byId, reasonOf, say } from "#page/dom.js";
import { underLimits } from "#page/limits.js";
import { along, share } from "#page/numbers.js";
import { announce, conditioned, missOf, objectivesOf, on, sameDesign, setChoice, setForecast, state } from "#page/state.js";

/** @type {Source} */
let source;
const due = { conditions: false, wish: false, tolerances: false };
/** @type {Promise<void> | null} */
let working = null;

/** @param {Wish} wish */
async function answer(wish) {
  const limits = underLimits(/** @type {Design} */ ({})).under;
  return { ...(await source.answer(wish)), under: limits };
}

/** Under new conditions, a request for some values keeps its place along the front, and a design of the user's own stays as it is. */
async function followConditions() {
  const before = state.spans, given = state.given;
  const forecast = await source.forecast();
  setForecast(forecast);
  say("forecast-note", forecast.note ?? "");
  const { near, own } = state.wish ?? {};
  if (near) state.wish = { ...state.wish, near: near.map((y, k) => (y === null ? null : along(share(y, before[k]), state.spans[k]))) };
  if (own) state.wish = { own: own.map((x, j) => given[j] ?? x) };
  due.wish = true;
}

async function work() {
  byId("choice").ariaBusy = "true";
  while (due.conditions || due.wish || due.tolerances) {
    const { conditions, wish } = due;
    Object.assign(due, { conditions: false, wish: conditions && wish, tolerances: false });
    try {
      if (conditions) await followConditions();
      else if (!wish && state.choice) setChoice(await answer({ own: state.choice.x }), state.promised);
      else if (state.wish || conditioned()) {
        const design = await answer(state.wish ?? {});
        if (state.wish || conditioned()) setChoice(design); // unless the user has started again meanwhile
      }
      say("answer-fault", "");
    } catch (error) {
      say("answer-fault", `The design has not changed: ${reasonOf(error)}.`);
    }
  }
  byId("choice").ariaBusy = "false";
  working = null;
}

/** @param {keyof typeof due} task */
function request(task) {
  due[task] = true;
  working ??= Promise.resolve().then(work);
}

/** Applies whatever is being typed, and waits for its answer. */
export async function settled() {
  if (document.activeElement instanceof HTMLInputElement && document.activeElement.type === "text") document.activeElement.blur();
  await working;
}

/** Makes a button act on the design that the fields ask for. It leaves them the focus until it is released, since their answer may move it. @param {string} id @param {() => void} act */
export function onceSettled(id, act) {
  byId(id).onmousedown = (event) => event.preventDefault();
  byId(id).onclick = () => settled().then(act);
}

/** Brings the predictions up to newer results. A different answer is only offered. */
export async function reconsider() {
  const given = state.given, forecast = await source.forecast();
  if (given !== state.given) return forecast.version; // the user has moved on
  setForecast(forecast);
  say("forecast-note", forecast.note ?? "");
  const { choice, wish } = state;
  if (!choice) request("wish");
  if (!choice || wish?.own || working) return forecast.version;
  const other = wish || conditioned() ? await answer(wish ?? {}) : state.run.start;
  if (other && choice === state.choice && wish === state.wish) {
    const noticeable = 0.002;
    state.offer = !sameDesign(other, choice) && Math.sqrt(missOf(other, objectivesOf(choice))) > noticeable ? other : null;
    announce("choice");
  }
  return forecast.version;
}

/** @param {Source} answering */
export function mountAsking(answering) {
  source = answering;
  on(["wish"], () => request("wish"));
  on(["given"], () => request("conditions"));
  on(["tolerances"], () => request("tolerances"));
}
