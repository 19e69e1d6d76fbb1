// The hands that this browser knows: choosing among them, and saying which one is open.

import { h } from "../core/dom.js";
import { newestSamples, reopenHand } from "../core/hand.js";
import { fontJob, writtenSince } from "../core/jobs.js";
import { entries, labelOf, note } from "../core/keyring.js";
import { t, when } from "../core/language.js";
import { unsent } from "../core/outbox.js";
import { region, state } from "../core/state.js";
import { button, link } from "./controls.js";
import { showPrivateLink } from "./private-link.js";

/** Whether the last thing done was to write on the screen, here or on another device. */
export const writesOnScreen = () =>
  Boolean(note("draft")) || unsent().length > 0 || newestSamples()[0]?.source === "pen";

/** Where the open hand's owner left off, as in the address. */
export function stepToResume() {
  const { hand } = state;
  if (state.gone) return "write";
  // After a build, only for one who has gone on with the pad, not one who mended a few characters on it.
  const mostlyDrawn =
    2 * state.samples.filter(({ source }) => source === "pen").length > state.samples.length;
  const goesOn = !hand.jobs.length || (mostlyDrawn && writtenSince().length > 0);
  if (goesOn && writesOnScreen() && hand.missing.length) return "write/screen";
  if (fontJob()) return "try";
  if (hand.jobs.length) return "build";
  return hand.needed === 0 ? "review" : state.samples.length ? "upload" : "write";
}

const facts = (entry) =>
  entry.created &&
  h("span.hint", t("hands.facts", { n: entry.written + unsent(entry).length, date: when(entry.created) }));

/** `onOpen()` follows the opening of the one that the user picks. */
export function handList(onOpen) {
  const row = (entry) =>
    h(
      "li",
      button(labelOf(entry), () => reopenHand(entry).then(onOpen), "plain", "pen"),
      facts(entry),
    );
  return h("ul.hands", entries().map(row));
}

/** A line above each step: whose hand this is, where that could be in doubt, and a reminder to save its link. */
export function handBar(signal) {
  if (state.entry.demo)
    return h("div.hand-bar", h("p", t("demo.notice"), link("#/start", t("demo.leave"), "quiet")));
  const several = entries().length > 1;
  return region(
    "div.hand-bar",
    signal,
    () => [several && state.hand && labelOf(state.hand), state.entry && !note("linkSaved")],
    ([name, unsaved]) => [
      name && h("p", h("strong", t("hands.open", { name })), link("#/start", t("hands.change"), "quiet")),
      unsaved && h("p", t("link.unsaved"), button(t("link.save"), showPrivateLink, "quiet")),
    ],
  );
}
