// The one script of every page. It holds no game state: it shows what the server sends, and sends
// back what is tapped. Its parts are: showing a state, the stream, taps, the timer, and the map.

const SETTLE_MS = 350; // how long a button that has just appeared or moved ignores taps
const SILENCE_MS = 12000; // two missed heartbeats
const RETRY_MS = 1000;
const MESSAGE_MS = 6000;
const COUNT_MS = 900;
const DRAG_PX = 8;
const MOST_ZOOM = 8;
const OWN_ATTRIBUTES = ["open", "data-settling"]; // set here, and so kept through an update

/** @typedef {{version?: number, html?: string, message?: string, location?: string}} Reply */

const here = location.pathname;
const state = /** @type {HTMLElement} */ (document.getElementById("state"));
const offline = /** @type {HTMLElement} */ (document.getElementById("offline"));
const message = /** @type {HTMLElement} */ (document.getElementById("message"));
const calm = matchMedia("(prefers-reduced-motion: reduce)");

/** @param {string} selector @param {ParentNode} within @returns {HTMLElement[]} */
function all(selector, within = state) {
  return /** @type {HTMLElement[]} */ ([...within.querySelectorAll(selector)]);
}

/** @param {Event} event @param {string} selector @returns {HTMLElement | null} */
function nearest(event, selector) {
  return event.target instanceof Element ? event.target.closest(selector) : null;
}

// ---- Showing a state ----

let version = Number(state.dataset.version);

/** Put a state on the page, changing only what differs from the last. @param {Reply} reply */
function show(reply) {
  if (reply.html === undefined || reply.version === undefined || reply.version < version) return;
  version = reply.version;
  state.dataset.version = String(version);
  const incoming = document.createElement("template");
  incoming.innerHTML = reply.html;
  const before = onAPhone();
  settling(() => {
    morphChildren(state, incoming.content);
    if (onAPhone() !== before) scrollTo(0, 0);
    redrawMap();
    bringDeskIntoView();
  });
  afterDrawing();
}

/** What a phone's page is about: its prompt, or else the last ruling. A new one begins at the top. */
function onAPhone() {
  return all(".phone :is(.prompt, .ruling)")[0]?.id;
}

function afterDrawing() {
  restoreTyping();
  tick();
  fit();
  const field = all("[data-autofocus]")[0];
  if (field && document.activeElement === document.body && matchMedia("(hover: hover)").matches) {
    field.focus();
  }
}

/** @param {Node} node */
function identity(node) {
  if (!(node instanceof Element)) return node.nodeName;
  return `${node.nodeName} ${node.getAttribute("id")} ${node.getAttribute("name")}`;
}

/** Elements that stay keep their focus and what is typed. @param {Node} old @param {Node} wanted */
function morphChildren(old, wanted) {
  let next = old.firstChild;
  for (const child of [...wanted.childNodes]) {
    let match = next;
    while (match && identity(match) !== identity(child)) {
      match = child instanceof Element ? match.nextSibling : null;
    }
    if (!match) {
      old.insertBefore(child, next);
      continue;
    }
    while (next && next !== match) next = removed(next);
    next = match.nextSibling;
    morph(match, child);
  }
  while (next) next = removed(next);
}

/** @param {ChildNode} node @returns {ChildNode | null} the node after it */
function removed(node) {
  const after = node.nextSibling;
  node.remove();
  return after;
}

/** @param {Node} old @param {Node} wanted */
function morph(old, wanted) {
  if (old.isEqualNode(wanted) && !counting.has(old)) return;
  if (!(old instanceof Element && wanted instanceof Element)) {
    old.nodeValue = wanted.nodeValue;
    return;
  }
  const counts = old.hasAttribute("data-count") && wanted.hasAttribute("data-count");
  if (old.hasAttribute("data-own")) return;
  for (const name of old.getAttributeNames()) {
    if (!wanted.hasAttribute(name) && !OWN_ATTRIBUTES.includes(name)) old.removeAttribute(name);
  }
  for (const { name, value } of wanted.attributes) {
    if (old.getAttribute(name) !== value) old.setAttribute(name, value);
  }
  counting.delete(old);
  if (counts) countTo(old, wanted.textContent ?? "");
  else morphChildren(old, wanted);
}

/** @type {Map<Node, string>} The numbers that are counting, each with where it will stop. */
const counting = new Map();

/** @param {Element} element @param {string} text */
function countTo(element, text) {
  const [from, to, began] = [Number(element.textContent), Number(text), performance.now()];
  if (calm.matches || !Number.isInteger(from) || String(Math.round(to)) !== text) {
    element.textContent = text;
    return;
  }
  counting.set(element, text);
  const step = () => {
    if (counting.get(element) !== text) return;
    const share = Math.min(1, (performance.now() - began) / COUNT_MS);
    element.textContent = String(Math.round(from + (to - from) * share));
    if (share < 1) setTimeout(step, 30);
    else counting.delete(element);
  };
  step();
}

/** Make a change, after which no tap lands on a button that was not there before it.
 * @param {() => void} change */
function settling(change) {
  /** @param {HTMLElement} button */
  const described = (button) => {
    const { x, y } = button.getBoundingClientRect();
    return `${Math.round(x / DRAG_PX)} ${Math.round(y / DRAG_PX)} ${button.textContent}`;
  };
  const before = new Map(all("form button").map((button) => [button, described(button)]));
  change();
  settle(all("form button").filter((button) => before.get(button) !== described(button)));
}

let settlings = 0;

/** Have some elements ignore taps for a moment. @param {HTMLElement[]} elements */
function settle(elements) {
  const mark = String(++settlings);
  for (const element of elements) element.dataset.settling = mark;
  setTimeout(() => {
    for (const element of all(`[data-settling="${mark}"]`)) delete element.dataset.settling;
  }, SETTLE_MS);
}

/** Shrink a screen until all of it is in view. */
function fit() {
  const screen = all("[data-fit]")[0];
  for (let scale = 1; screen && scale > 0.3; scale -= 0.04) {
    document.documentElement.style.setProperty("--fit", String(scale));
    const last = Math.max(...all(":scope > *", screen).map((e) => e.offsetTop + e.offsetHeight));
    if (last < innerHeight * 0.985 && screen.scrollWidth <= screen.clientWidth) break;
  }
}

/** @param {HTMLInputElement} field */
function typingKey(field) {
  return `${here} ${field.form?.getAttribute("id")} ${field.name}`;
}

/** What was being typed comes back after a reload. */
function restoreTyping() {
  for (const field of /** @type {HTMLInputElement[]} */ (
    all(".prompt :is(textarea, input:not([type]))")
  )) {
    const typed = sessionStorage.getItem(typingKey(field));
    if (typed !== null && typed !== field.value) field.value = typed;
  }
}

state.addEventListener("input", (event) => {
  const field = /** @type {HTMLInputElement} */ (event.target);
  sessionStorage.setItem(typingKey(field), field.value);
});

let messageTimer = 0;

/** @param {string} words */
function say(words) {
  message.textContent = words;
  clearTimeout(messageTimer);
  messageTimer = setTimeout(() => message.replaceChildren(), MESSAGE_MS + 30 * words.length);
}

// ---- The stream ----

/** @type {EventSource | undefined} */
let stream;
let retry = 0;
let clockAhead = Number(document.body.dataset.clock) - Date.now() / 1000;

/** A browser allows only six connections to a host, so a hidden page gives up its own. */
function connect() {
  stream?.close();
  clearTimeout(retry);
  if (document.hidden) return;
  let first = true;
  stream = new EventSource(`${here}/events`);
  retry = setTimeout(cutOff, SILENCE_MS);
  stream.addEventListener("clock", (event) => {
    clockAhead = Number(event.data) - Date.now() / 1000;
    clearTimeout(retry);
    retry = setTimeout(cutOff, SILENCE_MS);
  });
  stream.addEventListener("message", (event) => {
    if (first) version = 0; // the server may have started again with another clock
    first = false;
    offline.hidden = true;
    document.body.dataset.connected = "yes";
    show(JSON.parse(event.data));
  });
  stream.addEventListener("error", cutOff);
}

async function cutOff() {
  stream?.close();
  clearTimeout(retry);
  retry = setTimeout(connect, RETRY_MS);
  offline.hidden = false;
  delete document.body.dataset.connected;
  const answer = await fetch(here, { method: "HEAD", signal: timeout() }).catch(() => null);
  if (answer?.status === 404 && !sending) location.reload(); // the link has been replaced
}

function timeout() {
  const controller = new AbortController();
  setTimeout(() => controller.abort(), SILENCE_MS);
  return controller.signal;
}

document.addEventListener("visibilitychange", connect);
addEventListener("pageshow", (event) => event.persisted && connect());
addEventListener("online", connect);
addEventListener("offline", cutOff);
addEventListener("resize", fit);

// ---- Taps ----

let sending = false;
let deskWanted = false;

/** @param {HTMLFormElement} form @param {HTMLElement | null} button */
async function send(form, button) {
  if (sending) return;
  sending = true;
  settle(all("form button, #map")); // so a double tap is one tap, however quick the server is
  const body = new URLSearchParams();
  for (const [name, value] of new FormData(form)) body.append(name, String(value));
  if (button instanceof HTMLButtonElement && button.name) body.append(button.name, button.value);
  message.replaceChildren();
  deskWanted = ["begin", "panel", "answer"].includes(body.get("act") ?? "");
  try {
    const response = await fetch(here, { method: "POST", body, signal: timeout() });
    /** @type {Reply} */
    const reply = await response.json();
    if (reply.location) return location.replace(reply.location);
    if (reply.message) say(reply.message);
    else sent(form);
    show(reply);
  } catch {
    say("That tap may not have arrived. Tap again: it cannot count twice.");
    connect();
  }
  sending = false;
}

/** @param {HTMLFormElement} form */
function sent(form) {
  for (const field of all("[name]", form)) {
    sessionStorage.removeItem(typingKey(/** @type {HTMLInputElement} */ (field)));
  }
  if (!offline.hidden) connect();
}

/** On a small page, what the referee's own tap has opened may be out of view. */
function bringDeskIntoView() {
  const desk = deskWanted ? all("#desk")[0] : undefined;
  const top = desk?.getBoundingClientRect().top ?? 0;
  if (top < 0 || top > innerHeight * 0.75) desk?.scrollIntoView();
  deskWanted = false;
}

state.addEventListener("submit", (event) => {
  event.preventDefault();
  // After any order but a move, the unit is put down, so that the next tap cannot move it.
  const isAMove = nearest(event, "#tile [data-target]:not(.preview)");
  send(/** @type {HTMLFormElement} */ (event.target), event.submitter);
  if (chosen && !isAMove) choose("");
});

state.addEventListener("click", (event) => {
  const stepper = nearest(event, "[data-step]");
  const field = /** @type {HTMLInputElement | undefined} */ (all("#modifier")[0]);
  if (stepper && field) {
    const amount = (Number.parseInt(field.value, 10) || 0) + Number(stepper.dataset.step);
    field.value = amount > 0 ? `+${amount}` : String(amount);
    field.dispatchEvent(new Event("input", { bubbles: true }));
  }
  const zoomer = nearest(event, "[data-zoom]");
  if (zoomer) zoom(Number(zoomer.dataset.zoom));
});

// The keys are those of the guided table. Enter in a field never presses one of the choices.
document.addEventListener("keydown", (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey || event.repeat || event.isComposing) return;
  const field = nearest(event, "input:not([type=radio], [type=checkbox]), textarea, select");
  if (event.key === "Enter" && field instanceof HTMLInputElement && field.form) {
    event.preventDefault();
    all("[data-enter]", field.form)[0]?.click();
  } else if (!field || event.key === "Escape") {
    const keyed = [...all("#desk [data-key]"), ...all("[data-key]")];
    const button = keyed.find((each) => each.dataset.key === event.key);
    if (button) event.preventDefault();
    button?.click();
  }
});

// ---- The timer. The server says when it has run out; this only counts down. ----

function tick() {
  for (const timer of all("[data-ends]")) {
    const left = Math.max(0, Number(timer.dataset.ends) - Date.now() / 1000 - clockAhead);
    const seconds = Math.ceil(left);
    const minutes = `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")}`;
    timer.textContent = seconds > 99 ? minutes : String(seconds);
    timer.style.setProperty("--left", String(left / Number(timer.dataset.seconds)));
  }
}

setInterval(tick, 200);

// ---- The map. The server says what each tile can do; this lights it up, pans and zooms. ----

let chosen = sessionStorage.getItem(`${here} tile`) ?? "";
let aimed = "";
let pointed = "";
let cardsAsked = 0;
/** The part of the map in view: its middle, as shares of the whole, and how much it is enlarged. */
const view = { x: 0.5, y: 0.5, scale: 1 };
/** @type {Map<number, {x: number, y: number}>} */
const fingers = new Map();
let travelled = 0;

function theMap() {
  return /** @type {SVGSVGElement | null} */ (state.querySelector("#map"));
}

/** @param {string} tile */
function movesTo(tile) {
  return all("#tile [data-target]").filter((move) => move.dataset.target === tile);
}

function redrawMap() {
  if (!theMap()) return;
  pan(0, 0);
  lightUp();
  if (chosen) choose(chosen);
}

function lightUp() {
  const moves = all("#tile [data-target]");
  const previews = new Map(moves.map((m) => [m.dataset.target, m.classList.contains("preview")]));
  for (const move of moves) move.hidden = move.dataset.target !== aimed;
  for (const tile of all("#map [data-tile]")) {
    const name = tile.dataset.tile;
    tile.classList.toggle("chosen", name === all("[data-card]")[0]?.dataset.card);
    tile.classList.toggle("lit", previews.get(name) === false);
    tile.classList.toggle("target", previews.get(name) === true);
    tile.classList.toggle("aimed", name === aimed);
    tile.classList.toggle("pointed", name === pointed);
  }
}

/** Show a tile's card, or with "" put it away. @param {string} tile */
async function choose(tile) {
  const asked = ++cardsAsked;
  chosen = tile;
  sessionStorage.setItem(`${here} tile`, tile);
  const response = tile ? await fetch(`${here}/tiles/${tile}`).catch(() => null) : null;
  const html = response?.ok ? await response.text() : "";
  const card = all("#tile")[0];
  if (!card || asked !== cardsAsked) return;
  card.innerHTML = html;
  if (!movesTo(aimed).length) aimed = "";
  lightUp();
}

/** @param {string} tile */
function tapTile(tile) {
  const field = /** @type {HTMLInputElement | undefined} */ (all("[data-takes=tile]")[0]);
  const option = all(".prompt [name=choice]").find((b) => b.textContent?.split(/\W/)[0] === tile);
  const [move, ...others] = movesTo(tile);
  if (option) {
    option.click();
  } else if (field?.form) {
    field.value = tile;
    send(field.form, null);
  } else if (!move) {
    aimed = "";
    choose(tile === chosen ? "" : tile);
  } else if (tile === aimed || !(move.classList.contains("preview") || others.length)) {
    if (!move.classList.contains("preview")) chosen = tile; // the card follows the unit
    aimed = "";
    all("button", move)[0]?.click();
  } else {
    aimed = tile;
    lightUp();
  }
}

/** @param {number} right @param {number} down in pixels */
function pan(right, down) {
  const map = theMap();
  if (!map) return;
  const [, , width = 1, height = 1] = (map.dataset.box ?? "").split(" ").map(Number);
  const pixels = map.getScreenCTM()?.a || 1;
  const half = 0.5 / view.scale;
  view.x = Math.min(1 - half, Math.max(half, view.x - right / pixels / width));
  view.y = Math.min(1 - half, Math.max(half, view.y - down / pixels / height));
  const box = [
    (view.x - half) * width,
    (view.y - half) * height,
    2 * half * width,
    2 * half * height,
  ];
  map.setAttribute("viewBox", box.join(" "));
}

/** @param {number} factor @param {{x: number, y: number}} [about] the point that stays still */
function zoom(factor, about) {
  const frame = theMap()?.getBoundingClientRect();
  const before = view.scale;
  view.scale = Math.min(MOST_ZOOM, Math.max(1, before * factor));
  pan(0, 0);
  if (!frame || !about) return;
  const grown = view.scale / before - 1;
  pan(
    (frame.x + frame.width / 2 - about.x) * grown,
    (frame.y + frame.height / 2 - about.y) * grown,
  );
}

state.addEventListener(
  "wheel",
  (event) => {
    if (!nearest(event, "#map")) return;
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
  const other = [...fingers.values()].find((finger) => finger !== was);
  fingers.set(event.pointerId, now);
  travelled += Math.hypot(now.x - was.x, now.y - was.y);
  if (other) {
    const apart = Math.hypot(was.x - other.x, was.y - other.y) || 1;
    zoom(Math.hypot(now.x - other.x, now.y - other.y) / apart, other);
  } else if (travelled > DRAG_PX) {
    pan(now.x - was.x, now.y - was.y);
  }
});

addEventListener("pointerup", (event) => {
  const tile = nearest(event, "#map [data-tile]")?.dataset.tile;
  if (fingers.delete(event.pointerId) && travelled <= DRAG_PX && tile) tapTile(tile);
});

addEventListener("pointercancel", (event) => fingers.delete(event.pointerId));

state.addEventListener("keydown", (event) => {
  const map = theMap();
  if (!map || event.target !== map) return;
  const names = all("[data-tile]", map).map((tile) => tile.dataset.tile ?? "");
  const rows = names.filter((name) => /^A\d/.test(name)).length;
  /** @type {Record<string, number>} */
  const steps = { ArrowUp: -1, ArrowDown: 1, ArrowLeft: -rows, ArrowRight: rows, Enter: 0, " ": 0 };
  const step = steps[event.key];
  if (step === undefined) return;
  event.preventDefault();
  const from = pointed || chosen || map.dataset.focus || "";
  pointed = names[names.indexOf(from) + step] ?? from;
  say(map.querySelector(`[data-tile="${pointed}"] title`)?.textContent ?? "");
  if (!step) tapTile(pointed);
  lightUp();
});

redrawMap();
afterDrawing();
connect();
