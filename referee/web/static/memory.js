// What a page remembers through a reload. With cookies blocked, any use of sessionStorage throws,
// and the page then remembers only while it is open.

import { here } from "./page.js";

/** @type {Map<string, string>} */
const whileOpen = new Map();

/** @param {string} key @param {string} value "" forgets it */
export function remember(key, value) {
  whileOpen.set(key, value);
  try {
    if (value) sessionStorage.setItem(`${here} ${key}`, value);
    else sessionStorage.removeItem(`${here} ${key}`);
  } catch {}
}

/** @param {string} key */
export function recall(key) {
  try {
    if (!whileOpen.has(key)) return sessionStorage.getItem(`${here} ${key}`) || "";
  } catch {}
  return whileOpen.get(key) || "";
}
