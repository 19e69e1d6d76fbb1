// A free page's photo with what was taken from it marked. A tap corrects a label or drops a character.

import { h, hanzi } from "../core/dom.js";
import { changeSample, editHand } from "../core/hand.js";
import { t } from "../core/language.js";
import { forgetPhotos, photoOf } from "../core/photos.js";
import { samplePicture } from "../core/pictures.js";
import { region, state, watch } from "../core/state.js";
import { fileNameOf } from "../core/uploads.js";
import { boxCharacters } from "./boxer.js";
import { button } from "./controls.js";
import { confirmFirst, openDialog } from "./dialog.js";
import { relabelling, removeSample } from "./sample-card.js";
import { decodedImage, zoomable } from "./zoom.js";

const LABEL = 0.42; // of the usual character's width; more reads better, and hides more of the ink
const TAP_PIXELS = 42; // the photo opens zoomed until the usual character is this wide
const WINDOW_PIXELS = 840; // the widest that the dialog shows it

/** Where a quadrilateral starts along an axis, and its length. */
function extent(quad, axis) {
  const places = quad.map((corner) => corner[axis]);
  return [Math.min(...places), Math.max(...places) - Math.min(...places)];
}

const samplesOn = (pageId) => state.samples.filter((sample) => sample.page === pageId);

/** `then()` follows its going. */
export function leavePageOut(pageId, then) {
  const { entry } = state;
  const text = t("free.leaveOutText", { n: samplesOn(pageId).length });
  confirmFirst(t("free.leaveOutTitle"), text, t("free.leaveOut"), async () => {
    await editHand("DELETE", `/pages/${pageId}`);
    await forgetPhotos(entry, pageId);
    then?.();
  });
}

function correct(sample) {
  const { id, char, usable, doubt } = sample;
  openDialog(t("free.readAs", { char }), ({ close }) => [
    h("div.close-up", samplePicture(sample)),
    !usable && h("p.hint", t("free.doubted", { why: t(`doubt.${doubt}`) })),
    h(
      "div.actions",
      button(
        t("sample.confirm"),
        () => (usable ? close() : changeSample(id, { confirmed: true }).then(close)),
        "primary",
      ),
      button(t("free.drop"), () => removeSample(sample).then(close), "danger"),
    ),
    relabelling(sample, close),
  ]);
}

/** A button over each place in `marks` that follows its sample's label, and goes when the sample does. */
function markButtons(signal, marks) {
  let samples = new Map();
  const buttons = marks.map(({ sample: id, quad }) => {
    const element = h(
      "button.mark",
      { type: "button", onclick: () => correct(samples.get(id)) },
      hanzi("span"),
    );
    const [[left, width], [top, height]] = [extent(quad, 0), extent(quad, 1)];
    for (const [name, share] of Object.entries({ left, top, width, height }))
      element.style[name] = `${share * 100}%`;
    return [id, element];
  });
  let shown;
  watch(signal, () => {
    if (shown === (shown = state.samples)) return;
    samples = new Map(state.samples.map((sample) => [sample.id, sample]));
    for (const [id, element] of buttons) {
      const sample = samples.get(id);
      element.hidden = !sample;
      element.firstChild.textContent = sample?.char ?? "";
      element.classList.toggle("doubtful", !sample?.usable);
    }
  });
  return buttons.map(([, element]) => element);
}

function markedPhoto(signal, image, marks) {
  signal.addEventListener("abort", image.release);
  const widths = marks.map(({ quad }) => extent(quad, 0)[1]).sort((a, b) => a - b);
  const usual = widths[widths.length >> 1] ?? 1;
  const stage = h("div.stage.marked-photo", image, markButtons(signal, marks));
  stage.style.setProperty("--label", `${LABEL * usual * 100}cqw`);
  const { viewport, zoomer } = zoomable(stage, TAP_PIXELS / (usual * Math.min(innerWidth, WINDOW_PIXELS)));
  requestAnimationFrame(() =>
    stage.querySelector(".mark:not([hidden])")?.scrollIntoView({ inline: "center", block: "nearest" }),
  );
  return [h("p.hint", t("free.how")), h("div.box-tools", zoomer), viewport];
}

/** Without the photo, the samples themselves. */
function tiles(signal, pageId) {
  const tile = (sample) =>
    h(
      `button.tile.${sample.usable ? "usable" : "doubtful"}`,
      { type: "button", onclick: () => correct(sample) },
      samplePicture(sample),
      hanzi("span", sample.char),
    );
  return [
    h("p.hint", t("free.noPhoto")),
    region(
      "div.grid",
      signal,
      () => samplesOn(pageId),
      (samples) => samples.map(tile),
    ),
  ];
}

export async function showFreePage(pageId) {
  const photo = await photoOf(state.entry, pageId);
  const image = photo && (await decodedImage(photo.file, t("free.photo")));
  const draw = ({ close, signal }) => [
    image ? markedPhoto(signal, image, photo.marks) : tiles(signal, pageId),
    h(
      "div.actions",
      image && button(t("free.boxMore"), () => boxCharacters(photo.file), "plain", "box"),
      button(t("free.leaveOut"), () => leavePageOut(pageId, close), "quiet"),
    ),
  ];
  openDialog(fileNameOf(pageId) ?? t("free.taken"), draw, "wide");
}
