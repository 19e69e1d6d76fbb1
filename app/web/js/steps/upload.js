// Step 3: send photos of the sheets, and see which pages are in.

import { h, hanziTag } from "../core/dom.js";
import { note, setNote } from "../core/keyring.js";
import { explain, t } from "../core/language.js";
import { state, watch } from "../core/state.js";
import { addFiles, droppedFiles } from "../core/uploads.js";
import { boxCharacters } from "../parts/boxer.js";
import { field, folded, filePicker } from "../parts/controls.js";
import { followPages, pageList, strangerNotices } from "../parts/free-pages.js";
import { heading, toast } from "../parts/messages.js";
import { phrasesToCopy } from "../parts/phrases.js";
import { missingSheets, pageMap } from "../parts/sheets.js";
import { tally } from "../parts/tally.js";
import { uploadList } from "../parts/upload-list.js";

const ACCEPTED = "image/*,.heic,.heif,.pdf,.zip,application/pdf,application/zip";
const MOST_TEXT = 200_000; // characters, as on the server

const send = (files) => addFiles(files, note("pageText") ?? "");

function pageText() {
  const input = h(
    "textarea",
    {
      lang: hanziTag(),
      rows: 4,
      maxlength: MOST_TEXT,
      oninput: () => setNote("pageText", input.value || null),
    },
    note("pageText"),
  );
  return folded(t("free.haveText"), Boolean(input.value), field(t("free.text"), input, t("free.text.hint")));
}

function dropZone(signal) {
  const camera = filePicker(
    t("upload.camera"),
    { accept: "image/*", capture: "environment" },
    send,
    "primary",
    "camera",
  );
  camera.classList.add("touch-only");
  const zone = h(
    "div.drop",
    h("p.invite", h("span.mouse-only", t("upload.drop")), h("span.touch-only", t("upload.shoot"))),
    h(
      "div.actions",
      camera,
      filePicker(t("upload.choose"), { accept: ACCEPTED, multiple: true }, send, "plain", "upload"),
    ),
    h("p.hint", t("upload.kinds")),
  );
  // The whole window takes a drop: one that missed the zone would replace the page with the photo.
  const onDrag = (event) => {
    event.preventDefault();
    zone.classList.toggle("over", event.type === "dragover");
    if (event.type !== "drop") return;
    droppedFiles(event.dataTransfer).then(send, () => toast(explain({ code: "unreadable_file" }), "bad"));
  };
  for (const type of ["dragover", "dragleave", "drop"]) addEventListener(type, onDrag, { signal });
  return zone;
}

export function uploadStep(signal) {
  const letter = filePicker(
    t("letter.choose"),
    { accept: "image/*" },
    ([file]) => boxCharacters(file),
    "plain",
    "box",
  );
  const pages = followPages(signal);
  const phrases = h("div", phrasesToCopy(signal));
  const sheets = h("div.stack", h("h2", t("map.title")), pageMap(signal), missingSheets(signal));
  watch(signal, () => {
    phrases.hidden = !state.samples.length;
    sheets.hidden = !state.samples.some((sample) => sample.source === "sheet");
  });
  return [
    heading(t("upload.title"), t("upload.lead")),
    h(
      "div.columns.uploading",
      h("div.stack", dropZone(signal), pageText(), strangerNotices(signal, pages), uploadList(signal)),
      h("section.stack.pages", tally(signal), pageList(signal, pages), sheets, phrases),
      h(
        "section.stack.letter",
        h("h2", t("letter.title")),
        h("p.hint", t("letter.text")),
        h("div.actions", letter),
      ),
    ),
  ];
}
