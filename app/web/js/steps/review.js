// Step 4: the samples, doubtful ones first.

import { h, hanziTag, inked } from "../core/dom.js";
import { doubtfulSamples, samplesOf, setAsideOf, sheetCharacters } from "../core/hand.js";
import { t } from "../core/language.js";
import { region, state, update, watch } from "../core/state.js";
import { button, characterButtons, field, link, onward, textInput } from "../parts/controls.js";
import { strangerNotices } from "../parts/free-pages.js";
import { blank, callout, heading } from "../parts/messages.js";
import { sampleCard } from "../parts/sample-card.js";
import { sampleGrid } from "../parts/sample-grid.js";
import { writeNow } from "../parts/writer.js";

const CARDS = 12;

function doubts(signal) {
  let most = CARDS;
  const more = () => {
    most += 4 * CARDS;
    update();
  };
  return region(
    "section.stack.doubts",
    signal,
    () => [doubtfulSamples(), most],
    ([samples]) => {
      if (!samples.length) return callout("good", t("review.clean"));
      return [
        h("h2", t("review.doubtful", { n: samples.length })),
        h("p.hint", t("review.doubtfulText")),
        h("div.cards", samples.slice(0, most).map(sampleCard)),
        samples.length > most && h("div.actions", button(t("showMore"), more)),
      ];
    },
  );
}

function usableSamples(signal) {
  const places = new Map(sheetCharacters().map((char, place) => [char, place]));
  const place = ({ char }) => places.get(char) ?? places.size;
  const search = textInput({ lang: hanziTag(), oninput: () => update() });
  const grid = sampleGrid(signal, t("review.grid"));
  const title = h("h2");
  watch(signal, () => {
    const sought = new Set(inked(search.value));
    const usable = state.samples.filter((sample) => sample.usable);
    const found = usable
      .filter(({ char }) => !sought.size || sought.has(char))
      .sort((a, b) => place(a) - place(b));
    title.textContent = t("review.usable", { n: usable.length });
    grid.show(found);
  });
  // What the grid cannot show of the characters sought: doubtful and unused samples, and those never written.
  const others = () => {
    const absent = inked(search.value).filter((char) => !state.hand.written.includes(char));
    return [
      absent.flatMap((char) => [...samplesOf(char), ...setAsideOf(char)]),
      absent.filter((char) => !samplesOf(char).length),
    ];
  };
  const offer = region("div.stack.found", signal, others, ([samples, unwritten]) => [
    samples.length > 0 && h("div.cards", samples.map(sampleCard)),
    unwritten.length > 0 && [
      h("p.hint", t("review.unwritten")),
      characterButtons(unwritten, (char) => writeNow([char])),
    ],
  ]);
  return h("section.stack", h("div.spread", title, field(t("review.find"), search)), offer, grid.element);
}

export function reviewStep(signal) {
  const next = region(
    "div.actions",
    signal,
    () => state.hand.needed,
    (needed) =>
      needed ? link("#/write", t("writeMore", { n: needed }), "plain", "pen") : onward("build", t("toBuild")),
  );
  const filled = [
    h("div.spread", heading(t("review.title"), t("review.lead")), next),
    strangerNotices(signal),
    doubts(signal),
    usableSamples(signal),
  ];
  const ways = [link("#/write", t("toWrite"), "primary"), link("#/upload", t("toUpload"))];
  return region(
    "div.review",
    signal,
    () => state.samples.length + state.setAside.length > 0,
    (any) => (any ? filled : blank("空", t("review.empty"), t("review.emptyText"), ways)),
  );
}
