// A slider for each objective, limits for each output and variable, and those limits as a focus for the study.
import { byId, el, field, say } from "#page/dom.js";
import { excess, isSet, limitable, limited, quantities, wordsFor } from "#page/limits.js";
import { along, format, parse, share } from "#page/numbers.js";
import { refuse } from "#page/refusals.js";
import { announce, candidates, conditioned, missOf, objectivesOf, on, setChoice, setLimit, setWish, shortfall, state, towardsBetter } from "#page/state.js";

const steps = 200;

/** The slider in the user's hand keeps its place while the others follow the answer, so that it can cross a gap in the front. */
const held = { k: -1, wish: /** @type {Wish | null} */ (null), from: /** @type {number[]} */ ([]) };

/**
 * Estimates the place on the front where one objective has a value, and the others have changed least.
 * It blends the designs that come closest, so that a slider moves smoothly between them.
 * @param {number[]} from @param {number} k @param {number} value
 */
function placeOnFront(from, k, value) {
  const pull = 30;
  const closest = candidates()
    .filter((d) => excess(d) === 0)
    .map((d) => ({ y: d.y, weight: (1e-9 + missOf(d, from) + pull * (shortfall(k, d.y[k]) - shortfall(k, value)) ** 2) ** -4 }))
    .sort((a, b) => b.weight - a.weight)
    .slice(0, 6);
  const total = closest.reduce((sum, { weight }) => sum + weight, 0);
  return total > 0 ? from.map((_, i) => closest.reduce((sum, { y, weight }) => sum + (y[i] * weight) / total, 0)) : from;
}

/** @param {number} k @param {number} value */
function slide(k, value) {
  if (held.k !== k || held.wish !== state.wish) held.from = state.choice ? objectivesOf(state.choice) : [];
  // With two objectives, the front settles the other.
  /** @type {(number | null)[]} */
  const others = state.run.objectives === 2 ? [null, null] : placeOnFront(held.from, k, value);
  Object.assign(held, { k, wish: { near: others.with(k, value) } });
  setWish(/** @type {Wish} */ (held.wish));
}

/** @param {Output} output @param {number} k */
function sliderOf({ name }, k) {
  const input = el("input", { type: "range", id: `slider-${k}`, min: "0", max: String(steps), ariaLabel: `${name}, from worse to better` });
  const worst = el("small"), best = el("small");
  const span = () => towardsBetter(k, state.spans[k]);
  input.oninput = () => slide(k, along(input.valueAsNumber / steps, span()));
  const button = el("button", { id: `best-${k}`, className: "quiet", ariaLabel: `Best ${name} within the limits`, onclick: () => setWish({ best: k }) }, "Best");
  return {
    element: el("div", { className: "slider" }, ...(state.run.objectives > 1 ? [worst, input, best] : []), button),
    update() {
      [worst.textContent, best.textContent] = [span()[0], span()[1]].map((y) => format(y, span(), 0));
      if (!state.choice) return;
      if (held.k !== k || held.wish !== state.wish) input.value = String(steps * share(state.choice.y[k], span()));
      input.ariaValueText = format(state.choice.y[k], span());
    },
  };
}

/** A side that holds a slip is left open, since the field no longer shows its old limit. @param {{name: string}} quantity @param {number} k */
function limitsOf({ name }, k) {
  const fields = [field(`min-${k}`, `${name} at least`, "at least"), field(`max-${k}`, `${name} at most`, "at most")];
  /** @type {Limit | null} */
  let shown = null;
  for (const input of fields) {
    input.onchange = () => {
      const values = fields.map((f) => parse(f.value)), crossed = (values[0] ?? -Infinity) > (values[1] ?? Infinity);
      const [min, max] = values.map((value, side) => {
        const why = crossed ? `it cannot be at least ${values[0]} and at most ${values[1]}` : Number.isNaN(value) ? "type a number such as 1234.5, with no commas or units" : "";
        return refuse(fields[side], why && `Limit on ${name} not applied: ${why}.`) ? undefined : value;
      });
      shown = { min, max };
      setLimit(k, shown);
    };
  }
  return {
    element: el("div", { className: "limits" }, ...fields),
    update() {
      if (shown === state.limits[k]) return;
      shown = state.limits[k];
      [fields[0].value, fields[1].value] = [shown.min, shown.max].map((value) => String(value ?? ""));
      for (const input of fields) refuse(input, "");
    },
  };
}

/** @param {string} text */
const remark = (text) => ({ element: el("small", { className: "rule" }, text), update() {} });

/** The limits as a key of the study file. A name in JSON's quotes is also valid YAML. */
function focusText() {
  const side = (/** @type {string} */ key, /** @type {"min" | "max"} */ end) => {
    const pairs = state.limits.flatMap((limit, k) => (limit[end] === undefined ? [] : `${JSON.stringify(quantities()[k].name)}: ${limit[end]}`));
    return pairs.length > 0 ? `\n  ${key}: {${pairs.join(", ")}}` : "";
  };
  return `focus:${side("at_least", "min")}${side("at_most", "max")}`;
}

function showLimits() {
  const pool = candidates(), within = pool.filter((d) => excess(d) === 0).length, sound = limited() && state.refused.size === 0;
  say("within", sound && state.run.objectives > 1 ? `${within} of the ${pool.length} leading designs drawn are within your limits.` : "");
  byId("focus-part").hidden = !sound;
  say("focus", focusText());
}

function startAgain() {
  Object.assign(state, { wish: null, limits: state.limits.map(() => ({})) });
  held.k = -1;
  announce("limits");
  if (conditioned()) announce("wish");
  else setChoice(state.run.start);
}

export function mountControls() {
  /** @type {{element: HTMLElement, update(): void}[]} */
  let parts = [];
  const rowOf = (/** @type {string} */ name, /** @type {typeof parts} */ own) => {
    parts.push(...own);
    return el("div", { className: "control" }, el("b", {}, name), ...own.map((part) => part.element));
  };
  on(["problem"], () => {
    const { outputs, objectives, variables } = state.run;
    parts = [];
    const rule = (/** @type {Output} */ o) => remark(isSet(o) ? `The study requires ${wordsFor(o)}` : "");
    byId("controls").replaceChildren(...outputs.map((o, k) => rowOf(o.name, [k < objectives ? sliderOf(o, k) : rule(o), limitsOf(o, k)])));
    const rows = variables.flatMap((v, j) => (limitable(v) ? rowOf(v.name, [remark(`From ${v.min} to ${v.max}`), limitsOf(v, outputs.length + j)]) : []));
    byId("variable-limits").replaceChildren(...rows);
    byId("variable-part").hidden = rows.length === 0;
    say("how", `${objectives > 1 ? "Slide right to improve an objective, and see what the others give up. " : ""}Type limits that must hold.`);
  });
  on(["run", "choice", "limits"], () => {
    for (const part of parts) part.update();
    if (state.limits.slice(state.run.outputs.length).some(isSet)) /** @type {HTMLDetailsElement} */ (byId("variable-part")).open = true;
    showLimits();
  });
  byId("reset").onclick = startAgain;
  byId("copy-focus").onclick = () => {
    getSelection()?.selectAllChildren(byId("focus")); // for Ctrl-C, where the clipboard is withheld
    navigator.clipboard?.writeText(focusText()).catch(() => {});
  };
}
