// Where every page's script begins. It holds no game state: it shows what the server sends, and
// sends back what is tapped. It must run in Chromium 68 and Firefox 68, which .ci/run checks.

import "./drafts.js";
import "./keys.js";
import "./map.js";
import "./screen.js";
import "./timer.js";
import { afterDrawing } from "./drawing.js";
import { follow } from "./stream.js";

afterDrawing();
follow();
document.body.dataset.running = "yes"; // watchdog.js steps in without this
