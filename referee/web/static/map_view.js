// Panning and zooming the map, and telling a tap on a tile from a drag.

import { whenDrawn } from "./drawing.js";
import { nearest, state } from "./page.js";

const DRAG_PX = 8;
const MOST_ZOOM = 8;
const WHOLE_MAP = { x: 0.5, y: 0.5, scale: 1 };

/** The part of the map in view: its middle, as shares of the whole, and how much it is enlarged. */
const view = { ...WHOLE_MAP };
/** @type {string | undefined} The game whose map it is. */
let game;
/** @type {Map<number, {x: number, y: number}>} */
const fingers = new Map();
let travelled = 0;

export function theMap() {
  return /** @type {SVGSVGElement | null} */ (state.querySelector("#map"));
}

/** @param {(tile: string) => void} call */
export function whenTileTapped(call) {
  addEventListener("pointerup", (event) => {
    const tile = nearest(event, "#map [data-tile]");
    const wasDown = fingers.delete(event.pointerId);
    if (wasDown && travelled <= DRAG_PX && tile) call(tile.dataset.tile || "");
  });
}

/** @param {number} right @param {number} down in pixels */
function pan(right, down) {
  const map = theMap();
  if (!map) return;
  const [, , width = 1, height = 1] = (map.dataset.box || "").split(" ").map(Number);
  const matrix = map.getScreenCTM();
  const pixels = (matrix && matrix.a) || 1;
  const half = 0.5 / view.scale;
  view.x = Math.min(1 - half, Math.max(half, view.x - right / pixels / width));
  view.y = Math.min(1 - half, Math.max(half, view.y - down / pixels / height));
  const corner = [(view.x - half) * width, (view.y - half) * height];
  map.setAttribute("viewBox", [...corner, 2 * half * width, 2 * half * height].join(" "));
  map.classList.toggle("zoomed", view.scale > 1); // until then, a swipe scrolls the page
}

/** @param {number} factor @param {{x: number, y: number}} [about] the point that stays still */
function zoom(factor, about) {
  const map = theMap();
  const before = view.scale;
  view.scale = Math.min(MOST_ZOOM, Math.max(1, before * factor));
  pan(0, 0);
  if (!map || !about) return;
  const { left, top, width, height } = map.getBoundingClientRect();
  const grown = view.scale / before - 1;
  pan((left + width / 2 - about.x) * grown, (top + height / 2 - about.y) * grown);
}

whenDrawn(() => {
  const map = theMap();
  if (map && map.dataset.game !== game) Object.assign(view, WHOLE_MAP);
  if (map) game = map.dataset.game;
  pan(0, 0);
});

state.addEventListener("click", (event) => {
  const button = nearest(event, "[data-zoom]");
  if (button) zoom(Number(button.dataset.zoom));
});

state.addEventListener(
  "wheel",
  (event) => {
    if (!nearest(event, "#map") || (event.deltaY >= 0 && view.scale === 1)) return;
    event.preventDefault();
    zoom(event.deltaY < 0 ? 1.12 : 1 / 1.12, { x: event.clientX, y: event.clientY });
  },
  { passive: false },
);

state.addEventListener("pointerdown", (event) => {
  if (!nearest(event, "#map")) return;
  if (event.isPrimary) fingers.clear();
  travelled = fingers.size ? Infinity : 0;
  fingers.set(event.pointerId, { x: event.clientX, y: event.clientY });
});

addEventListener("pointermove", (event) => {
  const was = fingers.get(event.pointerId);
  if (!was) return;
  const now = { x: event.clientX, y: event.clientY };
  const other = Array.from(fingers.values()).find((finger) => finger !== was);
  fingers.set(event.pointerId, now);
  travelled += Math.hypot(now.x - was.x, now.y - was.y);
  if (other) {
    const apart = Math.hypot(was.x - other.x, was.y - other.y) || 1;
    zoom(Math.hypot(now.x - other.x, now.y - other.y) / apart, other);
  } else if (travelled > DRAG_PX) {
    pan(now.x - was.x, now.y - was.y);
  }
});

addEventListener("pointercancel", (event) => fingers.delete(event.pointerId));
