// Why the front is as it is: what matters, what good designs share, and which bounds hold them back.
import { bar, byId, el, headRow, row, say } from "#page/dom.js";
import { formatVariable, placeOf, withUnit } from "#page/numbers.js";
import { state } from "#page/state.js";

const mostRows = 12;

/** @param {Explanation} explanation */
function showInfluences({ outputs }) {
  const { variables } = state.run, most = (/** @type {number} */ j) => Math.max(...outputs.map((o) => o.importance[j]));
  const order = [...variables.keys()].sort((a, b) => most(b) - most(a)).slice(0, mostRows);
  const cell = (/** @type {number} */ part, /** @type {boolean} */ credible) =>
    el("span", { className: credible ? "value" : "value unsure" }, `${Math.round(100 * part)}%`, bar(part));
  byId("influences").replaceChildren(
    headRow(["Variable", ...outputs.map((o) => `${o.name}${o.credible ? "" : " (unsure)"}`)]),
    ...order.map((j) => row(variables[j].name, outputs.map((o) => cell(o.importance[j], o.credible)))),
  );
  const poor = outputs.filter((o) => !o.credible).map((o) => o.name);
  say("unsure", poor.length > 0 ? `Do not rely on the shares for ${poor.join(", ")}: too little is known of the whole range.` : "");
}

/** @param {Explanation | null} explanation */
export function showExplanation(explanation) {
  byId("why").hidden = !explanation;
  if (!explanation) return;
  const { shared, pressed, front } = explanation, { variables } = state.run;
  showInfluences(explanation);
  byId("shared-part").hidden = state.run.objectives === 1 && front < 2;
  say("shared-note", shared.length > 0 ? "Eight in ten of the best designs lie in these parts of the ranges." : "The best designs have no value in common.");
  byId("shared").replaceChildren(...shared.map(({ variable, low, high }) => {
    const v = variables[variable], ends = [...new Set([low, high].map((x) => formatVariable(v, x)))];
    return row(v.name, [el("span", { className: "value" }, withUnit(ends.join(" to "), v), v.choices ? "" : bar(placeOf(v, high), placeOf(v, low)))]);
  }));
  say("pressed-note", pressed.length > 0 ? "The best designs press on these bounds, so a wider range may do better." : "No bound holds the best designs back.");
  byId("pressed").replaceChildren(...pressed.map(({ variable, upper, value, designs }) => {
    const v = variables[variable], words = `At its ${upper ? "highest" : "lowest"}, ${withUnit(formatVariable(v, value), v)}${front > 1 ? `, in ${designs} of ${front}` : ""}`;
    return row(v.name, [el("span", { className: "value" }, words, bar(designs / front))]);
  }));
}
