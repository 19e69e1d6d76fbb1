// The link, and its QR code, that opens this hand on another device.

import { askHand } from "../core/api.js";
import { blobImage, fileName, h, saveFile } from "../core/dom.js";
import { setNote } from "../core/keyring.js";
import { t } from "../core/language.js";
import { state, update } from "../core/state.js";
import { button, field, textInput } from "./controls.js";
import { openDialog } from "./dialog.js";
import { callout, toast } from "./messages.js";

// navigator.clipboard is missing over plain http, which is how a phone at home reaches the server.
function copy(input) {
  input.focus();
  input.select();
  toast(t(document.execCommand("copy") ? "link.copied" : "link.copyYourself"));
}

export async function showPrivateLink() {
  const { entry, hand } = state;
  const { url, qr_svg, local } = await askHand("POST", "/link");
  const noteSaved = () => {
    setNote("linkSaved", true, entry);
    update();
  };
  const input = textInput({ readonly: true, value: url, onfocus: () => input.select(), oncopy: noteSaved });
  function saveAsFile() {
    // The byte order mark is for Windows and phones, which otherwise guess the encoding.
    const text = `\ufeff${hand.name}\r\n${url}\r\n\r\n${t("link.warning")}\r\n`;
    saveFile(new Blob([text], { type: "text/plain" }), fileName(`${hand.name} - ${t("link.title")}`, "txt"));
    noteSaved();
  }
  // Closing the system's sheet without choosing is no failure.
  const share = () => navigator.share({ title: hand.name, url }).then(noteSaved, () => {});
  openDialog(t("link.title"), () => [
    h("p", t("link.text")),
    local
      ? callout("plain", [t("link.local"), h("code", "handfont serve --lan")])
      : h("div.qr", blobImage(new Blob([qr_svg], { type: "image/svg+xml" }), t("link.qr"))),
    h(
      "div.inline",
      field(t("link.label"), input),
      button(t("link.copy"), () => copy(input), "primary"),
    ),
    h(
      "div.actions",
      button(t("link.file"), saveAsFile, "plain", "download"),
      navigator.share && button(t("link.share"), share, "plain", "upload"),
    ),
    h("p.hint", t("link.warning")),
  ]);
}
