// Writes a letter, a note or homework on paper in the new font, with a live preview.

import { fill, h, hanziTag, saveFile } from "../core/dom.js";
import { note, setNote } from "../core/keyring.js";
import { inScript, t } from "../core/language.js";
import { state } from "../core/state.js";
import { draftOf, MOST_TEXT, USUAL, writePages } from "../core/writing.js";
import { button, choice, field, filePicker, folded, link, slider, toggle } from "../parts/controls.js";
import { letterPreview } from "../parts/letter-preview.js";
import { heading } from "../parts/messages.js";
import { freshness, withFont } from "../parts/with-font.js";

const PAPERS = ["plain", "ruled", "letter", "squared"];
const INKS = ["black", "blue", "blue-black", "red", "pencil"];
const FOLDED = ["size", "neatness", "page_size", "vertical", "indent"];
const USUAL_SIZE = 6.5; // where the slider rests while the size suits the paper

const named = (topic, values) => values.map((value) => [value, t(`compose.${topic}.${value}`)]);

/** Shows `without()` until a file is picked for `draft[key]`, and then its name and a way to drop it. */
function fileOr(draft, key, accept, without, changed) {
  const place = h("div.stack");
  const set = (file) => {
    draft[key] = file;
    show();
    place.querySelector("button").focus();
    changed();
  };
  function show() {
    const file = draft[key];
    // A copy, since a browser refuses to send a file that has been saved again since it was picked.
    const pick = async ([picked]) => set(new File([await picked.arrayBuffer()], picked.name));
    if (!file)
      return fill(place, without(), filePicker(t(`compose.${key}`), { accept }, pick, "quiet", "upload"));
    const drop = button(t(`compose.${key}.drop`), () => set(null), "quiet", "close");
    fill(place, h("div.picked", h("p", t(`compose.${key}.using`, { name: file.name })), drop));
  }
  show();
  return place;
}

function sizeSlider(options, set) {
  const [shown, range] = [h("span"), { min: 3, max: 20, step: 0.5, value: options.size ?? USUAL_SIZE }];
  const control = slider(t("compose.size"), range, (size) => show(size));
  const back = button(t("compose.size.back"), () => show(null), "quiet");
  function show(size) {
    if (size !== options.size) set({ size });
    fill(shown, size ? t("compose.size.mm", { n: size }) : t("compose.size.auto"));
    back.hidden = !size;
    control.querySelector("input").value = size ?? USUAL_SIZE;
  }
  show(options.size);
  return h("div.size", control, h("div.size-now.hint", shown, back));
}

function desk(signal) {
  const draft = draftOf(
    note("letter") ?? { text: inScript("compose.opening", state.font.job.options.script) },
  );
  const { options } = draft;
  const preview = letterPreview(signal, draft);
  const set = (changes) => {
    setNote("letter", Object.assign(options, changes));
    preview.refresh();
  };
  const pick = (topic, values, key = topic) =>
    choice(t(`compose.${topic}`), named(topic, values), options[key], (value) => set({ [key]: value }));

  // No `maxlength`: it would cut a pasted text short in silence.
  const typing = () => {
    const oninput = ({ target }) => set({ text: target.value });
    const input = h("textarea", { lang: hanziTag(), rows: 8, oninput }, options.text);
    return field(t("compose.text"), input, t("compose.text.hint", { n: MOST_TEXT.toLocaleString("en") }));
  };

  const save = (format) => async () => {
    const page = format !== "pdf" && (await preview.pages()) === 1 ? 1 : null;
    const { blob } = await writePages(draft, { format, page });
    saveFile(blob, `${state.font.job.options.name}.${format === "pdf" || page ? format : "zip"}`);
  };

  const range = { min: 0, max: 1, step: 0.1, value: options.neatness };
  return [
    h(
      "div.spread",
      heading(t("compose.title"), t("compose.lead")),
      h("div.actions", link("#/try/letter", t("toProofread"), "plain", "check"), link("#/take", t("toTake"))),
    ),
    freshness(signal),
    h(
      "div.compose",
      h("div.compose-text", fileOr(draft, "document", ".txt,.docx", typing, preview.refresh)),
      h(
        "div.compose-page.stack",
        h(
          "div.actions",
          button(t("compose.pdf"), save("pdf"), "primary", "download"),
          button("PNG", save("png"), "plain", "download"),
          button("SVG", save("svg"), "plain", "download"),
          button(t("compose.again"), () => set({ seed: options.seed + 1 }), "quiet", "pen"),
        ),
        preview.element,
      ),
      h(
        "div.compose-tools.stack",
        fileOr(draft, "photo", "image/*,.heic,.pdf", () => pick("paper", PAPERS), preview.refresh),
        pick("ink", INKS),
        folded(
          t("compose.more"),
          FOLDED.some((key) => options[key] !== USUAL[key]),
          sizeSlider(options, set),
          slider(t("compose.neatness"), range, (neatness) => set({ neatness })),
          pick("sheet", ["a4", "letter"], "page_size"),
          toggle(t("compose.vertical"), options.vertical, (vertical) => set({ vertical })),
          toggle(t("compose.indent"), options.indent, (indent) => set({ indent })),
        ),
      ),
    ),
  ];
}

export const letterStep = (signal) => withFont(signal, (font, job, drawn) => desk(drawn), { once: true });
