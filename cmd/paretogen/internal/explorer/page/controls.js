// A slider for each objective, limits for each output and variable, and those limits as a focus for the study.
import { baseline, limitsFrom } from "#page/baseline.js";
import { byId, el, field, onSlide, say } from "#page/dom.js";
import { choicesOf, excess, limitable, limited, quantities, wordsFor } from "#page/limits.js";
import { along, format, parse, share, titleOf, written } from "#page/numbers.js";
import { refuse, showRefusals } from "#page/refusals.js";
import { announce, candidates, conditioned, isSet, missOf, objectivesOf, on, setChoice, setLimit, setWish, shortfall, spanWith, staged, state, towardsBetter, wishAgain } from "#page/state.js";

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
  if (held.k !== k || held.wish !== state.wish) held.from = objectivesOf(state.choice?.y.length ? state.choice : candidates()[0]);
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
  // Few designs may be complete, and the front is then mostly predicted.
  const span = () => towardsBetter(k, spanWith(k, staged() ? state.predicted : []));
  onSlide(input, () => slide(k, along(input.valueAsNumber / steps, span())));
  const button = el("button", { id: `best-${k}`, className: "quiet", ariaLabel: `Best ${name} within the limits`, onclick: () => setWish({ best: k }) }, "Best");
  return {
    element: el("div", { className: "slider" }, ...(state.run.objectives > 1 ? [worst, input, best] : []), button),
    update() {
      [worst.textContent, best.textContent] = [span()[0], span()[1]].map((y) => format(y, span(), 0));
      if (!state.choice?.y.length) return;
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
      [fields[0].value, fields[1].value] = [shown.min, shown.max].map((value) => (value === undefined ? "" : written(value)));
      for (const input of fields) refuse(input, "");
    },
  };
}

/** The first and the last choice that will do. @param {Variable} v @param {number} k */
function choiceLimitsOf({ name, choices = [] }, k) {
  const ends = [["min", "from"], ["max", "to"]].map(([id, word]) =>
    el("select", { id: `${id}-${k}`, ariaLabel: `${name} ${word}` }, el("option", { value: "" }, `${word} any`), ...choices.map((text, at) => el("option", { value: String(at) }, `${word} ${text}`))));
  for (const select of ends) {
    select.onchange = () => {
      const [min, max] = ends.map((end) => parse(end.value));
      setLimit(k, (min ?? -Infinity) > (max ?? Infinity) ? { min: Number(select.value), max: Number(select.value) } : { min, max });
    };
  }
  return {
    element: el("div", { className: "limits" }, ...ends),
    update() {
      [ends[0].value, ends[1].value] = [state.limits[k].min, state.limits[k].max].map((at) => String(at ?? ""));
    },
  };
}

/** @param {string} text */
const remark = (text) => ({ element: el("small", { className: "rule" }, text), update() {} });

/** The limits as a key of the study file. It takes none on choices. A name in JSON's quotes is also valid YAML. */
function focusText() {
  const side = (/** @type {string} */ key, /** @type {"min" | "max"} */ end) => {
    const pairs = state.limits.flatMap((limit, k) => (limit[end] === undefined || choicesOf(quantities()[k]) ? [] : `${JSON.stringify(quantities()[k].name)}: ${limit[end]}`));
    return pairs.length > 0 ? `\n  ${key}: {${pairs.join(", ")}}` : "";
  };
  return `focus:${side("at_least", "min")}${side("at_most", "max")}`;
}

function showLimits() {
  const pool = candidates(), within = pool.filter((d) => excess(d) === 0).length, sound = limited() && state.refused.size === 0;
  say("within", sound && state.run.objectives > 1 ? `${within} of the ${pool.length} leading designs drawn are within your limits.` : "");
  byId("focus-part").hidden = !sound || !focusText().includes("\n");
  byId("beat-baseline").hidden = !baseline();
  say("focus", focusText());
}

function startAgain() {
  Object.assign(state, { wish: null, granted: null, limits: state.limits.map(() => ({})), tolerances: state.tolerances.map(() => null) });
  state.refused.clear();
  held.k = -1;
  announce("reset", "limits", "wish");
  setChoice(conditioned() ? state.choice : state.run.start);
}

function beatBaseline() {
  const base = baseline();
  if (!base) return;
  limitsFrom(base).forEach((limit, k) => (state.limits[k] = limit));
  announce("limits");
  wishAgain();
}

export function mountControls() {
  /** @type {{element: HTMLElement, update(): void}[]} */
  let parts = [];
  const rowOf = (/** @type {Variable | Output} */ quantity, /** @type {typeof parts} */ own) => {
    parts.push(...own);
    return el("div", { className: "control" }, el("b", {}, titleOf(quantity)), ...own.map((part) => part.element));
  };
  on(["problem"], () => {
    const { outputs, objectives, variables } = state.run;
    parts = [];
    const rule = (/** @type {Output} */ o) => remark(isSet(o) ? `The study requires ${wordsFor(o, o)}` : "");
    byId("controls").replaceChildren(...outputs.map((o, k) => rowOf(o, [k < objectives ? sliderOf(o, k) : rule(o), limitsOf(o, k)])));
    const partsOf = (/** @type {Variable} */ v, /** @type {number} */ k) =>
      (v.choices ? [remark(""), choiceLimitsOf(v, k)] : [remark(`From ${written(v.min)} to ${written(v.max)}`), limitsOf(v, k)]);
    const rows = variables.flatMap((v, j) => (limitable(v) ? rowOf(v, partsOf(v, outputs.length + j)) : []));
    byId("variable-limits").replaceChildren(...rows);
    byId("variable-part").hidden = rows.length === 0;
    say("how", `${objectives > 1 ? "Slide right to improve an objective, and see what the others give up. " : ""}Type limits that must hold.`);
  });
  on(["run", "choice", "limits"], () => {
    for (const part of parts) part.update();
    if (state.limits.slice(state.run.outputs.length).some(isSet)) /** @type {HTMLDetailsElement} */ (byId("variable-part")).open = true;
    showLimits();
  });
  on(["reset"], showRefusals);
  byId("reset").onclick = startAgain;
  byId("beat-baseline").onclick = beatBaseline;
  byId("copy-focus").onclick = () => {
    getSelection()?.selectAllChildren(byId("focus")); // for Ctrl-C, where the clipboard is withheld
    navigator.clipboard?.writeText(focusText()).catch(() => {});
  };
}
