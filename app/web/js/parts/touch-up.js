// The glyph in its square, and the sliders that move, scale and thicken it.

import { clamp, fill, h } from "../core/dom.js";
import { t } from "../core/language.js";
import { slider } from "./controls.js";
import { outline } from "./outlines.js";

// As in foundry/core/choices.py.
const MOVE = { min: -200, max: 200, step: 5 };
const TIMES = { min: 0.6, max: 1.4, step: 0.02 };
const RANGES = { x: MOVE, y: MOVE, scale: TIMES, weight: TIMES };
const USUAL_PEN = 45; // font units; only for the glimpse before the server's outline comes

const percent = (share) => `${Math.round(share * 100)}%`;
const signed = (units) => `${units > 0 ? "+" : ""}${units / 10}%`;

/** `save(touch)` follows each drag or slide. `show({glyph, touch})` brings both parts up to date. */
export function touchUp(save) {
  let saved, touch, grip;
  const stage = h("div.glyph-stage");

  function glimpse() {
    const { style } = stage.querySelector("path");
    const bolder = USUAL_PEN * (touch.weight - saved.weight);
    style.translate = `${touch.x - saved.x}px ${saved.y - touch.y}px`;
    style.scale = touch.scale / saved.scale;
    style.stroke = bolder > 0 ? "currentcolor" : "var(--leaf)";
    style.strokeWidth = Math.abs(bolder);
  }
  function set(changes) {
    Object.assign(touch, changes);
    for (const [name, label] of Object.entries(sliders)) label.set(touch[name]);
    glimpse();
  }
  const sliders = Object.fromEntries(
    Object.entries(RANGES).map(([name, range]) => {
      const onSlide = (value) => touch && touch[name] !== value && set({ [name]: value });
      const label = slider(t(`touch.${name}`), range, onSlide, range === MOVE ? signed : percent);
      const input = label.querySelector("input");
      input.addEventListener("change", () => save({ ...touch }));
      label.set = (value) => {
        input.value = value;
        input.dispatchEvent(new Event("input"));
      };
      return [name, label];
    }),
  );

  stage.addEventListener("pointerdown", (event) => {
    if (!touch) return;
    stage.setPointerCapture(event.pointerId);
    grip = { ...touch, left: event.clientX, top: event.clientY, em: stage.querySelector("svg").clientWidth };
  });
  stage.addEventListener("pointermove", ({ clientX, clientY }) => {
    if (!grip) return;
    const moved = (from, pixels) =>
      clamp(from + MOVE.step * Math.round((pixels / grip.em) * (1000 / MOVE.step)), MOVE.min, MOVE.max);
    set({ x: moved(grip.x, clientX - grip.left), y: moved(grip.y, grip.top - clientY) });
  });
  stage.addEventListener("lostpointercapture", () => {
    if (touch.x !== grip.x || touch.y !== grip.y) save({ ...touch });
    grip = null;
  });

  function show(choice) {
    fill(stage, outline(choice.glyph.forms[0]));
    [saved, touch] = [choice.touch, {}];
    set(saved);
  }
  return { stage, sliders: h("div.touch-sliders", Object.values(sliders)), show };
}
