// Characters written on the screen wait here, in the browser's storage, until the server has them.

import { askHand, samplesPath } from "./api.js";
import { refresh } from "./hand.js";
import { entries, note, setNote } from "./keyring.js";
import { state, update } from "./state.js";

const UNSENT = "unsent-";

const storedAs = new Map(); // an item's id → that of the sample which it became
const sending = new Map(); // by the hand's id
const missing = new Set(); // hands that the server does not know; their writing waits for a reload

export const unsent = (entry = state.entry) => (entry && note("outbox", entry)) ?? [];

/** `replaces` has the ids of samples, stored or still here, that this one is to take the place of. */
export function post(char, strokes, replaces = []) {
  const id = `${UNSENT}${Date.now()}-${Math.random()}`;
  const item = { id, char, strokes, replaces: replaces.map((id) => storedAs.get(id) ?? id) };
  setNote("outbox", [...unsent(), item]);
  update({ refused: null });
  flush();
}

function deliver({ char, strokes, replaces }, entry) {
  const json = { strokes, replaces: replaces.filter((id) => !id.startsWith(UNSENT)) };
  return askHand("POST", samplesPath(char), { entry, json });
}

async function sendAll(entry) {
  const isOpen = () => entry.id === state.entry?.id;
  const tell = (refused) => isOpen() && update({ refused });
  for (let item; (item = unsent(entry)[0]);) {
    let refused = null;
    try {
      const sample = await deliver(item, entry);
      storedAs.set(item.id, sample.id);
      if (isOpen()) await refresh();
      if (isOpen() && !sample.usable) update({ doubted: sample });
    } catch (error) {
      if (error.status === 404) missing.add(entry.id);
      refused = error.passing ? null : { char: item.char, error };
      // Only strokes that can never be accepted are given up. A full disk, say, may be mended.
      if (error.status !== 422) return tell(refused);
    }
    const rest = unsent(entry).filter(({ id }) => id !== item.id);
    for (const later of rest) later.replaces = later.replaces.map((id) => storedAs.get(id) ?? id);
    setNote("outbox", rest.length ? rest : null, entry);
    tell(refused);
  }
}

/** Resolves once all of a hand's writing that can be sent now has been sent. */
export function flush(entry = state.entry) {
  if (!sending.has(entry.id)) {
    // Tabs share the outbox. Over plain http there are no locks, and an item may be sent twice, which is harmless.
    const sent = navigator.locks?.request(`handfont.${entry.id}`, () => sendAll(entry)) ?? sendAll(entry);
    sending.set(
      entry.id,
      sent.finally(() => sending.delete(entry.id)),
    );
  }
  return sending.get(entry.id);
}

/** Sends what was written for hands that are no longer open. */
export function flushOthers() {
  for (const entry of entries()) {
    if (entry.id !== state.entry?.id && !missing.has(entry.id) && unsent(entry).length) flush(entry);
  }
}
