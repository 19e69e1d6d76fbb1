// Step 1: what you get, what it takes, what you may do with it, and a name for the font.

import { Failure } from "../core/api.js";
import { h, isHanzi } from "../core/dom.js";
import { createHand, isToken, reopenHand } from "../core/hand.js";
import { fontJob, startJob } from "../core/jobs.js";
import { entries } from "../core/keyring.js";
import { duration, t } from "../core/language.js";
import { state } from "../core/state.js";
import { keep, load } from "../core/storage.js";
import { button, field, form, submit, textInput } from "../parts/controls.js";
import { handList, stepToResume } from "../parts/hands.js";

function begin() {
  const name = textInput({ maxlength: 100, placeholder: t("start.defaultName") });
  const key = h("input", { type: "password", autocomplete: "off" });
  const keyField = field(t("start.key"), key, t("start.keyHint"));
  keyField.hidden = !state.service.key_needed || load("key") !== null;

  async function create(...hand) {
    const typed = key.value.trim();
    try {
      if (!keyField.hidden && !isToken(typed)) throw new Failure("key_needed");
      if (!keyField.hidden) keep("key", typed);
      await createHand(...hand);
    } catch (error) {
      if (error.code === "key_needed") {
        keep("key", null);
        keyField.hidden = false;
        key.focus();
      }
      throw error;
    }
  }

  async function start() {
    await create(name.value.replace(/\s+/g, " ").trim() || name.placeholder);
    location.hash = "#/write";
  }

  async function demo() {
    const earlier = entries().find((entry) => entry.demo);
    if (earlier) await reopenHand(earlier);
    if (!earlier || state.gone) await create(t("start.demoName"), true);
    if (!fontJob()) await startJob();
    location.hash = fontJob() ? "#/try" : "#/build";
  }

  return [
    form(
      "begin",
      start,
      keyField,
      h(
        "div.inline",
        field(t(entries().some((entry) => !entry.demo) ? "start.another" : "start.name"), name),
        submit(t("start.go")),
      ),
    ),
    h("p.hint", t("start.terms")),
    h("p.demo", t("start.demoLead"), button(t("start.demo"), demo, "quiet")),
  ];
}

function earlierHands() {
  const resume = () => (location.hash = `#/${stepToResume()}`);
  return entries().length > 0 && h("div.resume", h("h2.label", t("start.resume")), handList(resume));
}

export function startStep() {
  const { sheets, min_samples, usual_seconds, retention_days } = state.service;
  const numbers = {
    n: sheets.flatMap((sheet) => sheet.characters).filter(isHanzi).length,
    pages: sheets.length,
    least: min_samples,
    time: duration(usual_seconds),
  };
  const fact = (topic, ...more) =>
    h(
      "section",
      h("h2", t(`start.${topic}`)),
      h("p", t(`start.${topic}.1`, numbers)),
      h("p", t(`start.${topic}.2`, numbers), more),
    );
  return [
    h(
      "div.hero",
      h("div.pitch", h("h1", { tabindex: -1 }, t("start.title")), h("p.lead", t("start.lead", numbers))),
      h(
        "figure.showpiece",
        h("div.sheet", h("img", { src: "sample.png", width: 1120, height: 1120, alt: t("start.sampleAlt") })),
        h("figcaption.hint", t("start.sample")),
      ),
      h("div.entry", earlierHands(), begin()),
    ),
    h(
      "div.facts",
      fact("time"),
      fact("rights"),
      fact("data", retention_days && t("retention", { n: retention_days })),
    ),
  ];
}
