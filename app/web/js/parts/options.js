// The form of a font's options. All but the name and the thickness are folded away.

import { h, hanziTag, inked } from "../core/dom.js";
import { chooseScript } from "../core/hand.js";
import { activeJob, isOutOfDate, lastJob, startJob } from "../core/jobs.js";
import { t } from "../core/language.js";
import { state } from "../core/state.js";
import { busy, choice, field, folded, form, slider, submit, textInput, toggle } from "./controls.js";
import { toast } from "./messages.js";

const CHOICES = {
  weight: [0.8, 1, 1.2, 1.4],
  variants: [1, 2, 3],
  charset: ["gb2312", "standard", "full"],
  spacing: ["natural", "even"],
  script: ["simplified", "traditional"],
};
const FOLDED = ["variants", "charset", "also", "spacing", "slant", "tidy"];
// As in foundry/core/options.py.
const MOST_SLANT = 20;
const MOST_ALSO = 2000;

function optionChoice(option, chosen, onChoose, hint = t(`option.${option}.hint`)) {
  const labelled = CHOICES[option].map((value) => [value, t(`option.${option}.${value}`)]);
  return choice(t(`option.${option}`), labelled, chosen, onChoose, hint);
}

/** The script belongs to the hand: its sheets, its phrases and its fonts all follow it. */
export function scriptChoice(hint) {
  const element = optionChoice(
    "script",
    state.hand.script,
    (script) => busy(element, () => chooseScript(script)),
    hint,
  );
  return element;
}

function slantText(degrees) {
  if (!degrees) return t("option.asWritten");
  return t(degrees < 0 ? "option.slant.left" : "option.slant.right", { n: Math.abs(degrees) });
}

const tidyText = (share) => (share ? `${Math.round(share * 100)}%` : t("option.asWritten"));

export function optionsForm() {
  const { defaults } = state.service;
  const options = { ...defaults, ...lastJob()?.options };
  const setter = (option) => (value) => (options[option] = value);
  const choose = (option) => optionChoice(option, options[option], setter(option));
  const slide = (option, range, text) =>
    slider(t(`option.${option}`), { ...range, value: options[option] }, setter(option), text);
  const name = textInput({ value: state.hand.name, maxlength: 100, required: true, pattern: ".*\\S.*" });
  const also = textInput({ value: options.also, lang: hanziTag(), maxlength: MOST_ALSO });

  async function build() {
    const before = lastJob();
    await startJob({
      ...options,
      name: name.value.replace(/\s+/g, " ").trim(),
      also: inked(also.value).join(""),
      script: state.hand.script,
    });
    if (lastJob()?.id === before?.id && before?.state === "succeeded" && !activeJob()) toast(t("build.same"));
  }

  const built = lastJob()?.state === "succeeded";
  return form(
    "stack",
    build,
    field(t("option.name"), name, t("option.name.hint")),
    choose("weight"),
    folded(
      t("option.more"),
      FOLDED.some((option) => options[option] !== defaults[option]),
      slide("tidy", { min: 0, max: 1, step: 0.05 }, tidyText),
      slide("slant", { min: -MOST_SLANT, max: MOST_SLANT, step: 1 }, slantText),
      choose("spacing"),
      choose("variants"),
      scriptChoice(),
      choose("charset"),
      field(t("option.also"), also, t("option.also.hint")),
      state.hand.font && toggle(t("fresh.option"), false, setter("fresh")),
    ),
    h(
      built ? "div.actions" : "div.actions.in-reach",
      submit(t(built ? "rebuild" : "build.go"), built && !isOutOfDate() ? "plain" : "primary"),
    ),
  );
}
