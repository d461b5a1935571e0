// Keeping up with the server: by a stream, or else by fetching the page once a second.

import { forgetVersion, show } from "./drawing.js";
import { here } from "./page.js";
import { setClock } from "./timer.js";

const SILENCE_MS = 12000; // two missed heartbeats
const FIRST_WORD_MS = 5000;
const RETRY_MS = 1000;
/** A browser has six connections to a host, and a stream keeps one. Two are left for taps. */
const MOST_STREAMS = 4;

const offline = /** @type {HTMLElement} */ (document.getElementById("offline"));
const ownId = Math.random();
/** The pages of this browser that came into view after this one, and are still in view. */
const newer = new Set();
/** @type {EventSource | undefined} */
let stream;
let retry = 0;

/** A fetch that gives up rather than hang. @param {string} url @param {RequestInit} options */
export function request(url, options = {}) {
  const controller = new AbortController();
  setTimeout(() => controller.abort(), SILENCE_MS);
  return fetch(url, { ...options, signal: controller.signal });
}

/** @param {() => void} next @param {number} milliseconds */
function schedule(next, milliseconds) {
  clearTimeout(retry);
  retry = setTimeout(next, milliseconds);
}

function hangUp() {
  if (stream) stream.close();
  stream = undefined;
  clearTimeout(retry);
}

/** @param {boolean} inTouch */
function report(inTouch) {
  offline.hidden = inTouch;
  if (inTouch) document.body.dataset.connected = "yes";
  else delete document.body.dataset.connected;
}

/** A hidden page gives up its connection, and only the newest pages in view have a stream. */
export function connect() {
  hangUp();
  if (document.hidden) return;
  if (newer.size < MOST_STREAMS) listen();
  else poll();
}

function listen() {
  stream = new EventSource(`${here}/events`);
  schedule(poll, FIRST_WORD_MS);
  stream.addEventListener("open", forgetVersion);
  stream.addEventListener("clock", (event) => {
    setClock(Number(event.data));
    schedule(poll, SILENCE_MS);
  });
  stream.addEventListener("message", (event) => {
    report(true);
    show(JSON.parse(event.data));
  });
  stream.addEventListener("error", poll);
}

/** Fetch the page once, and then try for a stream again. */
async function poll() {
  hangUp();
  schedule(() => report(false), RETRY_MS);
  const response = await request(here).catch(() => null);
  const text = response && response.ok ? await response.text().catch(() => "") : "";
  if (stream) return; // something else has reconnected meanwhile
  schedule(response && response.status === 404 ? linkReplaced : connect, RETRY_MS);
  const page = new DOMParser().parseFromString(text, "text/html");
  const fresh = page.getElementById("state");
  report(fresh !== null);
  if (fresh) show({ version: Number(fresh.dataset.version), html: fresh.innerHTML });
}

/** The server's refusal says so. The page that replaced it has gone to its new link by now. */
function linkReplaced() {
  location.reload();
}

/** The way to this browser's other pages. Old Safari has none, nor Firefox without cookies. */
function otherPages() {
  try {
    return new BroadcastChannel("pages");
  } catch {
    return null;
  }
}

export function follow() {
  const others = otherPages();
  /** @param {boolean} inView */
  const announce = (inView) => {
    newer.clear();
    if (others) others.postMessage({ id: ownId, inView });
    if (inView) connect();
    else hangUp();
  };
  if (others) {
    others.onmessage = ({ data }) => {
      if (data.inView) newer.add(data.id);
      else newer.delete(data.id);
      if (stream && newer.size >= MOST_STREAMS) connect();
    };
  }
  document.addEventListener("visibilitychange", () => announce(!document.hidden));
  addEventListener("pagehide", () => announce(false));
  addEventListener("pageshow", (event) => event.persisted && announce(true));
  addEventListener("online", connect);
  addEventListener("offline", poll);
  announce(!document.hidden);
}
