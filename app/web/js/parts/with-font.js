// What the steps that need a finished font share: waiting for it, and offering to bring it up to date.

import { hanzi } from "../core/dom.js";
import { loadFont } from "../core/font.js";
import { activeJob, fontJob, isOutOfDate, lastJob, rebuild, writtenSince } from "../core/jobs.js";
import { explain, t } from "../core/language.js";
import { region, state, update, watch } from "../core/state.js";
import { button, onward } from "./controls.js";
import { jobMeter } from "./job-progress.js";
import { blank, callout, waiting } from "./messages.js";

const MOST_NAMED = 20;

function noFont() {
  if (activeJob())
    return blank("候", t("noFont.building"), t("noFont.buildingText"), onward("build", t("noFont.watch")));
  const way = state.hand.needed ? onward("write", t("toWrite")) : onward("build", t("toBuild"));
  return blank("字", t("noFont.title"), t("noFont.text"), way);
}

/**
 * Shows `draw(font, job, signal)` once the current font has loaded, and draws it again after each rebuild.
 * With `once` it stays as it is, so that typing goes on undisturbed, and should follow `state.font` itself.
 */
export function withFont(signal, draw, { once = false } = {}) {
  let asked = null;
  let failure = null;
  let drawn = null; // aborts when what was drawn is taken away
  const isLoaded = () => state.font?.job.id === fontJob().id;
  function load() {
    [asked, failure] = [fontJob().id, null];
    if (isLoaded()) return;
    loadFont(fontJob()).catch((error) => {
      failure = error;
      update();
    });
  }
  const retry = () => {
    load();
    update();
  };
  watch(signal, () => fontJob() && fontJob().id !== asked && load());
  signal.addEventListener("abort", () => drawn?.abort());

  function facts() {
    if (!fontJob()) return ["none", Boolean(activeJob())];
    if (failure) return ["failed"];
    return isLoaded() || (once && drawn) ? ["ready", once || fontJob().id] : ["loading"];
  }
  return region("div", signal, facts, ([stage]) => {
    drawn?.abort();
    drawn = stage === "ready" ? new AbortController() : null;
    if (stage === "ready") return draw(state.font, fontJob(), drawn.signal);
    if (stage === "loading") return waiting(t("noFont.loading"));
    if (stage === "none") return noFont();
    return blank("误", t("noFont.failed"), explain(failure), button(t("retry"), retry, "primary"));
  });
}

export function freshness(signal) {
  const meter = jobMeter(signal);
  const facts = () =>
    activeJob() ? "building" : [isOutOfDate(), writtenSince(), state.hand.font?.mended, lastJob()?.error];
  return region("div.freshness", signal, facts, (now) => {
    if (now === "building") return meter;
    const [stale, written, mended = [], error] = now;
    const again = button(t("rebuild"), rebuild, "primary");
    if (error) return callout("bad", t("rebuild.failed") + explain(error), again);
    const all = [...new Set([...written, ...mended])];
    const named = hanzi("span", all.slice(0, MOST_NAMED).join(" "), all.length > MOST_NAMED && " …");
    const text = [t(mended.length ? "rebuild.mended" : "rebuild.written"), named];
    return stale && callout("plain", all.length ? text : t("rebuild.edited"), again);
  });
}
