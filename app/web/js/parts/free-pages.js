// The pages of ordinary handwriting that a hand's samples came from, and a notice of any in someone else's hand.

import { askHand } from "../core/api.js";
import { h } from "../core/dom.js";
import { note, setNote } from "../core/keyring.js";
import { t } from "../core/language.js";
import { fetched, region, state, update } from "../core/state.js";
import { fileNameOf } from "../core/uploads.js";
import { button } from "./controls.js";
import { leavePageOut, showFreePage } from "./marked-photo.js";
import { callout } from "./messages.js";

async function readPages() {
  if (!state.samples.some((sample) => sample.page)) return [];
  return (await askHand("GET", "/pages")).pages.filter((page) => page.samples > 0);
}

/** Returns a getter of the hand's free pages, with names, which stays fresh until `signal` aborts. */
export function followPages(signal) {
  const pages = fetched(signal, () => state.hand?.revision, readPages);
  return () => {
    const all = (state.entry && pages()) ?? [];
    const names = all.map(({ id }) => fileNameOf(id));
    // A phone's camera may call every photo image.jpg.
    const tells = (name) => name && names.indexOf(name) === names.lastIndexOf(name);
    return all.map((page, at) => ({
      ...page,
      name: tells(names[at]) ? names[at] : t("free.numbered", { n: at + 1 }),
    }));
  };
}

export function strangerNotices(signal, pages = followPages(signal)) {
  const owned = () => note("ownPages") ?? [];
  const own = ({ id }) => {
    setNote("ownPages", [...owned(), id]);
    update();
  };
  const notice = (page) =>
    callout("bad", t("free.stranger", page), [
      button(t("free.leaveOut"), () => leavePageOut(page.id), "danger"),
      button(t("free.see"), () => showFreePage(page.id)),
      button(t("free.same"), () => own(page), "quiet"),
    ]);
  const strangers = () => pages().filter((page) => page.other_hand && !owned().includes(page.id));
  return region("div.stack.strangers", signal, strangers, (found) => found.map(notice));
}

export function pageList(signal, pages) {
  const row = (page) =>
    h(
      "li",
      button(page.name, () => showFreePage(page.id), "quiet"),
      h("span.hint", t("free.count", { n: page.samples })),
    );
  return region(
    "div.stack",
    signal,
    pages,
    (found) => found.length > 0 && [h("h2", t("free.title")), h("ul.free-pages", found.map(row))],
  );
}
