// What has been typed or set in a form, and not yet sent. The server names each form that has a
// draft in `data-draft`, and gives it the same name whenever it asks for the same thing.

import { whenDrawn } from "./drawing.js";
import { recall, remember } from "./memory.js";
import { all, nearest, state } from "./page.js";
import { whenAnswered } from "./taps.js";

/** The buttons that leave a question without answering or dropping it. */
const SIDE_STEPS = ["back", "offer"];

/** @param {HTMLElement} form */
function fieldsOf(form) {
  const fields = all("input:not([type=hidden]), textarea, select", form);
  return /** @type {HTMLInputElement[]} */ (fields);
}

/** @param {HTMLInputElement} field */
function isTicked(field) {
  return field.type === "radio" || field.type === "checkbox";
}

/** It includes what the server filled in, so a draft gives way to a newer answer from there.
 * @param {HTMLInputElement} field */
function nameOf(field) {
  return `${field.name} ${field.defaultValue} ${field.defaultChecked}`;
}

/** @param {HTMLElement} form */
function save(form) {
  const values = fieldsOf(form).map((field) => [
    nameOf(field),
    isTicked(field) ? field.checked : field.value,
  ]);
  remember(`draft ${form.dataset.draft}`, JSON.stringify(values));
}

/** @param {HTMLElement} form */
function restore(form) {
  const saved = new Map(JSON.parse(recall(`draft ${form.dataset.draft}`) || "[]"));
  for (const field of fieldsOf(form)) {
    const value = saved.get(nameOf(field));
    if (typeof value === "boolean") field.checked = value;
    else if (typeof value === "string" && value !== field.value) field.value = value;
  }
}

state.addEventListener("input", (event) => {
  const form = nearest(event, "[data-draft]");
  if (form) save(form);
});

whenDrawn(() => all("[data-draft]").forEach(restore));

whenAnswered(({ form, sent, taken }) => {
  // What a phone sends may be declined, and is then wanted again.
  const mayComeBack = form.hasAttribute("data-proposes") && !sent.has("cancel");
  const isOver = taken && !mayComeBack && !SIDE_STEPS.some((name) => sent.has(name));
  if (isOver && form.dataset.draft) remember(`draft ${form.dataset.draft}`, "");
});
