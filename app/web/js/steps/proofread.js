// The Try step's other view: a screenful of made characters at a time, least sure first, to pass or flag.

import { h, hanzi, hanziTag, inked } from "../core/dom.js";
import { followChoices, isMade, judge, prepareMakings } from "../core/glyphs.js";
import { rebuild } from "../core/jobs.js";
import { note, setNote } from "../core/keyring.js";
import { t } from "../core/language.js";
import { region, state, update } from "../core/state.js";
import { changes } from "../parts/changes.js";
import { button, characterButtons, choice, field, folded, link } from "../parts/controls.js";
import { mendGlyph } from "../parts/glyph-dialog.js";
import { callout, heading, waiting } from "../parts/messages.js";
import { freshness } from "../parts/with-font.js";

const MOST_TEXT = 10_000;
const MOST_CHIPS = 200;

/** The step that each address comes from, and how that step keeps its text. */
export const SOURCES = {
  proof: { step: "try", read: () => note("text"), write: (text) => setNote("text", text) },
  letter: {
    step: "letter",
    read: () => note("letter")?.text,
    write: (text) => setNote("letter", { ...note("letter"), text }),
  },
};

const screenful = () => (innerWidth < 600 ? 16 : 40); // tiles; a character made twice takes two

/** How many different makings of it the font has. Writing it that often shows them all. */
const makingsIn = (char) => Math.max(1, state.font.report.lineage.loans[char].filter(Boolean).length);

function nextScreen(characters) {
  let room = screenful();
  return characters.filter((char) => (room -= makingsIn(char)) >= 0);
}

function grid(characters, flags, done) {
  const { job } = state.font;
  const label = h("span");
  const say = () => {
    const flagged = characters.filter((char) => flags.has(char)).length;
    label.textContent = t(flagged ? "proof.passRest" : "proof.passAll", { n: characters.length - flagged });
  };
  const tile = (char) => {
    const flip = ({ currentTarget }) => {
      if (!flags.delete(char)) flags.add(char);
      currentTarget.setAttribute("aria-pressed", flags.has(char));
      say();
    };
    return h(
      `button.proof-tile.in-hand.times-${makingsIn(char)}`,
      { type: "button", value: char, "aria-label": char, "aria-pressed": flags.has(char), onclick: flip },
      char.repeat(makingsIn(char)),
    );
  };
  async function pass() {
    const those = (flagged) => characters.filter((char) => flags.has(char) === flagged).join("");
    await judge({ passed: those(false), flagged: those(true) }, job);
    done(characters);
  }
  say();
  return {
    tiles: hanzi("div.proof-tiles", characters.map(tile)),
    pass: button(label, pass, "primary", "check"),
  };
}

function judged(signal, choices) {
  const having = (...verdicts) =>
    [...(choices()?.values() ?? [])]
      .filter(({ verdict }) => verdicts.includes(verdict))
      .map(({ char }) => char);
  const chips = (characters) => {
    const element = characterButtons(characters.slice(0, MOST_CHIPS), mendGlyph);
    element.classList.add("in-hand");
    return element;
  };
  const facts = () => [having("flagged"), having("passed", "picked")];
  return region("div.stack.judged", signal, facts, ([flagged, kept]) => [
    flagged.length > 0 && [
      h("h2", t("proof.flagged", { n: flagged.length })),
      h("p.hint", t("proof.flaggedText")),
      chips(flagged),
    ],
    kept.length > 0 && folded(t("proof.kept", { n: kept.length }), false, chips(kept)),
  ]);
}

export function proofread(signal, origin) {
  const top = h(
    "div.spread",
    heading(t("proof.title"), t("proof.lead")),
    h("div.actions", link(`#/${origin.step}`, t(`proof.back.${origin.step}`))),
  );
  if (!state.font.report.lineage)
    return [top, callout("plain", t("problem.font_too_old"), button(t("rebuild"), rebuild, "primary"))];
  prepareMakings();
  const choices = followChoices(signal);
  const flags = new Set();
  let sent = { choices: null, characters: [] }; // judged, but not yet in the server's list
  let last = [];

  const written = origin.read() ?? "";
  const input = h("textarea", { lang: hanziTag(), rows: 3, maxlength: MOST_TEXT }, written);
  const own = field(t("proof.text"), input);
  const setSource = (source) => {
    own.hidden = source !== "text";
    update();
  };
  input.addEventListener("input", () => {
    origin.write(input.value);
    update();
  });
  const sources = ["text", "commonest"].map((source) => [source, t(`proof.of.${source}`)]);
  own.hidden = !written;

  function waitingCharacters() {
    const { commonest, characters } = state.font.report;
    const isOpen = (char) => {
      const { verdict, pending } = choices().get(char) ?? {};
      return !verdict && !pending && !(sent.choices === choices() && sent.characters.includes(char));
    };
    return (own.hidden ? [...commonest] : inked(input.value).filter(isMade))
      .filter(isOpen)
      .sort((one, other) => characters[one].confidence - characters[other].confidence);
  }
  function done(characters) {
    for (const char of characters) flags.delete(char);
    [sent, last] = [{ choices: choices(), characters }, characters];
    update();
    sheet.scrollIntoView({ block: "nearest" });
  }
  async function undo() {
    await judge({ cleared: last.join("") });
    last = [];
    update();
  }
  const facts = () => choices() && [waitingCharacters().join(""), last.length, state.font.job.id];
  const sheet = region("div.proof-sheet", signal, facts, (now) => {
    if (!now) return waiting(t("loading"));
    const all = [...now[0]];
    const back = last.length > 0 && button(t("proof.undo"), undo, "quiet", "undo");
    if (!all.length) return callout("good", t("proof.none"), back);
    const { tiles, pass } = grid(nextScreen(all), flags, done);
    // The button comes first for the keyboard, which then stays on it from screen to screen.
    return [h("div.actions", pass, h("span.hint", t("proof.left", { n: all.length })), back), tiles];
  });
  return [
    top,
    freshness(signal),
    changes(signal),
    h(
      "div.stack.proofreading",
      choice(t("proof.of"), sources, written ? "text" : "commonest", setSource),
      own,
      sheet,
      judged(signal, choices),
    ),
  ];
}
