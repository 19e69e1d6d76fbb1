// Step 7: download and install the font; export or erase everything.

import { askHand, jobFile } from "../core/api.js";
import { fileName, fill, h, hanzi, isHanzi, saveFile } from "../core/dom.js";
import { eraseHand } from "../core/hand.js";
import { entries, labelOf } from "../core/keyring.js";
import { inScript, t } from "../core/language.js";
import { flush } from "../core/outbox.js";
import { state } from "../core/state.js";
import { button, choice, folded } from "../parts/controls.js";
import { confirmFirst } from "../parts/dialog.js";
import { callout, heading, toast } from "../parts/messages.js";
import { showPrivateLink } from "../parts/private-link.js";
import { freshness, withFont } from "../parts/with-font.js";

const SYSTEMS = { windows: "Windows", mac: "macOS", ios: "iOS", android: "Android", linux: "Linux" };

function visitorsSystem() {
  const agent = navigator.userAgent;
  // An iPad calls itself a Macintosh.
  if (/iPhone|iPad/.test(agent) || (/Macintosh/.test(agent) && navigator.maxTouchPoints > 1)) return "ios";
  const signs = { android: /Android|Harmony/, mac: /Macintosh/, linux: /Linux|X11/ };
  return Object.keys(signs).find((system) => signs[system].test(agent)) ?? "windows";
}

function installing(font) {
  const steps = h("ol.tips");
  const show = (system) =>
    fill(
      steps,
      t(`install.${system}`)
        .split("\n")
        .map((line) => h("li", line)),
    );
  show(visitorsSystem());
  return h(
    "section.stack.install",
    choice(t("install.title"), Object.entries(SYSTEMS), visitorsSystem(), show),
    steps,
    callout("plain", [
      t("install.listed"),
      font.names.map((name, index) => [index > 0 && t("or"), h("strong", name)]),
    ]),
    h("p.hint", t("install.word")),
  );
}

function downloads(font, job) {
  const { name } = job.options;
  const size = {
    n: Object.keys(font.report.characters).filter(isHanzi).length,
    megabytes: (font.ttf.size / 2 ** 20).toFixed(1),
  };
  const fetcher = (file, suffix) => async () => saveFile(await jobFile(job, file), fileName(name, suffix));
  return h(
    "section.stack",
    h(
      "div.sheet.nameplate",
      hanzi("p.in-hand.name", name),
      hanzi("p.in-hand", inScript("take.motto", job.options.script)),
      h("p.hint", t("take.size", size)),
    ),
    /MicroMessenger/.test(navigator.userAgent) &&
      callout("plain", t("take.weChat"), button(t("link.title"), showPrivateLink)),
    h(
      "div.actions",
      button(t("take.ttf"), () => saveFile(font.ttf, fileName(name, "ttf")), "primary", "download"),
    ),
    folded(
      t("take.web"),
      false,
      h("p.hint", t("take.web.text")),
      h(
        "div.actions",
        button(t("take.slices"), fetcher("web.zip", "web.zip"), "plain", "download"),
        button(t("take.woff2"), fetcher("font.woff2", "woff2"), "plain", "download"),
      ),
    ),
    h("p.hint", t("start.rights.2")),
  );
}

function yourData() {
  const { retention_days } = state.service;
  async function exportAll() {
    await flush();
    saveFile(await askHand("GET", "/export.zip", { file: true }), fileName(state.hand.name, "zip"));
  }
  const name = labelOf(state.hand);
  const erasing = t(entries().length > 1 ? "data.eraseThis" : "data.erase");
  async function erase() {
    await eraseHand();
    location.hash = "#/start";
    const n = entries().length;
    toast(n ? t("data.erasedOne", { name, n }) : t("data.erased"));
  }
  const askToErase = () => confirmFirst(erasing, t("data.eraseSure", { name }), t("data.eraseNow"), erase);
  const fact = (topic, control, more) =>
    h("section", h("h2", t(`data.${topic}`)), h("p", t(`data.${topic}.text`), more), control);
  return h(
    "div.facts",
    fact(
      "return",
      button(t("link.title"), showPrivateLink, "plain", "phone"),
      retention_days && t("retention", { n: retention_days }),
    ),
    fact("copy", button(t("data.export"), exportAll, "plain", "download")),
    fact("leave", button(erasing, askToErase, "danger")),
  );
}

export function takeStep(signal) {
  const draw = (font, job, drawn) => [
    heading(t("take.title"), t("take.lead")),
    freshness(drawn),
    h("div.columns", downloads(font, job), installing(font)),
  ];
  return [withFont(signal, draw), yourData()];
}
