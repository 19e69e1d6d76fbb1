// Step 2: use any paper, print the sheets, or write on the screen.

import { fill, h } from "../core/dom.js";
import { doubtfulSamples, newestSamples, sheetCharacters } from "../core/hand.js";
import { note } from "../core/keyring.js";
import { t } from "../core/language.js";
import { unsent } from "../core/outbox.js";
import { region, state, update, watch } from "../core/state.js";
import { keep } from "../core/storage.js";
import { choice, link, onward } from "../parts/controls.js";
import { writesOnScreen } from "../parts/hands.js";
import { callout, heading } from "../parts/messages.js";
import { scriptChoice } from "../parts/options.js";
import { phrasesToCopy } from "../parts/phrases.js";
import { sampleCard } from "../parts/sample-card.js";
import { sampleGrid } from "../parts/sample-grid.js";
import { missingSheets, paperSize, standardSheets } from "../parts/sheets.js";
import { tally } from "../parts/tally.js";
import { writer } from "../parts/writer.js";

const RECENT = 12;
const DOUBTS = 3; // under the pad; Review has them all

const drawnSamples = () => newestSamples().filter((sample) => sample.source === "pen");

const tipList = (way, names) =>
  h(
    "ol.tips",
    names.map((tip) => h("li", h("strong", t(`${way}.${tip}`)), t(`${way}.${tip}.text`))),
  );

function onAnyPaper(signal) {
  return h(
    "div.columns",
    h(
      "div.stack",
      heading(t("any.title"), t("any.lead")),
      tipList("any", ["find", "light", "one"]),
      h("div.actions", link("#/upload", t("any.upload"), "primary", "camera")),
    ),
    h("div.stack", phrasesToCopy(signal), scriptChoice(null)),
  );
}

function onSheets(signal) {
  const download = region(
    "div.actions",
    signal,
    () => [paperSize(), state.hand.script],
    () => standardSheets(t("paper.download", { n: state.sheets.length })),
  );
  const choosePaper = (size) => {
    keep("paper", size);
    update();
  };
  return h(
    "div.columns",
    h(
      "div.stack",
      heading(t("write.title"), t("write.lead")),
      tipList("paper", ["pen", "hand", "light"]),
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
        scriptChoice(null),
      ),
      download,
      missingSheets(signal),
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

  const doubted = () => {
    const doubtful = new Set(doubtfulSamples());
    return drawnSamples()
      .filter((sample) => doubtful.has(sample))
      .slice(0, DOUBTS);
  };
  const recent = sampleGrid(signal, t("screen.recent"));
  const lately = h("section.stack", h("h2.label", t("screen.recent")), recent.element);
  watch(signal, () => {
    const drawn = drawnSamples().filter((sample) => sample.usable);
    recent.show(drawn.slice(0, RECENT));
    lately.hidden = !drawn.length;
  });
  return h(
    "div.columns.desk",
    h(
      "div.stack",
      desk,
      region("div.stack", signal, doubted, (samples) => samples.map(sampleCard)),
    ),
    h(
      "div.stack",
      heading(t("write.title"), t("screen.lead")),
      tally(signal),
      lately,
      h("p.hint.mouse-only", t("screen.keys")),
    ),
  );
}

const WAYS = { any: onAnyPaper, sheets: onSheets, screen: onScreen };

function lastWay() {
  if (writesOnScreen()) return "screen";
  return newestSamples()[0]?.source === "sheet" ? "sheets" : "any";
}

export function writeStep(signal, mode) {
  const way = Object.hasOwn(WAYS, mode) ? mode : lastWay();
  const tab = (name) =>
    h("a", { href: `#/write/${name}`, "aria-current": name === way ? "page" : null }, t(`write.${name}`));
  return h(
    "div.writing",
    h("nav.tabs", { "aria-label": t("write.ways") }, Object.keys(WAYS).map(tab)),
    WAYS[way](signal),
  );
}
