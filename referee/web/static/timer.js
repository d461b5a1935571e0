// Counting a timer down. It is the server that says when it has run out.

import { whenDrawn } from "./drawing.js";
import { all } from "./page.js";

let clockAhead = 0;

/** @param {number} seconds the time on the server's clock */
export function setClock(seconds) {
  clockAhead = seconds - Date.now() / 1000;
}

function tick() {
  for (const timer of all("[data-ends]")) {
    const left = Math.max(0, Number(timer.dataset.ends) - Date.now() / 1000 - clockAhead);
    const seconds = Math.ceil(left);
    const minutes = `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")}`;
    timer.textContent = seconds > 99 ? minutes : String(seconds);
    timer.style.setProperty("--left", String(left / Number(timer.dataset.seconds)));
  }
}

setClock(Number(document.body.dataset.clock));
whenDrawn(tick);
setInterval(tick, 200);
