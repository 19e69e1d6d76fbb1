// What is to be written on paper, and the request that writes it.

import { request } from "./api.js";
import { state } from "./state.js";

export const MOST_TEXT = 100_000;

export const USUAL = {
  paper: "letter",
  page_size: "a4",
  ink: "blue-black",
  size: null,
  neatness: 0.5,
  vertical: false,
  indent: true,
  seed: 0,
};

const drafts = new Map(); // by hand: picked files last as long as the tab

/** {options, document, photo} for the open hand. `kept` are the text and options that the browser has kept. */
export function draftOf(kept) {
  const { id } = state.entry;
  if (!drafts.has(id)) drafts.set(id, { document: null, photo: null });
  return Object.assign(drafts.get(id), { options: { ...USUAL, ...kept } });
}

/** Resolves to {blob, pages, missing, missingCount, followed}. `wanted` has the format, and may have page and dpi. */
export async function writePages({ options, document, photo }, wanted) {
  const { text, ...rest } = options;
  const form = new FormData();
  for (const [name, value] of Object.entries({ ...rest, ...wanted, photo }))
    if (value !== null) form.append(name, value);
  // As a file, a text keeps its line ends and is not bound by the size of a form's field.
  form.append("document", document ?? new File([text], "text.txt"));
  let facts;
  const onHeaders = (header) => {
    facts = {
      pages: Number(header("Handfont-Pages")),
      missing: [...decodeURIComponent(header("Handfont-Missing") ?? "")],
      missingCount: Number(header("Handfont-Missing-Count")),
      followed: header("Handfont-Lines") === "followed",
    };
  };
  const blob = await request("POST", `jobs/${state.font.job.id}/writing`, { form, file: true, onHeaders });
  return { blob, ...facts };
}
