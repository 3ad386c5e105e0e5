// Tells the user when the run file has changed under what they hold.
import { byId, say } from "#page/dom.js";
import { significant, withUnit } from "#page/numbers.js";
import { state, worstOf } from "#page/state.js";
import { sentence } from "#page/words.js";

/** The latest news of each subject. @type {Map<string, string>} */
const news = new Map();

function showNews() {
  byId("changes").hidden = news.size === 0;
  say("changes-text", [...news.values()].join("\n"));
}

/** @param {string} subject @param {string} text */
function tell(subject, text) {
  news.set(subject, sentence(text));
  showNews();
}

/** @type {Record<string, string>} */
const reasons = { retracted: "has been retracted", superseded: "was made by an earlier simulator", replaced: "has been replaced", doubted: "is in doubt" };

/** Says how a result differs from what was shown. Predictions and estimates move with every result, so that is no news. @param {string} subject @param {Design} before @param {Design} now */
export function noteChange(subject, before, now) {
  const { aside, outputs, noisy } = state.run, id = before.was ?? before.id;
  if (id > 0 && now.id === 0 && (aside[id] || !before.was)) {
    const why = reasons[aside[id]] ?? "no longer gives a result for this design";
    return tell(subject, `${subject}: evaluation ${id} ${why}${now.y.length > 0 ? ", so its values are now predicted" : ""}`);
  }
  const moves = before.id === 0 || now.id === 0 || noisy ? [] : outputs.flatMap((o, k) => {
    const [was, is] = [before, now].map((d) => withUnit(significant(worstOf(d, k).y ?? NaN, 6), o));
    return was === is || before.y.length === 0 ? [] : `${o.name} was ${was}, and is now ${is}`;
  });
  if (moves.length > 0) tell(subject, `${subject} has another result in the run file: ${moves.join("; ")}`);
}

/** @param {string[]} lost what the user had asked for, and can no longer have */
export function noteNewStudy(lost) {
  tell("", `the study has changed. ${lost.length > 0 ? `It has no place for ${lost.join(", or ")}; the rest is kept` : "Your design, limits and pins are kept"}`);
}

export function mountChanges() {
  byId("dismiss-changes").onclick = () => {
    news.clear();
    showNews();
  };
}
