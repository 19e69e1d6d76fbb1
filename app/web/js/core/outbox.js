// Characters written on the screen wait here, in the browser's storage, until the server has them.

import { askHand, samplesPath } from "./api.js";
import { refresh } from "./hand.js";
import { note, setNote } from "./keyring.js";
import { state, update } from "./state.js";

let sending = null;

export const unsent = (entry = state.entry) => (entry && note("outbox", entry)) ?? [];

/** `replaces` lists samples to remove once this one is safely stored. */
export function post(char, strokes, replaces = []) {
  setNote("outbox", [...unsent(), { key: `${Date.now()}-${Math.random()}`, char, strokes, replaces }]);
  update({ refused: null });
  flush();
}

async function deliver({ char, strokes, replaces }, entry) {
  const sample = await askHand("POST", samplesPath(char), { entry, json: { strokes } });
  setNote("edited", true, entry);
  for (const id of replaces.filter((id) => id !== sample.id)) {
    await askHand("DELETE", `/samples/${id}`, { entry }).catch((error) => {
      if (error.status !== 404) throw error;
    });
  }
}

async function sendAll(entry) {
  for (let item; (item = unsent(entry)[0]); ) {
    let refused = null;
    try {
      await deliver(item, entry);
      await refresh();
    } catch (error) {
      refused = error.passing ? null : { char: item.char, error };
      // Only strokes that can never be accepted are given up. A full disk, say, may be mended.
      if (error.status !== 422) return update({ refused });
    }
    setNote("outbox", unsent(entry).filter(({ key }) => key !== item.key), entry);
    update({ refused });
  }
}

/** Resolves once all that can be sent now has been sent. */
export function flush() {
  sending ??= sendAll(state.entry).finally(() => (sending = null));
  return sending;
}
