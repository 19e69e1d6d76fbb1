// Requests to the public API. A token travels only in the Authorization header.

import { pause } from "./dom.js";
import { state, update } from "./state.js";

const PATIENCE_SECONDS = 60; // for a small request; uploads and downloads take as long as they take
const RETRY_SECONDS = 3;

export class Failure extends Error {
  constructor(code, message = code, status = 0, retrySeconds = RETRY_SECONDS) {
    super(message);
    Object.assign(this, { code, status, retrySeconds });
  }

  /** Whether the same request may well work in a moment. */
  get passing() {
    return this.code === "offline" || this.status === 408 || this.status === 429;
  }
}

function setOnline(online) {
  if (state.online !== online) update({ online });
}

async function failureOf(xhr) {
  if (xhr.getResponseHeader("Content-Type")?.includes("problem+json")) {
    const { code, detail } = JSON.parse(await xhr.response.text());
    const wait = Number(xhr.getResponseHeader("Retry-After")) || RETRY_SECONDS;
    return new Failure(code === "unavailable" ? "offline" : code, detail, xhr.status, wait);
  }
  // No answer, or one from a proxy in front of the server.
  const codes = { 0: "offline", 413: "request_too_large", 502: "offline", 503: "offline", 504: "offline" };
  return new Failure(codes[xhr.status] ?? "internal", `HTTP ${xhr.status}`, xhr.status);
}

/** Resolves to parsed JSON, or to a Blob with `file`. XMLHttpRequest, since fetch hides an upload's progress. */
export async function request(
  method,
  path,
  { token = state.entry?.token, json, form, file, slow, onSent, onHeaders } = {},
) {
  const xhr = new XMLHttpRequest();
  xhr.open(method, `v1/${path}`);
  xhr.responseType = "blob";
  xhr.timeout = form || file || slow ? 0 : PATIENCE_SECONDS * 1000;
  if (token) xhr.setRequestHeader("Authorization", `Bearer ${token}`);
  if (json) xhr.setRequestHeader("Content-Type", "application/json");
  if (onSent) xhr.upload.onprogress = ({ loaded, total }) => onSent(loaded / total);
  await new Promise((resolve) => {
    xhr.onloadend = resolve;
    xhr.send(json ? JSON.stringify(json) : form);
  });
  const failure = xhr.status >= 200 && xhr.status < 300 ? null : await failureOf(xhr);
  setOnline(failure?.code !== "offline");
  if (failure) throw failure;
  onHeaders?.((name) => xhr.getResponseHeader(name));
  if (file) return xhr.response;
  return xhr.status === 204 ? null : JSON.parse(await xhr.response.text());
}

/** Calls `ask()` until it works, or fails in a way that waiting will not mend. */
export async function patiently(ask) {
  for (;;) {
    try {
      return await ask();
    } catch (error) {
      if (!error.passing) throw error;
      await pause(error.retrySeconds);
    }
  }
}

/** A request under a hand: the open one, unless `entry` names another. */
export function askHand(method, path = "", { entry = state.entry, ...options } = {}) {
  return request(method, `hands/${encodeURIComponent(entry.id)}${path}`, { ...options, token: entry.token });
}

export const jobFile = (job, name) => request("GET", `jobs/${job.id}/${name}`, { file: true });

export const codeOf = (char) => `U+${char.codePointAt(0).toString(16).toUpperCase().padStart(4, "0")}`;

export const samplesPath = (char) => `/characters/${codeOf(char)}/samples`;

const services = new Map();

/** The server's description, with the sheets for writers of `script`. */
export async function describeService(script) {
  if (!services.has(script)) services.set(script, await request("GET", `service?script=${script}`));
  return services.get(script);
}

export const sheetsAddress = (paper, script) => `v1/template.pdf?${new URLSearchParams({ paper, script })}`;

/** The PDF of sheets for a list, which may be too long for an address. */
export const sheetsFor = (characters, paper, script) =>
  request("POST", "template.pdf", {
    json: { characters: characters.map(asListed).join(" "), paper, script },
    file: true,
  });

// In a list, a bare comma would be taken to part it.
const asListed = (char) =>
  /[,，、;；"]/.test(char) ? `U+${char.charCodeAt(0).toString(16).padStart(4, "0")}` : char;

export function formWith(field, blob, name) {
  const form = new FormData();
  form.append(field, blob, name);
  return form;
}
