// Making elements. Strings always become text nodes, never markup.

/**
 * @template {keyof HTMLElementTagNameMap} T
 * @param {T} tag
 * @param {NoInfer<Partial<HTMLElementTagNameMap[T]>>} properties
 * @param {(Node | string)[]} children
 * @returns {HTMLElementTagNameMap[T]}
 */
export function el(tag, properties = {}, ...children) {
  const element = document.createElement(tag);
  Object.assign(element, properties);
  element.append(...children);
  return element;
}

/** @param {string} id */
export const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

/** @param {string} id */
export const inputById = (id) => /** @type {HTMLInputElement} */ (byId(id));

/** A browser would end a line at the sign of an exponent. @param {string} text */
export const unbroken = (text) => text.split(/(\d[\d.]*e-\d+)/).map((part, i) => (i % 2 === 1 ? el("span", { className: "unbroken" }, part) : part));

/** Sets an element's text, and hides it if there is none. @param {string} id @param {string} text */
export function say(id, text) {
  const element = byId(id);
  element.hidden = text === "";
  // Setting the same text again would have a screen reader repeat it.
  if (element.textContent !== text) element.replaceChildren(...unbroken(text));
}

/** @param {(Node | string)[]} cells */
export const headRow = (cells) => el("tr", { className: "head" }, ...cells.map((cell) => el("th", { scope: "col" }, cell)));

/** @param {string} name @param {(Node | string)[]} cells */
export const row = (name, cells) => el("tr", {}, el("th", { scope: "row" }, name), ...cells.map((cell) => el("td", {}, cell)));

/** A bar that is filled up to a share of its length. @param {number} to @param {number} from */
export function bar(to, from = 0) {
  const fill = el("i"), [start, end] = [from, to].map((share) => 100 * Math.min(Math.max(share, 0), 1));
  Object.assign(fill.style, { marginLeft: `min(${start}%, 100% - 3px)`, width: `${end - start}%` });
  return el("span", { className: "bar" }, fill);
}

/** A field to type a number in. @param {string} id @param {string} ariaLabel @param {string} placeholder */
export const field = (id, ariaLabel, placeholder) => el("input", { type: "text", id, ariaLabel, placeholder, autocomplete: "off" });

/**
 * Calls act when the user moves a slider. A finger that lands on one to scroll the page moves it too,
 * so a touch counts only once it has gone sideways or is lifted.
 * @param {HTMLInputElement} slider @param {() => void} act
 */
export function onSlide(slider, act) {
  /** @type {{x: number, y: number, value: string} | null} */
  let undecided = null;
  const decide = () => {
    const moved = undecided && undecided.value !== slider.value;
    undecided = null;
    if (moved) act();
  };
  let scrolling = "";
  slider.onpointerdown = (event) => {
    undecided = event.pointerType === "touch" ? { x: event.clientX, y: event.clientY, value: slider.value } : null;
    scrolling = "";
  };
  slider.onpointermove = ({ clientX, clientY }) => undecided && Math.abs(clientX - undecided.x) > 8 + Math.abs(clientY - undecided.y) && decide();
  slider.onpointerup = decide;
  slider.onpointercancel = () => {
    if (undecided) slider.value = scrolling = undecided.value;
    undecided = null;
  };
  slider.addEventListener("touchend", () => (scrolling = ""));
  slider.oninput = () => {
    if (scrolling) slider.value = scrolling;
    else if (!undecided) act();
  };
}

/** @param {unknown} error */
export const reasonOf = (error) => (error instanceof Error ? error.message : String(error));
