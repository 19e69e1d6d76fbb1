// A grid of samples that stays smooth by the thousand: tiles are reused, and pictures load as they near the screen.
// It is one stop for the Tab key; the arrow keys move within it.

import { clamp, h, hanzi } from "../core/dom.js";
import { samplePicture } from "../core/pictures.js";
import { showCharacter } from "./sample-card.js";

const tileOf = (sample) =>
  h(
    "button.tile",
    { type: "button", tabindex: -1, value: sample.char },
    samplePicture(sample),
    hanzi("span", sample.char),
  );

/** Returns the element, and `show(samples)` to set what it holds. */
export function sampleGrid(label) {
  const element = h("div.grid", { role: "group", "aria-label": label });
  let tiles = new Map();
  let stop = null;

  function moveStop(tile) {
    if (stop) stop.tabIndex = -1;
    stop = tile;
    if (stop) stop.tabIndex = 0;
  }

  element.addEventListener("click", ({ target }) => {
    const tile = target.closest(".tile");
    if (tile) showCharacter(tile.value);
  });
  element.addEventListener("focusin", ({ target }) => moveStop(target));
  element.addEventListener("keydown", (event) => {
    const columns = getComputedStyle(element).gridTemplateColumns.split(" ").length;
    const moves = {
      ArrowLeft: -1,
      ArrowRight: 1,
      ArrowUp: -columns,
      ArrowDown: columns,
      Home: -Infinity,
      End: Infinity,
    };
    if (!moves[event.key]) return;
    event.preventDefault();
    const all = [...element.children];
    all[clamp(all.indexOf(stop) + moves[event.key], 0, all.length - 1)].focus();
  });

  function show(samples) {
    const earlier = tiles;
    tiles = new Map(samples.map((sample) => [sample.id, earlier.get(sample.id) ?? tileOf(sample)]));
    for (const [id, tile] of earlier) if (!tiles.has(id)) tile.remove();
    let next = element.firstChild;
    for (const tile of tiles.values()) {
      if (tile === next) next = next.nextSibling;
      else element.insertBefore(tile, next);
    }
    if (stop?.parentNode !== element) moveStop(element.firstChild);
  }

  return { element, show };
}
