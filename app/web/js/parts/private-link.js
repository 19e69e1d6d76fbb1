// The link, and its QR code, that opens this hand on another device.

import { askHand } from "../core/api.js";
import { blobImage, h } from "../core/dom.js";
import { t } from "../core/language.js";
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
  const { url, qr_svg, local } = await askHand("POST", "/link");
  const input = textInput({ readonly: true, value: url, onfocus: () => input.select() });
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
    h("p.hint", t("link.warning")),
  ]);
}
