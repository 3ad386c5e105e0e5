// Keeps the choice and the pins in step with the run, and with what the user asks. One task runs at a time, and each takes the latest request.
import { noteChange } from "#page/changes.js";
import { byId, reasonOf, say } from "#page/dom.js";
import { along, share } from "#page/numbers.js";
import { announce, conditioned, missOf, objectivesOf, on, sameDesign, setChoice, setForecast, state } from "#page/state.js";

/** @type {Source} */
let source;
/** @type {Set<() => Promise<void>>} */
const due = new Set();
/** @type {Promise<void> | null} */
let working = null;
/** The tasks that were answered from a run that the page has yet to read. @type {Set<() => Promise<void>>} */
const early = new Set();

/** All that the description of a design depends on, beside the models. */
const terms = () => JSON.stringify([state.run.version, state.limits, state.tolerances]);

/** @param {Design} design */
const stale = (design) => design.terms !== terms() || (design.version ?? Infinity) < state.fitted;

/** @param {{era?: number}} reply */
const ofThisRun = ({ era = 0 }) => era === state.run.era;

/** @param {Wish} wish */
async function answer(wish) {
  const asked = terms();
  return { ...(await source.answer(wish)), terms: asked };
}

/** @param {Forecast} forecast */
function takeForecast(forecast) {
  setForecast(forecast);
  say("forecast-note", forecast.note ?? "");
}

/** Under new conditions, a request for some values keeps its place along the front, and a design of the user's own stays as it is. */
async function followConditions() {
  const before = state.spans, given = state.given, forecast = await source.forecast();
  if (!ofThisRun(forecast)) return void early.add(followConditions);
  takeForecast(forecast);
  const { near, own } = state.wish ?? {};
  if (near) state.wish = { ...state.wish, near: near.map((y, k) => (y === null ? null : along(share(y, before[k]), state.spans[k]))) };
  if (own) state.wish = { own: own.map((x, j) => given[j] ?? x) };
  due.add(followWish);
}

async function followWish() {
  const { wish } = state;
  if (!wish && !conditioned()) return say("answer-fault", "");
  try {
    const design = await answer(wish ?? {});
    if (!ofThisRun(design)) return void early.add(followWish);
    say("answer-fault", "");
    if (!state.wish && wish) return; // the user has started again meanwhile
    state.granted = wish;
    setChoice(design);
  } catch (error) {
    // A wish that is refused is forgotten, so that later limits apply to the design on show.
    if (state.wish === wish) state.wish = state.granted;
    announce("choice");
    throw error;
  }
}

/** The designs on show that may no longer be what the run says. */
const outdated = () => [state.choice, ...state.pins.map((pin) => pin.design)].filter((d) => d !== null).filter(stale);

async function followRun() {
  const designs = outdated(), asked = terms();
  const fresh = designs.length > 0 ? await source.describe(designs.map((d) => d.x)) : [];
  if (!fresh.every(ofThisRun)) return void early.add(followRun);
  /** @param {string} subject @param {Design} design @param {() => Design | null} held */
  const renewed = (subject, design, held) => {
    const now = fresh[designs.indexOf(design)];
    if (now && subject) noteChange(subject, design, now, held);
    return now ? { ...now, terms: asked } : design;
  };
  state.choice &&= renewed(state.wish ? "Your design" : "", state.choice, () => state.choice);
  if (state.choice?.id === 0) state.promised = null;
  for (const pin of state.pins) pin.design = renewed(`Pin ${pin.label}`, pin.design, () => (state.pins.includes(pin) ? pin.design : null));
  if (fresh.length > 0) announce("choice", "pins");
}

/** The list is in order of urgency. */
async function work() {
  const card = byId("choice");
  for (let task; (task = [followConditions, followWish, followRun].find((own) => due.delete(own))); ) {
    card.classList.toggle("awaiting", task !== followRun);
    await task().catch((error) => say("answer-fault", `The design has not changed: ${reasonOf(error)}.`));
  }
  card.classList.remove("awaiting");
  card.ariaBusy = "false";
  working = null;
}

/** @param {() => Promise<void>} task */
function request(task) {
  due.add(task);
  byId("choice").ariaBusy = "true";
  working ??= Promise.resolve().then(work);
}

/** Applies whatever is being typed, and waits for its answer. */
async function settled() {
  if (document.activeElement instanceof HTMLInputElement && document.activeElement.type === "text") document.activeElement.blur();
  await working;
}

/** Makes a button act on the design that the fields ask for. It leaves them the focus until it is released, since their answer may move it. @param {string} id @param {() => void} act */
export function onceSettled(id, act) {
  byId(id).onmousedown = (event) => event.preventDefault();
  byId(id).onclick = () => settled().then(act);
}

/** Brings the predictions up to newer results, and returns the version that they know. If the user has chosen, a different answer is only offered. */
export async function reconsider() {
  const given = state.given, forecast = await source.forecast();
  if (!ofThisRun(forecast)) return 0;
  if (given !== state.given) return forecast.version; // the user has moved on
  takeForecast(forecast);
  if (state.wish ? !state.choice : conditioned()) request(followWish);
  await working;
  const { choice, wish } = state;
  if (!choice || !wish || wish.own) return forecast.version;
  const other = await answer(wish), noticeable = 0.002;
  if (!ofThisRun(other) || !sameDesign(choice, state.choice) || wish !== state.wish) return forecast.version;
  if (sameDesign(other, choice)) setChoice(other, state.promised);
  else {
    state.offer = choice.y.length === 0 || Math.sqrt(missOf(other, objectivesOf(choice))) > noticeable ? other : null;
    announce("choice");
  }
  return forecast.version;
}

/** @param {Source} answering */
export function mountAsking(answering) {
  source = answering;
  on(["wish"], () => request(followWish));
  on(["given"], () => request(followConditions));
  on(["run"], () => early.forEach((task) => early.delete(task) && request(task)));
  on(["choice", "pins", "limits", "tolerances"], () => outdated().length > 0 && request(followRun));
}
