// Headings, and the ways of telling the user how things stand.

import { h, hanzi, pause } from "../core/dom.js";

const TOAST_SECONDS = { good: 4, bad: 10 };

const title = (text) => h("h1", { tabindex: -1 }, text);

export const heading = (text, lead) => h("div.heading", title(text), lead && h("p.lead", lead));

/** Fills a step that has nothing to show yet. `mark` is one character, set in a practice square. */
export function blank(mark, text, advice, actions) {
  const square = h("div.square", { "aria-hidden": true }, hanzi("span", mark));
  return h("div.blank", square, title(text), h("p.lead", advice), h("div.actions", actions));
}

export const waiting = (text) => h("p.waiting", { role: "status" }, text);

/** `tone` is plain, good or bad. */
export function callout(tone, text, actions) {
  const role = tone === "bad" ? "alert" : null;
  return h(`div.callout.${tone}`, h("p", { role }, text), actions && h("div.actions", actions));
}

export function toast(text, tone = "good") {
  const message = h(`p.toast.${tone}`, text);
  // An open dialog covers everything outside it.
  const place = [...document.querySelectorAll("dialog[open] > .toasts")].pop();
  (place ?? document.getElementById("toasts")).replaceChildren(message);
  pause(TOAST_SECONDS[tone]).then(() => message.remove());
}
