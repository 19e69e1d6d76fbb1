// Step 5: choose the options, build, and watch it happen.

import { jobFile } from "../core/api.js";
import { blobImage, fill, h } from "../core/dom.js";
import { renameHand } from "../core/hand.js";
import { activeJob, isOutOfDate, lastJob, startJob } from "../core/jobs.js";
import { duration, explain, t } from "../core/language.js";
import { region, state } from "../core/state.js";
import { isUnfinished, uploads } from "../core/uploads.js";
import { choice, field, form, link, onward, submit, textInput } from "../parts/controls.js";
import { jobMeter, jobNotices, jobPreview, jobStages } from "../parts/job-progress.js";
import { blank, callout, heading, toast } from "../parts/messages.js";

const DEFAULTS = { weight: 1, variants: 2, charset: "gb2312" };
const CHOICES = { weight: [0.8, 1, 1.2, 1.4], variants: [1, 2, 3], charset: ["gb2312", "full"] };

function optionsForm() {
  const options = { ...DEFAULTS, ...lastJob()?.options };
  const name = textInput({ value: state.hand.name, maxlength: 100, required: true, pattern: ".*\\S.*" });
  const choices = Object.entries(CHOICES).map(([option, values]) => {
    const labelled = values.map((value) => [value, t(`option.${option}.${value}`)]);
    const choose = (value) => (options[option] = value);
    return choice(t(`option.${option}`), labelled, options[option], choose, t(`option.${option}.hint`));
  });
  async function build() {
    const before = lastJob();
    options.name = name.value.replace(/\s+/g, " ").trim();
    if (options.name !== state.hand.name) await renameHand(options.name);
    await startJob(options);
    if (lastJob()?.id === before?.id && !activeJob()) toast(t("build.same"));
  }
  const built = lastJob()?.state === "succeeded";
  const go = submit(t(built ? "rebuild" : "build.go"), built && !isOutOfDate() ? "plain" : "primary");
  return form(
    "stack",
    build,
    field(t("option.name"), name, t("option.name.hint")),
    choices,
    h("div.actions", go),
  );
}

function summary(signal) {
  const facts = () => [
    state.hand.written.length,
    state.hand.doubtful.length,
    uploads().filter(isUnfinished).length,
  ];
  return region("div.stack.sheet.summary", signal, facts, ([written, doubtful, sending]) => [
    h("p.count", h("strong", written), t("build.samples")),
    h("p", t("build.takes", { time: duration(state.service.usual_seconds) })),
    doubtful > 0 &&
      callout("plain", t("build.leftOut", { n: doubtful }), link("#/review", t("upload.check"))),
    sending > 0 && callout("plain", t("build.stillSending", { n: sending })),
  ]);
}

function finished(job) {
  const specimen = h("figure.sheet.specimen");
  jobFile(job, "specimen.png").then(
    (png) => fill(specimen, blobImage(png, t("build.specimen"))),
    () => specimen.remove(),
  );
  const ways = h("div.actions", onward("try", t("toTry")), link("#/take", t("toTake")));
  return h(
    "div.stack.outcome",
    ways,
    specimen,
    isOutOfDate() && callout("plain", t("rebuild.edited")),
    jobNotices(job),
  );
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
  const facts = () => (activeJob() ? "running" : [state.hand.needed, lastJob()?.id, lastJob()?.state]);
  return region("div", signal, facts, (now) => {
    if (now === "running") return underWay;
    const { needed } = state.hand;
    const job = lastJob();
    if (needed) {
      const ways = [
        link("#/write/screen", t("write.screen"), "primary", "pen"),
        link("#/upload", t("toUpload")),
      ];
      return blank(
        "写",
        t("writeMore", { n: needed }),
        t("build.tooFew", { n: state.service.min_samples }),
        ways,
      );
    }
    if (job?.state === "succeeded") {
      return [heading(t("build.done"), t("build.doneLead")), h("div.columns", finished(job), optionsForm())];
    }
    return [
      heading(t("build.title"), t("build.lead")),
      job?.state === "failed" && callout("bad", t("build.failed") + explain(job.error)),
      job?.state === "cancelled" && callout("plain", t("build.cancelled")),
      h("div.columns", optionsForm(), about),
    ];
  });
}
