// A control for each condition. A report offers only the values that it holds a forecast for.
import { byId, el, field, onSlide } from "#page/dom.js";
import { formatVariable, least, parse, placeOf, titleOf, valueAt, written } from "#page/numbers.js";
import { refuse } from "#page/refusals.js";
import { announce, conditioned, on, state } from "#page/state.js";

/** @type {Forecast[] | undefined} */
let held;

/** The value of a condition at a place in its range. @param {Variable} v @param {number} place */
function settle(v, place) {
  const stops = held?.map((forecast) => forecast.given[v.name]) ?? [];
  return least(stops, (x) => Math.abs(placeOf(v, x) - place)) ?? valueAt(v, place);
}

/** Gives each condition a value, unless it has one that the run covers. */
export function chooseConditions() {
  state.given = state.run.variables.map((v, j) => {
    const kept = state.given[j] ?? NaN, own = kept >= v.min && kept <= v.max ? kept : v.first;
    if (!v.given) return null;
    return held || v.step || v.whole || v.values ? settle(v, placeOf(v, own)) : own;
  });
}

/** @returns {Forecast} */
export function nearestForecast() {
  const suits = (/** @type {Forecast} */ f) => state.run.variables.every((v, j) => !v.given || f.given[v.name] === state.given[j]);
  return held?.find(suits) ?? { version: 0, era: 0, baseline: null, given: {}, cell: 0, predicted: [], estimated: {} };
}

/** @param {number} j @param {number} value */
function give(j, value) {
  if (state.given[j] === value) return;
  state.given = state.given.with(j, value);
  announce("given");
}

/** @param {Variable} v @param {number} j */
function controlOf(v, j) {
  const now = state.given[j] ?? v.min;
  if (v.choices) {
    const offered = [...v.choices.keys()].filter((k) => settle(v, placeOf(v, k)) === k);
    const select = el("select", { id: `given-${j}`, ariaLabel: v.name }, ...offered.map((k) => el("option", { value: String(k), selected: k === now }, formatVariable(v, k))));
    select.onchange = () => give(j, Number(select.value));
    return [select];
  }
  const steps = 100, typed = field(`given-${j}`, `${v.name}, typed`, "");
  const slider = el("input", { type: "range", id: `condition-${j}`, min: "0", max: String(steps), value: String(steps * placeOf(v, now)), ariaLabel: v.name });
  const show = (/** @type {number} */ value) => {
    typed.value = slider.ariaValueText = written(value);
    refuse(typed, "");
    give(j, value);
  };
  Object.assign(typed, { value: written(now), readOnly: !state.live });
  onSlide(slider, () => show(settle(v, slider.valueAsNumber / steps)));
  typed.onchange = () => {
    const value = parse(typed.value) ?? NaN;
    if (refuse(typed, value >= v.min && value <= v.max ? "" : `${v.name} is not changed: the run covers only ${written(v.min)} to ${written(v.max)}.`)) return;
    slider.value = String(steps * placeOf(v, value));
    show(v.step || v.whole || v.values ? valueAt(v, placeOf(v, value)) : value);
  };
  return [el("div", { className: "slider" }, el("small", {}, written(v.min)), slider, el("small", {}, written(v.max))), typed];
}

/** @param {Forecast[] | undefined} forecasts those of a report */
export function mountConditions(forecasts) {
  held = forecasts;
  on(["reset"], () => {
    byId("conditions-part").hidden = !conditioned();
    byId("conditions").replaceChildren(...state.run.variables.flatMap((v, j) => (v.given ? el("div", { className: "control" }, el("b", {}, titleOf(v)), ...controlOf(v, j)) : [])));
  });
}
