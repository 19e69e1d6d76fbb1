// Step 6: type anything in the new font, and mend or write what you would rather have.

import { fill, h, hanzi, hanziTag, inked, isHanzi } from "../core/dom.js";
import { followPreviews, isMendable, prepareMakings } from "../core/glyphs.js";
import { addCharacters, writtenSince } from "../core/jobs.js";
import { note, setNote } from "../core/keyring.js";
import { inScript, t } from "../core/language.js";
import { region, state, update, watch } from "../core/state.js";
import { changes } from "../parts/changes.js";
import {
  button,
  characterButtons,
  choice,
  field,
  form,
  link,
  onward,
  slider,
  submit,
  textInput,
  toggle,
} from "../parts/controls.js";
import { mendGlyph } from "../parts/glyph-dialog.js";
import { heading } from "../parts/messages.js";
import { outline } from "../parts/outlines.js";
import { sheetsButton } from "../parts/sheets.js";
import { freshness, withFont } from "../parts/with-font.js";
import { writeNow } from "../parts/writer.js";
import { proofread, SOURCES } from "./proofread.js";

const MOST_TEXT = 10_000;
const MOST_CHIPS = 40;

const look = { size: innerWidth < 600 ? 32 : 48, ruling: "lines", marked: false };

/** Every form of a written character is the user's own ink, so one mark is right for all its appearances. */
function originOf(char) {
  const { has, report } = state.font;
  if (!inked(char).length) return char === "\n" ? "break" : "space";
  if (!has(char)) return "lacking";
  const origin = report.characters[char]?.origin;
  const isWritten = origin ? origin === "written" : state.hand.written.includes(char);
  return isWritten ? "written" : "made";
}

/** Whether another build might add it. One that a build has failed to make can only be written. */
const isMakeable = (char) =>
  isHanzi(char) &&
  !state.font.has(char) &&
  !state.font.report.left_out?.includes(char) &&
  !state.font.job.options.also.includes(char);

/** The font does not say which sample an appearance shows, so the earlier ones stay unless the user says otherwise. */
function writeOne(char) {
  const instead = ({ close }) =>
    isMakeable(char) && button(t("try.makeInstead"), () => addCharacters([char]).then(close), "quiet");
  writeNow([char], { keeps: true, below: instead });
}

const mendOne = (char) => (isMendable(char) ? mendGlyph(char) : writeOne(char));

function lackingCharacters(signal, input) {
  const facts = () => {
    const lacking = inked(input.value).filter((char) => !state.font.has(char));
    return [lacking, lacking.filter(isMakeable)];
  };
  const element = region("div.stack.absent", signal, facts, ([lacking, makeable]) => {
    if (!lacking.length) return null;
    const rest = lacking.filter((char) => isHanzi(char) && !makeable.includes(char));
    return [
      h("p.hint", t("try.lacking", { n: lacking.length })),
      characterButtons(lacking.slice(0, MOST_CHIPS), writeOne),
      rest.length > 0 && h("p.hint", t("try.cannotMake"), hanzi("span", rest.slice(0, MOST_CHIPS).join(" "))),
      h(
        "div.actions",
        makeable.length > 0 &&
          button(t("try.make", { n: makeable.length }), () => addCharacters(makeable), "primary"),
        button(t("try.write", { n: lacking.length }), () => writeNow(lacking), "plain", "pen"),
      ),
    ];
  });
  element.setAttribute("aria-live", "polite");
  return element;
}

function paperTools(paper, legend) {
  const set = (changes) => {
    Object.assign(look, changes);
    paper.style.setProperty("--size", `${look.size}px`);
    paper.dataset.ruling = look.ruling;
    paper.classList.toggle("marked", look.marked);
    legend.hidden = !look.marked;
  };
  set({});
  const rulings = ["lines", "squares", "plain"].map((ruling) => [ruling, t(`try.${ruling}`)]);
  return h(
    "div.paper-tools",
    slider(t("try.size"), { min: 16, max: 120, step: 2, value: look.size }, (size) => set({ size })),
    choice(t("try.paper"), rulings, look.ruling, (ruling) => set({ ruling })),
    toggle(t("try.mark"), look.marked, (marked) => set({ marked })),
  );
}

/** The characters of a list in the report, less those written since the build. `inFont` shows them as the font has them. */
function worthWriting(signal, topic, list, inFont = false) {
  const facts = () =>
    [...(state.font.report[list] ?? "")]
      .filter((char) => !writtenSince().includes(char))
      .slice(0, MOST_CHIPS);
  return region(`section.stack.${topic}`, signal, facts, (rest) => {
    if (!rest.length) return null;
    const chips = characterButtons(rest, inFont ? mendOne : writeOne);
    chips.classList.toggle("in-hand", inFont);
    const ways = h(
      "div.actions",
      button(t("try.writeAll"), () => writeNow(rest), "plain", "pen"),
      sheetsButton(t("printThese"), rest, "quiet"),
    );
    return [h("h2", t(`try.${topic}`)), h("p.hint", t(`try.${topic}.text`)), chips, ways];
  });
}

function anyCharacter() {
  const input = textInput({ lang: hanziTag(), required: true, maxlength: 200 });
  const write = () => inked(input.value).length && writeNow(inked(input.value));
  return form("inline", write, field(t("try.any"), input), submit(t("try.writeIt"), "plain"));
}

function playground(signal) {
  const opening = inScript("try.opening", state.font.job.options.script);
  const input = h("textarea", { lang: hanziTag(), rows: 4, maxlength: MOST_TEXT }, note("text") ?? opening);
  const text = hanzi("div.text");
  const paper = h("div.sheet.paper", text);
  const legend = h("p.legend", h("span.made", t("try.made")), h("span", t("try.written")));
  const previews = followPreviews(signal, () => input.value);
  let shown = {};
  prepareMakings();

  watch(signal, () => {
    if (shown.text === input.value && shown.font === state.font && shown.previews === previews()) return;
    shown = { text: input.value, font: state.font, previews: previews() };
    const origins = new Map([...new Set(input.value)].map((char) => [char, originOf(char)]));
    const span = (char) => {
      const mended = previews()?.get(char);
      const about = { "data-char": char, ...(mended && { role: "img", "aria-label": char }) };
      return h(`span.${origins.get(char)}`, about, mended ? outline(mended.forms[0]) : char);
    };
    const spans = [...input.value].map(span);
    fill(text, input.value.trim() ? spans : h("p.hint", t("try.nothing")));
  });
  input.addEventListener("input", () => {
    setNote("text", input.value);
    update();
  });
  text.addEventListener("click", ({ target }) => {
    const tapped = target.closest(".written, .made, .lacking");
    if (tapped && getSelection().isCollapsed) mendOne(tapped.dataset.char);
  });
  return [
    h(
      "div.spread",
      heading(t("try.title"), t("try.lead")),
      h(
        "div.actions",
        link("#/try/proof", t("toProofread"), "plain", "check"),
        link("#/letter", t("toLetter"), "plain", "pen"),
        onward("take", t("toTake")),
      ),
    ),
    freshness(signal),
    changes(signal),
    h(
      "div.playground",
      h("div.stack.typing", field(t("try.text"), input), paperTools(paper, legend)),
      h("div.stack.proof", paper, legend, lackingCharacters(signal, input)),
      h(
        "div.improve",
        worthWriting(signal, "suggested", "suggested"),
        worthWriting(signal, "unsure", "doubtful", true),
        h("section.stack", h("h2", t("try.others")), h("p.hint", t("try.others.text")), anyCharacter()),
      ),
    ),
  ];
}

export const tryStep = (signal, mode) =>
  withFont(
    signal,
    (font, job, drawn) =>
      Object.hasOwn(SOURCES, mode) ? proofread(drawn, SOURCES[mode]) : playground(drawn),
    { once: true },
  );
