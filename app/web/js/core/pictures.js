// Samples' pictures, fetched in batches as they come near the screen.

import { askHand } from "./api.js";
import { h, pause } from "./dom.js";
import { state } from "./state.js";

const BATCH = 100;
const addresses = new Map(); // sample id → blob: URL; a sample's picture never changes
const wanted = new Set();
let fetching = false;

const nearby = new IntersectionObserver(
  (sightings) => {
    for (const { target, isIntersecting } of sightings) {
      if (isIntersecting) wanted.add(target);
      else wanted.delete(target);
    }
    if (!fetching) fetchWanted();
  },
  { rootMargin: "600px" },
);

async function fetchWanted() {
  fetching = true;
  while (wanted.size && state.entry) {
    const images = [...wanted].slice(0, BATCH);
    try {
      const { pictures } = await askHand("POST", "/pictures", {
        json: { ids: images.map((image) => image.dataset.sample) },
      });
      for (const image of images) show(image, pictures[image.dataset.sample]);
    } catch (error) {
      await pause(error.retrySeconds);
    }
  }
  fetching = false;
}

function show(image, base64) {
  wanted.delete(image);
  nearby.unobserve(image);
  if (!base64) return;
  const bytes = Uint8Array.from(atob(base64), (byte) => byte.charCodeAt(0));
  image.src = URL.createObjectURL(new Blob([bytes], { type: "image/png" }));
  addresses.set(image.dataset.sample, image.src);
}

export function samplePicture({ id }) {
  const image = h("img.sample", { alt: "", decoding: "async", "data-sample": id, src: addresses.get(id) });
  if (!addresses.has(id)) nearby.observe(image);
  return image;
}
