// The queue of files on their way to the server. It goes on while the user looks at another step.
// An upload's `stage` is waiting, sending, reading, paused (by an outage), done or failed.

import { askHand, Failure, formWith } from "./api.js";
import { pause } from "./dom.js";
import { refresh } from "./hand.js";
import { note, setNote } from "./keyring.js";
import { keepPhoto } from "./photos.js";
import { state, update } from "./state.js";

const AT_ONCE = 2; // one is sent while another is read
const REFRESH_SECONDS = 0.5; // a folder of single pictures would otherwise ask for the hand after each
const MOST_NAMED = 500; // uploads and free pages whose file names this browser keeps

let queue = [];
let running = 0;
let refreshing = null;

export const uploads = () => queue.filter((upload) => upload.entry.id === state.entry?.id);

export const isUnfinished = (upload) => upload.stage !== "done" && upload.stage !== "failed";

const randomHex = () =>
  [...crypto.getRandomValues(new Uint8Array(16))].map((byte) => byte.toString(16).padStart(2, "0")).join("");

/** They count in this order, however they arrive. `text` is what the pages say, if the user has it. */
export function addFiles(files, text = "") {
  const batch = randomHex();
  for (const [index, file] of files.entries()) {
    const order = new URLSearchParams({ batch, index });
    queue.push({
      key: `${batch}-${index}`,
      name: file.name,
      file,
      text,
      order,
      entry: state.entry,
      stage: "waiting",
      sent: 0,
      pages: [],
    });
  }
  advance();
}

export function retry(upload) {
  Object.assign(upload, { stage: "waiting", error: null });
  advance();
}

/** Of an upload or a free page that this browser sent. The server keeps no names. */
export const fileNameOf = (id) => note("names")?.find(([known]) => known === id)?.[1];

/** The results that the server remembers, newest first, under the names that this browser remembers. */
export async function earlierUploads() {
  const { uploads } = await askHand("GET", "/uploads");
  return uploads.map(({ id, created_at, files }) => ({
    key: id,
    id,
    created_at,
    name: fileNameOf(id),
    stage: "done",
    pages: files.flatMap((file) => file.pages),
  }));
}

export async function clearResults() {
  await askHand("DELETE", "/uploads");
  queue = queue.filter((upload) => isUnfinished(upload) || upload.entry.id !== state.entry.id);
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
  const { file, text, order, entry } = upload;
  const onSent = (sent) => {
    Object.assign(upload, { sent, stage: sent < 1 ? "sending" : "reading" });
    update();
  };
  try {
    await requireSendable(file);
    const form = formWith("files", file, file.name);
    if (text.trim()) form.append("text", text);
    const { id, files } = await askHand("POST", `/sheets?${order}`, { entry, form, onSent });
    const { pages } = files[0];
    const named = [[id, file.name], ...pages.filter((page) => page.id).map((page) => [page.id, page.name])];
    setNote("names", [...named, ...(note("names", entry) ?? [])].slice(0, MOST_NAMED), entry);
    // A browser cannot show a page out of a PDF or a ZIP.
    if (pages[0]?.id && file.type.startsWith("image/"))
      await keepPhoto(entry, pages[0], file).catch(() => {});
    Object.assign(upload, { stage: "done", id, pages });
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
