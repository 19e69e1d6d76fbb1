// One sample with what can be done to it, and the dialog of all a character's samples.

import { h, hanzi, hanziTag, inked } from "../core/dom.js";
import { changeSample, editHand, samplesOf, setAsideOf } from "../core/hand.js";
import { t } from "../core/language.js";
import { samplePicture } from "../core/pictures.js";
import { region } from "../core/state.js";
import { busy, button, characterButtons, field, form, submit, textInput } from "./controls.js";
import { confirmFirst, openDialog } from "./dialog.js";
import { eraseSpecks } from "./eraser.js";
import { toast } from "./messages.js";
import { writeNow } from "./writer.js";

export const removeSample = ({ id }) => editHand("DELETE", `/samples/${id}`);

/** The likeliest other readings of a sample, each a button that relabels it. */
function otherReadings({ id, others }, then) {
  if (!others.length) return null;
  const chips = characterButtons(others, (char) => busy(chips, () => changeSample(id, { char }).then(then)));
  return h("div.readings", h("span.hint", t("sample.orIsIt")), chips);
}

/** The ways of saying which character a sample really is. `then()` follows a change. */
export function relabelling(sample, then) {
  const input = textInput({ lang: hanziTag(), required: true });
  async function relabel() {
    const [char, ...more] = inked(input.value);
    if (!char || more.length) return toast(t("box.needOne"), "bad");
    await changeSample(sample.id, { char }).then(then);
  }
  return [
    otherReadings(sample, then),
    form("inline", relabel, field(t("sample.really"), input), submit(t("sample.relabel"), "plain")),
  ];
}

function standing({ set_aside, usable, chosen, doubt }) {
  if (set_aside) return t(`aside.${set_aside}`);
  return usable ? t(chosen ? "sample.main" : "sample.variant") : t(`doubt.${doubt}`);
}

export function sampleCard(sample) {
  const { id, char, usable, chosen, set_aside, source } = sample;
  const doubtful = !usable && !set_aside;
  const remove = () =>
    confirmFirst(t("sample.removeTitle", { char }), t("sample.removeText"), t("sample.remove"), () =>
      removeSample(sample),
    );
  const relabel = () =>
    openDialog(t("sample.notThis", { char }), ({ close }) => [
      h("div.close-up", samplePicture(sample)),
      relabelling(sample, close),
    ]);
  return h(
    `div.sample-card.${doubtful ? "doubtful" : usable ? "usable" : "aside"}`,
    { role: "group", "aria-label": char },
    h("div.picture", samplePicture(sample)),
    h("p", hanzi("span.char", char), h("span.standing", standing(sample))),
    h(
      "div.actions",
      doubtful && button(t("sample.confirm"), () => changeSample(id, { confirmed: true })),
      !doubtful &&
        !chosen &&
        button(t(usable ? "sample.choose" : "sample.takeBack"), () => changeSample(id, { chosen: true })),
      !set_aside && button(t("sample.rewrite"), () => writeNow([char], { earlierOf: () => [sample] })),
      !set_aside && source !== "pen" && button(t("sample.notThis", { char }), relabel),
      !set_aside && button(t("erase.open"), () => eraseSpecks(sample)),
      button(t("sample.remove"), remove, "quiet"),
    ),
    doubtful && otherReadings(sample),
  );
}

export function showCharacter(char) {
  openDialog(t("sample.title", { char }), ({ signal }) =>
    region(
      "div.stack",
      signal,
      () => [samplesOf(char), setAsideOf(char)],
      ([samples, setAside]) => [
        samples.length
          ? samples.map(sampleCard)
          : [h("p", t("sample.none")), button(t("pad.title"), () => writeNow([char]), "primary", "pen")],
        setAside.length > 0 && [h("h3.label", t("sample.setAside")), setAside.map(sampleCard)],
      ],
    ),
  );
}
