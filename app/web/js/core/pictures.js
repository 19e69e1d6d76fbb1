// Samples' pictures, fetched in batches.

import { askHand } from "./api.js";
import { h, pause } from "./dom.js";

const BATCH = 100;
const addresses = new Map(); // sample id → blob: URL; a sample's picture never changes
const wanted = new Map(); // image → sample id

async function fetchWanted() {
  await pause(0); // for the others of this screenful to be asked for, and put in the page
  for (;;) {
    for (const image of wanted.keys()) if (!image.isConnected) wanted.delete(image);
    const batch = [...wanted].slice(0, BATCH);
    if (!batch.length) return;
    try {
      const { pictures } = await askHand("POST", "/pictures", { json: { ids: batch.map(([, id]) => id) } });
      for (const [image, id] of batch) {
        wanted.delete(image);
        if (pictures[id]) image.src = addressOf(id, pictures[id]);
      }
    } catch (error) {
      await pause(error.retrySeconds);
    }
  }
}

function addressOf(id, base64) {
  if (!addresses.has(id)) {
    const bytes = Uint8Array.from(atob(base64), (byte) => byte.charCodeAt(0));
    addresses.set(id, URL.createObjectURL(new Blob([bytes], { type: "image/png" })));
  }
  return addresses.get(id);
}

export function samplePicture({ id }) {
  const image = h("img.sample", { alt: "", decoding: "async", src: addresses.get(id) });
  if (!addresses.has(id) && wanted.set(image, id).size === 1) fetchWanted();
  return image;
}
