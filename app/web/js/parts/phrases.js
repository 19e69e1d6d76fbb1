// Words to copy onto any paper, which hold the most useful characters that the hand still lacks.

import { askHand } from "../core/api.js";
import { h, hanzi } from "../core/dom.js";
import { t } from "../core/language.js";
import { fetched, region, state, update } from "../core/state.js";
import { addFiles } from "../core/uploads.js";
import { button, filePicker } from "./controls.js";

const AT_A_TIME = 24; // phrases: about ten minutes' copying
const MOST = 4 * AT_A_TIME;

const phraseItem = (phrase) =>
  h(
    "li",
    [...phrase.text].map((char) => (phrase.new.includes(char) ? char : h("span.had", char))),
  );

export function phrasesToCopy(signal) {
  let count = AT_A_TIME;
  const phrases = fetched(
    signal,
    () => [count, state.hand?.revision, state.hand?.script],
    async () => (await askHand("GET", `/phrases?count=${count}&script=${state.hand.script}`)).phrases,
  );
  const more = () => {
    count += AT_A_TIME;
    update();
  };
  // The reader does better for knowing what the page says.
  const send = (files) => {
    addFiles(
      files,
      phrases()
        .map(({ text }) => text)
        .join("\n"),
    );
    location.hash = "#/upload";
  };
  const actions = h(
    "div.actions",
    filePicker(t("phrases.send"), { accept: "image/*", multiple: true }, send, "primary", "camera"),
  );
  return region("section.stack.to-copy", signal, phrases, (shown) => {
    if (!shown?.length) return null;
    return [
      h("h2", t("phrases.title")),
      h("p.hint", t("phrases.text")),
      h(
        "div.sheet",
        hanzi("ul.phrases", shown.map(phraseItem)),
        shown.length === count && count < MOST && button(t("showMore"), more, "quiet"),
      ),
      actions,
    ];
  });
}
