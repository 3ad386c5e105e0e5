// The chosen design's variables, exactly. With a server, each can be changed and given a tolerance.
import { byId, bar, el, field, headRow, row } from "#page/dom.js";
import { parse, placeOf, settingOf } from "#page/numbers.js";
import { refuse } from "#page/refusals.js";
import { announce, on, setWish, state } from "#page/state.js";

/** @param {Variable} v @param {number} j @param {number} value */
function change(v, j, value) {
  if (state.choice) setWish({ own: state.choice.x.with(j, value), changed: v.name });
}

/** @param {Variable} v @param {number} j */
function editorOf(v, j) {
  const listed = v.choices?.map((text, k) => ({ text, value: k })) ?? v.values?.map((value) => ({ text: String(value), value }));
  if (listed) {
    const select = el("select", { id: `set-${j}`, ariaLabel: v.name }, ...listed.map(({ text, value }) => el("option", { value: String(value) }, text)));
    select.onchange = () => change(v, j, Number(select.value));
    return select;
  }
  const input = field(`set-${j}`, v.name, "");
  input.onchange = () => {
    const value = parse(input.value) ?? NaN;
    if (!refuse(input, value >= v.min && value <= v.max ? "" : `${v.name} is not changed: type a number from ${v.min} to ${v.max}.`)) change(v, j, value);
  };
  return input;
}

/** @param {Variable} v @param {number} j */
function toleranceOf(v, j) {
  if (v.choices || v.min === v.max) return "";
  const input = field(`tolerance-${j}`, `Tolerance of ${v.name}`, "±"), own = state.tolerances[j];
  input.value = own ? (own.relative ? `${Number((100 * own.size).toPrecision(12))}%` : String(own.size)) : "";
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
  on(["problem"], () => {
    const { live, run: { variables } } = state;
    parts = variables.map((v, j) => ({ editor: live && !v.given && v.min < v.max ? editorOf(v, j) : null, text: el("span"), gauge: el("span") }));
    byId("settings").replaceChildren(
      headRow(["Variables", live ? "Value (try another)" : "Value", ...(live ? ["Tolerance"] : [])]),
      ...variables.map((v, j) => row(v.name, [el("span", { className: "value" }, parts[j].editor ?? "", parts[j].text, parts[j].gauge), ...(live ? [toleranceOf(v, j)] : [])])),
    );
  });
  on(["choice"], () => {
    const { choice, run } = state;
    for (const [j, { editor, text, gauge }] of choice ? parts.entries() : []) {
      const v = run.variables[j], d = /** @type {Design} */ (choice), absent = d.absent?.includes(j) ?? false;
      text.textContent = editor && !absent ? "" : settingOf(v, d, j);
      gauge.replaceChildren(v.choices || absent ? "" : bar(placeOf(v, d.x[j])));
      if (!editor) continue;
      editor.hidden = absent;
      // Only another value replaces what is being typed.
      if (editor.dataset.shown === String(d.x[j]) && editor === document.activeElement) continue;
      editor.value = editor.dataset.shown = String(d.x[j]);
      if (state.refused.has(editor.id)) refuse(editor, "");
    }
  });
}
