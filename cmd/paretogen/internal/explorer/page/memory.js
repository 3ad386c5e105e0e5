// Keeps what the user has chosen through a reload of the page.
import { on, problemOf, state } from "#page/state.js";

const kept = /** @type {const} */ (["given", "limits", "tolerances", "wish", "choice", "promised", "pins"]);

export function recall() {
  try {
    const stored = JSON.parse(sessionStorage.getItem(location.href) ?? "{}");
    if (stored.problem === problemOf(state.run)) Object.assign(state, stored.state);
  } catch {
    // A browser may withhold its storage, and the page then starts afresh.
  }
}

function store() {
  const own = Object.fromEntries(kept.map((key) => [key, key === "choice" && !state.wish ? null : state[key]]));
  try {
    sessionStorage.setItem(location.href, JSON.stringify({ problem: problemOf(state.run), state: own }));
  } catch {
    // The same.
  }
}

export const mountMemory = () => on(["choice", "pins", "limits"], store);
