// What became of each file: its progress, then each page as read or with what to redo.

import { askHand } from "../core/api.js";
import { h, hanzi } from "../core/dom.js";
import { refresh } from "../core/hand.js";
import { explain, t, when } from "../core/language.js";
import { fetched, region, state, update } from "../core/state.js";
import { clearResults, earlierUploads, isUnfinished, retry, uploads } from "../core/uploads.js";
import { boxCharacters } from "./boxer.js";
import { button, characterButtons, folded, link } from "./controls.js";
import { icon } from "./icons.js";
import { showFreePage } from "./marked-photo.js";
import { showCharacter } from "./sample-card.js";

const MOST_WAITING = 10; // rows; a folder may hold thousands of pictures
const MOST_PROBLEMS = 50; // of one file
const MOST_CHIPS = 30;
const BOXABLE = ["not_a_character", "no_handwriting", "only_print", "streaked"];
const READ = { sheet: "upload.read", list: "upload.readList", page: "upload.readPage" };

const isSingle = (page) => !page.problem && page.kind === "picture";

function row(tone, name, text, ...more) {
  const symbol = { good: "check", bad: "warning" }[tone];
  return h(
    `li.result.${tone}`,
    h("span.sign", symbol && icon(symbol)),
    h("div", h("p.name", name), h("p", text), more),
  );
}

const nameOf = (upload, page) => page?.name || upload.name || when(upload.created_at);

/** Samples that an earlier decision kept out of the font, and the way to take them back. */
function leftOut(pages) {
  const byId = new Map([...state.samples, ...state.setAside].map((sample) => [sample.id, sample]));
  const all = pages
    .flatMap((page) => page.left_out)
    .filter(({ sample }) => byId.get(sample)?.chosen === false);
  const group = (key, entries, open) => {
    if (!entries.length) return null;
    const { entry } = state;
    const takeBack = async () => {
      for (const { sample } of entries)
        await askHand("PATCH", `/samples/${sample}`, { entry, json: { chosen: true } });
      await refresh();
    };
    const characters = [...new Set(entries.map(({ char }) => char))];
    return h(
      "div.left-out",
      folded(
        t(key, { n: entries.length }),
        open,
        characterButtons(characters.slice(0, MOST_CHIPS), showCharacter),
        h("div.actions", button(t("upload.takeBack", { n: entries.length }), takeBack)),
      ),
    );
  };
  const isOlder = ({ reason }) => reason === "worse" || reason === "replaced";
  return [
    group(
      "upload.decided",
      all.filter((entry) => !isOlder(entry)),
      true,
    ),
    group("upload.otherPhoto", all.filter(isOlder), false),
  ];
}

function problemRow(page, upload) {
  const { file, pages } = upload;
  const boxable =
    pages.length === 1 && BOXABLE.includes(page.problem.code) && file?.type.startsWith("image/");
  const sheet = page.page !== null && t(page.kind === "list" ? "listPage" : "page", { n: page.page });
  return row(
    "bad",
    [sheet && `${sheet} · `, nameOf(upload, page)],
    explain(page.problem),
    boxable && button(t("box.offer"), () => boxCharacters(file), "plain", "box"),
  );
}

function pageRow(page, upload) {
  const doubtful = [...new Set(page.doubtful.map(({ char }) => char))].filter((char) =>
    state.hand.doubtful.includes(char),
  );
  const isKept = page.id && state.samples.some((sample) => sample.page === page.id);
  return row(
    "good",
    nameOf(upload, page),
    t(READ[page.kind], { page: page.page, n: page.read.length, seen: page.seen }),
    page.empty.length > 0 && h("p.hint", t("upload.empty", { n: page.empty.length })),
    page.replaced.length > 0 && h("p.hint", t("upload.replaced", { n: page.replaced.length })),
    doubtful.length > 0 &&
      h("p.hint", t("upload.doubtful", { n: doubtful.length }), hanzi("span", doubtful.join(" "))),
    h(
      "div.actions",
      isKept && button(t("free.see"), () => showFreePage(page.id)),
      doubtful.length > 0 && link("#/review", t("upload.check")),
    ),
    leftOut([page]),
  );
}

function finishedRows(upload) {
  if (upload.stage === "failed") {
    return row(
      "bad",
      upload.name,
      explain(upload.error),
      button(t("retry"), () => retry(upload)),
    );
  }
  const problems = upload.pages.filter((page) => page.problem);
  const unshown = problems.length - MOST_PROBLEMS;
  return [
    problems.slice(0, MOST_PROBLEMS).map((page) => problemRow(page, upload)),
    upload.pages.filter((page) => !page.problem && !isSingle(page)).map((page) => pageRow(page, upload)),
    unshown > 0 && row("bad", nameOf(upload), t("upload.moreProblems", { n: unshown })),
  ];
}

function finished(done) {
  const singles = done.flatMap((upload) => upload.pages.filter(isSingle));
  const doubted = singles.filter((page) =>
    page.doubtful.some(({ char }) => state.hand.doubtful.includes(char)),
  ).length;
  return [
    singles.length > 0 &&
      row(
        "good",
        t("upload.singles"),
        t("upload.singlesRead", { n: singles.length }),
        doubted > 0 && link("#/review", t("upload.checkSome", { n: doubted })),
        leftOut(singles),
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
      .map(({ name, stage, sent }) => ({ name, stage, percent: Math.round(sent * 100) }));
  let clearings = 0;
  // Once this tab has sent something it knows the latest results itself, and does not ask after each file.
  const earlier = fetched(
    signal,
    () => [clearings, uploads().length > 0 || state.hand.revision],
    earlierUploads,
  );
  function ended() {
    const here = uploads()
      .filter((upload) => !isUnfinished(upload))
      .reverse();
    const ids = new Set(uploads().map(({ id }) => id));
    return [...here, ...(earlier() ?? []).filter(({ id }) => !ids.has(id))];
  }
  async function clear() {
    await clearResults();
    clearings += 1;
    update();
  }
  const results = region(
    "ul.results",
    signal,
    () => [ended().map(({ key }) => key), state.hand.revision],
    ([keys]) => [
      finished(ended()),
      keys.length > 0 && h("li.clearing", button(t("upload.clear"), clear, "quiet")),
    ],
  );
  results.setAttribute("aria-live", "polite");
  return [region("ul.results", signal, underWay, unfinished), results];
}
