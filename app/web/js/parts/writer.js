// Asks for characters one after another on the pad, and saves each as the user moves on.

import { fill, h, hanzi, isHanzi } from "../core/dom.js";
import { samplesOf } from "../core/hand.js";
import { note, setNote } from "../core/keyring.js";
import { t } from "../core/language.js";
import { post, unsent } from "../core/outbox.js";
import { region, state } from "../core/state.js";
import { button, toggle } from "./controls.js";
import { openDialog } from "./dialog.js";
import { toast } from "./messages.js";
import { Pad } from "./pad.js";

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

function savingText() {
  if (!unsent().length) return t("pad.saved", { n: state.hand?.written.length });
  return t(state.online && !state.refused ? "pad.saving" : "pad.held");
}

const allWritten = (char) => [...samplesOf(char), ...unsent().filter((item) => item.char === char)];

/**
 * `onEnd()` follows the last of `characters`. Writing a character again replaces the samples
 * that `replaceable(char)` gives, unless the user chooses to keep them.
 */
export function writer(signal, characters, onEnd, replaceable = allWritten) {
  let at = 0;
  let keepEarlier = false;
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

  function turnTo(index) {
    if (index >= characters.length) return onEnd();
    at = Math.max(0, index);
    const char = characters[at];
    const replaces = replaceable(char).length > 0;
    keepEarlier = false;
    fill(prompt, hanzi("span.square", char), h("p", t(`pad.kind.${kindOf(char)}`)));
    fill(earlier, replaces && toggle(t("pad.keepEarlier"), false, (on) => (keepEarlier = on)));
    next.textContent = t(replaces ? "pad.replace" : at + 1 < characters.length ? "pad.next" : "pad.save");
    back.disabled = at === 0;
    pad.set(note("draft")?.char === char ? note("draft").strokes : []);
  }

  function save() {
    if (!pad.strokes.length) return toast(t("pad.empty"));
    const char = characters[at];
    post(char, pad.strokes, keepEarlier ? [] : replaceable(char).map(({ id }) => id));
    pad.set([]);
    turnTo(at + 1);
  }

  const saved = region("p.saved", signal, savingText, (text) => text);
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

export function writeNow(characters, replaceable) {
  openDialog(t("pad.title"), ({ close, signal }) => writer(signal, characters, close, replaceable));
}
