// Buttons and fields.

import { h, hanzi } from "../core/dom.js";
import { explain } from "../core/language.js";
import { icon } from "./icons.js";
import { toast } from "./messages.js";

let groups = 0;

/** Runs `action` once at a time, with `control` marked busy, and tells the user if it fails. */
export async function busy(control, action) {
  if (control.hasAttribute("aria-busy")) return;
  control.setAttribute("aria-busy", "true");
  try {
    await action();
  } catch (error) {
    toast(explain(error), "bad");
    if (!error.code) throw error;
  } finally {
    control.removeAttribute("aria-busy");
  }
}

/** `look` is plain, primary, quiet or danger. */
export function button(label, action, look = "plain", symbol = null) {
  const element = h(`button.button.${look}`, { type: "button" }, symbol && icon(symbol), label);
  element.addEventListener("click", () => busy(element, action));
  return element;
}

export const link = (href, label, look = "plain", symbol = null) =>
  h(`a.button.${look}`, { href }, symbol && icon(symbol), label);

export const onward = (step, label) => h("a.button.primary", { href: `#/${step}` }, label, icon("arrow"));

export const submit = (label, look = "primary") => h(`button.button.${look}`, { type: "submit" }, label);

export function form(selector, action, ...children) {
  const element = h(`form.${selector}`, children);
  element.addEventListener("submit", (event) => {
    event.preventDefault();
    busy(element.querySelector("[type=submit]"), action);
  });
  return element;
}

export const field = (label, input, hint) =>
  h("div.field", h("label", h("span.label", label), input), hint && h("p.hint", hint));

export const textInput = (attributes) => h("input", { type: "text", autocomplete: "off", ...attributes });

/** Radio buttons side by side. `options` is a list of [value, label]. */
export function choice(label, options, chosen, onChoose, hint) {
  const name = `choice-${(groups += 1)}`;
  const radios = options.map(([value, text]) => {
    const input = h("input", {
      type: "radio",
      name,
      checked: value === chosen,
      onchange: () => onChoose(value),
    });
    return h("label", input, h("span", text));
  });
  return h("fieldset.field", h("legend.label", label), h("div.segments", radios), hint && h("p.hint", hint));
}

export function toggle(label, checked, onToggle) {
  const input = h("input", {
    type: "checkbox",
    role: "switch",
    checked,
    onchange: () => onToggle(input.checked),
  });
  return h("label.toggle", input, label);
}

/** `text(value)`, if given, says the value beside the label. */
export function slider(label, attributes, onSlide, text) {
  const input = h("input", { type: "range", ...attributes, oninput: () => onSlide(input.valueAsNumber) });
  const said = text && h("span.hint", { "aria-hidden": true });
  const say = () => input.setAttribute("aria-valuetext", (said.textContent = text(input.valueAsNumber)));
  if (text) {
    input.addEventListener("input", say);
    say();
  }
  return h("label.slider", h("span.label", label, said), input);
}

/** What most people need not see. */
export const folded = (label, open, ...children) =>
  h("details.folded", { open }, h("summary", label), h("div.stack", children));

export function filePicker(label, attributes, onPick, look, symbol) {
  const input = h("input", { type: "file", hidden: true, ...attributes });
  input.addEventListener("change", () => {
    if (input.files.length) onPick([...input.files]);
    input.value = ""; // so that the same file can be chosen again
  });
  return h(
    "span.picker",
    button(label, () => input.click(), look, symbol),
    input,
  );
}

/** A row of characters, each a button. */
export const characterButtons = (characters, onPick) =>
  hanzi(
    "div.chips",
    characters.map((char) =>
      h(
        "button.chip",
        { type: "button", value: char, "aria-label": char, onclick: () => onPick(char) },
        char,
      ),
    ),
  );
