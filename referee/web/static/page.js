// What every part of the script needs: finding elements, saying things, and scrolling.

const SETTLE_MS = 350;
const MESSAGE_MS = 6000;
const MARGIN_PX = 6;

export const here = location.pathname;
export const state = /** @type {HTMLElement} */ (document.getElementById("state"));
const message = /** @type {HTMLElement} */ (document.getElementById("message"));

/** @param {string} selector @param {ParentNode} within @returns {HTMLElement[]} */
export function all(selector, within = state) {
  return Array.from(within.querySelectorAll(selector));
}

/** @param {string} selector @param {ParentNode} within @returns {HTMLElement | null} */
export function one(selector, within = state) {
  return within.querySelector(selector);
}

/** @param {Event} event @param {string} selector @returns {HTMLElement | null} */
export function nearest(event, selector) {
  return event.target instanceof Element ? event.target.closest(selector) : null;
}

let messageTimer = 0;

/** Show a message for a few seconds, or with "" put it away. @param {string} words */
export function say(words) {
  message.textContent = words;
  clearTimeout(messageTimer);
  if (words) messageTimer = setTimeout(say, MESSAGE_MS + 30 * words.length, "");
}

let settlings = 0;

/** Have some elements ignore taps for a moment. @param {HTMLElement[]} elements */
export function settle(elements, milliseconds = SETTLE_MS) {
  const mark = String(++settlings);
  for (const element of elements) element.dataset.settling = mark;
  setTimeout(() => {
    for (const element of all(`[data-settling="${mark}"]`)) delete element.dataset.settling;
  }, milliseconds);
}

/** Scroll just enough to show everything from one element to another. If that cannot all fit,
 * its top is shown. Say whether the page moved. @param {Element} first @param {Element} last */
export function reveal(first, last = first) {
  const boxes = [first, last].map((element) => element.getBoundingClientRect());
  const above = Math.min(...boxes.map((box) => box.top)) - MARGIN_PX;
  const below = Math.max(...boxes.map((box) => box.bottom)) + MARGIN_PX - innerHeight;
  const before = pageYOffset;
  scrollBy(0, Math.min(above, Math.max(0, below)));
  return pageYOffset !== before;
}
