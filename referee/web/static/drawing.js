// Putting a state from the server on the page.

import { morphChildren } from "./morph.js";
import { all, one, settle, state } from "./page.js";

const MOVED_PX = 8;

/** @typedef {{version: number, html: string}} Frame */

/** @type {(() => void)[]} */
const listeners = [];
let version = Number(state.dataset.version);

/** Have a function called when the page opens, and after each update. @param {() => void} call */
export function whenDrawn(call) {
  listeners.push(call);
}

export function afterDrawing() {
  for (const call of listeners) call();
}

/** Take the next state whatever its version, as a restarted server may have another clock. */
export function forgetVersion() {
  version = 0;
}

/** Show a state, unless it is no newer than the one on the page. @param {Frame} frame */
export function show(frame) {
  if (frame.version <= version) return;
  version = frame.version;
  state.dataset.version = String(version);
  const incoming = document.createElement("template");
  incoming.innerHTML = frame.html;
  const subject = subjectOfPhone();
  settling(() => {
    morphChildren(state, incoming.content);
    if (subjectOfPhone() !== subject) scrollTo(0, 0);
    afterDrawing();
  });
}

/** What a phone's page is about: its prompt, or else the last ruling. A new one begins at the top. */
function subjectOfPhone() {
  const subject = one(".phone .prompt[data-prompt], .phone .ruling");
  return subject ? subject.getAttribute("id") : "";
}

/** Make a change, after which no tap lands on a button that was not there before it.
 * @param {() => void} change */
export function settling(change) {
  /** @param {HTMLElement} button */
  const described = (button) => {
    const { left, top } = button.getBoundingClientRect();
    return `${Math.round(left / MOVED_PX)} ${Math.round(top / MOVED_PX)} ${button.textContent}`;
  };
  const before = new Map(all("form button").map((button) => [button, described(button)]));
  change();
  settle(all("form button").filter((button) => before.get(button) !== described(button)));
}
