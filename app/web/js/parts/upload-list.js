// What became of each file: its progress, then each page as read or with what to redo.

import { h, hanzi } from "../core/dom.js";
import { explain, t } from "../core/language.js";
import { region } from "../core/state.js";
import { isUnfinished, retry, uploads } from "../core/uploads.js";
import { boxCharacters } from "./boxer.js";
import { button, link } from "./controls.js";
import { icon } from "./icons.js";

const MOST_WAITING = 10; // rows; a folder may hold thousands of pictures
const MOST_PROBLEMS = 50; // of one file
const BOXABLE = ["not_a_sheet", "not_a_character"];

const isSingle = (page) => !page.problem && page.page === null;

function row(tone, name, text, ...more) {
  const symbol = { good: "check", bad: "warning" }[tone];
  return h(
    `li.result.${tone}`,
    h("span.sign", symbol && icon(symbol)),
    h("div", h("p.name", name), h("p", text), more),
  );
}

function pageRow(page, { file, pages }) {
  if (page.problem) {
    const boxable =
      pages.length === 1 && BOXABLE.includes(page.problem.code) && file.type.startsWith("image/");
    const name = page.page === null ? page.name : `${t("page", { n: page.page })} · ${page.name}`;
    return row(
      "bad",
      name,
      explain(page.problem),
      boxable && button(t("box.offer"), () => boxCharacters(file), "plain", "box"),
    );
  }
  const doubtful = page.doubtful.map(({ char }) => char);
  return row(
    "good",
    page.name,
    t("upload.read", { page: page.page, n: page.read.length }),
    page.empty.length > 0 && h("p.hint", t("upload.empty", { n: page.empty.length })),
    doubtful.length > 0 &&
      h("p.hint", t("upload.doubtful", { n: doubtful.length }), hanzi("span", doubtful.join(" "))),
    doubtful.length > 0 && link("#/review", t("upload.check")),
  );
}

function finishedRows(upload) {
  if (upload.stage === "failed") {
    return row(
      "bad",
      upload.file.name,
      explain(upload.error),
      button(t("retry"), () => retry(upload)),
    );
  }
  const problems = upload.pages.filter((page) => page.problem);
  const sheets = upload.pages.filter((page) => !page.problem && !isSingle(page));
  const unshown = problems.length - MOST_PROBLEMS;
  return [
    [...problems.slice(0, MOST_PROBLEMS), ...sheets].map((page) => pageRow(page, upload)),
    unshown > 0 && row("bad", upload.file.name, t("upload.moreProblems", { n: unshown })),
  ];
}

function finished() {
  const done = uploads()
    .filter((upload) => !isUnfinished(upload))
    .reverse();
  const singles = done.flatMap((upload) => upload.pages.filter(isSingle));
  const doubted = singles.filter((page) => page.doubtful.length).length;
  return [
    singles.length > 0 &&
      row(
        "good",
        t("upload.singles"),
        t("upload.singlesRead", { n: singles.length }),
        doubted > 0 && link("#/review", t("upload.checkSome", { n: doubted })),
      ),
    done.map(finishedRows),
  ];
}

function unfinished(list) {
  const rows = list.slice(0, MOST_WAITING).map(({ name, stage, percent }) => {
    const bar = h("progress", { max: 100, value: stage === "reading" ? null : percent, "aria-label": name });
    return row("busy", name, t(`upload.${stage}`, { percent }), bar);
  });
  return [
    rows,
    list.length > MOST_WAITING && h("li.hint", t("upload.moreWaiting", { n: list.length - MOST_WAITING })),
  ];
}

export function uploadList(signal) {
  const underWay = () =>
    uploads()
      .filter(isUnfinished)
      .map(({ file, stage, sent }) => ({ name: file.name, stage, percent: Math.round(sent * 100) }));
  const ended = () =>
    uploads()
      .filter((upload) => !isUnfinished(upload))
      .map(({ key }) => key);
  const results = region("ul.results", signal, ended, finished);
  results.setAttribute("aria-live", "polite");
  return [region("ul.results", signal, underWay, unfinished), results];
}
