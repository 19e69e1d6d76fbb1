// A build under way: its stage, progress, time left and first glimpse, and a way to cancel it.

import { jobFile } from "../core/api.js";
import { blobImage, fill, h } from "../core/dom.js";
import { activeJob, cancelJob } from "../core/jobs.js";
import { duration, t, WORDS } from "../core/language.js";
import { region, state, watch } from "../core/state.js";
import { button } from "./controls.js";
import { icon } from "./icons.js";

const stageName = (stage) => (WORDS[`stage.${stage}`] ? t(`stage.${stage}`) : stage);

function doing(job) {
  if (job.state === "queued" && job.queue_position > 1) return t("job.queued", { n: job.queue_position - 1 });
  return job.state === "running" && job.stage ? stageName(job.stage) : t("job.starting");
}

/** Calls `show(job)` on each change while a job is under way. */
const follow = (signal, show) => watch(signal, () => activeJob() && show(activeJob()));

export function jobMeter(signal) {
  const status = h("strong", { role: "status" });
  const left = h("span.hint");
  const bar = h("progress", { max: 1, "aria-label": t("job.progress") });
  follow(signal, (job) => {
    if (status.textContent !== doing(job)) status.textContent = doing(job);
    bar.value = job.progress;
    const eta = job.eta_seconds === null ? "" : ` · ${t("job.left", { time: duration(job.eta_seconds) })}`;
    left.textContent = `${Math.floor(job.progress * 100)}%${eta}`;
  });
  return h(
    "div.meter",
    h("p", status, left),
    bar,
    button(t("job.cancel"), () => cancelJob(activeJob()), "quiet"),
  );
}

export function jobStages(signal) {
  const { stages } = state.service;
  return region(
    "ol.stages",
    signal,
    () => stages.indexOf(activeJob()?.stage),
    (now) =>
      stages.map((stage, index) =>
        h(
          "li",
          { "aria-current": index === now ? "step" : null },
          h("span.number", index < now ? icon("check") : index + 1),
          stageName(stage),
        ),
      ),
  );
}

export function jobPreview(signal) {
  const figure = h("figure.glimpse.sheet", h("p.hint", t("job.previewSoon")));
  let asked = null;
  follow(signal, async (job) => {
    if (!job.has_preview || asked === job.id) return;
    asked = job.id;
    try {
      fill(
        figure,
        blobImage(await jobFile(job, "preview.png"), t("job.previewAlt")),
        h("figcaption.hint", t("job.preview")),
      );
    } catch (error) {
      if (error.passing) asked = null;
    }
  });
  return figure;
}

export const jobNotices = (job) => job.notices.map((notice) => h("p.hint", { lang: "en" }, notice));
