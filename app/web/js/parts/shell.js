// What surrounds every step: the masthead with the steps, the banner and the footer.

import { fill, h } from "../core/dom.js";
import { doubtfulSamples } from "../core/hand.js";
import { activeJob, fontJob } from "../core/jobs.js";
import { labelOf } from "../core/keyring.js";
import { languageTag, t } from "../core/language.js";
import { region, state, watch } from "../core/state.js";
import { button } from "./controls.js";
import { icon } from "./icons.js";
import { showPrivateLink } from "./private-link.js";
import { troubleText } from "./trouble.js";

function finishedSteps() {
  const { hand } = state;
  if (!hand || state.gone) return [];
  const enough = hand.needed === 0;
  const done = { start: true, write: enough, upload: enough, review: enough && !doubtfulSamples().length };
  return [...Object.keys(done).filter((step) => done[step]), fontJob() && "build"];
}

function stepList(signal, steps, current) {
  const item = (step, index, done) => {
    const mark = h(
      "span.number",
      { "aria-hidden": true },
      done && step !== current ? icon("check") : index + 1,
    );
    return h(
      "li",
      h(
        "a",
        { href: `#/${step}`, "aria-current": step === current ? "step" : null },
        mark,
        t(`step.${step}`),
      ),
    );
  };
  return region("ol", signal, finishedSteps, (done) =>
    steps.map((step, index) => item(step, index, done.includes(step))),
  );
}

export function showShell(signal, steps, current, onSwitchLanguage) {
  const elsewhere = region(
    "span",
    signal,
    () => Boolean(state.hand) && !state.gone,
    (open) => open && button(t("link.open"), showPrivateLink, "quiet", "phone"),
  );
  const language = button(
    t("otherLanguage"),
    () => {
      onSwitchLanguage();
      document.querySelector(".tools > [lang]").focus();
    },
    "quiet",
  );
  language.lang = languageTag() === "en" ? "zh-CN" : "en";
  fill(document.querySelector(".steps"), stepList(signal, steps, current)).setAttribute(
    "aria-label",
    t("steps"),
  );
  fill(document.querySelector(".tools"), elsewhere, language);
  fill(
    document.getElementById("banner"),
    region("p", signal, troubleText, (text) => text),
  );
  fill(
    document.getElementById("colophon"),
    region(
      "p",
      signal,
      () => state.hand && labelOf(state.hand),
      (name) => name && t("hands.open", { name }),
    ),
    h("p", `handfont ${state.service.version} · ${t("footer.private")}`),
  );
  watch(signal, () => {
    const job = activeJob();
    document.title = `${job ? `${Math.floor(job.progress * 100)}% · ` : ""}${t(`step.${current}`)} · handfont`;
  });
}
