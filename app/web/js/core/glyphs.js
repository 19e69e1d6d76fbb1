// The user's choices about single glyphs of the current font.

import { askHand, codeOf } from "./api.js";
import { editHand } from "./hand.js";
import { fetched, state } from "./state.js";

const MOST_PREVIEWS = 40;

const path = (char) => `/glyphs/${codeOf(char)}`;
const version = () => [state.hand.revision, state.hand.font?.job];

export const readGlyph = (char) => askHand("GET", path(char));
export const changeGlyph = (char, json) => editHand("PATCH", path(char), { json });
export const undoGlyph = (char) => editHand("POST", `${path(char)}/undo`);
export const readMakings = (char, page = 0) =>
  askHand("GET", `${path(char)}/makings?page=${page}`, { slow: true });

/** `verdicts` has strings of characters: {passed, flagged, cleared}. */
export const judge = (verdicts, job = state.font.job) =>
  editHand("POST", "/verdicts", { json: { ...verdicts, job: job.id } });

/** Fonts of release 0.3.0 cannot be mended, and signs cannot. */
export const isMendable = (char) => Object.hasOwn(state.font.report.lineage?.loans ?? {}, char);

export const isMade = (char) => isMendable(char) && state.font.report.characters[char].origin !== "written";

/** A getter of the choices by character, or of null until they have come. */
export const followChoices = (signal) =>
  fetched(signal, version, async () => {
    const { glyphs } = await askHand("GET", "/glyphs");
    return new Map(glyphs.map((choice) => [choice.char, choice]));
  });

/** A getter of the glyphs, by character, that the next build will put in place of the font's. */
export function followPreviews(signal, text) {
  const wanted = () => state.hand.font.mended.filter((char) => text().includes(char)).slice(0, MOST_PREVIEWS);
  return fetched(
    signal,
    () => wanted().length && [version(), wanted()],
    async () => new Map((await Promise.all(wanted().map(readGlyph))).map(({ char, glyph }) => [char, glyph])),
  );
}

/** How many characters have any of these strokes. A loan is a donor and a bit for each stroke, in hexadecimal. */
export function countBorrowers({ char, strokes }) {
  const bits = strokes.reduce((sum, stroke) => sum | (1n << BigInt(stroke)), 0n);
  const has = (loan) => loan.startsWith(char) && BigInt(`0x${loan.slice(char.length)}`) & bits;
  return Object.entries(state.font.report.lineage.loans).filter(
    ([borrower, forms]) => borrower !== char && forms.join(" ").split(" ").some(has),
  ).length;
}

let prepared = null;

/** The server's first answers about a font take some seconds, so they are asked for before the first tap. */
export function prepareMakings() {
  const [char] = state.font.report.commonest ?? "";
  if (!char || prepared === (prepared = state.font.job.id)) return;
  Promise.all([readGlyph(char), readMakings(char)]).catch(() => (prepared = null));
}
