// Talking to `paretogen explore`.
import { quantities } from "#page/limits.js";
import { isSet, state } from "#page/state.js";

/** @param {string} path @param {object} [body] */
async function call(path, body) {
  const query = new URLSearchParams({ token: new URLSearchParams(location.search).get("token") ?? "" });
  const post = body && { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify(body) };
  const response = await fetch(`api/${path}?${query}`, post).catch(() => {
    throw new Error("the explorer cannot be reached; it may have been stopped");
  });
  if (!response.ok) throw new Error((await response.text()).trim());
  return response.json();
}

/** @template T @param {{name: string}[]} owners @param {(T | null | undefined)[]} values */
const named = (owners, values) => Object.fromEntries(values.flatMap((value, k) => (value === null || value === undefined ? [] : [[owners[k].name, value]])));

/** @returns {Promise<Pulse>} */
export const fetchPulse = () => call("pulse");

/** @returns {Promise<Run>} */
export const fetchRun = () => call("run");

/** @returns {Promise<Explanation>} */
export const fetchExplanation = () => call("explain");

/** Fits the models to the latest evaluations. @returns {Promise<Forecast>} */
export const fetchForecast = () => call("forecast", { given: named(state.run.variables, state.given) });

/** @param {Design} design @returns {Promise<Check>} */
export const verify = (design) => call("verify", { x: design.x });

export const cancelCheck = () => call("cancel", {});

/** The user's limits and tolerances. */
function terms() {
  const { run: { outputs, variables }, limits } = state, onVariables = limits.slice(outputs.length);
  const onNumbers = limits.map((limit, k) => (variables[k - outputs.length]?.choices ? {} : limit));
  return {
    atLeast: named(quantities(), onNumbers.map((limit) => limit.min)),
    atMost: named(quantities(), onNumbers.map((limit) => limit.max)),
    among: named(variables, variables.map((v, j) => (v.choices && isSet(onVariables[j]) ? [onVariables[j].min ?? v.min, onVariables[j].max ?? v.max] : null))),
    tolerance: named(variables, state.tolerances),
  };
}

/** @param {number[][]} designs @returns {Promise<Design[]>} */
export const fetchDesigns = (designs) => call("describe", { designs, ...terms() });

/** @param {Wish} wish @returns {Promise<Design>} */
export function fetchAnswer({ near, best, own, changed }) {
  const { outputs, variables, objectives } = state.run;
  const balanced = { weights: named(outputs, Array(objectives).fill(1)) };
  return call("answer", {
    ...(own ? { x: own, changed } : near ? { near: named(outputs, near) } : best === undefined ? balanced : { best: outputs[best].name }),
    ...terms(),
    given: named(variables, state.given),
  });
}
