// The page's words, in the browser's language unless the user has chosen the other.

import building from "../words/building.js";
import collecting from "../words/collecting.js";
import common from "../words/common.js";
import problems from "../words/problems.js";
import start from "../words/start.js";
import take from "../words/take.js";
import { keep, load } from "./storage.js";

/** Each key has [English, Chinese]. `{n}` is a value, and `{n|page|pages}` a word that agrees with it. */
export const WORDS = { ...common, ...start, ...collecting, ...building, ...take, ...problems };

const preferred = navigator.languages
  .map((tag) => tag.slice(0, 2))
  .find((code) => ["zh", "en"].includes(code));
let chinese = (load("language") ?? preferred) === "zh";

export const languageTag = () => (chinese ? "zh-CN" : "en");

export function switchLanguage() {
  chinese = !chinese;
  keep("language", chinese ? "zh" : "en");
}

export function t(key, values = {}) {
  return WORDS[key][Number(chinese)].replace(/\{(\w+)(?:\|(.*?)\|(.*?))?\}/g, (_, name, one, many) =>
    one === undefined ? values[name] : values[name] === 1 ? one : many,
  );
}

export const listed = (items) => items.join(chinese ? "、" : ", ");

export function duration(seconds) {
  return seconds < 58
    ? t("seconds", { n: Math.max(5, Math.round(seconds / 5) * 5) })
    : t("minutes", { n: Math.round(seconds / 60) });
}

/** What to tell the user about a failure. A code that the page does not know gets the server's own sentence. */
export function explain({ code, message }) {
  return WORDS[`problem.${code}`] ? t(`problem.${code}`) : t("problem.other", { message });
}
