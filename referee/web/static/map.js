// Playing on the map. The server says what each tile can do, and this lights it up. Any page can
// use it, whatever its layout, by having these:
//
//   #map              the map; its `data-idle` says why a tap does nothing, when it does nothing
//   #tile             where a tile's card goes, fetched from `tiles/NAME` below the page's address
//   [data-picks]      a prompt's choice that a tap on that tile makes
//   [data-takes=tile] a prompt's field that a tap on any tile fills in; `data-lights` has the best
//   [data-gives-way]  the button that closes whatever is covering #tile

import { whenDrawn } from "./drawing.js";
import { theMap, whenTileTapped } from "./map_view.js";
import { recall, remember } from "./memory.js";
import { all, here, one, reveal, say, settle, state } from "./page.js";
import { request } from "./stream.js";
import { send, whenAnswered } from "./taps.js";

/** Longer than a double click, so that a preview is seen before its order can be given. */
const READING_MS = 600;

/** The tile whose card is shown, the target whose preview is, and the one the arrows are on. */
let chosen = recall("tile");
let aimed = "";
let pointed = "";
let cardsAsked = 0;

/** @param {string} tile */
function movesTo(tile) {
  return all("#tile [data-target]").filter((move) => move.dataset.target === tile);
}

function lightUp() {
  const moves = all("#tile [data-target]");
  const previews = new Map(moves.map((m) => [m.dataset.target, m.classList.contains("preview")]));
  const picks = new Set(all("[data-picks]:enabled").map((choice) => choice.dataset.picks));
  for (const field of all("[data-lights]")) {
    for (const name of String(field.dataset.lights).split(" ")) picks.add(name);
  }
  const card = one("[data-card]");
  for (const move of moves) move.hidden = move.dataset.target !== aimed;
  if (card) card.classList.toggle("aiming", aimed !== "");
  for (const tile of all("#map [data-tile]")) {
    const name = tile.dataset.tile;
    tile.classList.toggle("chosen", card !== null && name === card.dataset.card);
    tile.classList.toggle("lit", previews.get(name) === false || picks.has(name));
    tile.classList.toggle("target", previews.get(name) === true);
    tile.classList.toggle("aimed", name === aimed);
    tile.classList.toggle("pointed", name === pointed);
  }
}

/** Have the map in view together with this. @param {Element | null} element */
function showWithMap(element) {
  const map = theMap();
  if (map && element && reveal(map, element)) settle(all("#map"));
}

/** Show a tile's card, or with "" put it away. @param {string} tile */
async function choose(tile) {
  const asked = ++cardsAsked;
  if (tile !== chosen) {
    // The last card's orders must not be given while this one is on its way.
    for (const place of all("#tile")) place.innerHTML = "";
    lightUp();
  }
  chosen = tile;
  remember("tile", tile);
  const wanted = tile && one("#tile");
  const response = wanted ? await request(`${here}/tiles/${tile}`).catch(() => null) : null;
  const html = response && response.ok ? await response.text().catch(() => "") : "";
  if (asked !== cardsAsked) return;
  if (wanted && !response) say("That tile's orders did not arrive. Tap it again.");
  for (const place of all("#tile")) place.innerHTML = html;
  if (!html) chosen = "";
  if (!movesTo(aimed).length) aimed = "";
  lightUp();
}

/** @param {string} tile */
async function tapTile(tile) {
  const choices = all("[data-picks]").filter((choice) => choice.dataset.picks === tile);
  const choice = choices.find((each) => each.matches(":enabled")) || choices[0];
  const field = /** @type {HTMLInputElement | null} */ (one("[data-takes=tile]"));
  const closer = /** @type {HTMLButtonElement | null} */ (one("[data-gives-way]"));
  if (choice) {
    if (choice.dataset.out) say(choice.dataset.out);
    else choice.click();
  } else if (field && field.form) {
    field.value = tile;
    send(field.form, null);
  } else if (one("#tile")) {
    await giveOrder(tile);
  } else if (closer && closer.form) {
    await send(closer.form, closer);
    if (!one("[data-gives-way]")) await tapTile(tile);
  } else {
    for (const map of all("#map")) say(map.dataset.idle || "");
  }
}

/** Pick a tile up, aim at a target, or give the order. @param {string} tile */
async function giveOrder(tile) {
  const [move, ...others] = movesTo(tile);
  if (!move) {
    aimed = "";
    await choose(tile === chosen ? "" : tile);
    showWithMap(one("[data-card]"));
  } else if (others.length && tile === aimed) {
    say("There is more than one order for that tile. Tap the one that you mean.");
  } else if (tile === aimed || !(move.classList.contains("preview") || others.length)) {
    const button = one("button:enabled", move);
    if (button) button.click();
    else say(move.innerText);
  } else {
    aimed = tile;
    lightUp();
    showWithMap(one("[data-card]"));
    settle(all("#map .aimed, #tile [data-target] button"), READING_MS);
  }
}

whenTileTapped(tapTile);

whenDrawn(() => {
  if (!theMap()) return;
  lightUp();
  if (chosen) choose(chosen);
});

// After any order the unit is put down, so that the next tap cannot move it by mistake.
state.addEventListener("submit", () => {
  aimed = "";
  if (chosen) choose("");
});

whenAnswered(() => showWithMap(one("[data-picks], [data-takes=tile]")));

state.addEventListener("keydown", (event) => {
  const map = theMap();
  if (!map || event.target !== map) return;
  const tiles = all("[data-tile]", map);
  const names = tiles.map((tile) => tile.dataset.tile || "");
  const rows = names.filter((name) => /^A\d/.test(name)).length;
  /** @type {Record<string, number>} */
  const steps = { ArrowUp: -1, ArrowDown: 1, ArrowLeft: -rows, ArrowRight: rows, Enter: 0, " ": 0 };
  const step = steps[event.key];
  if (step === undefined) return;
  event.preventDefault();
  const from = pointed || chosen || map.dataset.focus || "";
  pointed = names[names.indexOf(from) + step] || from;
  for (const title of all(`[data-tile="${pointed}"] title`, map)) say(title.textContent || "");
  if (!step && !event.repeat) tapTile(pointed);
  lightUp();
});
