// Slips in what the user has typed. Each stays on the page until it is mended.
import { say } from "#page/dom.js";
import { announce, state } from "#page/state.js";

/** Says why a field is not applied or, given "", that it is. It returns whether it is refused. @param {HTMLElement} input @param {string} why */
export function refuse(input, why) {
  const changed = (state.refused.get(input.id) ?? "") !== why;
  if (why) state.refused.set(input.id, why);
  else state.refused.delete(input.id);
  input.ariaInvalid = String(why !== "");
  showRefusals();
  if (changed) announce("limits");
  return why !== "";
}

export function showRefusals() {
  const about = (/** @type {RegExp} */ ids) => [...new Set([...state.refused].filter(([id]) => ids.test(id)).map(([, text]) => text))].join("\n");
  say("limit-fault", about(/^(min|max|given)-/));
  say("setting-fault", about(/^tolerance-/));
}
