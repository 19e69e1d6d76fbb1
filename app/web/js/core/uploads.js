// The queue of files on their way to the server. It goes on while the user looks at another step.
// An upload's `stage` is waiting, sending, reading, paused (by an outage), done or failed.

import { askHand, Failure, formWith } from "./api.js";
import { pause } from "./dom.js";
import { refresh } from "./hand.js";
import { setNote } from "./keyring.js";
import { state, update } from "./state.js";

const AT_ONCE = 2; // one is sent while another is read
const REFRESH_SECONDS = 0.5; // a folder of single pictures would otherwise ask for the hand after each

const queue = [];
let running = 0;
let refreshing = null;

export const uploads = () => queue.filter((upload) => upload.entry.id === state.entry?.id);

export const isUnfinished = (upload) => upload.stage !== "done" && upload.stage !== "failed";

export function addFiles(files) {
  for (const file of files) {
    queue.push({ key: queue.length, file, entry: state.entry, stage: "waiting", sent: 0, pages: [] });
  }
  advance();
}

export function retry(upload) {
  Object.assign(upload, { stage: "waiting", error: null });
  advance();
}

function advance() {
  for (const upload of queue) {
    if (running >= AT_ONCE || upload.stage !== "waiting") continue;
    running += 1;
    upload.stage = "sending";
    send(upload).then(() => {
      running -= 1;
      advance();
    });
  }
  update();
}

async function send(upload) {
  const { file, entry } = upload;
  const onSent = (sent) => {
    Object.assign(upload, { sent, stage: sent < 1 ? "sending" : "reading" });
    update();
  };
  try {
    await requireSendable(file);
    const answer = await askHand("POST", "/sheets", {
      entry,
      form: formWith("files", file, file.name),
      onSent,
    });
    Object.assign(upload, { stage: "done", pages: answer.files[0].pages });
    if (upload.pages.some((page) => page.read.length)) setNote("edited", true, entry);
    refreshing ??= pause(REFRESH_SECONDS).then(() => {
      refreshing = null;
      return refresh();
    });
  } catch (error) {
    Object.assign(upload, { stage: error.passing ? "paused" : "failed", error, sent: 0 });
    if (!error.passing) return;
    update();
    await pause(error.retrySeconds);
    upload.stage = "waiting";
  }
}

async function requireSendable(file) {
  const { file_megabytes, upload_megabytes } = state.service.limits;
  if (file.size > Math.min(file_megabytes, upload_megabytes) * 2 ** 20)
    throw new Failure("request_too_large");
  // A file that has moved since it was chosen would look like an outage, and be tried for ever.
  await file
    .slice(0, 1)
    .arrayBuffer()
    .catch(() => {
      throw new Failure("unreadable_file");
    });
}

/** The files of a drop, with those inside any folders. */
export async function droppedFiles(transfer) {
  const items = [...transfer.items].filter((item) => item.kind === "file");
  const found = items.map((item) => {
    const entry = item.webkitGetAsEntry();
    return entry?.isDirectory ? filesIn(entry) : item.getAsFile();
  });
  return (await Promise.all(found)).flat();
}

async function filesIn(entry) {
  if (/^(\.|__MACOSX$|Thumbs\.db$|desktop\.ini$)/i.test(entry.name)) return [];
  if (entry.isFile) return [await new Promise((...settle) => entry.file(...settle))];
  const reader = entry.createReader();
  const children = [];
  for (let batch; (batch = await new Promise((...settle) => reader.readEntries(...settle))).length;) {
    children.push(...batch);
  }
  children.sort((a, b) => a.name.localeCompare(b.name));
  return (await Promise.all(children.map(filesIn))).flat();
}

addEventListener("beforeunload", (event) => {
  if (queue.some(isUnfinished)) event.preventDefault();
});
