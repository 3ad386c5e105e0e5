// The pinned designs, beside each other.
import { onceSettled } from "#page/asking.js";
import { byId, el, headRow, row } from "#page/dom.js";
import { download } from "#page/download.js";
import { missed } from "#page/limits.js";
import { settingOf } from "#page/numbers.js";
import { announce, on, sameDesign, shortfall, state } from "#page/state.js";
import { retracted, sourceOf, valueOf } from "#page/words.js";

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

function showPins() {
  const { pins, run } = state, designs = pins.map((pin) => pin.design);
  byId("pinned").hidden = pins.length === 0;
  const sound = designs.filter((d) => missed(d).length === 0 && !retracted(d));
  const outputRows = run.outputs.map((output, k) => {
    const best = Math.min(...sound.map((d) => shortfall(k, d.y[k])));
    const wins = (/** @type {Design} */ d) => sound.length > 1 && k < run.objectives && sound.includes(d) && shortfall(k, d.y[k]) === best;
    return row(output.name, designs.map((d) => el("span", {}, valueOf(d, k), wins(d) ? el("span", { className: "tag best" }, "best") : "")));
  });
  const faults = designs.map((d) => missed(d).join("; "));
  byId("pins").replaceChildren(
    headRow(["Design", ...pins.map(headOf)]),
    ...(faults.some(Boolean) ? [row("Not met", faults.map((fault) => el("span", { className: "fault" }, fault)))] : []),
    ...outputRows,
    ...run.variables.map((v, j) => row(v.name, designs.map((d) => settingOf(v, d, j)))),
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
