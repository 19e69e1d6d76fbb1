// All that can be done to one glyph: pick another, touch it up, keep it, shun a part of it, or write it.

import { fill, h, hanzi } from "../core/dom.js";
import {
  changeGlyph,
  countBorrowers,
  followChoices,
  isMade,
  judge,
  readGlyph,
  readMakings,
  undoGlyph,
} from "../core/glyphs.js";
import { explain, t } from "../core/language.js";
import { region, update } from "../core/state.js";
import { button, folded } from "./controls.js";
import { openDialog } from "./dialog.js";
import { callout, toast, waiting } from "./messages.js";
import { lentStrokes, outline } from "./outlines.js";
import { showCharacter } from "./sample-card.js";
import { touchUp } from "./touch-up.js";
import { writeNow } from "./writer.js";

const PAGES = 10; // as in app/routes/glyphs.py
const MOST_FORMS = 3; // that are shown beside the main one

const same = (one, other) => JSON.stringify(one) === JSON.stringify(other);
const distinct = (things) => [...new Map(things.map((each) => [JSON.stringify(each), each])).values()];
const donorsOf = ({ parts }) => [...new Set(parts.map(({ char }) => char))].join("");
const isTouched = ({ x, y, scale, weight }) => Boolean(x || y) || scale !== 1 || weight !== 1;

function makingsOf(char, signal, current, pick) {
  let offered = null;
  let failure = null;
  let page = 0;
  let asked = 0;
  async function load(wanted) {
    const turn = ++asked;
    [offered, failure, page] = [null, null, wanted];
    update();
    const answer = await readMakings(char, page).catch((error) => ({ error }));
    if (turn !== asked) return;
    [offered, failure] = [answer.makings, answer.error];
    update();
  }
  const tile = (making, at) => {
    const [form] = making.forms;
    const from = donorsOf(form) ? t("mend.from", { chars: donorsOf(form) }) : t("mend.drawn");
    const picked = current()?.verdict === "picked" && same(current().glyph.forms[0].parts, form.parts);
    return h(
      "button.making",
      {
        type: "button",
        "aria-label": `${t("mend.making", { n: 6 * page + at + 1 })}, ${from}`,
        "aria-pressed": picked && (form.parts.length > 0 || same(current().glyph.forms[0], form)),
        onclick: () => pick(making),
      },
      outline(form),
      hanzi("span.hint", from),
    );
  };
  const facts = () => [
    asked,
    Boolean(offered),
    Boolean(failure),
    current()?.verdict,
    current()?.glyph.forms[0],
  ];
  const tiles = region("div.makings", signal, facts, () => {
    if (failure)
      return callout(
        "bad",
        explain(failure),
        button(t("retry"), () => load(page)),
      );
    return offered?.map(tile) ?? waiting(t("mend.preparing"));
  });
  const more = button(t("mend.more"), () => load((page + 1) % PAGES), "quiet");
  load(0);
  return { element: h("section", h("div.section-head", h("h3", t("mend.pick")), more), tiles), load };
}

/** The parts that a made glyph borrows, or those of a written one that are shunned. */
function partsOf(char, signal, current, onShun) {
  const choices = followChoices(signal);
  const shunnedOf = (donor) => choices()?.get(donor)?.shunned ?? [];
  const parts = () =>
    isMade(char)
      ? distinct(current().glyph.forms.flatMap((form) => form.parts))
      : shunnedOf(char).map((strokes) => ({ char, strokes }));
  function card(part) {
    const overlaps = (strokes) => strokes.some((stroke) => part.strokes.includes(stroke));
    const shunned = shunnedOf(part.char);
    const isShunned = shunned.some(overlaps);
    async function toggle() {
      const next = isShunned ? shunned.filter((each) => !overlaps(each)) : [...shunned, part.strokes];
      await changeGlyph(part.char, { shunned: next });
      if (!isShunned) toast(t("mend.shunnedText", { n: countBorrowers(part) }));
      onShun();
    }
    return h(
      `div.part${isShunned ? ".shunned" : ""}`,
      { role: "group", "aria-label": t("mend.from", { chars: part.char }) },
      hanzi("span.in-hand", part.char),
      lentStrokes(current().donors[part.char] ?? [], part.strokes),
      button(t(isShunned ? "mend.unshun" : "mend.shun"), toggle, "quiet"),
    );
  }
  const facts = () => choices() && current() && parts().map((part) => [part, shunnedOf(part.char)]);
  return region("section", signal, facts, (known) => {
    if (!known?.length) return null;
    const title = h("div.section-head", h("h3", t(isMade(char) ? "mend.parts" : "mend.shunned")));
    return [title, h("div.parts", parts().map(card))];
  });
}

function standing({ verdict, touch, pending, glyph }) {
  const what = verdict ?? (isTouched(touch) ? "touched" : glyph.origin === "written" ? "written" : "made");
  return [t(`mend.is.${what}`), pending && [" ", t("mend.pending")]];
}

export function mendGlyph(char) {
  openDialog(t("mend.title", { char }), ({ close, signal }) => contents(char, close, signal), "wide");
}

function contents(char, close, signal) {
  let current = null;
  let queue = Promise.resolve();
  let waitingSteps = 0;
  /** Changes go one at a time and in order, and only the last one's answer is shown. */
  function step(ask) {
    waitingSteps += 1;
    queue = queue.then(async () => {
      current = await ask().catch((error) => {
        toast(explain(error), "bad");
        return current;
      });
      if ((waitingSteps -= 1) > 0 || !current) return;
      touch.show(current);
      update();
    });
    return queue;
  }
  const touch = touchUp((touch) => step(() => changeGlyph(char, { touch })));
  const pick = (making) => step(() => changeGlyph(char, { pick: making }));
  const verdict = (name) => () => step(() => judge({ [name]: char }).then(() => readGlyph(char)));
  const makings = isMade(char) && makingsOf(char, signal, () => current, pick);
  step(() => readGlyph(char));

  const facts = () =>
    current && [current.verdict, current.touch, current.pending, current.can_undo, current.glyph];
  const about = region("div.about", signal, facts, (known) => {
    if (!known) return waiting(t("loading"));
    const passed = current.verdict === "passed";
    const [, ...others] = current.glyph.forms;
    return [
      others.length > 0 &&
        h("div.forms", h("span.hint", t("mend.forms")), others.slice(0, MOST_FORMS).map(outline)),
      h("p", { role: "status" }, standing(current)),
      h(
        "div.actions",
        current.verdict !== "picked" &&
          button(t(passed ? "mend.release" : "mend.keep"), verdict(passed ? "cleared" : "passed")),
        current.can_undo && button(t("mend.undo"), () => step(() => undoGlyph(char)), "quiet", "undo"),
      ),
    ];
  });
  const write = () => {
    close();
    writeNow([char], { keeps: true });
  };
  return h(
    "div.mending",
    h("div.subject", touch.stage, about),
    h(
      "div.ways",
      makings?.element,
      folded(t("mend.touch"), !makings, touch.sliders),
      partsOf(
        char,
        signal,
        () => current,
        () => makings && makings.load(0),
      ),
      h(
        "div.actions",
        button(t("mend.done"), () => queue.then(close), "primary"),
        button(t("mend.write"), write, "plain", "pen"),
        !makings && button(t("mend.samples"), () => showCharacter(char)),
      ),
    ),
  );
}
