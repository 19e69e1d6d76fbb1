// A photo in a window that scrolls, with a slider to zoom it.

import { clamp, h } from "../core/dom.js";
import { t } from "../core/language.js";
import { slider } from "./controls.js";

/** Resolves to an image of `file` with a `release()`, or to null if this browser cannot show it. */
export async function decodedImage(file, alt) {
  const image = h("img", { src: URL.createObjectURL(file), alt, draggable: "false" });
  image.release = () => URL.revokeObjectURL(image.src);
  try {
    await image.decode();
    return image;
  } catch {
    image.release();
    return null;
  }
}

const MOST_ZOOM = 8;

/** Returns the slider, and the window around `stage`, which starts at `first` times the window's width. */
export function zoomable(stage, first = 1) {
  const value = clamp(Math.round(first * 4) / 4, 1, MOST_ZOOM);
  stage.style.width = `${value * 100}%`;
  const viewport = h("div.viewport", stage);
  function zoom(times) {
    const { scrollLeft, scrollTop, clientWidth, clientHeight } = viewport;
    const growth = (times * clientWidth) / stage.offsetWidth;
    stage.style.width = `${times * 100}%`;
    const centred = (start, size) => (start + size / 2) * growth - size / 2;
    viewport.scrollTo(centred(scrollLeft, clientWidth), centred(scrollTop, clientHeight));
  }
  return { viewport, zoomer: slider(t("box.zoom"), { min: 1, max: MOST_ZOOM, step: 0.25, value }, zoom) };
}
