// Keeping a page fit to be looked at: a TV's page all in view, and the display awake.

import { whenDrawn } from "./drawing.js";
import { all, one } from "./page.js";

/** pages.css lets a screen of this size scroll, since shrinking would make it unreadable. */
const isPhone = matchMedia("(max-width: 600px)");

/** @param {HTMLElement} element */
function isTooWide(element) {
  return element.scrollWidth > element.clientWidth;
}

/** Shrink a screen until all of it is in view, and then any name that is too long for its card. */
function fit() {
  const screen = one("[data-fit]");
  if (!screen) return;
  const names = all(".who", screen);
  for (const name of names) name.style.fontSize = "";
  for (let scale = 1; scale > 0.3; scale -= 0.04) {
    document.documentElement.style.setProperty("--fit", String(scale));
    const last = Math.max(...all(":scope > *", screen).map((e) => e.offsetTop + e.offsetHeight));
    if (isPhone.matches || (last < innerHeight * 0.985 && !isTooWide(screen))) break;
  }
  for (const name of names.filter(isTooWide)) {
    const size = Number.parseFloat(getComputedStyle(name).fontSize);
    const share = Math.max(0.5, (0.97 * name.clientWidth) / name.scrollWidth);
    name.style.fontSize = `${size * share}px`;
  }
}

/** A browser offers this only on loopback or HTTPS, and takes it back when the page is hidden. */
function stayAwake() {
  if (navigator.wakeLock && !document.hidden) navigator.wakeLock.request("screen").catch(() => {});
}

whenDrawn(fit);
addEventListener("resize", fit);
document.addEventListener("visibilitychange", stayAwake);
stayAwake();
