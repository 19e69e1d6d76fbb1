// Modal dialogs. The browser traps the focus, closes them on Escape, and gives the focus back.

import { h } from "../core/dom.js";
import { t } from "../core/language.js";
import { button } from "./controls.js";
import { icon } from "./icons.js";

/** `draw({close, signal})` gives the contents; `signal` aborts when the dialog closes. */
export function openDialog(title, draw, size = "narrow") {
  const life = new AbortController();
  const dialog = h(`dialog.${size}`, { "aria-label": title });
  const close = () => dialog.close();
  const dismiss = h(
    "button.dismiss",
    { type: "button", "aria-label": t("close"), onclick: close },
    icon("close"),
  );
  dialog.append(
    h("div.dialog-head", h("h2", title), dismiss),
    h("div.dialog-body", draw({ close, signal: life.signal })),
    h("div.toasts", { role: "status" }),
  );
  dialog.addEventListener("close", () => {
    life.abort();
    dialog.remove();
  });
  document.body.appendChild(dialog).showModal();
}

export function closeDialogs() {
  for (const dialog of document.querySelectorAll("dialog")) dialog.close();
}

/** Asks before something that cannot be undone. */
export function confirmFirst(title, text, label, action) {
  openDialog(title, ({ close }) => [
    h("p", text),
    h(
      "div.actions",
      button(label, () => action().then(close), "danger"),
      button(t("keepIt"), close),
    ),
  ]);
}
