// Step 5: choose the options, build, and watch it happen.

import { jobFile, request } from "../core/api.js";
import { blobImage, fill, h, hanzi } from "../core/dom.js";
import { activeJob, isOutOfDate, lastJob } from "../core/jobs.js";
import { duration, explain, t } from "../core/language.js";
import { region, state } from "../core/state.js";
import { isUnfinished, uploads } from "../core/uploads.js";
import { button, link, onward } from "../parts/controls.js";
import { strangerNotices } from "../parts/free-pages.js";
import { jobMeter, jobNotices, jobPreview, jobStages } from "../parts/job-progress.js";
import { blank, callout, heading } from "../parts/messages.js";
import { optionsForm } from "../parts/options.js";
import { writeNow } from "../parts/writer.js";

function summary(signal) {
  const facts = () => [
    state.hand.written.length,
    state.hand.doubtful.length,
    uploads().filter(isUnfinished).length,
  ];
  return region("div.stack.sheet.summary", signal, facts, ([written, doubtful, sending]) => [
    h("p.count", h("strong", written), t("build.samples")),
    h("p", t("build.takes", { time: duration(state.hand.usual_seconds) })),
    doubtful > 0 &&
      callout("plain", t("build.leftOut", { n: doubtful }), link("#/review", t("upload.check"))),
    sending > 0 && callout("plain", t("build.stillSending", { n: sending })),
  ]);
}

/** Of the characters that the user named, those which the build had to leave out. */
function unmade(job) {
  const place = h("div");
  const show = ({ left_out = "" }) => {
    const characters = [...job.options.also].filter((char) => left_out.includes(char));
    const text = [t("build.couldNotMake", { n: characters.length }), hanzi("span", characters.join(" "))];
    fill(
      place,
      characters.length > 0 &&
        callout(
          "plain",
          text,
          button(t("try.write", { n: characters.length }), () => writeNow(characters)),
        ),
    );
  };
  if (job.options.also) request("GET", `jobs/${job.id}/report.json`).then(show, () => {});
  return place;
}

function finished(job, stale) {
  const specimen = h("figure.sheet.specimen");
  jobFile(job, "specimen.png").then(
    (png) => fill(specimen, blobImage(png, t("build.specimen"))),
    () => specimen.remove(),
  );
  const ways = h("div.actions", onward("try", t("toTry")), link("#/take", t("toTake")));
  return h("div.stack.outcome", ways, specimen, stale, unmade(job), jobNotices(job));
}

export function buildStep(signal) {
  const notices = region(
    "div",
    signal,
    () => activeJob()?.notices,
    () => activeJob() && jobNotices(activeJob()),
  );
  const underWay = [
    heading(t("build.running"), t("build.runningLead")),
    h("div.columns", h("div.stack", jobMeter(signal), jobStages(signal), notices), jobPreview(signal)),
  ];
  const about = summary(signal);
  const strangers = strangerNotices(signal);
  const stale = region("div", signal, isOutOfDate, (is) => is && callout("plain", t("rebuild.edited")));
  const facts = () => (activeJob() ? "running" : [state.hand.needed, lastJob()?.id, lastJob()?.state]);
  return region("div", signal, facts, (now) => {
    if (now === "running") return underWay;
    const { needed } = state.hand;
    const job = lastJob();
    if (needed) {
      const ways = [link("#/write", t("toWrite"), "primary", "pen"), link("#/upload", t("toUpload"))];
      return blank(
        "写",
        t("writeMore", { n: needed }),
        t("build.tooFew", { n: state.service.min_samples }),
        ways,
      );
    }
    if (job?.state === "succeeded") {
      return [
        heading(t("build.done"), t("build.doneLead")),
        h("div.columns", finished(job, stale), optionsForm()),
      ];
    }
    return [
      heading(t("build.title"), t("build.lead")),
      job?.state === "failed" && callout("bad", t("build.failed") + explain(job.error)),
      job?.state === "cancelled" && callout("plain", t("build.cancelled")),
      strangers,
      h("div.columns", optionsForm(), about),
    ];
  });
}
