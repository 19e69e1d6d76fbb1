// What the page knows, and how the steps follow it.

import { fill, h } from "./dom.js";

export const state = {
  online: true,
  service: null, // GET /v1/service
  entry: null, // this browser's record of the open hand: see keyring.js
  hand: null, // GET /v1/hands/{id}
  samples: [],
  gone: false, // the server does not know the open hand
  refused: null, // {char, error}: writing from the outbox that the server would not take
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
