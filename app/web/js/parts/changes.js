// What the last build changed in the font, and the advice to start afresh.

import { jobFile } from "../core/api.js";
import { fill, h, hanzi } from "../core/dom.js";
import { activeJob, startJob } from "../core/jobs.js";
import { t } from "../core/language.js";
import { region, state } from "../core/state.js";
import { button, folded } from "./controls.js";
import { mendGlyph } from "./glyph-dialog.js";
import { callout } from "./messages.js";

const REASONS = ["chosen", "written", "improved", "replaced", "added"];
const AT_ONCE = 48; // characters of one kind

/** Makes the earlier font usable as `var(--earlier)` within `element`, unless it has been erased. */
async function loadEarlier(element, id) {
  const ttf = await jobFile({ id }, "font.ttf").catch(() => null);
  if (!ttf) return;
  document.fonts.add(await new FontFace(`earlier-${id}`, await ttf.arrayBuffer()).load());
  element.style.setProperty("--earlier", `"earlier-${id}"`);
  element.classList.add("compared");
}

function pairs(why, characters) {
  const pair = (char) =>
    h(
      "button.pair",
      { type: "button", "aria-label": char, onclick: () => mendGlyph(char) },
      why !== "added" && h("span.before", char),
      h("span.in-hand", char),
    );
  const list = hanzi("div.pairs");
  const show = (count) =>
    fill(
      list,
      characters.slice(0, count).map(pair),
      characters.length > count && button(t("changes.more"), () => show(count + 4 * AT_ONCE), "quiet"),
    );
  show(AT_ONCE);
  return [h("h3.label", t(`changes.${why}`, { n: characters.length })), list];
}

export function changes(signal) {
  const facts = () => [state.font.job.id, Boolean(activeJob())];
  return region("div.changes", signal, facts, ([, building]) => {
    const { job, report } = state.font;
    if (building || !report.changes) return null;
    const kinds = REASONS.map((why) => [why, [...report.changes[why]]]).filter(([, all]) => all.length);
    const count = kinds.reduce((sum, [, all]) => sum + all.length, 0);
    const lists = kinds.map(([why, all]) => pairs(why, all));
    const list =
      count > 0 && folded(t("changes.title", { n: count }), false, h("p.hint", t("changes.text")), lists);
    if (list && job.earlier)
      list.addEventListener("toggle", () => loadEarlier(list, job.earlier), { once: true });
    const afresh = button(t("fresh.go"), () => startJob({ ...job.options, fresh: true }));
    return [report.changes.fresh_start_advised && callout("plain", t("fresh.advised"), afresh), list];
  });
}
