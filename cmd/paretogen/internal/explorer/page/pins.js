// The pinned designs, beside each other.
import { onceSettled } from "#page/asking.js";
import { baseline, gainOf } from "#page/baseline.js";
import { byId, el, headRow, row, unbroken } from "#page/dom.js";
import { download } from "#page/download.js";
import { missed } from "#page/limits.js";
import { announce, likeConditions, on, sameDesign, shortfall, state } from "#page/state.js";
import { percent, settingWithUnit, sourceOf, valueOf } from "#page/words.js";

const pinned = () => state.pins.some((pin) => sameDesign(pin.design, state.choice));

/** @param {Pin} pin */
function headOf(pin) {
  const remove = el("button", { className: "quiet", ariaLabel: `Unpin ${pin.label}` }, "Unpin");
  remove.onclick = () => {
    state.pins = state.pins.filter((kept) => kept !== pin);
    announce("pins");
    byId("pin").focus({ preventScroll: true });
  };
  return el("span", {}, el("span", { className: "letter" }, pin.label), sourceOf(pin.design), remove);
}

/** Only designs that meet the limits under the same conditions compete. @param {Design} design @param {number} k @param {Design[]} sound */
function wins(design, k, sound) {
  const rivals = sound.filter((d) => likeConditions(d, design));
  return k < state.run.objectives && rivals.length > 1 && rivals.includes(design) && rivals.every((d) => shortfall(k, design.y[k]) <= shortfall(k, d.y[k]));
}

function showPins() {
  const { pins, run } = state, base = baseline(), own = pins.map((pin) => pin.design), designs = base ? [...own, base] : own;
  byId("pinned").hidden = pins.length === 0;
  const sound = own.filter((d) => d.y.length > 0 && missed(d).length === 0);
  /** @param {Design} d @param {number} k */
  const cell = (d, k) => el("span", {}, valueOf(d, k), wins(d, k, sound) ? el("span", { className: "tag best" }, "best") : "", d === base ? "" : el("small", { className: "where" }, ...unbroken(gainOf(d, k))));
  const faults = designs.map((d) => (d.y.length > 0 ? missed(d).join("; ") : (d.note ?? "")));
  byId("pins").replaceChildren(
    headRow(["Design", ...pins.map(headOf), ...(base ? ["Baseline"] : [])]),
    ...(faults.some(Boolean) ? [row("Not met", faults.map((fault) => el("span", { className: "fault" }, ...unbroken(fault))))] : []),
    ...run.outputs.map((output, k) => row(output.name, designs.map((d) => cell(d, k)))),
    ...(state.tolerances.some(Boolean) ? [row("Parts within the limits", designs.map((d) => (d.within === undefined ? "" : percent(d.within))))] : []),
    ...run.variables.map((v, j) => row(v.name, designs.map((d) => settingWithUnit(d, j)))),
  );
}

function pinChoice() {
  if (!state.choice || pinned()) return;
  const labelOf = (/** @type {number} */ n) => (n < 26 ? String.fromCharCode(65 + n) : String(n + 1));
  let free = 0;
  while (state.pins.some((pin) => pin.label === labelOf(free))) free++;
  state.pins.push({ label: labelOf(free), design: state.choice });
  announce("pins");
}

export function mountPins() {
  on(["pins", "limits"], showPins);
  // Unlike disabled, this lets a button keep the keyboard's focus.
  on(["pins", "choice"], () => (byId("pin").ariaDisabled = String(pinned())));
  onceSettled("pin", pinChoice);
  for (const type of /** @type {const} */ (["csv", "json"])) onceSettled(`pins-${type}`, () => download("pinned", type, state.pins));
}
