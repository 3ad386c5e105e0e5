// The chosen design, and the pinned ones beside each other.
import { bar, byId, el, headRow, row, say } from "#page/dom.js";
import { download } from "#page/download.js";
import { format, placeOf, settingOf, significant } from "#page/numbers.js";
import { announce, limited, nearestEvaluated, objectivesOf, on, shortfall, state } from "#page/state.js";

/** An output's value, with two standard deviations. @param {Design} design @param {number} k */
function valueOf(design, k) {
  const y = design.y[k], sd = design.sd?.[k];
  // Rounding must not exceed the error, within reason.
  const digits = sd && y ? Math.min(Math.floor(Math.log10(Math.abs(y))) - Math.floor(Math.log10(2 * sd)) + 1, 6) : 4;
  return el("span", { className: "value" }, el("b", {}, format(y, state.spans[k], Math.max(digits, 2))), sd ? el("small", {}, ` ± ${significant(2 * sd, 2)}`) : "");
}

/** @param {Design} design */
const sourceOf = (design) => (design.kind === "predicted" ? "Predicted" : `Evaluation ${design.id}`);

/** @param {Design} choice */
function verdictOn(choice) {
  const { promised, run } = state;
  if (promised) {
    const close = objectivesOf(choice).filter((y, k) => Math.abs(y - promised.y[k]) <= 2 * (promised.sd?.[k] ?? 0)).length;
    const standing = choice.kind === "front" ? "It is on the front." : choice.kind === "dominated" ? "Another design beats it." : "It breaks a constraint.";
    if (run.noisy) return `Simulated and saved. This is one noisy measurement, which may well lie outside the range of the mean. ${standing}`;
    return `Simulated and saved. ${close} of ${run.objectives} objectives came within the predicted range. ${standing}`;
  }
  if (state.wish === null) return run.counts.front ? "A suggested start: the knee of the front, a balanced compromise." : "The design that comes closest to meeting the constraints.";
  if (choice.kind !== "predicted") return `This design has been simulated.${run.noisy ? " The results are noisy, so these are estimated means, ± their likely range (95%)." : ""}`;
  const bounded = limited() || run.outputs.some((o) => o.min !== undefined || o.max !== undefined);
  const chance = bounded ? ` It meets every limit with a probability of ${choice.p >= 0.99 ? "over 99" : Math.floor(100 * choice.p)}%.` : "";
  return `Not simulated yet; ± gives the likely range (95%).${chance}`;
}

function showChoice() {
  const { choice, promised, run } = state;
  if (!choice) return;
  const other = promised ?? (choice.kind === "predicted" ? nearestEvaluated(choice) : undefined);
  const shown = other ? [choice, other] : [choice];
  const titles = promised ? ["Actual", "Predicted"] : ["This design", ...shown.slice(1).map((d) => `Nearest: evaluation\u00a0${d.id}`)];
  byId("source").className = `tag ${choice.kind}`;
  say("source", promised ? `Verified: evaluation ${choice.id}` : sourceOf(choice));
  say("verdict", verdictOn(choice));
  say("note", choice.note ? `${choice.note[0].toUpperCase()}${choice.note.slice(1)}.` : "");
  byId("choice").classList.toggle("verified", promised !== null);
  byId("outputs").replaceChildren(headRow(["Results", ...titles]), ...run.outputs.map((o, k) => row(o.name, shown.map((d) => valueOf(d, k)))));
  const setting = (/** @type {Variable} */ v, /** @type {Design} */ d, /** @type {number} */ j) =>
    el("span", { className: "value" }, settingOf(v, d, j), v.choices || d.absent?.includes(j) ? "" : bar(placeOf(v, d.x[j])));
  const designs = promised ? [choice] : shown;
  byId("settings").replaceChildren(
    headRow(["Variables", ...designs.map(() => "")]),
    ...run.variables.map((v, j) => row(v.name, designs.map((d) => setting(v, d, j)))),
  );
  byId("verify").hidden = !run.canVerify;
  // Unlike disabled, this lets a button keep the keyboard's focus.
  byId("verify").ariaDisabled = String(run.noisy ? promised !== null : choice.kind !== "predicted");
  byId("pin").ariaDisabled = String(state.pins.some((pin) => String(pin.design.x) === String(choice.x)));
}

function showPins() {
  const { pins, run } = state;
  byId("pinned").hidden = pins.length === 0;
  const heads = pins.map((pin) => {
    const remove = el("button", { className: "quiet", ariaLabel: `Unpin ${pin.label}` }, "Unpin");
    remove.onclick = () => {
      state.pins = pins.filter((kept) => kept !== pin);
      announce("pins");
      byId("pin").focus({ preventScroll: true });
    };
    return el("span", {}, el("span", { className: "letter" }, pin.label), sourceOf(pin.design), remove);
  });
  const outputRows = run.outputs.map((output, k) => {
    const best = Math.min(...pins.map((pin) => shortfall(k, pin.design.y[k])));
    const wins = (/** @type {Design} */ d) => pins.length > 1 && k < run.objectives && shortfall(k, d.y[k]) === best;
    return row(output.name, pins.map(({ design }) => el("span", {}, valueOf(design, k), wins(design) ? el("span", { className: "tag best" }, "best") : "")));
  });
  byId("pins").replaceChildren(
    headRow(["Results", ...heads]),
    ...outputRows,
    headRow(["Variables", ...pins.map(() => "")]),
    ...run.variables.map((v, j) => row(v.name, pins.map((pin) => settingOf(v, pin.design, j)))),
  );
}

function pinChoice() {
  if (!state.choice || byId("pin").ariaDisabled === "true") return;
  const labelOf = (/** @type {number} */ n) => (n < 26 ? String.fromCharCode(65 + n) : String(n + 1));
  let free = 0;
  while (state.pins.some((pin) => pin.label === labelOf(free))) free++;
  state.pins.push({ label: labelOf(free), design: state.choice });
  announce("pins");
}

export function mountChoice() {
  on(["choice", "pins"], showChoice);
  on(["pins"], showPins);
  byId("pin").onclick = pinChoice;
  for (const type of /** @type {const} */ (["csv", "json"])) {
    byId(type).onclick = () => state.choice && download("design", type, [state.choice]);
    byId(`pins-${type}`).onclick = () => download("pinned", type, state.pins.map((pin) => pin.design));
  }
}
