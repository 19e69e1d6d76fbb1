// Loads a job's font into the page. It is the very file that the user installs.

import { jobFile, patiently, request } from "./api.js";
import { isHanzi } from "./dom.js";
import { fontJob } from "./jobs.js";
import { loadWords } from "./language.js";
import { update } from "./state.js";

/**
 * Sets `state.font` to {job, ttf, report, names, has(char)}, once CSS can use the font as `var(--hand)`,
 * unless another font has become the current one meanwhile.
 */
export async function loadFont(job) {
  const [ttf, report] = await patiently(() =>
    Promise.all([
      jobFile(job, "font.ttf"),
      request("GET", `jobs/${job.id}/report.json`),
      loadWords(job.options.script),
    ]),
  );
  const family = `hand-${job.id}`; // not the user's name for it, which CSS would have to parse
  const face = await new FontFace(family, await ttf.arrayBuffer()).load();
  if (fontJob()?.id !== job.id) return;
  for (const older of [...document.fonts]) document.fonts.delete(older);
  document.fonts.add(face);
  document.documentElement.style.setProperty("--hand", `"${family}"`);
  // The report of a font that release 0.3.0 built has neither signs nor names.
  const hasSign = (char) => report.signs?.includes(char) ?? !isHanzi(char);
  const has = (char) => Object.hasOwn(report.characters, char) || hasSign(char);
  update({ font: { job, ttf, report, has, names: report.names ?? [job.options.name] } });
}
