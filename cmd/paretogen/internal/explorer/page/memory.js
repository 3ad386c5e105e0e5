// What the user has asked for and chosen, by name. In that form it outlasts a reload of the page, and a change of the study.
import { limitable, quantities } from "#page/limits.js";
import { isSet, on, state } from "#page/state.js";

/** @typedef {[name: string, value: number | string][]} Named A choice is its text. */
/** @typedef {{id: number, settings: Named}} Reference */

/** @param {(Variable | Output)[]} owners @param {(number | null | undefined)[]} values @returns {Named} */
function named(owners, values) {
  return values.flatMap((value, k) => {
    const owner = owners[k];
    return typeof value === "number" ? [[owner.name, "choices" in owner && owner.choices ? owner.choices[value] : value]] : [];
  });
}

/** The reverse of named, with undefined for what is missing. @param {(Variable | Output)[]} owners @param {Named} pairs */
function placed(owners, pairs) {
  const values = new Map(pairs);
  return owners.map((owner) => {
    const value = values.get(owner.name), choices = "choices" in owner ? owner.choices : undefined;
    if (choices) return typeof value === "string" && choices.includes(value) ? choices.indexOf(value) : undefined;
    return typeof value === "number" ? value : undefined;
  });
}

export function remembered() {
  const { run: { variables, outputs }, wish, choice, pins, limits, tolerances, given } = state;
  const refer = (/** @type {Design} */ d) => ({ id: d.id, settings: named(variables, d.x) });
  return {
    given: named(variables, given),
    least: named(quantities(), limits.map((limit) => limit.min)),
    most: named(quantities(), limits.map((limit) => limit.max)),
    tolerances: variables.flatMap(({ name }, j) => (tolerances[j] ? [{ name, tolerance: tolerances[j] }] : [])),
    wish: wish && { near: named(outputs, wish.near ?? []), stay: wish.stay, best: outputs[wish.best ?? -1]?.name, own: Boolean(wish.own) },
    choice: wish && choice && refer(choice),
    pins: pins.map(({ label, design }) => ({ label, reference: refer(design) })),
  };
}

/** The design as the run has it, or without values until it is described. An evaluated one has the values of any new variable. @param {Reference} reference @returns {Design | null} */
function resolve({ id, settings }) {
  const x = placed(state.run.variables, settings);
  const known = state.run.designs.find((d) => d.id === id && x.every((value, j) => (value ?? d.x[j]) === d.x[j]));
  return known ?? (x.includes(undefined) ? null : { id: 0, was: id, kind: "predicted", x: /** @type {number[]} */ (x), y: [], p: 0, cell: 0 });
}

/** @param {ReturnType<typeof remembered>["wish"]} wish @param {Design | null} choice @returns {Wish | null} */
function wishOf(wish, choice) {
  const objectives = state.run.outputs.slice(0, state.run.objectives);
  const near = placed(objectives, wish?.near ?? []).map((y) => y ?? null), best = objectives.findIndex((o) => o.name === wish?.best);
  if (near.some((y) => y !== null)) return { near, stay: wish?.stay };
  if (best >= 0) return { best };
  return choice && { own: choice.x };
}

/** Applies it to the present run, and returns the names of what has no meaning there. @param {ReturnType<typeof remembered>} kept */
export function restore(kept) {
  const { variables, outputs } = state.run, [least, most] = [kept.least, kept.most].map((side) => placed(quantities(), side));
  const given = placed(variables, kept.given), choice = kept.choice && resolve(kept.choice);
  state.given = variables.map((v, j) => (v.given ? (given[j] ?? null) : null));
  state.limits = quantities().map((_, k) => (k < outputs.length || limitable(variables[k - outputs.length]) ? { min: least[k], max: most[k] } : {}));
  state.tolerances = variables.map((v) => (!v.choices && v.min < v.max ? (kept.tolerances.find(({ name }) => name === v.name)?.tolerance ?? null) : null));
  state.wish = state.granted = wishOf(kept.wish, choice);
  state.choice = choice;
  state.pins = kept.pins.flatMap(({ label, reference }) => [resolve(reference)].flatMap((design) => (design ? { label, design } : [])));
  const limited = quantities().filter((_, k) => isSet(state.limits[k])).map(({ name }) => name);
  return [
    ...(kept.choice && !choice ? ["your design"] : []),
    ...kept.pins.filter(({ label }) => !state.pins.some((pin) => pin.label === label)).map(({ label }) => `pin ${label}`),
    ...new Set([...kept.least, ...kept.most].filter(([name]) => !limited.includes(name)).map(([name]) => `your limit on ${name}`)),
  ];
}

/** @returns {ReturnType<typeof remembered>} */
export function stored() {
  const nothing = { given: [], least: [], most: [], tolerances: [], wish: null, choice: null, pins: [] };
  try {
    return { ...nothing, ...JSON.parse(sessionStorage.getItem(location.href) ?? "{}") };
  } catch {
    return nothing; // A browser may withhold its storage, and the page then starts afresh.
  }
}

function store() {
  try {
    sessionStorage.setItem(location.href, JSON.stringify(remembered()));
  } catch {
    // The same.
  }
}

export const mountMemory = () => on(["choice", "pins", "limits", "tolerances"], store);
