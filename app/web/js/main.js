// Starts the page, and shows the step that the address names.

import { describeService } from "./core/api.js";
import { fill, h, pause } from "./core/dom.js";
import { closeHand, forgetHand, isToken, openHand, refresh, reopenHand } from "./core/hand.js";
import { entries, setNote } from "./core/keyring.js";
import { explain, languageTag, loadWords, readersScript, SCRIPT_TAGS, t } from "./core/language.js";
import { unsent } from "./core/outbox.js";
import { keepFresh } from "./core/polling.js";
import { state, watch } from "./core/state.js";
import { keep } from "./core/storage.js";
import { bindTab, tabsHand } from "./core/tab.js";
import { button, link } from "./parts/controls.js";
import { closeDialogs } from "./parts/dialog.js";
import { handBar, handList, stepToResume } from "./parts/hands.js";
import { blank, toast, waiting } from "./parts/messages.js";
import { showShell } from "./parts/shell.js";
import { buildStep } from "./steps/build.js";
import { letterStep } from "./steps/letter.js";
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
  letter: letterStep,
  take: takeStep,
};
const main = document.getElementById("step");
let shown = new AbortController();

/** Takes the step away, so that nothing can be written into a hand that is about to close. */
function leave() {
  shown.abort();
  closeDialogs();
  fill(main, waiting(t("loading")));
}

/** Takes in `#key=…` and `#hand=…&token=…`, and wipes them from the address bar. */
async function takeSecrets() {
  const fragment = new URLSearchParams(location.hash.slice(1));
  const [key, id, token] = ["key", "hand", "token"].map((name) => fragment.get(name));
  if (key === null && id === null) return;
  let step = "start";
  if (key && isToken(key)) keep("key", key);
  if (id !== null) {
    leave();
    try {
      await openHand({ id, token: token ?? "" });
      setNote("linkSaved", true);
      // A link to a hand with nothing in it is for the phone that takes the photos.
      step = stepToResume() === "write" ? "upload" : stepToResume();
    } catch (error) {
      if (error.passing) throw error;
      toast(t("link.bad"), "bad");
    }
  }
  bindTab(`#/${step}`);
}

async function connect() {
  state.service ??= await describeService(readersScript());
  await takeSecrets();
  // The user may go Back again while a hand is being opened.
  while (tabsHand() !== (state.entry?.id ?? null)) {
    leave();
    const entry = entries().find(({ id }) => id === tabsHand());
    if (!entry) return closeHand();
    await reopenHand(entry);
  }
}

function missingHand() {
  const toStart = (look) => link("#/start", t("noHand.go"), look);
  if (state.gone) {
    const text = [t("gone.text"), unsent().length > 0 && [" ", t("gone.unsent", { n: unsent().length })]];
    return blank("无", t("gone.title"), text, [
      toStart("primary"),
      button(t("gone.forget"), () => forgetHand()),
    ]);
  }
  return entries().length
    ? blank("选", t("hands.which"), t("hands.whichText"), h("div.stack", handList(), toStart("quiet")))
    : blank("空", t("noHand.title"), t("noHand.text"), toStart("primary"));
}

function show() {
  shown.abort();
  closeDialogs();
  const { signal } = (shown = new AbortController());
  const [, asked, mode] = location.hash.split("/");
  const step = Object.hasOwn(STEPS, asked) ? asked : "start";
  const whose = () => `${state.entry?.id} ${state.gone}`;
  const owner = whose();
  watch(signal, () => whose() === owner || show());
  bindTab();
  document.documentElement.lang = languageTag();
  watch(
    signal,
    () => (document.documentElement.dataset.hanzi = SCRIPT_TAGS[state.hand?.script ?? readersScript()]),
  );
  showShell(signal, Object.keys(STEPS), step, show);
  main.dataset.step = step;
  if (step === "start") fill(main, startStep());
  else if (!state.hand || state.gone) fill(main, missingHand());
  else fill(main, handBar(signal), STEPS[step](signal, mode));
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

await loadWords();
document.documentElement.lang = languageTag();
fill(main, waiting(t("loading")));
let arriving = arrive();
// Not hashchange: two hands can have the same address.
addEventListener("popstate", () => {
  arriving = arriving.then(async () => {
    await arrive();
    scrollTo(0, 0);
    main.querySelector("h1")?.focus({ preventScroll: true });
    refresh();
  });
});
await arriving;
keepFresh();
