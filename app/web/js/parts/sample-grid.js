// A grid of samples that stays smooth at any length: only the rows near the screen have tiles.
// It is one stop for the Tab key; the arrow keys move within it.

import { clamp, h, hanzi } from "../core/dom.js";
import { samplePicture } from "../core/pictures.js";
import { showCharacter } from "./sample-card.js";

const NEAR_PIXELS = 500; // more hides a slow network better, and costs more for each frame
const ROWS_AT_ONCE = 3; // tiles come and go in such bands, so that most frames change nothing

export function sampleTile(sample) {
  const attributes = { type: "button", onclick: () => showCharacter(sample.char) };
  return h("button.tile", attributes, samplePicture(sample), hanzi("span", sample.char));
}

/** Returns the element, and `show(samples)` to set what it holds. */
export function sampleGrid(signal, label) {
  const element = h("div.grid", { role: "group", "aria-label": label });
  let samples = [];
  let tiles = new Map(); // by the sample's id
  let stop = 0; // the place of the Tab stop, which always has a tile
  let columns = 1;
  let pitch = 0;
  let band = null;

  function measure() {
    if (!element.offsetWidth) return;
    const { gridTemplateColumns, rowGap } = getComputedStyle(element);
    const [side, gap] = [gridTemplateColumns, rowGap].map(parseFloat);
    columns = gridTemplateColumns.split(" ").filter(parseFloat).length;
    pitch = side + gap;
    element.style.gridAutoRows = `${side}px`;
    element.style.height = `${Math.ceil(samples.length / columns) * pitch}px`;
    band = null;
    followScroll();
  }

  function followScroll() {
    if (!pitch) return;
    const { top } = element.getBoundingClientRect();
    const place = (y) => Math.max(0, Math.round((y - top) / pitch / ROWS_AT_ONCE)) * ROWS_AT_ONCE * columns;
    const [first, end] = [place(-NEAR_PIXELS), place(innerHeight + NEAR_PIXELS)];
    if (band?.first === first && band.end === end) return;
    band = { first, end };
    lay();
  }

  function lay() {
    const earlier = tiles;
    tiles = new Map();
    for (const [place, sample] of samples.entries()) {
      if (place !== stop && (place < band.first || place >= band.end)) continue;
      const tile = earlier.get(sample.id) ?? sampleTile(sample);
      tile.style.gridArea = `${Math.floor(place / columns) + 1} / ${(place % columns) + 1}`;
      tile.tabIndex = place === stop ? 0 : -1;
      tiles.set(sample.id, tile);
    }
    for (const [id, tile] of earlier) if (!tiles.has(id)) tile.remove();
    let next = element.firstChild;
    for (const tile of tiles.values()) {
      if (tile === next) next = next.nextSibling;
      else element.insertBefore(tile, next);
    }
  }

  element.addEventListener("focusin", ({ target }) => {
    stop = samples.findIndex(({ id }) => tiles.get(id) === target);
    lay();
  });
  element.addEventListener("keydown", (event) => {
    const far = samples.length;
    const moves = {
      ArrowLeft: -1,
      ArrowRight: 1,
      ArrowUp: -columns,
      ArrowDown: columns,
      Home: -far,
      End: far,
    };
    if (!moves[event.key]) return;
    event.preventDefault();
    stop = clamp(stop + moves[event.key], 0, samples.length - 1);
    lay();
    tiles.get(samples[stop].id).focus();
  });
  addEventListener("scroll", followScroll, { signal, passive: true });
  const resizing = new ResizeObserver(() => requestAnimationFrame(measure));
  resizing.observe(element);
  signal.addEventListener("abort", () => resizing.disconnect());

  function show(others) {
    const moved = others.findIndex(({ id }) => id === samples[stop]?.id);
    stop = moved >= 0 ? moved : clamp(stop, 0, Math.max(0, others.length - 1));
    samples = others;
    measure();
  }

  return { element, show };
}
