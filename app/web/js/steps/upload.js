// Step 3: send photos of the sheets, and see which pages are in.

import { h } from "../core/dom.js";
import { explain, t } from "../core/language.js";
import { addFiles, droppedFiles } from "../core/uploads.js";
import { boxCharacters } from "../parts/boxer.js";
import { filePicker } from "../parts/controls.js";
import { heading, toast } from "../parts/messages.js";
import { pageMap } from "../parts/sheets.js";
import { tally } from "../parts/tally.js";
import { uploadList } from "../parts/upload-list.js";

const ACCEPTED = "image/*,.heic,.heif,.pdf,.zip,application/pdf,application/zip";

function dropZone(signal) {
  const camera = filePicker(
    t("upload.camera"),
    { accept: "image/*", capture: "environment" },
    addFiles,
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
      filePicker(t("upload.choose"), { accept: ACCEPTED, multiple: true }, addFiles, "plain", "upload"),
    ),
    h("p.hint", t("upload.kinds")),
  );
  // The whole window takes a drop: one that missed the zone would replace the page with the photo.
  const onDrag = (event) => {
    event.preventDefault();
    zone.classList.toggle("over", event.type === "dragover");
    if (event.type !== "drop") return;
    droppedFiles(event.dataTransfer).then(addFiles, () => toast(explain({ code: "unreadable_file" }), "bad"));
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
  return [
    heading(t("upload.title"), t("upload.lead")),
    h(
      "div.columns.uploading",
      h("div.stack", dropZone(signal), uploadList(signal)),
      h("section.stack.pages", tally(signal), h("h2", t("map.title")), pageMap(signal)),
      h(
        "section.stack.letter",
        h("h2", t("letter.title")),
        h("p.hint", t("letter.text")),
        h("div.actions", letter),
      ),
    ),
  ];
}
