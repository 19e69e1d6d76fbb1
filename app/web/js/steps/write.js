// Step 2: print the sheets, or write on the screen.

import { fill, h } from "../core/dom.js";
import { newestSamples, sheetCharacters } from "../core/hand.js";
import { note } from "../core/keyring.js";
import { t } from "../core/language.js";
import { unsent } from "../core/outbox.js";
import { state, watch } from "../core/state.js";
import { keep } from "../core/storage.js";
import { choice, link, onward } from "../parts/controls.js";
import { writesOnScreen } from "../parts/hands.js";
import { callout, heading } from "../parts/messages.js";
import { sampleGrid } from "../parts/sample-grid.js";
import { paperSize, sheetsLink } from "../parts/sheets.js";
import { tally } from "../parts/tally.js";
import { writer } from "../parts/writer.js";

const RECENT = 12;

const drawnSamples = () => newestSamples().filter((sample) => sample.source === "pen");

function onPaper() {
  const download = h("div.actions");
  const offer = () =>
    fill(download, sheetsLink(t("paper.download", { n: state.service.sheets.length }), [], "primary"));
  const choosePaper = (size) => {
    keep("paper", size);
    offer();
  };
  offer();
  const tips = ["pen", "hand", "light"].map((tip) =>
    h("li", h("strong", t(`paper.${tip}`)), t(`paper.${tip}.text`)),
  );
  return h(
    "div.columns",
    h(
      "div.stack",
      heading(t("write.title"), t("write.lead")),
      h("ol.tips", tips),
      h(
        "div.inline",
        choice(
          t("paper.size"),
          [
            ["a4", "A4"],
            ["letter", "Letter"],
          ],
          paperSize(),
          choosePaper,
        ),
        download,
      ),
      h("p.hint", t("paper.partial")),
      h("div.actions", link("#/upload", t("paper.done"), "plain", "camera")),
    ),
    h("div.sheet.template", h("img", { src: "sheet.png", width: 840, height: 700, alt: t("paper.alt") })),
  );
}

/** The sheets' unwritten characters, from where the user stopped. Those that were skipped come last. */
function stillToWrite() {
  const all = sheetCharacters();
  const waiting = unsent().map(({ char }) => char);
  const done = new Set([...state.hand.written, ...waiting]);
  const last = [...waiting.reverse(), ...drawnSamples().map(({ char }) => char)].find((char) =>
    all.includes(char),
  );
  const begun = all.indexOf(note("draft")?.char);
  const first = begun >= 0 ? begun : all.indexOf(last) + 1;
  return [...all.slice(first), ...all.slice(0, first)].filter((char) => !done.has(char));
}

function onScreen(signal) {
  const rest = stillToWrite();
  const desk = h("div");
  const finish = () => fill(desk, callout("good", t("screen.end"), onward("review", t("toReview"))));
  if (rest.length) fill(desk, writer(signal, rest, finish, { onlyMissing: true }));
  else finish();

  const recent = sampleGrid(signal, t("screen.recent"));
  const lately = h("section.stack", h("h2.label", t("screen.recent")), recent.element);
  watch(signal, () => {
    const drawn = drawnSamples();
    recent.show(drawn.slice(0, RECENT));
    lately.hidden = !drawn.length;
  });
  return h(
    "div.columns.desk",
    desk,
    h(
      "div.stack",
      heading(t("write.title"), t("screen.lead")),
      tally(signal),
      lately,
      h("p.hint.mouse-only", t("screen.keys")),
    ),
  );
}

export function writeStep(signal, mode) {
  const screen = mode ? mode === "screen" : writesOnScreen();
  const tab = (href, label, current) => h("a", { href, "aria-current": current ? "page" : null }, label);
  return h(
    "div.writing",
    h(
      "nav.tabs",
      { "aria-label": t("write.ways") },
      tab("#/write/sheets", t("write.paper"), !screen),
      tab("#/write/screen", t("write.screen"), screen),
    ),
    screen ? onScreen(signal) : onPaper(),
  );
}
