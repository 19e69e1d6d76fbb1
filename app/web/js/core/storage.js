// JSON values kept in the browser. Where it refuses to keep one, the value lasts as long as the tab.

const PREFIX = "handfont.v1.";
const unkept = new Map();

export const keepsNothing = () => unkept.size > 0;

export function load(name, fallback = null) {
  if (unkept.has(name)) return unkept.get(name) ?? fallback;
  try {
    return JSON.parse(localStorage.getItem(PREFIX + name)) ?? fallback;
  } catch {
    return fallback;
  }
}

/** A `value` of null erases it. */
export function keep(name, value) {
  try {
    if (value === null) localStorage.removeItem(PREFIX + name);
    else localStorage.setItem(PREFIX + name, JSON.stringify(value));
    unkept.delete(name);
  } catch {
    unkept.set(name, value);
  }
}

/** Erases every value whose name starts with `prefix`. */
export function eraseAll(prefix) {
  const names = [...unkept.keys()];
  try {
    names.push(...Object.keys(localStorage).map((key) => key.replace(PREFIX, "")));
  } catch {
    // The browser refuses storage, so it holds nothing.
  }
  for (const name of names) if (name.startsWith(prefix)) keep(name, null);
}
