// Builds elements. Strings only ever become text nodes, so a user's text cannot become markup.

const present = (children) => children.flat(Infinity).filter((child) => child || child === 0);

/** `h("a.button.quiet", {href, onclick}, ...children)`. The attributes may be left out. */
export function h(selector, ...children) {
  const [tag, ...classes] = selector.split(".");
  const element = document.createElement(tag);
  element.classList.add(...classes);
  const attributes = children[0]?.constructor === Object ? children.shift() : {};
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (name.startsWith("aria-") && value != null) element.setAttribute(name, value);
    else if (value != null && value !== false) element.setAttribute(name, value === true ? "" : value);
  }
  return fill(element, children);
}

export function fill(element, ...children) {
  element.replaceChildren(...present(children));
  return element;
}

/** The language of the open hand's characters. main.js keeps it on the root. */
export const hanziTag = () => document.documentElement.dataset.hanzi;

/** Marked as Chinese: otherwise a browser in another language may draw the Japanese forms. */
export const hanzi = (selector, ...children) => h(selector, { lang: hanziTag() }, children);

export const isHanzi = (char) => /\p{Unified_Ideograph}/u.test(char);

/** The different characters of `text` that leave ink. */
export const inked = (text) => [...new Set(text.match(/[\p{L}\p{N}\p{P}\p{S}\p{Co}]/gu))];

export const clamp = (value, low, high) => Math.min(high, Math.max(low, value));

export const pause = (seconds) => new Promise((resolve) => setTimeout(resolve, seconds * 1000));

export const fileName = (name, suffix) =>
  `${name.replace(/[\\/:*?"<>|]/g, "_").replace(/^[. ]+|[. ]+$/g, "") || "handfont"}.${suffix}`;

export function saveFile(blob, name) {
  const href = URL.createObjectURL(blob);
  h("a", { href, download: name }).click();
  pause(120).then(() => URL.revokeObjectURL(href));
}

/** An image of a blob, which frees the blob once it is shown. */
export function blobImage(blob, alt) {
  const src = URL.createObjectURL(blob);
  return h("img", { src, alt, onload: () => URL.revokeObjectURL(src) });
}
