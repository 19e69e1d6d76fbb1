// Step 6: type anything in the new font, and write for yourself what you would rather have.

import { fill, h, hanzi, inked } from "../core/dom.js";
import { writtenSince } from "../core/jobs.js";
import { note, setNote } from "../core/keyring.js";
import { t } from "../core/language.js";
import { region, state } from "../core/state.js";
import {
  button,
  characterButtons,
  choice,
  field,
  form,
  onward,
  slider,
  submit,
  textInput,
  toggle,
} from "../parts/controls.js";
import { heading } from "../parts/messages.js";
import { sheetsLink } from "../parts/sheets.js";
import { freshness, withFont } from "../parts/with-font.js";
import { writeNow } from "../parts/writer.js";

const OPENING =
  "亲爱的朋友：\n　　见字如面。窗外的桂花开了，香气飘进屋里，忽然很想给你写封信。\n　　天凉了，记得添衣。\nSee you soon! 10月8日";
const MOST_TEXT = 10_000;
const MOST_CHIPS = 40;

const look = { size: innerWidth < 600 ? 32 : 48, ruling: "lines", marked: false };

function originOf(char, font) {
  if (!inked(char).length) return char === "\n" ? "break" : "space";
  if (!font.characters.has(char)) return "lacking";
  const origin = font.report.characters[char]?.origin;
  return (origin ? origin === "written" : state.hand.written.includes(char)) ? "written" : "made";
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

/** Characters worth writing, less those written since the build. `inFont` shows them as the font has them. */
function worthWriting(signal, topic, characters, inFont = false) {
  const facts = () =>
    [...(characters ?? "")].filter((char) => !writtenSince().includes(char)).slice(0, MOST_CHIPS);
  return region(`section.stack.${topic}`, signal, facts, (rest) => {
    if (!rest.length) return null;
    const chips = characterButtons(rest, (char) => writeNow([char]));
    chips.classList.toggle("in-hand", inFont);
    const ways = h(
      "div.actions",
      button(t("try.writeAll"), () => writeNow(rest), "plain", "pen"),
      sheetsLink(t("printThese"), rest, "quiet"),
    );
    return [h("h2", t(`try.${topic}`)), h("p.hint", t(`try.${topic}.text`)), chips, ways];
  });
}

function anyCharacter() {
  const input = textInput({ lang: "zh-CN", required: true, maxlength: 200 });
  const write = () => inked(input.value).length && writeNow(inked(input.value));
  return form("inline", write, field(t("try.any"), input), submit(t("try.writeIt"), "plain"));
}

function playground(signal, font) {
  const input = h("textarea", { lang: "zh-CN", rows: 4, maxlength: MOST_TEXT }, note("text") ?? OPENING);
  const text = hanzi("div.text");
  const paper = h("div.sheet.paper", text);
  const legend = h("p.legend", h("span.made", t("try.made")), h("span", t("try.written")));
  const lacking = h("div.stack", { "aria-live": "polite" });

  function show() {
    const origins = new Map([...new Set(input.value)].map((char) => [char, originOf(char, font)]));
    fill(
      text,
      [...input.value].map((char) => h(`span.${origins.get(char)}`, char)),
    );
    if (!input.value.trim()) fill(text, h("p.hint", t("try.nothing")));
    const absent = [...origins.keys()].filter((char) => origins.get(char) === "lacking");
    fill(
      lacking,
      absent.length > 0 && [
        h("p.hint", t("try.lacking", { n: absent.length })),
        characterButtons(absent.slice(0, MOST_CHIPS), (char) => writeNow([char])),
      ],
    );
  }

  input.addEventListener("input", () => {
    setNote("text", input.value);
    show();
  });
  text.addEventListener("click", ({ target }) => {
    if (target.matches(".written, .made, .lacking") && getSelection().isCollapsed)
      writeNow([target.textContent]);
  });
  show();
  return [
    h("div.spread", heading(t("try.title"), t("try.lead")), onward("take", t("toTake"))),
    freshness(signal),
    h(
      "div.playground",
      h("div.stack.typing", field(t("try.text"), input), paperTools(paper, legend)),
      h("div.stack.proof", paper, legend, lacking),
      h(
        "div.improve",
        worthWriting(signal, "suggested", font.report.suggested),
        worthWriting(signal, "unsure", font.report.doubtful, true),
        h("section.stack", h("h2", t("try.others")), h("p.hint", t("try.others.text")), anyCharacter()),
      ),
    ),
  ];
}

export const tryStep = (signal) => withFont(signal, (font) => playground(signal, font));
