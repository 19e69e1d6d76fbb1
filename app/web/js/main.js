// Starts the page, and shows the step that the address names.

import { request } from "./core/api.js";
import { fill, h, pause } from "./core/dom.js";
import { closeHand, isToken, openHand, refresh, reopenHand } from "./core/hand.js";
import { fontJob } from "./core/jobs.js";
import { entries } from "./core/keyring.js";
import { explain, languageTag, switchLanguage, t } from "./core/language.js";
import { keepFresh } from "./core/polling.js";
import { state, watch } from "./core/state.js";
import { keep } from "./core/storage.js";
import { button, link } from "./parts/controls.js";
import { closeDialogs } from "./parts/dialog.js";
import { blank, toast, waiting } from "./parts/messages.js";
import { showShell } from "./parts/shell.js";
import { buildStep } from "./steps/build.js";
import { reviewStep } from "./steps/review.js";
import { startStep } from "./steps/start.js";
import { takeStep } from "./steps/take.js";
import { tryStep } from "./steps/try.js";
import { uploadStep } from "./steps/upload.js";
import { writeStep } from "./steps/write.js";

const STEPS = {
  start: startStep,
  write: writeStep,
  upload: uploadStep,
  review: reviewStep,
  build: buildStep,
  try: tryStep,
  take: takeStep,
};
const main = document.getElementById("step");
let shown = new AbortController();

/** Takes in `#key=…` and `#hand=…&token=…`, and wipes them from the address bar. */
async function takeSecrets() {
  const fragment = new URLSearchParams(location.hash.slice(1));
  const [key, id, token] = ["key", "hand", "token"].map((name) => fragment.get(name));
  if (key === null && id === null) return;
  let step = "start";
  if (key && isToken(key)) keep("key", key);
  if (id !== null) {
    try {
      await openHand({ id, token: token ?? "" });
      step = fontJob() ? "try" : state.hand.jobs.length ? "build" : "upload";
    } catch (error) {
      if (error.passing) throw error;
      toast(t("link.bad"), "bad");
    }
  }
  history.replaceState(null, "", `#/${step}`);
}

async function connect() {
  state.service ??= await request("GET", "service");
  await takeSecrets();
  if (!state.entry && entries().length) await reopenHand(entries()[0]);
}

function missingHand() {
  if (!state.gone)
    return blank("空", t("noHand.title"), t("noHand.text"), link("#/start", t("noHand.go"), "primary"));
  const actions = [link("#/start", t("noHand.go"), "primary"), button(t("gone.forget"), closeHand)];
  return blank("无", t("gone.title"), t("gone.text"), actions);
}

const demoNotice = () => h("p.demo-notice", t("demo.notice"), link("#/start", t("demo.leave"), "quiet"));

function show() {
  shown.abort();
  closeDialogs();
  const { signal } = (shown = new AbortController());
  const [, asked, mode] = location.hash.split("/");
  const step = Object.hasOwn(STEPS, asked) ? asked : "start";
  const whose = () => `${state.entry?.id} ${state.gone}`;
  const owner = whose();
  watch(signal, () => whose() === owner || show());
  document.documentElement.lang = languageTag();
  showShell(signal, Object.keys(STEPS), step, () => {
    switchLanguage();
    show();
  });
  main.dataset.step = step;
  if (step === "start") fill(main, startStep());
  else if (!state.hand || state.gone) fill(main, missingHand());
  else fill(main, state.entry.demo && demoNotice(), STEPS[step](signal, mode));
}

async function arrive() {
  for (;;) {
    try {
      await connect();
      return show();
    } catch (error) {
      shown.abort();
      fill(main, blank("候", t("unreachable"), explain(error), waiting(t("retrying"))));
      await pause(error.retrySeconds ?? 3);
    }
  }
}

document.documentElement.lang = languageTag();
fill(main, waiting(t("loading")));
await arrive();
keepFresh();
addEventListener("hashchange", async () => {
  await arrive();
  scrollTo(0, 0);
  main.querySelector("h1")?.focus({ preventScroll: true });
  refresh();
});
