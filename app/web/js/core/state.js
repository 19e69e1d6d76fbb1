// What the page knows, and how the steps follow it.

import { fill, h } from "./dom.js";

export const state = {
  online: true,
  service: null, // GET /v1/service
  entry: null, // this browser's record of the open hand: see keyring.js
  hand: null, // GET /v1/hands/{id}
  samples: [],
  setAside: [], // samples that were replaced or turned down, and can be taken back
  sheets: [], // the standard sheets for the hand's script
  gone: false, // the server does not know the open hand
  refused: null, // {char, error}: writing from the outbox that the server would not take
  doubted: null, // the last sample from the pad that the server doubted
  font: null, // the last font loaded: see font.js
};

const changes = new EventTarget();

export function update(fields = {}) {
  Object.assign(state, fields);
  changes.dispatchEvent(new Event("change"));
}

/** Calls `show` now and after each change, until `signal` aborts. */
export function watch(signal, show) {
  changes.addEventListener("change", () => show(), { signal });
  show();
}

/** Returns a getter of what `ask()` last gave, or null. It is asked again whenever `facts()` differ. */
export function fetched(signal, facts, ask) {
  let asked,
    value = null;
  watch(signal, async () => {
    const now = JSON.stringify([facts(), state.online]);
    if (signal.aborted || asked === (asked = now)) return;
    const answer = await ask().catch(() => value); // the banner tells of an outage
    if (asked !== now) return;
    value = answer;
    update();
  });
  return () => value;
}

/** An element that `draw(facts())` fills again whenever those facts differ. The focus stays in it. */
export function region(selector, signal, facts, draw) {
  const element = h(selector);
  const controls = () => [...element.querySelectorAll("a, button")];
  let shown;
  watch(signal, () => {
    const now = facts();
    if (shown === (shown = JSON.stringify([now]))) return;
    const hadFocus = element.contains(document.activeElement);
    const place = controls().indexOf(document.activeElement);
    fill(element, draw(now));
    if (!hadFocus) return;
    const title = element.querySelector("h1"); // a whole new screen is read from its top
    (title ?? controls()[place] ?? controls()[0])?.focus({ preventScroll: true });
    if (title) scrollTo(0, 0);
  });
  return element;
}
