// The page's words, in the browser's language unless the user has chosen another.

import WORDS from "../words/index.js";
import { keep, load } from "./storage.js";

export { WORDS };

export const SCRIPT_TAGS = { simplified: "zh-CN", traditional: "zh-TW" };

const words = { simplified: WORDS, traditional: null };
const browsers = (pattern) => navigator.languages.find((tag) => pattern.test(tag)) ?? "";
const readsTraditional = /^zh-(Hant|TW|HK|MO)/i.test(browsers(/^zh/));

let chinese = (load("language") ?? browsers(/^(zh|en)/)).startsWith("zh");
let script = load("script") ?? (readsTraditional ? "traditional" : "simplified");

export const languageTag = () => (chinese ? SCRIPT_TAGS[script] : "en");

/** The script of the page's Chinese, which is also that of a new hand. */
export const readersScript = () => script;

/** Until they have arrived, the simplified words stand in. */
export async function loadWords(wanted = chinese ? script : "simplified") {
  words[wanted] ??= await import("../words-traditional/index.js").then(
    (module) => module.default,
    () => null,
  );
}

export function switchLanguage() {
  chinese = !chinese;
  keep("language", chinese ? "zh" : "en");
  return loadWords();
}

export function switchScript() {
  script = script === "simplified" ? "traditional" : "simplified";
  keep("script", script);
  return loadWords();
}

/** A key's Chinese whatever the page's language, for text that is set in the user's font. */
export function inScript(key, wanted) {
  const text = (words[wanted] ?? WORDS)[key][1];
  return wanted === "traditional" ? text.replaceAll("“", "「").replaceAll("”", "」") : text;
}

export function t(key, values = {}) {
  const text = chinese ? inScript(key, script) : WORDS[key][0];
  return text.replace(/\{(\w+)(?:\|(.*?)\|(.*?))?\}/g, (_, name, one, many) =>
    one === undefined ? values[name] : values[name] === 1 ? one : many,
  );
}

export const listed = (items) => items.join(chinese ? "、" : ", ");

export const when = (moment) =>
  new Date(moment).toLocaleString(languageTag(), { dateStyle: "medium", timeStyle: "short" });

export function duration(seconds) {
  return seconds < 58
    ? t("seconds", { n: Math.max(5, Math.round(seconds / 5) * 5) })
    : t("minutes", { n: Math.round(seconds / 60) });
}

/** What to tell the user about a failure. A code that the page does not know gets the server's own sentence. */
export function explain({ code, message }) {
  return WORDS[`problem.${code}`] ? t(`problem.${code}`) : t("problem.other", { message });
}
