// Tells the user when the run file has changed under what they hold.
import { byId, say } from "#page/dom.js";
import { significant, withUnit } from "#page/numbers.js";
import { on, sameDesign, state, worstOf } from "#page/state.js";
import { sentence } from "#page/words.js";

/** The latest news of each subject, and whether it is still true. @type {Map<string, {text: string, holds: () => boolean}>} */
const news = new Map();

function showNews() {
  for (const [subject, { holds }] of news) if (!holds()) news.delete(subject);
  byId("changes").hidden = news.size === 0;
  say("changes-text", [...news.values()].map(({ text }) => text).join("\n"));
}

/** @param {string} subject @param {string} text @param {() => boolean} holds */
function tell(subject, text, holds = () => true) {
  news.set(subject, { text: sentence(text), holds });
}

/** @type {Record<string, string>} */
const reasons = { retracted: "has been retracted", superseded: "was made by an earlier simulator", replaced: "has been replaced", doubted: "is in doubt" };

/**
 * Says how a result differs from what was shown. Predictions and estimates move with every result, so that is no news.
 * @param {string} subject @param {Design} before @param {Design} now @param {() => Design | null} held what the subject is at a later time
 */
export function noteChange(subject, before, now, held) {
  const { aside, outputs, noisy } = state.run, id = before.was ?? before.id;
  // A design goes by the ID of one of its calls, and loses its result with any.
  const lost = [id, ...(before.detail?.cases ?? []).map((own) => own.id)].find((call) => aside[call]) ?? id;
  if (id > 0 && now.id === 0 && (aside[lost] || !before.was)) {
    const why = reasons[aside[lost]] ?? "no longer gives a result for this design";
    const stillLost = () => sameDesign(held(), now) && held()?.id === 0;
    return tell(subject, `${subject}: evaluation ${lost} ${why}${now.y.length > 0 ? ", so the design's values are now predicted" : ""}`, stillLost);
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
  on(["choice", "pins"], showNews);
  byId("dismiss-changes").onclick = () => {
    news.clear();
    showNews();
  };
}
