// Characters written on the screen wait here, in the browser's storage, until the server has them.

import { askHand, samplesPath } from "./api.js";
import { refresh } from "./hand.js";
import { note, setNote } from "./keyring.js";
import { state, update } from "./state.js";

const UNSENT = "unsent-";

let sending = null;

export const unsent = (entry = state.entry) => (entry && note("outbox", entry)) ?? [];

/** `replaces` has the ids of samples, stored or still here, to remove once this one is safely stored. */
export function post(char, strokes, replaces = []) {
  setNote("outbox", [
    ...unsent(),
    { id: `${UNSENT}${Date.now()}-${Math.random()}`, char, strokes, replaces },
  ]);
  update({ refused: null });
  flush();
}

async function deliver({ char, strokes, replaces }, entry) {
  const sample = await askHand("POST", samplesPath(char), { entry, json: { strokes } });
  setNote("edited", true, entry);
  for (const id of replaces.filter((id) => id !== sample.id && !id.startsWith(UNSENT))) {
    await askHand("DELETE", `/samples/${id}`, { entry }).catch((error) => {
      if (error.status !== 404) throw error;
    });
  }
  return sample.id;
}

async function sendAll(entry) {
  for (let item; (item = unsent(entry)[0]);) {
    let refused = null;
    let stored = item.id;
    try {
      stored = await deliver(item, entry);
      await refresh();
    } catch (error) {
      refused = error.passing ? null : { char: item.char, error };
      // Only strokes that can never be accepted are given up. A full disk, say, may be mended.
      if (error.status !== 422) return update({ refused });
    }
    const rest = unsent(entry).filter(({ id }) => id !== item.id);
    for (const later of rest) later.replaces = later.replaces.map((id) => (id === item.id ? stored : id));
    setNote("outbox", rest, entry);
    update({ refused });
  }
}

/** Resolves once all that can be sent now has been sent. */
export function flush() {
  sending ??= sendAll(state.entry).finally(() => (sending = null));
  return sending;
}
