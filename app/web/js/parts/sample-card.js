// One sample with what can be done to it, and the dialog of all a character's samples.

import { h, hanzi } from "../core/dom.js";
import { editSamples, samplesOf } from "../core/hand.js";
import { t } from "../core/language.js";
import { samplePicture } from "../core/pictures.js";
import { region } from "../core/state.js";
import { button } from "./controls.js";
import { confirmFirst, openDialog } from "./dialog.js";
import { writeNow } from "./writer.js";

export function sampleCard(sample) {
  const { id, char, usable, chosen } = sample;
  const change = (json) => editSamples("PATCH", `/samples/${id}`, { json });
  const remove = () =>
    confirmFirst(t("sample.removeTitle", { char }), t("sample.removeText"), t("sample.remove"), () =>
      editSamples("DELETE", `/samples/${id}`),
    );
  const standing = usable ? t(chosen ? "sample.main" : "sample.variant") : t(`doubt.${sample.doubt}`);
  return h(
    `div.sample-card.${usable ? "usable" : "doubtful"}`,
    { role: "group", "aria-label": char },
    h("div.picture", samplePicture(sample)),
    h("p", hanzi("span.char", char), h("span.standing", standing)),
    h(
      "div.actions",
      !usable && button(t("sample.confirm"), () => change({ confirmed: true })),
      usable && !chosen && button(t("sample.choose"), () => change({ chosen: true })),
      button(t("sample.rewrite"), () => writeNow([char], { earlierOf: () => [sample] })),
      button(t("sample.remove"), remove, "quiet"),
    ),
  );
}

export function showCharacter(char) {
  openDialog(t("sample.title", { char }), ({ signal }) =>
    region(
      "div.stack",
      signal,
      () => samplesOf(char),
      (samples) =>
        samples.length
          ? samples.map(sampleCard)
          : [h("p", t("sample.none")), button(t("pad.title"), () => writeNow([char]), "primary", "pen")],
    ),
  );
}
