// Loads a job's font into the page. It is the very file that the user installs.

import { jobFile, request } from "./api.js";
import { charactersOf, familyNamesOf } from "./sfnt.js";

let last = null;

async function load(job) {
  const [ttf, report] = await Promise.all([
    jobFile(job, "font.ttf"),
    request("GET", `jobs/${job.id}/report.json`),
  ]);
  const buffer = await ttf.arrayBuffer();
  const family = `hand-${job.id}`; // not the user's name for it, which CSS would have to parse
  const characters = charactersOf(buffer);
  const names = familyNamesOf(buffer);
  const face = await new FontFace(family, buffer).load();
  for (const older of [...document.fonts]) document.fonts.delete(older);
  document.fonts.add(face);
  document.documentElement.style.setProperty("--hand", `"${family}"`);
  return { ttf, report, characters, names };
}

/** Resolves to {ttf, report, characters, names}, once CSS can use the font as `var(--hand)`. */
export function loadFont(job) {
  if (last?.id !== job.id) {
    last = { id: job.id, font: load(job) };
    last.font.catch(() => (last = null));
  }
  return last.font;
}
