// What surrounds every step: the masthead with the steps, the banner and the footer.

import { fill, h } from "../core/dom.js";
import { doubtfulSamples } from "../core/hand.js";
import { activeJob, fontJob } from "../core/jobs.js";
import { labelOf } from "../core/keyring.js";
import { languageTag, readersScript, switchLanguage, switchScript, t } from "../core/language.js";
import { region, state, watch } from "../core/state.js";
import { button } from "./controls.js";
import { icon } from "./icons.js";
import { toast } from "./messages.js";
import { showPrivateLink } from "./private-link.js";
import { troubleText } from "./trouble.js";

const OTHER_SCRIPT = { simplified: ["繁體", "zh-TW"], traditional: ["简体", "zh-CN"] };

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
  const switcher = (name, label, lang, change) => {
    const press = async () => {
      await change();
      onSwitchLanguage();
      document.querySelector(`.tools > .${name}`).focus();
    };
    const element = Object.assign(button(label, press, "quiet"), { lang });
    element.classList.add(name);
    return element;
  };
  const english = languageTag() === "en";
  const language = [
    !english && switcher("script", ...OTHER_SCRIPT[readersScript()], switchScript),
    switcher("language", t("otherLanguage"), english ? "zh" : "en", switchLanguage),
  ];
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
    if (!state.doubted) return;
    const { char, doubt } = state.doubted;
    state.doubted = null;
    toast(t("pad.doubted", { char, why: t(`doubt.${doubt}`) }), "bad");
  });
  watch(signal, () => {
    const job = activeJob();
    document.title = `${job ? `${Math.floor(job.progress * 100)}% · ` : ""}${t(`step.${current}`)} · handfont`;
  });
}
