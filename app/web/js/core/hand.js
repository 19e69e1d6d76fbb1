// Opens a hand, changes it, and keeps the page's copy of it fresh.

import { askHand, describeService, Failure, request } from "./api.js";
import { describe, forget, remember } from "./keyring.js";
import { readersScript } from "./language.js";
import { forgetPhotos } from "./photos.js";
import { state, update } from "./state.js";
import { load } from "./storage.js";

const CLOSED = {
  entry: null,
  hand: null,
  samples: [],
  setAside: [],
  gone: false,
  refused: null,
  doubted: null,
  font: null,
};

let asked = 0;
let answered = 0;

export const isToken = (text) => /^[\x20-\x7e]+$/.test(text);

async function read(entry) {
  const [hand, { samples, set_aside }] = await Promise.all([
    askHand("GET", "", { entry }),
    askHand("GET", "/samples", { entry }),
  ]);
  const { sheets } = await describeService(hand.script);
  return { hand, samples, setAside: set_aside, sheets };
}

/** An entry is remembered only once it has worked, so a damaged link cannot displace a good token. */
export async function openHand(entry) {
  if (!isToken(entry.token)) throw new Failure("not_found");
  const found = await read(entry);
  const known = remember(entry);
  describe(found.hand);
  update({ ...CLOSED, ...found, entry: known });
}

/** Opens a remembered hand. A missing one stays remembered: the server may only have another data folder. */
export async function reopenHand(entry) {
  try {
    await openHand(entry);
  } catch (error) {
    if (error.status !== 404) throw error;
    update({ ...CLOSED, entry, gone: true });
  }
}

export async function createHand(name, demo = false) {
  const created = await request("POST", "hands", {
    json: { name, demo, script: demo ? "simplified" : readersScript() },
    token: load("key"),
  });
  await openHand(remember({ ...created, demo }));
}

export const closeHand = () => update(CLOSED);

export function forgetHand(entry = state.entry) {
  forget(entry.id);
  forgetPhotos(entry);
  if (entry.id === state.entry?.id) closeHand();
}

export async function eraseHand() {
  const { entry } = state;
  await askHand("DELETE");
  forgetHand(entry);
}

export const chooseScript = (script) => editHand("PATCH", "", { json: { script } });

/** Never fails: the banner tells of an outage, and the next look makes up for it. */
export async function refresh() {
  const { entry } = state;
  const turn = ++asked;
  if (!entry) return;
  const fields = await read(entry).then(
    (found) => ({ ...found, gone: false }),
    (error) => error.status === 404 && { gone: true },
  );
  if (!fields || turn < answered || state.entry?.id !== entry.id) return;
  answered = turn;
  if (fields.hand) describe(fields.hand);
  update(fields);
}

/** A cheap look for what another device has changed. */
export async function glance() {
  const hand = await askHand("GET").catch(() => null);
  if (JSON.stringify(hand) !== JSON.stringify(state.hand)) await refresh();
}

/** A request that changes the hand or its samples. */
export async function editHand(method, path, options) {
  const answer = await askHand(method, path, options);
  await refresh();
  return answer;
}

export const changeSample = (id, json) => editHand("PATCH", `/samples/${id}`, { json });

export const sheetCharacters = () => state.sheets.flatMap((sheet) => sheet.characters);

export const newestSamples = () =>
  [...state.samples].sort((a, b) => Date.parse(b.created_at) - Date.parse(a.created_at));

export const samplesOf = (char) => state.samples.filter((sample) => sample.char === char);

export const setAsideOf = (char) => state.setAside.filter((sample) => sample.char === char);

/** Doubtful samples that no later one has made good. The API lists a character's latest sample first. */
export function doubtfulSamples() {
  const settled = new Set();
  return state.samples.filter((sample) => {
    if (sample.usable) settled.add(sample.char);
    return !settled.has(sample.char);
  });
}
