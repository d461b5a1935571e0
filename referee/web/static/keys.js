// The keyboard. While a form wants text every key types, wherever the focus is. Otherwise the keys
// are those of the guided table.

import { whenDrawn } from "./drawing.js";
import { all, nearest, one, say } from "./page.js";
import { isSending, send, whenAnswered } from "./taps.js";

const FIELDS = "input:not([type]), textarea, select";
/** If another screen closes a prompt, the rest of the sentence must not be taken for shortcuts. */
const STILL_TYPING_MS = 1500;
const hasKeyboard = matchMedia("(hover: hover)");

/** @type {string[]} The keys pressed while a tap was on its way, for the prompt that it opens. */
let ahead = [];
let typedAt = -Infinity;
/** @type {HTMLInputElement | null} */
let lastWanted = null;

/** The field that typing goes to: the one with the focus, or the first that wants text. */
function wantedField() {
  const fields = all("[data-types]");
  const field = fields.find((each) => each === document.activeElement) || fields[0];
  return /** @type {HTMLInputElement | null} */ (field || null);
}

/** Where a roll can be typed. Only a digit goes there, so that the other keys stay shortcuts. */
function rollField() {
  return /** @type {HTMLInputElement | null} */ (one("[data-roll]"));
}

/** As in a terminal, typing replaces a short answer that was filled in, and adds to a draft.
 * @param {HTMLInputElement} field */
function focusOn(field) {
  if (field === document.activeElement) return;
  const replaces = field.tagName === "INPUT" && field.value === field.defaultValue;
  field.focus({ preventScroll: true });
  field.setSelectionRange(replaces ? 0 : field.value.length, field.value.length);
}

/** Enter in a field never presses one of the choices. @param {HTMLInputElement} field */
function enter(field) {
  const button = field.form && one("[data-enter]", field.form);
  if (field.form && field.value && field.hasAttribute("data-roll")) send(field.form, null);
  else if (button) button.click();
  else say("Now tap the die.");
}

/** @param {HTMLInputElement} field @param {string} key */
function typeInto(field, key) {
  focusOn(field);
  const [start, end] = [field.selectionStart || 0, field.selectionEnd || 0];
  if (key !== "Backspace") field.setRangeText(key, start, end, "end");
  else field.setRangeText("", start === end ? Math.max(0, start - 1) : start, end, "end");
  field.dispatchEvent(new Event("input", { bubbles: true }));
}

/** @param {KeyboardEvent} event */
function pressShortcut(event) {
  const keyed = [...all("#desk [data-key]"), ...all("[data-key]")];
  const button = keyed.find((each) => each.dataset.key === event.key);
  if (!button || event.repeat) return;
  event.preventDefault();
  button.click();
}

document.addEventListener("keydown", (event) => {
  const isCommand = (event.ctrlKey || event.altKey) && !event.getModifierState("AltGraph");
  if (isCommand || event.metaKey || event.isComposing || event.defaultPrevented) return;
  const key = event.key || "";
  const writes = Array.from(key).length === 1 || key === "Backspace";
  const field = /** @type {HTMLInputElement | null} */ (nearest(event, FIELDS));
  const wanted = wantedField() || (/^\d$/.test(key) && rollField());
  if (isSending() && (writes || (key === "Enter" && ahead.length))) {
    event.preventDefault();
    ahead.push(key);
  } else if (key === "Escape") {
    pressShortcut(event);
  } else if (field) {
    typedAt = event.timeStamp;
    const sends = field.tagName === "INPUT" || (field.dataset.types === "line" && !event.shiftKey);
    if (key !== "Enter" || !sends) return;
    event.preventDefault();
    if (!event.repeat) enter(field);
  } else if (wanted) {
    const pressesButton = key === " " && nearest(event, "button, summary, input");
    if (writes && !pressesButton) focusOn(wanted);
  } else if (event.timeStamp - typedAt < STILL_TYPING_MS) {
    typedAt = event.timeStamp;
    if (writes) say("That key did nothing, since you were typing a moment ago.");
  } else {
    pressShortcut(event);
  }
});

whenDrawn(() => {
  const wanted = wantedField();
  const isFree = !(document.activeElement && document.activeElement.matches(FIELDS));
  if (wanted && wanted !== lastWanted && isFree && hasKeyboard.matches) focusOn(wanted);
  lastWanted = wanted;
});

whenAnswered(() => {
  const field = wantedField() || (/^\d$/.test(ahead[0] || "") && rollField());
  typedAt = -Infinity;
  if (!field) ahead = [];
  else if (hasKeyboard.matches) focusOn(field);
  while (field && ahead.length && !isSending()) {
    const key = String(ahead.shift());
    if (key === "Enter") enter(field);
    else typeInto(field, key);
  }
});
