// Asks for characters one after another on the pad, and saves each as the user moves on.

import { fill, h, hanzi, isHanzi } from "../core/dom.js";
import { samplesOf } from "../core/hand.js";
import { note, setNote } from "../core/keyring.js";
import { t } from "../core/language.js";
import { post, unsent } from "../core/outbox.js";
import { samplePicture } from "../core/pictures.js";
import { region, state } from "../core/state.js";
import { button, toggle } from "./controls.js";
import { openDialog } from "./dialog.js";
import { toast } from "./messages.js";
import { Pad } from "./pad.js";
import { troubleText } from "./trouble.js";

const MOST_EARLIER = 3; // samples that fit under the pad; any others stay as they are

let stylusOnly = false;

/** Tells apart signs that look alike, such as 0, O and o. */
function kindOf(char) {
  if (isHanzi(char)) return "hanzi";
  const kinds = {
    digit: /\d/,
    capital: /[A-Z]/,
    small: /[a-z]/,
    latin: /[!-~]/,
    chinese: /[，。、；：？！“”‘’（）《》【】「」—…·～￥]/,
  };
  return Object.keys(kinds).find((kind) => kinds[kind].test(char)) ?? "hanzi";
}

const savingText = () =>
  unsent().length ? t("pad.saving") : t("pad.saved", { n: state.hand?.written.length });

const allWritten = (char) => [...samplesOf(char), ...unsent().filter((item) => item.char === char)];

/**
 * `onEnd()` follows the last of `characters`. The samples that `earlierOf(char)` gives as a character comes up are
 * shown under the pad. The new one replaces those and no others, unless the user keeps them, as `keeps` does by default.
 * With `onlyMissing`, a character that another device has written meanwhile is passed over.
 */
export function writer(
  signal,
  characters,
  onEnd,
  { earlierOf = allWritten, keeps = false, onlyMissing = false } = {},
) {
  const met = new Set();
  let at = 0;
  let shown = [];
  let keepEarlier = keeps;
  const prompt = h("div.prompt", { "aria-live": "polite" });
  const earlier = h("div.earlier");
  const next = button("", save, "primary");
  const undo = button(t("pad.undo"), () => pad.undo(), "plain", "undo");
  const clear = button(t("pad.clear"), () => pad.set([]));
  const back = button(t("pad.back"), () => turnTo(at - 1), "quiet");
  const skip = button(t("pad.skip"), () => turnTo(at + 1), "quiet");
  const palm = toggle(t("pad.stylusOnly"), stylusOnly, (on) => (pad.stylusOnly = stylusOnly = on));
  const pad = new Pad(t("pad.label"), noteInk, () => {
    palm.hidden = false;
    palm.control.checked = stylusOnly = true;
  });
  pad.stylusOnly = stylusOnly;
  palm.hidden = !stylusOnly;

  function noteInk() {
    for (const control of [next, undo, clear]) control.setAttribute("aria-disabled", !pad.strokes.length);
    const char = characters[at];
    if (pad.strokes.length) setNote("draft", { char, strokes: pad.strokes });
    else if (note("draft")?.char === char) setNote("draft", null);
  }

  function keep(on) {
    keepEarlier = on;
    const replaces = shown.length > 0 && !on;
    next.textContent = t(replaces ? "pad.replace" : at + 1 < characters.length ? "pad.next" : "pad.save");
  }

  function turnTo(index) {
    if (index >= characters.length) return onEnd();
    const char = characters[index];
    if (onlyMissing && index > at && !met.has(char) && state.hand.written.includes(char))
      return turnTo(index + 1);
    at = index;
    met.add(char);
    shown = earlierOf(char).slice(0, MOST_EARLIER);
    fill(prompt, hanzi("span.square", char), h("p", t(`pad.kind.${kindOf(char)}`)));
    const pictures = shown.filter((sample) => sample.source).map(samplePicture);
    fill(earlier, shown.length > 0 && [pictures, toggle(t("pad.keepEarlier"), keeps, keep)]);
    keep(keeps);
    back.disabled = at === 0;
    pad.set(note("draft")?.char === char ? note("draft").strokes : []);
  }

  function save() {
    if (!pad.strokes.length) return toast(t("pad.empty"));
    post(characters[at], pad.strokes, keepEarlier ? [] : shown.map(({ id }) => id));
    pad.set([]);
    turnTo(at + 1);
  }

  const saved = region(
    "p.saved",
    signal,
    () => [troubleText(), savingText()],
    ([trouble, saving]) => (trouble ? h("span.trouble", { role: "status" }, trouble) : saving),
  );
  const element = h(
    "div.writer",
    h("div.writer-head", prompt, characters.length > 1 && h("div.turns", back, skip)),
    pad.element,
    earlier,
    h("div.writer-keys", undo, clear, next),
    h("div.writer-foot", saved, palm),
  );
  const onKey = (event) => {
    const covered = [...document.querySelectorAll("dialog[open]")].pop()?.contains(element) === false;
    if (covered || !element.isConnected || event.target.matches("input[type=text]")) return;
    if (event.key === "z" && (event.ctrlKey || event.metaKey)) undo.click();
    else if (event.key === "Enter" && !event.repeat && !event.target.matches("a, button, summary"))
      next.click();
    else return;
    event.preventDefault();
  };
  document.addEventListener("keydown", onKey, { signal });
  // So that Enter saves, rather than pressing whichever button was used last.
  pad.element.tabIndex = -1;
  pad.element.addEventListener("pointerup", () => pad.element.focus({ preventScroll: true }));
  turnTo(0);
  return element;
}

/** The writer in a dialog. `below({close})` may add to it, and the other options are the writer's. */
export function writeNow(characters, { below, ...options } = {}) {
  openDialog(t("pad.title"), ({ close, signal }) => [
    writer(signal, characters, close, options),
    below?.({ close }),
  ]);
}
