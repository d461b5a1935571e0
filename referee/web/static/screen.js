// Keeping a page fit to be looked at: a TV's page all in view, and the display awake.

import { whenDrawn } from "./drawing.js";
import { all, one } from "./page.js";

/** As a share of a 16:9 screen's height: 18 px at 720p. */
const LEAST_TEXT = 18 / 720;
const LEAST_SCALE = 0.55;
const PAGE_MS = 9000;
let turned = 0;

/** pages.css lets a screen of this size scroll, since shrinking would make it unreadable. */
const isPhone = matchMedia("(max-width: 600px)");

/** @param {HTMLElement} element */
function isTooWide(element) {
  return element.scrollWidth > element.clientWidth;
}

/** Everything with words of its own, a map's labels aside. @param {HTMLElement} screen */
function textsOf(screen) {
  /** @param {Node} node */
  const isWords = (node) => node.nodeType === Node.TEXT_NODE && /\S/.test(node.nodeValue || "");
  return all("*", screen).filter(
    (e) => !e.closest("svg") && Array.from(e.childNodes).some(isWords),
  );
}

/** @param {HTMLElement} element */
function sizeOf(element) {
  return Number.parseFloat(getComputedStyle(element).fontSize);
}

/** Shrink a screen until all of it is in view, but no text below what a room can read. What is
 * then still too long is shown a page at a time. */
function fit() {
  const screen = one("[data-fit]");
  if (!screen) return;
  const texts = textsOf(screen);
  const isHall = screen.classList.contains("hall");
  const least =
    isPhone.matches || isHall ? 0 : Math.min(innerHeight, innerWidth * 0.5625) * LEAST_TEXT;
  let fits = false;
  screen.classList.remove("paged");
  for (let scale = 1; !fits && scale > (least ? LEAST_SCALE : 0.3); scale -= 0.04) {
    document.documentElement.style.setProperty("--fit", String(scale));
    for (const text of texts) text.style.fontSize = "";
    for (const text of texts.filter((each) => sizeOf(each) < least))
      text.style.fontSize = `${least}px`;
    const last = Math.max(...all(":scope > *", screen).map((e) => e.offsetTop + e.offsetHeight));
    fits = isPhone.matches || (last < innerHeight * 0.985 && !isTooWide(screen));
  }
  screen.classList.toggle("paged", !fits);
  for (const name of all(".who", screen).filter(isTooWide)) {
    const share = Math.max(0.5, (0.97 * name.clientWidth) / name.scrollWidth);
    name.style.fontSize = `${Math.max(least, sizeOf(name) * share)}px`;
  }
  showPage();
}

/** Each page repeats the last lines of the one before, so that no line is only ever seen cut. */
function showPage() {
  for (const part of all(".paged > .stage, .paged > .scores")) {
    const step = part.clientHeight * 0.8;
    const pages = 1 + Math.max(0, Math.ceil((part.scrollHeight - part.clientHeight - 2) / step));
    part.scrollTop = (turned % pages) * step;
  }
}

/** A browser offers this only on loopback or HTTPS, and takes it back when the page is hidden. */
function stayAwake() {
  if (navigator.wakeLock && !document.hidden) navigator.wakeLock.request("screen").catch(() => {});
}

whenDrawn(() => {
  turned = 0;
  fit();
});
setInterval(() => {
  turned += 1;
  showPage();
}, PAGE_MS);
addEventListener("resize", fit);
document.addEventListener("visibilitychange", stayAwake);
stayAwake();
