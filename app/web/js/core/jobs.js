// Starts and follows builds. The server says which font is the current one.

import { askHand, request } from "./api.js";
import { refresh } from "./hand.js";
import { flush, unsent } from "./outbox.js";
import { state, update } from "./state.js";

const isActive = (job) => job.state === "queued" || job.state === "running";

const findJob = (test) => state.hand?.jobs.find(test);

export const activeJob = () => findJob(isActive);
export const lastJob = () => findJob(({ id }) => id === state.hand.last_job);
export const fontJob = () => findJob(({ id }) => id === state.hand.font?.job);

/** The hand takes the font's name if the build succeeds. */
export async function startJob(options = {}) {
  const { entry } = state;
  await flush();
  await askHand("POST", "/jobs", { entry, json: { ...options, rename: true } });
  await refresh();
}

/** The current font again, or the build that failed to replace it. */
export const rebuild = () => startJob(lastJob()?.state === "failed" ? lastJob().options : fontJob().options);

/** Builds the current font again with `characters` too. A build under way gives way to it. */
export async function addCharacters(characters) {
  const running = activeJob();
  const { options } = running ?? fontJob();
  const also = [...new Set([...options.also, ...characters])].join("");
  if (running && also !== options.also) await cancelJob(running);
  await startJob({ ...options, also });
}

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
export const writtenSince = () => [
  ...new Set([...(state.hand.font?.written_since ?? []), ...unsent().map(({ char }) => char)]),
];

export const isOutOfDate = () => Boolean(state.hand.font?.out_of_date) || unsent().length > 0;
