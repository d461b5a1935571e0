// Sending a form when its button is tapped, and bringing what came of it into view.

import { settling, show } from "./drawing.js";
import { all, here, nearest, one, reveal, say, settle, state } from "./page.js";
import { connect, request } from "./stream.js";

/** @typedef {{form: HTMLFormElement, sent: URLSearchParams, taken: boolean}} Tap */

/** @type {((tap: Tap) => void)[]} */
const listeners = [];
/** @type {{version: string | undefined} | null} The tap on its way, and the state that it was on. */
let sending = null;
/** @type {HTMLElement | null} The last button pressed, since old browsers have no `submitter`. */
let pressed = null;

export function isSending() {
  return sending !== null;
}

/** Have a function called once each tap has been answered. @param {(tap: Tap) => void} call */
export function whenAnswered(call) {
  listeners.push(call);
}

/** @param {HTMLFormElement} form @param {HTMLElement | null} button */
export async function send(form, button) {
  // On a slow link, the next state may be drawn before the last tap's answer has come.
  const own = { version: state.dataset.version };
  if (sending && sending.version === own.version) {
    return say("The last tap is still on its way, so this one did nothing.");
  }
  sending = own;
  settle(all("form button, #map")); // so a double tap is one tap, however quick the server is
  const sent = new URLSearchParams();
  for (const [name, value] of new FormData(form)) sent.append(name, String(value));
  if (button instanceof HTMLButtonElement && button.name) sent.append(button.name, button.value);
  say("");
  const before = wordsOnDesk();
  const reply = await request(here, { method: "POST", body: sent })
    .then(async (response) => ({ ...(await response.json()), taken: response.ok }))
    .catch(() => {
      connect();
      return { message: "That tap may not have arrived. Tap again: it cannot count twice." };
    });
  if (reply.location) return location.replace(reply.location);
  if (sending === own) sending = null;
  if (reply.message) say(reply.message);
  if (reply.html !== undefined) show(reply);
  const shown = form.dataset.shows ? one(form.dataset.shows) : changedOnDesk(before);
  const map = shown && shown.matches(".echo") && one("#map"); // where the ruling is drawn
  if (shown) settling(() => reveal(map || shown, shown));
  for (const call of listeners) call({ form, sent, taken: Boolean(reply.taken) });
}

function wordsOnDesk() {
  const desk = one("#desk");
  return desk ? desk.textContent : "";
}

/** The desk, or the part of it that the server has marked, if it no longer says the same.
 * @param {string | null} before */
function changedOnDesk(before) {
  if (wordsOnDesk() === before) return null;
  return all("[data-reveal]").find((marked) => marked.offsetHeight > 0) || one("#desk");
}

/** Change the first number of the modifier, and keep what follows it. @param {number} by */
function stepModifier(by) {
  const field = /** @type {HTMLInputElement} */ (one("#modifier"));
  field.value = field.value.replace(/^\s*([+-]?\d+)?/, (_, number) => {
    const amount = Number(number || 0) + by;
    return amount < 0 ? String(amount) : `+${amount}`;
  });
  if (field.value === "+0") field.value = "";
  field.dispatchEvent(new Event("input", { bubbles: true }));
}

state.addEventListener("click", (event) => {
  pressed = nearest(event, "button");
  if (pressed && pressed.dataset.step) stepModifier(Number(pressed.dataset.step));
  const unfolded = nearest(event, "summary") && nearest(event, "details:not([open])");
  if (unfolded) setTimeout(() => reveal(unfolded));
});

state.addEventListener("submit", (event) => {
  event.preventDefault();
  const form = /** @type {HTMLFormElement} */ (event.target);
  send(form, pressed instanceof HTMLButtonElement && pressed.form === form ? pressed : null);
});
