// The chosen design's variables. With a server, each can be changed and given a tolerance.
import { bar, byId, el, field, headRow, inputById, row, say } from "#page/dom.js";
import { parse, placeOf, withUnit, written } from "#page/numbers.js";
import { refuse } from "#page/refusals.js";
import { announce, on, setWish, state } from "#page/state.js";
import { settingOf, settingWithUnit } from "#page/words.js";

/** @param {Variable} v @param {number} j @param {number} value */
function change(v, j, value) {
  if (state.choice) setWish({ own: state.choice.x.with(j, value), changed: v.name });
}

/** @param {Variable} v @param {number} j */
function editorOf(v, j) {
  const listed = v.choices?.map((text, k) => ({ text, value: k })) ?? v.values?.map((value) => ({ text: written(value), value }));
  if (listed) {
    const select = el("select", { id: `set-${j}`, ariaLabel: v.name }, ...listed.map(({ text, value }) => el("option", { value: String(value) }, text)));
    select.onchange = () => {
      delete select.dataset.shown;
      change(v, j, Number(select.value));
    };
    return select;
  }
  const input = field(`set-${j}`, v.name, "");
  input.onchange = () => {
    const value = parse(input.value) ?? NaN;
    // The field goes back to the design's value, unless that changes.
    delete input.dataset.shown;
    if (value >= v.min && value <= v.max) return change(v, j, value);
    say("answer-fault", `The design has not changed: for ${v.name}, type a number from ${written(v.min)} to ${withUnit(written(v.max), v)}.`);
    announce("choice");
  };
  return input;
}

/** @param {Variable} v @param {number} j */
function toleranceOf(v, j) {
  if (v.choices || v.min === v.max) return "";
  const input = field(`tolerance-${j}`, `Tolerance of ${v.name}`, "±"), own = state.tolerances[j];
  input.value = own ? (own.relative ? `${Number((100 * own.size).toPrecision(12))}%` : written(own.size)) : "";
  input.onchange = () => {
    const relative = input.value.includes("%"), size = parse(input.value.replace(/^\s*±|%\s*$/g, ""));
    const slip = refuse(input, size === undefined || (size >= 0 && (!relative || size < 100)) ? "" : `The tolerance of ${v.name} is not applied: type a size such as 0.1 or 2%.`);
    state.tolerances[j] = size && !slip ? { size: relative ? size / 100 : size, relative } : null;
    announce("tolerances");
  };
  return input;
}

export function mountSettings() {
  /** @type {{editor: HTMLInputElement | HTMLSelectElement | null, text: HTMLElement, gauge: HTMLElement}[]} */
  let parts = [];
  on(["reset"], () => {
    const { live, run: { variables } } = state;
    parts = variables.map((v, j) => ({ editor: live && !v.given && v.min < v.max ? editorOf(v, j) : null, text: el("span", { className: "unit" }), gauge: el("span") }));
    byId("settings").replaceChildren(
      headRow(["Variables", live ? "Value (try another)" : "Value", ...(live ? ["Tolerance"] : [])]),
      ...variables.map((v, j) => row(v.name, [el("span", { className: "value" }, el("span", { className: "setting" }, parts[j].editor ?? "", parts[j].text), parts[j].gauge), ...(live ? [toleranceOf(v, j)] : [])])),
    );
  });
  on(["choice"], () => {
    const { choice, run } = state;
    for (const [j, { editor, text, gauge }] of choice ? parts.entries() : []) {
      const v = run.variables[j], d = /** @type {Design} */ (choice), absent = d.absent?.includes(j) ?? false;
      text.textContent = editor && !absent ? v.unit : settingWithUnit(d, j);
      gauge.replaceChildren(v.choices || absent ? "" : bar(placeOf(v, d.x[j])));
      if (!editor) continue;
      editor.hidden = absent;
      // Only another value replaces what is being typed.
      const shown = editor instanceof HTMLSelectElement ? String(d.x[j]) : settingOf(d, j);
      if (editor.dataset.shown !== shown || editor !== document.activeElement) editor.value = editor.dataset.shown = shown;
    }
  });
  byId("every-digit").onchange = () => {
    state.everyDigit = inputById("every-digit").checked;
    announce("choice", "pins");
  };
}
