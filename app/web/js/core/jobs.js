// Starts and follows builds, and says which font is the current one.

import { askHand, request } from "./api.js";
import { refresh } from "./hand.js";
import { note, setNote } from "./keyring.js";
import { flush, unsent } from "./outbox.js";
import { state, update } from "./state.js";

const isActive = (job) => job.state === "queued" || job.state === "running";

/**
 * The jobs, the last one asked for first. Going back to earlier options gives an old job again,
 * which is then pinned to the front until a newer one starts.
 */
function jobs() {
  const all = state.hand?.jobs ?? [];
  const pinned = all.length ? note("pinned") : null;
  const rank = (job) => (pinned?.newest === all[0].id && job.id === pinned.id ? 0 : 1);
  return [...all].sort((a, b) => rank(a) - rank(b));
}

export const lastJob = () => jobs()[0];
export const activeJob = () => jobs().find(isActive);
export const fontJob = () => jobs().find((job) => job.state === "succeeded");

export async function startJob(options = {}) {
  await flush();
  const job = await askHand("POST", "/jobs", { json: options });
  setNote("edited", null);
  await refresh();
  setNote("pinned", { id: job.id, newest: state.hand.jobs[0]?.id });
  update();
}

export const rebuild = () => startJob({ ...fontJob().options, name: state.hand.name });

export async function cancelJob(job) {
  await request("DELETE", `jobs/${job.id}`);
  await refresh();
}

export async function pollJob() {
  const job = await request("GET", `jobs/${activeJob().id}`).catch(() => null);
  if (!job || !isActive(job)) return refresh();
  if (job.hand !== state.hand?.id) return;
  const merged = state.hand.jobs.map((old) => (old.id === job.id && isActive(old) ? job : old));
  update({ hand: { ...state.hand, jobs: merged } });
}

/** Characters written since the current font's build began. */
export function writtenSince() {
  const began = Date.parse(fontJob().created_at);
  const newer = state.samples.filter((sample) => sample.usable && Date.parse(sample.created_at) > began);
  return [...new Set([...newer, ...unsent()].map(({ char }) => char))];
}

export const isOutOfDate = () => Boolean(note("edited")) || writtenSince().length > 0;
