// How much has been written, and whether that makes a font yet.

import { h, isHanzi } from "../core/dom.js";
import { sheetCharacters } from "../core/hand.js";
import { t } from "../core/language.js";
import { region, state } from "../core/state.js";
import { onward } from "./controls.js";

export const sheetHanziCount = () => sheetCharacters().filter(isHanzi).length;

export function tally(signal) {
  const facts = () => [state.hand.written.filter(isHanzi).length, state.hand.needed];
  return region("div.tally", signal, facts, ([written, needed]) => {
    const goal = needed ? written + needed : Math.max(written, sheetHanziCount());
    return [
      h("p.count", h("strong", written), t("tally.of", { n: goal })),
      h("progress", { max: goal, value: written, "aria-label": t("tally.label") }),
      h(
        "p.hint",
        needed ? t("tally.needed", { n: needed }) : t(written < goal ? "tally.enough" : "tally.all"),
      ),
      !needed && onward("review", t("toReview")),
    ];
  });
}
