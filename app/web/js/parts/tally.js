// How much has been written, and whether that makes a font yet.

import { h, isHanzi } from "../core/dom.js";
import { t } from "../core/language.js";
import { region, state } from "../core/state.js";
import { onward } from "./controls.js";

/** Any hanzi counts towards a first font; after that the goal is the sheets' own. */
export function tally(signal) {
  const facts = () => [state.hand.written.filter(isHanzi).length, state.hand.needed, state.hand.sheet_hanzi];
  return region("div.tally", signal, facts, ([all, needed, ofSheets]) => {
    const { written, total } = needed ? { written: all, total: all + needed } : ofSheets;
    const standing = needed
      ? t("tally.needed", { n: needed })
      : t(written < total ? "tally.enough" : "tally.all");
    return [
      h(
        "p.count",
        h("strong", written),
        t(needed ? "tally.of" : "tally.ofUseful", { n: total }),
        all > written && t("tally.others", { n: all - written }),
      ),
      h("progress", { max: total, value: written, "aria-label": t("tally.label") }),
      h("p.hint", standing),
      !needed && onward("review", t("toReview")),
    ];
  });
}
