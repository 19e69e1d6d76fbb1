// The hands that this browser can open, the last opened first, and its notes on each.
// An entry is {id, token, name, demo}.

import { state } from "./state.js";
import { keep, load } from "./storage.js";

const NOTES = ["outbox", "draft", "text", "pinned", "edited"];

export const entries = () => load("hands", []);

const others = (id) => entries().filter((entry) => entry.id !== id);

export function remember(entry) {
  keep("hands", [{ ...entries().find(({ id }) => id === entry.id), ...entry }, ...others(entry.id)]);
  return entries()[0];
}

export function forget(id) {
  keep("hands", others(id));
  for (const name of NOTES) keep(`${id}.${name}`, null);
}

export const note = (name, entry = state.entry) => load(`${entry.id}.${name}`);

export const setNote = (name, value, entry = state.entry) => keep(`${entry.id}.${name}`, value);
