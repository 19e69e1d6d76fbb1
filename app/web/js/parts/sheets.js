// The printed sheets: links to their PDF, and a map of which pages have come back.

import { sheetsAddress, sheetsFor } from "../core/api.js";
import { h, hanzi, saveFile } from "../core/dom.js";
import { t } from "../core/language.js";
import { region, state } from "../core/state.js";
import { load } from "../core/storage.js";
import { button, link } from "./controls.js";
import { openDialog } from "./dialog.js";
import { writeNow } from "./writer.js";

const LETTER_COUNTRIES = /-(US|CA|MX|PH)$/i;

export const paperSize = () => load("paper") ?? (LETTER_COUNTRIES.test(navigator.language) ? "letter" : "a4");

export function standardSheets(label) {
  const anchor = link(sheetsAddress(paperSize(), state.hand.script), label, "primary", "download");
  anchor.download = "";
  return anchor;
}

export function sheetsButton(label, characters, look = "plain") {
  const save = async () =>
    saveFile(
      await sheetsFor(characters, paperSize(), state.hand.script),
      `handfont-list-${characters.length}.pdf`,
    );
  return button(label, save, look, "download");
}

/** Once something is written, sheets of all that the standard ones still lack. */
export const missingSheets = (signal) =>
  region(
    "div.actions",
    signal,
    () => (state.samples.length ? state.hand.pages.flatMap((page) => page.missing) : []),
    (missing) => missing.length > 0 && sheetsButton(t("map.printMissing", { n: missing.length }), missing),
  );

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
      h(
        "div.actions",
        button(t("map.write"), write, "primary", "pen"),
        sheetsButton(t("printThese"), missing),
      ),
    ];
  });
}

function miniature(sheet, index) {
  const missing = new Set(sheet.missing);
  const cells = state.sheets[index].characters.map((char) => h(missing.has(char) ? "i" : "i.inked"));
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
