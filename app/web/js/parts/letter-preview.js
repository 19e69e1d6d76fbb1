// One page of the letter, written again after each change. One request is under way at a time.

import { clamp, fill, h, inked, pause } from "../core/dom.js";
import { explain, t } from "../core/language.js";
import { state, watch } from "../core/state.js";
import { writePages } from "../core/writing.js";
import { button, characterButtons } from "./controls.js";
import { callout, waiting } from "./messages.js";
import { writeNow } from "./writer.js";

const SETTLE_SECONDS = 0.2; // after a key or a slider moves, before the page is asked for
const PAGE_INCHES = 8.3;
const MOST_CHIPS = 40;

function remarks({ missing, missingCount, followed }, draft) {
  const writable = inked(missing.join("")).slice(0, MOST_CHIPS);
  return [
    missingCount > 0 && [
      h("p.hint", t("compose.missing", { n: missingCount })),
      characterButtons(writable, (char) => writeNow([char])),
    ],
    draft.photo && !followed && h("p.hint", t(`compose.${draft.options.vertical ? "noColumns" : "noLines"}`)),
  ];
}

/** {element, refresh, pages}. `pages()` resolves to the count for the draft as it is now. */
export function letterPreview(signal, draft) {
  const sheet = h("div.sheet.written-page", waiting(t("compose.writing")));
  const notes = h("div.stack", { "aria-live": "polite" });
  const place = h("span");
  const turn = (by) => () => {
    page = clamp(page + by, 1, pages);
    refresh();
  };
  const [earlier, later] = [
    button(t("compose.earlier"), turn(-1), "quiet"),
    button(t("compose.later"), turn(1), "quiet"),
  ];
  const pager = h("div.pager", { hidden: true }, earlier, place, later);
  let [page, pages, stale, running] = [1, 1, false, null];

  async function draw() {
    if (!draft.document && !draft.options.text.trim()) {
      [page, pages, pager.hidden] = [1, 1, true];
      fill(notes);
      return fill(sheet, h("p.hint", t("compose.nothing")));
    }
    const dpi = clamp(Math.round((sheet.clientWidth * devicePixelRatio) / PAGE_INCHES), 100, 170);
    const asked = page;
    const written = await writePages(draft, { format: "png", page: asked, dpi });
    pages = written.pages;
    const label = t("compose.page", { page: asked, n: pages });
    const image = h("img", { src: URL.createObjectURL(written.blob), alt: label });
    await image.decode(); // so that the last page stays until this one can be shown
    URL.revokeObjectURL(image.src);
    fill(sheet, image);
    fill(place, label);
    fill(notes, remarks(written, draft));
    pager.hidden = pages === 1;
  }

  async function keepUp() {
    sheet.setAttribute("aria-busy", "true");
    while (stale && !signal.aborted) {
      await pause(SETTLE_SECONDS);
      stale = false;
      try {
        await draw();
      } catch (error) {
        if (error.code === "no_such_page") {
          [page, stale] = [1, true]; // the text has become shorter
        } else if (error.passing) {
          stale = true;
          await pause(error.retrySeconds);
        } else {
          // The last picture is not of this text, so it goes.
          fill(sheet, callout("bad", explain(error), button(t("retry"), refresh)));
          fill(notes);
          pager.hidden = true;
        }
      }
    }
    sheet.removeAttribute("aria-busy");
    running = null;
  }

  function refresh() {
    stale = true;
    running ??= keepUp();
  }

  let font = null;
  watch(signal, () => {
    if (!state.font || font === state.font) return;
    font = state.font;
    refresh();
  });
  return {
    element: h("div.stack", notes, pager, sheet),
    refresh,
    pages: async () => {
      await running;
      return pages;
    },
  };
}
