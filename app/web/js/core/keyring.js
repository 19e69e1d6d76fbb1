// The hands that this browser can open, the last opened first, and its notes on each.
// An entry is {id, token, name, demo, written, created}.

import { state } from "./state.js";
import { eraseAll, keep, load } from "./storage.js";

export const entries = () => load("hands", []);

const others = (id) => entries().filter((entry) => entry.id !== id);

export function remember(entry) {
  keep("hands", [{ ...entries().find(({ id }) => id === entry.id), ...entry }, ...others(entry.id)]);
  return entries()[0];
}

/** Brings an entry up to date, unless another tab has forgotten it meanwhile. */
export function describe({ id, name, written, created_at }) {
  const facts = { name, written: written.length, created: created_at };
  keep(
    "hands",
    entries().map((entry) => (entry.id === id ? { ...entry, ...facts } : entry)),
  );
}

/** The hand's name. Hands of one name are numbered, from the oldest. */
export function labelOf({ id, name }) {
  const namesakes = entries()
    .filter((entry) => entry.name === name)
    .sort((a, b) => (a.created ?? a.id).localeCompare(b.created ?? b.id));
  const place = namesakes.findIndex((entry) => entry.id === id);
  return namesakes.length > 1 && place >= 0 ? `${name} (${place + 1})` : name;
}

export function forget(id) {
  keep("hands", others(id));
  eraseAll(`${id}.`);
}

export const note = (name, entry = state.entry) => load(`${entry.id}.${name}`);

export const setNote = (name, value, entry = state.entry) => keep(`${entry.id}.${name}`, value);
