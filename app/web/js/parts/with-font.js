// What the steps that need a finished font share: waiting for it, and offering to bring it up to date.

import { fill, h, hanzi } from "../core/dom.js";
import { loadFont } from "../core/font.js";
import { activeJob, fontJob, isOutOfDate, lastJob, rebuild, writtenSince } from "../core/jobs.js";
import { explain, t } from "../core/language.js";
import { region, state } from "../core/state.js";
import { button, onward } from "./controls.js";
import { jobMeter } from "./job-progress.js";
import { blank, callout, waiting } from "./messages.js";

const MOST_NAMED = 20;

/** Shows `draw(font, job)` once the current font has loaded, and again after each rebuild. */
export function withFont(signal, draw) {
  const facts = () => fontJob()?.id ?? Boolean(activeJob());
  return region("div", signal, facts, (building) => {
    const job = fontJob();
    if (!job && building)
      return blank("候", t("noFont.building"), t("noFont.buildingText"), onward("build", t("noFont.watch")));
    if (!job)
      return blank(
        "字",
        t("noFont.title"),
        t("noFont.text"),
        onward(...(state.hand.needed ? ["write", t("toWrite")] : ["build", t("toBuild")])),
      );
    const place = h("div");
    const load = async () => {
      fill(place, waiting(t("noFont.loading")));
      try {
        const font = await loadFont(job);
        if (!signal.aborted) fill(place, draw(font, job));
      } catch (error) {
        fill(place, blank("误", t("noFont.failed"), explain(error), button(t("retry"), load, "primary")));
      }
    };
    load();
    return place;
  });
}

export function freshness(signal) {
  const meter = jobMeter(signal);
  const facts = () => (activeJob() ? "building" : [isOutOfDate(), writtenSince(), lastJob().error]);
  return region("div.freshness", signal, facts, (now) => {
    if (now === "building") return meter;
    const [stale, written, error] = now;
    const again = button(t("rebuild"), rebuild, "primary");
    if (error) return callout("bad", t("rebuild.failed") + explain(error), again);
    const named = hanzi("span", written.slice(0, MOST_NAMED).join(" "), written.length > MOST_NAMED && " …");
    return (
      stale && callout("plain", written.length ? [t("rebuild.written"), named] : t("rebuild.edited"), again)
    );
  });
}
