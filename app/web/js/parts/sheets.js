// The printed sheets: links to their PDF, and a map of which pages have come back.

import { templateAddress } from "../core/api.js";
import { h, hanzi } from "../core/dom.js";
import { t } from "../core/language.js";
import { region, state } from "../core/state.js";
import { load } from "../core/storage.js";
import { button, link } from "./controls.js";
import { openDialog } from "./dialog.js";
import { writeNow } from "./writer.js";

const LETTER_COUNTRIES = /-(US|CA|MX|PH)$/i;

export const paperSize = () => load("paper") ?? (LETTER_COUNTRIES.test(navigator.language) ? "letter" : "a4");

/** With no `characters`, the standard sheets. */
export function sheetsLink(label, characters, look = "plain") {
  const anchor = link(templateAddress(paperSize(), characters), label, look, "download");
  anchor.download = "";
  return anchor;
}

function showPage({ page, missing }) {
  openDialog(t("page", { n: page }), ({ close }) => {
    if (!missing.length) return h("p", t("map.nothingMissing"));
    const write = () => {
      close();
      writeNow(missing);
    };
    return [
      h("p", t("map.toWrite", { n: missing.length })),
      hanzi("p.characters", missing.join(" ")),
      h("div.actions", button(t("map.write"), write, "primary", "pen"), sheetsLink(t("printThese"), missing)),
    ];
  });
}

function miniature(sheet, index) {
  const missing = new Set(sheet.missing);
  const cells = state.service.sheets[index].characters.map((char) => h(missing.has(char) ? "i" : "i.inked"));
  return h(
    `button.miniature.${sheet.state}`,
    { type: "button", onclick: () => showPage(sheet) },
    h("span.cells", cells),
    h("strong", t("page", { n: sheet.page })),
    h("span.standing", t(`map.${sheet.state}`, { n: missing.size })),
  );
}

export const pageMap = (signal) =>
  region(
    "div.map",
    signal,
    () => state.hand.pages,
    (pages) => pages.map(miniature),
  );
