// The one loop that keeps the page fresh: often while something is under way, and seldom otherwise.

import { request } from "./api.js";
import { pause } from "./dom.js";
import { glance, refresh } from "./hand.js";
import { activeJob, pollJob } from "./jobs.js";
import { flush, flushOthers, unsent } from "./outbox.js";
import { state } from "./state.js";

const TICKS_WHEN_IDLE = 5;
const TICKS_WHEN_OFFLINE = 2;

async function look(tick) {
  if (!state.online) {
    if (tick % TICKS_WHEN_OFFLINE === 0) await request("GET", "service").then(refresh, () => {});
    return;
  }
  const due = tick % TICKS_WHEN_IDLE === 0;
  if (due || tick === 1) flushOthers();
  if (state.hand && !state.gone) {
    if (unsent().length && (due || !state.refused)) flush();
    if (activeJob()) await pollJob();
    else if (due && !document.hidden) await glance();
  }
}

export async function keepFresh() {
  document.addEventListener("visibilitychange", () => document.hidden || refresh());
  for (let tick = 1; ; tick += 1) {
    await pause(1);
    await look(tick);
  }
}
